"""The orders that every odds-table game has."""

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder

MOVEMENT = "movement"
COMBAT = "combat"


class Go(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    to: Hex
    routed: bool = False


class Move(UnitOrder, frozen=True, kw_only=True, tag="move"):
    """With no steps it is a halt."""

    phase: str = MOVEMENT
    enter: Hex | None = None
    steps: tuple[Go, ...] = ()
    exit: bool = False


class March(UnitOrder, frozen=True, kw_only=True, tag="march"):
    phase: str = MOVEMENT
    enter: Hex | None = None
    goals: tuple[Hex, ...]
    lasting: bool


class Wishes(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What an attacker chooses beforehand."""

    odds: str = ""
    advance: tuple[str, ...] | None = None
    """Who is to advance; empty for any of them, and None to leave it to standing orders."""
    push: tuple[Hex, ...] = ()


NO_WISHES = Wishes()


class AttackOrder(UnitOrder, frozen=True, kw_only=True, tag="attack"):
    """With no targets it accepts the default grouping."""

    phase: str = COMBAT
    targets: tuple[Hex, ...] = ()
    wishes: Wishes = NO_WISHES
    at_range: bool = False
    """The verb was `bombard`."""


ORDERS: tuple[type[UnitOrder], ...] = (Move, March, AttackOrder)
