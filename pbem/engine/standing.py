"""Standing orders: secret, lasting answers to choices that come up while their owner cannot be asked."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from pbem.engine.orders import SetStanding
from pbem.engine.seats import ALL

DEFAULT = "default"
"""The value that withdraws a standing order."""


class Topic(Struct, frozen=True):
    """A kind of standing order, as the rules page publishes it."""

    name: str
    usage: str
    default: str
    meaning: str
    synonyms: tuple[str, ...] = ()
    """Other words that may begin it."""
    notes: Mapping[str, str] = {}
    """What a receipt says of such an order, by the words that its value begins with."""
    samples: tuple[str, ...] = ()
    """Values for an order pad to offer, where `usage` leaves more than a place to be filled in."""


class Standing(Struct, frozen=True, forbid_unknown_fields=True):
    """One standing order, as the state keeps it."""

    commander: str
    subject: str
    """A unit's or formation's name, or `all`."""
    topic: str
    value: str

    @property
    def text(self) -> str:
        return f"standing {self.subject} {self.topic} {self.value}"


def with_order(book: Iterable[Standing], commander: str, order: SetStanding) -> list[Standing]:
    """The standing orders that hold after one more is given.

    `all ... default` clears the whole topic, and `deploy` covers `deploy left`.
    """
    clearing = order.value == DEFAULT
    wholly = clearing and ALL in order.subjects
    kept = [
        entry
        for entry in book
        if entry.commander != commander
        or not f"{entry.topic} ".startswith(f"{order.topic} ")
        or not (wholly or entry.subject in order.subjects)
    ]
    return kept + [Standing(commander, s, order.topic, order.value) for s in order.subjects if not clearing]


class StandingBook:
    """The standing orders of all commanders, indexed for looking up."""

    def __init__(self, book: Iterable[Standing]) -> None:
        self._values = {(entry.commander, entry.subject, entry.topic): entry.value for entry in book}

    def answer(self, commander: str, subjects: Sequence[str], topic: str) -> str | None:
        """The value of the order for the first of `subjects` that has one, else of the order for `all`."""
        found = (self._values.get((commander, subject, topic)) for subject in (*subjects, ALL))
        return next((value for value in found if value is not None), None)
