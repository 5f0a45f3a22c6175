"""A unit that marches, follows and routs."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from pbem.limits import TURNS
from pbem.rules.common.drill.orders import Hour, March
from pbem.rules.common.hex.counters import Arm, Counter

LaterTurn = Annotated[int, Meta(ge=0, le=2 * TURNS)]
"""When something falls due, which the dice may put after the end of the longest game."""


class Troops(Counter, kw_only=True):
    facing: Hour = 12
    march: March | None = None
    follows: str | None = None
    """The unit that a leader keeps with."""

    @property
    def is_troops(self) -> bool:
        """Whether it holds its hex."""
        return self.arm is not Arm.LEADER

    @property
    def routed(self) -> bool:
        raise NotImplementedError

    def keep_with(self, troops: Iterable["Troops"]) -> None:
        """A leader follows those in his hex, or else the first, guns coming last."""
        self.march, self.follows = None, min(troops, key=lambda unit: (unit.at != self.at, unit.is_guns)).id
