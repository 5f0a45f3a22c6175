"""The orders of Napoleon, as parsed."""

from collections.abc import Sequence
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


class Placement(UnitOrder, frozen=True, kw_only=True, tag="place"):
    """An order to set blocks up in a town."""

    phase: str = SET_UP
    town: Town


class Move(UnitOrder, frozen=True, kw_only=True, tag="move"):
    """An order to move through these towns. With none, it is `hold`."""

    phase: str = MOVEMENT
    towns: tuple[Town, ...] = ()
    forced: bool = False


class Deploy(UnitOrder, frozen=True, kw_only=True, tag="deploy"):
    """An order to take a post as a battle begins."""

    phase: str = DEPLOYMENT
    post: Post


class _InBattle(UnitOrder, frozen=True, kw_only=True):
    @property
    def slot(self) -> str:
        return COMBAT


class Retreat(_InBattle, frozen=True, kw_only=True, tag="retreat"):
    """An order to leave a battle: for this town, or else for the default."""

    phase: str = RETREAT
    to: Town | None = None


class Deed(StrEnum):
    """One thing that a block can do in a battle turn."""

    LEFT = "left"
    CENTRE = "centre"
    RIGHT = "right"
    RESERVE = "reserve"
    ENGAGE = "engage"
    WITHDRAW = "withdraw"
    SQUARE = "square"
    FIRE = "fire"


class Fight(_InBattle, frozen=True, kw_only=True, tag="fight"):
    """An order to do these deeds in a battle turn. With none, it is `hold`."""

    phase: str = COMBAT
    deeds: tuple[Deed, ...] = ()


class Reinforce(_InBattle, frozen=True, kw_only=True, tag="reinforce"):
    """An order to join the battle in this town, or else the only one next to the block."""

    phase: str = REINFORCEMENT
    town: Town | None = None
    if_won: bool = False
    """Whether it is given to blocks that are in a battle, and can go only if that is won first."""

    @property
    def slot(self) -> str:
        """Blocks that are to go once their battle is won may have orders to fight it, too."""
        return REINFORCEMENT if self.if_won else COMBAT


def spelled(deeds: Sequence[Deed]) -> str:
    """Deeds as an order writes them, as in "deploy left then engage"."""
    words = {Deed.SQUARE: "form square", **{Deed(post): f"deploy {post}" for post in Post}}
    return " then ".join(words.get(deed, deed) for deed in deeds) or "hold"
