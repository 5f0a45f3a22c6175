"""The whole state of a game, secrets and all. Nothing that a player gets is made from it directly."""

from typing import Generic, TypeVar

from msgspec import Struct

from pbem.engine.events import Outcome
from pbem.engine.place import Place
from pbem.engine.seats import Seat
from pbem.engine.standing import Standing

P = TypeVar("P")


class Courier(Struct, frozen=True, forbid_unknown_fields=True):
    """A dispatch on the road."""

    sender: str
    recipient: str
    to: str
    text: str
    sent: int
    due: int


class State(Struct, Generic[P], kw_only=True, forbid_unknown_fields=True):
    position: P
    """The rule set's own part: map, tables and units."""
    place: Place
    seats: list[Seat]
    options: list[str] = []
    standing: list[Standing] = []
    carried: dict[str, list[str]] = {}
    """By commander, the unrun lines that come back on his form."""
    pauses: list[Place] = []
    """The pauses that were ordered but not reached, because someone had to be asked first."""
    couriers: list[Courier] = []
    draw_offers: list[str] = []
    outcome: Outcome | None = None
