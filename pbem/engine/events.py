"""Events: the typed facts that a step produces. These are the ones that every rule set has."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from pbem.engine.refusals import Facts
from pbem.engine.seats import UMPIRE, Seat


class Audience(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Who may know of something: these sides and commanders, and always the umpire."""

    sides: tuple[str, ...] = ()
    commanders: tuple[str, ...] = ()

    def includes(self, reader: Seat) -> bool:
        return reader.name == UMPIRE.name or reader.side in self.sides or reader.name in self.commanders


def only(commander: str) -> Audience:
    """The audience of one commander."""
    return Audience(commanders=(commander,))


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind"):
    """One fact that a step produced, with the id of the rule that brought it about."""

    rule: str
    audience: Audience | None = None
    """Who may know that it happened at all; None for everybody."""

    @classmethod
    def kind(cls) -> str:
        """The tag under which it is stored, and by which a case or a log names it."""
        return str(cls.__struct_config__.tag)

    def shown_to(self, reader: Seat) -> Self | None:
        """The event as a reader sees it; None if he may not know of it."""
        return self.redacted(reader) if self.audience is None or self.audience.includes(reader) else None

    def redacted(self, reader: Seat) -> Self:
        """The event without the fields that this reader may not see."""
        return self

    def involves(self) -> tuple[str, ...]:
        """The ids of the units that it is about."""
        return ()


class UnitEvent(Event, frozen=True, kw_only=True):
    unit: str

    def involves(self) -> tuple[str, ...]:
        return (self.unit,)


class PhaseBegan(Event, frozen=True, kw_only=True, tag="phase"):
    turn: int
    side: str
    phase: str


class Paused(Event, frozen=True, kw_only=True, tag="paused"):
    side: str
    phase: str


class NoOrders(Event, frozen=True, kw_only=True, tag="no-orders"):
    commander: str


class Dropped(Event, frozen=True, kw_only=True, tag="dropped"):
    """A refused line of a forced step."""

    text: str
    reason: str


class Skipped(Event, frozen=True, kw_only=True, tag="skipped"):
    """A line whose condition did not hold, or the alternative to one whose condition did."""

    text: str
    superseded: bool


class Lapsed(Event, frozen=True, kw_only=True, tag="lapsed"):
    """An accepted order could not be carried out, or not in full."""

    units: tuple[str, ...]
    text: str
    cause: str
    facts: Facts

    def involves(self) -> tuple[str, ...]:
        return self.units


class Decided(UnitEvent, frozen=True, kw_only=True, tag="decided"):
    """A choice was made for a unit's absent owner. He alone learns whether by his order or by the default."""

    topic: str
    value: str
    by_default: bool


class Dispatched(Event, frozen=True, kw_only=True, tag="dispatch"):
    sender: str
    to: str
    text: str
    sent: int | None = None
    """The turn in which it was written, if a courier has brought it."""
    riding: bool = False
    """Whether this is the sender's copy of a dispatch that has only set out."""


class Protested(Event, frozen=True, kw_only=True, tag="protest"):
    commander: str
    text: str


class DrawOffered(Event, frozen=True, kw_only=True, tag="draw-offer"):
    commander: str


class Resigned(Event, frozen=True, kw_only=True, tag="resigned"):
    commander: str
    heir: str


class Change(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One value that the umpire has amended."""

    subject: str
    field: str
    old: str
    new: str
    secret_of: str = ""
    """The side that alone may know of this change."""
    unit: str = ""
    """The id of the unit whose commander alone may know of this change."""

    def known_to(self, reader: Seat) -> bool:
        if self.unit:
            return reader.commands(self.unit)
        return not self.secret_of or reader.knows_secrets_of(self.secret_of)


class Amended(Event, frozen=True, kw_only=True, tag="amended"):
    what: str
    reason: str
    changes: tuple[Change, ...]

    def redacted(self, reader: Seat) -> Self:
        return replace(self, changes=tuple(change for change in self.changes if change.known_to(reader)))


class Rewound(Event, frozen=True, kw_only=True, tag="rewound"):
    to: int
    reason: str


class Replaced(Event, frozen=True, kw_only=True, tag="replaced"):
    """A seat has a new player, and its old keys are void."""

    commander: str
    reason: str


class RulesChanged(Event, frozen=True, kw_only=True, tag="rules-changed"):
    old: int
    new: int
    reason: str


class Outcome(Struct, frozen=True, forbid_unknown_fields=True):
    """How a game ended."""

    winner: str | None
    """The side that won; None for a draw."""
    by: str
    """`resignation`, `agreement`, `umpire`, or a word of the rule set's."""
    reason: str = ""
    """The umpire's own words."""


class GameOver(Event, frozen=True, kw_only=True, tag="game-over"):
    outcome: Outcome


COMMON_EVENTS: tuple[type[Event], ...] = (
    PhaseBegan,
    Paused,
    NoOrders,
    Dropped,
    Skipped,
    Lapsed,
    Decided,
    Dispatched,
    Protested,
    DrawOffered,
    Resigned,
    Amended,
    Rewound,
    Replaced,
    RulesChanged,
    GameOver,
)
