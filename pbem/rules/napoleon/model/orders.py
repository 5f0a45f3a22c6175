"""The orders of Napoleon, as parsed."""

from enum import StrEnum

from pbem.engine import place
from pbem.engine.orders import UnitOrder
from pbem.rules.napoleon.model.blocks import Post, Town

SET_UP = place.SET_UP
MOVEMENT = "movement"
DEPLOYMENT = "deployment"
RETREAT = "retreat"
COMBAT = "combat"
REINFORCEMENT = "reinforcement"
SUPPLY = "supply"


class Place(UnitOrder, frozen=True, kw_only=True, tag="place"):
    phase: str = SET_UP
    town: Town


class Move(UnitOrder, frozen=True, kw_only=True, tag="move"):
    """Without towns, it is `hold`."""

    phase: str = MOVEMENT
    towns: tuple[Town, ...] = ()
    forced: bool = False


class Deploy(UnitOrder, frozen=True, kw_only=True, tag="deploy"):
    phase: str = DEPLOYMENT
    post: Post


class _InBattle(UnitOrder, frozen=True, kw_only=True):
    @property
    def slot(self) -> str:
        return COMBAT


class Retreat(_InBattle, frozen=True, kw_only=True, tag="retreat"):
    phase: str = RETREAT
    to: Town | None = None


class Deed(StrEnum):
    LEFT = "left"
    CENTRE = "centre"
    RIGHT = "right"
    RESERVE = "reserve"
    ENGAGE = "engage"
    WITHDRAW = "withdraw"
    SQUARE = "square"
    FIRE = "fire"


class Fight(_InBattle, frozen=True, kw_only=True, tag="fight"):
    """Without deeds, it is `hold`."""

    phase: str = COMBAT
    deeds: tuple[Deed, ...] = ()


class Reinforce(_InBattle, frozen=True, kw_only=True, tag="reinforce"):
    phase: str = REINFORCEMENT
    town: Town | None = None


ORDERS: tuple[type[UnitOrder], ...] = (Place, Move, Deploy, Retreat, Fight, Reinforce)
