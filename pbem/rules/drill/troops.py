"""A unit that marches, follows and routs."""

from pbem.rules.drill.orders import Hour, March
from pbem.rules.hexgames.counters import Arm, Counter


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
