"""Orders as parsed. A snapshot stores these, and a replay runs them without reading any text."""

from typing import Generic, TypeVar

from msgspec import Struct

from pbem.engine.conditions import Condition


class Order(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="verb"):
    entry: int = 0
    """Which of the commander's statements it came from; one statement may order several phases."""
    text: str = ""
    """The order in standard spelling, without its condition."""


class UnitOrder(Order, frozen=True, kw_only=True):
    """The base of each rule set's orders."""

    phase: str = ""
    """The phase of its `OrderKind`, filled in as it is read. It is not stored if a subclass has it as the default."""
    units: tuple[str, ...] = ()
    unnamed: tuple[str, ...] = ()
    """The `units` that were ordered only through a formation. If they cannot obey they are left out, not refused."""
    breadth: int = 0
    """How many units the largest of those formations has. For each unit the narrowest order counts."""
    condition: Condition | None = None

    @property
    def slot(self) -> str:
        """The name that orders share if one overrides the other; by default, their phase."""
        return self.phase

    @property
    def uses(self) -> tuple[str, ...]:
        """The deeds that it uses up of a unit's turn, such as "move" or "fire"."""
        return (self.slot,)

    @property
    def full_text(self) -> str:
        """The order in standard spelling, with its condition."""
        return f"{self.condition.text} {self.text}" if self.condition else self.text


class Pass(Order, frozen=True, kw_only=True, tag="pass"):
    pass


class Pause(Order, frozen=True, kw_only=True, tag="pause"):
    phase: str


class Aside(Order, frozen=True, kw_only=True):
    """An order that is not a move, and may be sent at any time."""


class SetStanding(Aside, frozen=True, kw_only=True, tag="standing"):
    subjects: tuple[str, ...]
    topic: str
    value: str


class Dispatch(Aside, frozen=True, kw_only=True, tag="dispatch"):
    to: str
    recipients: tuple[str, ...]
    message: str


class Protest(Aside, frozen=True, kw_only=True, tag="protest"):
    message: str


class OfferDraw(Aside, frozen=True, kw_only=True, tag="offer-draw"):
    pass


class Resign(Aside, frozen=True, kw_only=True, tag="resign"):
    pass


COMMON_ORDERS: tuple[type[Order], ...] = (Pass, Pause, SetStanding, Dispatch, Protest, OfferDraw, Resign)
AnyOrder = TypeVar("AnyOrder", bound=Order, covariant=True)


class DroppedLine(Struct, frozen=True, forbid_unknown_fields=True):
    """A refused line that a forced step went on without."""

    text: str
    rule: str
    reason: str


class OrderSheet(Struct, Generic[AnyOrder], frozen=True, forbid_unknown_fields=True):
    """All that one commander puts into a step."""

    lines: tuple[str, ...] = ()
    orders: tuple[AnyOrder, ...] = ()
    dropped: tuple[DroppedLine, ...] = ()

    @property
    def is_move(self) -> bool:
        """Whether it has more than standing orders, dispatches and other asides."""
        return any(not isinstance(order, Aside) for order in self.orders)
