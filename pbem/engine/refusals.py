"""Why an order cannot be carried out: a cause and its facts, from which the wording is made."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import ParamSpec

from msgspec import Struct

Facts = dict[str, str | int]
P = ParamSpec("P")
_CIRCUMSTANCE = "because"


class Fault(StrEnum):
    """The four ways in which a line can be wrong."""

    MALFORMED = "malformed"
    UNKNOWN = "unknown name"
    AMBIGUOUS = "ambiguous"
    ILLEGAL = "illegal"


class Cause(Struct, frozen=True):
    """One reason for which an order is refused or lapses. Call it with its facts to get the `Refusal` to raise."""

    id: str
    rule: str
    reason: str
    """What is wrong, as a template that names the facts."""
    mend: str = ""
    """How to put it right, as a template."""
    firm: bool = False
    """No die and no other unit's move can lift it, so even a conditional order is refused for it."""
    fault: Fault = Fault.ILLEGAL

    def __call__(self, **facts: str | int) -> "Refusal":
        return Refusal(self, facts)


class Refusal(Exception):
    """A cause with its facts. The check reports it; in a step it makes the order lapse."""

    def __init__(self, cause: Cause, facts: Facts) -> None:
        super().__init__(cause.id)
        self.cause = cause
        self.facts = facts

    @property
    def reason(self) -> str:
        reason = self.cause.reason.format_map(self.facts)
        return f"{reason} {self.facts[_CIRCUMSTANCE]}" if _CIRCUMSTANCE in self.facts else reason

    def because(self, circumstance: str) -> "Refusal":
        """The same refusal, with a sentence after its reason that says how that came about."""
        return Refusal(self.cause, {**self.facts, _CIRCUMSTANCE: circumstance})

    @property
    def mend(self) -> str:
        return self.cause.mend.format_map(self.facts)


class Causes:
    """A rule set's causes by id, from which a stored lapse is worded. A cause is listed here as it is declared."""

    def __init__(self, shared: "Causes | None" = None) -> None:
        """`shared` holds the causes that the rule set has in common with others."""
        self._by_id: dict[str, Cause] = dict(shared._by_id) if shared else {}

    def add(self, id: str, rule: str, reason: str, mend: str = "", *, firm: bool = False) -> Cause:
        """Declare a cause."""
        assert id not in self._by_id, f"two causes have the id {id}"
        self._by_id[id] = Cause(id, rule, reason, mend, firm)
        return self._by_id[id]

    def __iter__(self) -> Iterator[Cause]:
        return iter(self._by_id.values())

    def __getitem__(self, id: str) -> Cause:
        return self._by_id[id]


def passes(test: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Whether a test runs without raising a `Refusal`."""
    try:
        test(*args, **kwargs)
    except Refusal:
        return False
    return True


MALFORMED = Cause("malformed", "order-syntax", "{what}", "{hint}", fault=Fault.MALFORMED)
UNKNOWN_NAME = Cause("unknown-name", "order-names", "{what}", "{hint}", fault=Fault.UNKNOWN)
AMBIGUOUS = Cause("ambiguous", "order-names", "{what}", "{hint}", fault=Fault.AMBIGUOUS)
NOT_YOURS = Cause("not-yours", "order-names", "{unit} is not yours to command.", firm=True)
ABSENT = Cause("absent", "order-names", "{unit} {absence}.", firm=True)
WRAPPED = Cause(
    "wrapped",
    "order-wrapped",
    "Line {line} cannot be read, and may be the rest of this one.",
    "Keep each order on one line.",
    fault=Fault.MALFORMED,
)
WRAPPED_TEXT = Cause(
    "wrapped-text",
    "order-wrapped",
    "This may be the rest of the comment or dispatch above it, which breaks off at the margin.",
    "If it is an order, leave a blank line before it.",
    fault=Fault.MALFORMED,
)
NOT_AWAITED = Cause(
    "not-awaited", "order-turn", "It is not your move.", "Until it is, you can send standing orders and dispatches."
)
PHASE_PAST = Cause("phase-past", "order-turn", "The {phase} phase of this turn is over.")
PAUSE_TOO_SOON = Cause(
    "pause-too-soon", "order-pause", "Play already stands at the {now} phase.", "Name a later phase."
)
