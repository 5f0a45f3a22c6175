"""The front, flanks and rear of each formation (facing)."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from itertools import product, starmap

from pbem.board.facing import hours_apart, turned
from pbem.board.hexes import Grid, Hex
from pbem.rules.common.drill.orders import Side
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.model.units import Formation, Unit, Weight

_ARCS = {Formation.LINE: (1, 3), Formation.SKIRMISH: (3, 6), Formation.GENERAL: (4, 4), Formation.CARRE: (6, 6)}
_COLUMN_ARCS = (2, 4)


class Aspect(StrEnum):
    FRONT = "front"
    FLANK = "flank"
    REAR = "rear"


@cache
def arcs(arm: Arm, weight: Weight | None, formation: Formation) -> tuple[int, int]:
    """How many hours from its facing a unit's front, and then its flank, extends in a formation."""
    if formation is Formation.COLUMN and arm is Arm.CAVALRY and weight is Weight.LIGHT:
        return _ARCS[Formation.GENERAL]
    return _ARCS.get(formation, _COLUMN_ARCS)


def aspect_from(grid: Grid, unit: Unit, own: Hex, other: Hex) -> Aspect:
    """Which side one of a unit's hexes shows to another hex."""
    if other == own:
        return Aspect.FRONT
    return _aspect(unit.facing, grid.hexsides_toward(own, other), arcs(unit.arm, unit.weight, unit.formation))


@cache
def _aspect(facing: int, hexsides: tuple[int, ...], extents: tuple[int, int]) -> Aspect:
    off = min(hours_apart(facing, hour) for hour in hexsides)
    front, flank = extents
    return Aspect.FRONT if off <= front else Aspect.FLANK if off <= flank else Aspect.REAR


def aspect(grid: Grid, unit: Unit, other: Hex) -> Aspect:
    """Which side the unit shows to a hex, from the nearer of its own. Its own hexes are in front."""
    if not unit.wing:
        return aspect_from(grid, unit, unit.hex, other)
    return _least_exposed(grid, unit, [other])


def aspect_to(grid: Grid, unit: Unit, attacker: Unit) -> Aspect:
    """Which side the unit shows to an attacker, where the two are nearest."""
    if not attacker.wing:
        return aspect(grid, unit, attacker.hex)
    return _least_exposed(grid, unit, attacker.hexes)


def _least_exposed(grid: Grid, unit: Unit, others: Iterable[Hex]) -> Aspect:
    pairs = list(product(unit.hexes, others))
    nearest = min(starmap(grid.distance, pairs))
    shown = {aspect_from(grid, unit, own, other) for own, other in pairs if grid.distance(own, other) == nearest}
    return next(each for each in (Aspect.FRONT, Aspect.REAR, Aspect.FLANK) if each in shown)


def faces(grid: Grid, unit: Unit, other: Hex) -> bool:
    """Whether a hex lies to a unit's front."""
    return aspect(grid, unit, other) is Aspect.FRONT


def front_hexes(grid: Grid, unit: Unit) -> list[Hex]:
    around = dict.fromkeys(near for own in unit.hexes for near in grid.neighbours(own).values())
    return [near for near in around if near not in unit.hexes and faces(grid, unit, near)]


def wing_hex(grid: Grid, at: Hex, facing: int, side: Side) -> Hex | None:
    """The hex to one side of a line that faces a corner; None beyond the edge of the map (premier-long-line)."""
    return grid.neighbours(at).get(turned(facing, 3 if side == "right" else -3))


def side_of(grid: Grid, at: Hex, facing: int, wing: Hex) -> Side:
    """The side of a line on which its wing stands."""
    return "right" if wing_hex(grid, at, facing, "right") == wing else "left"
