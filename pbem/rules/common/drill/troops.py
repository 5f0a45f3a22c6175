"""A unit that marches, follows and routs, and as much of one as an enemy sees."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from pbem.board.hexes import Hex
from pbem.limits import TURNS
from pbem.rules.common.drill.orders import Hour, March
from pbem.rules.common.hex.counters import LEADER, Arm, Counter

LaterTurn = Annotated[int, Meta(ge=0, le=2 * TURNS)]
"""A turn in which something falls due, which the dice may put after the end of the longest game."""


class Troops(Counter, kw_only=True):
    """A counter with a facing, which may be on a march."""

    facing: Hour = 12
    march: March | None = None
    follows: str | None = None
    """The id of the unit that a leader keeps with."""

    @property
    def is_troops(self) -> bool:
        """Whether it holds its hex."""
        return self.arm is not LEADER

    @property
    def routed(self) -> bool:
        raise NotImplementedError

    @property
    def origin(self) -> Hex:
        """The hex from which its next move sets out."""
        return self.hex

    def keep_with(self, troops: Iterable["Troops"]) -> None:
        """Have a leader follow one of these: one in his hex if there is any, and guns last."""
        self.march, self.follows = None, min(troops, key=lambda unit: (unit.at != self.at, unit.is_guns)).id


class SeenTroops(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The fields that anyone sees of a unit on the map. A rule set's `Sighting` adds its own."""

    id: str
    name: str
    side: str
    arm: Arm
    nation: str
    at: Hex | None
    facing: int
