"""The orders that every odds-table game has."""

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder

MOVEMENT = "movement"
COMBAT = "combat"


class Go(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One hex of a path. If it is `routed`, the unit takes the cheapest way there even from a neighbour."""

    to: Hex
    routed: bool = False


class Move(UnitOrder, frozen=True, kw_only=True, tag="move"):
    """An order to move by these steps. With none, and no exit, it is `halt`."""

    phase: str = MOVEMENT
    enter: Hex | None = None
    steps: tuple[Go, ...] = ()
    exit: bool = False


class March(UnitOrder, frozen=True, kw_only=True, tag="march"):
    """An order to march by these goals. It is not `lasting` if it is a formation's `move`."""

    phase: str = MOVEMENT
    enter: Hex | None = None
    goals: tuple[Hex, ...]
    lasting: bool
    safely: bool = False
    exit: bool = False
    """Whether it leaves the map from its last goal."""


class Wishes(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What an attacker chooses beforehand."""

    odds: str = ""
    advance: tuple[str, ...] | None = None
    """The ids of the units that are to advance; empty for any of them, and None to leave it to standing orders."""
    push: tuple[Hex, ...] = ()
    into: tuple[tuple[str, Hex], ...] = ()
    """The hexes that are named for an advance, each after the id of its unit; the id is empty for any unit."""

    def joined(self, later: "Wishes") -> "Wishes":
        """The wishes of two attacks that have one result, these first. A column named later does not count."""
        advance = later.advance if self.advance is None else self.advance + (later.advance or ())
        return Wishes(odds=self.odds, advance=advance, push=self.push + later.push, into=self.into + later.into)


NO_WISHES = Wishes()


class AttackOrder(UnitOrder, frozen=True, kw_only=True, tag="attack"):
    """An order to attack these hexes. With no targets it accepts the default grouping."""

    phase: str = COMBAT
    targets: tuple[Hex, ...] = ()
    wishes: Wishes = NO_WISHES
    at_range: bool = False
    """Whether the verb was `bombard`."""
