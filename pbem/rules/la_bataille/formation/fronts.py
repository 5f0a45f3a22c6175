"""The front, flanks and rear of each formation (facing)."""

from enum import StrEnum

from pbem.board.facing import hours_apart
from pbem.board.hexes import Grid, Hex
from pbem.rules.la_bataille.model.units import Formation, Unit, Weight

_ARCS = {Formation.LINE: (1, 3), Formation.SKIRMISH: (3, 6), Formation.GENERAL: (4, 4), Formation.CARRE: (6, 6)}
_COLUMN_ARCS = (2, 4)


class Aspect(StrEnum):
    FRONT = "front"
    FLANK = "flank"
    REAR = "rear"


def arcs(unit: Unit, formation: Formation) -> tuple[int, int]:
    """How many hours from its facing a unit's front, and then its flank, extends in a formation."""
    if formation is Formation.COLUMN and unit.is_cavalry and unit.weight is Weight.LIGHT:
        return _ARCS[Formation.GENERAL]
    return _ARCS.get(formation, _COLUMN_ARCS)


def aspect(grid: Grid, unit: Unit, other: Hex) -> Aspect:
    """Which side the unit shows to a hex. Its own hex is in front."""
    if other == unit.at:
        return Aspect.FRONT
    off = min(hours_apart(unit.facing, hour) for hour in grid.hexsides_toward(unit.hex, other))
    front, flank = arcs(unit, unit.formation)
    return Aspect.FRONT if off <= front else Aspect.FLANK if off <= flank else Aspect.REAR


def faces(grid: Grid, unit: Unit, other: Hex) -> bool:
    """Whether a hex lies to a unit's front."""
    return aspect(grid, unit, other) is Aspect.FRONT


def front_hexes(grid: Grid, unit: Unit) -> list[Hex]:
    return [near for near in grid.neighbours(unit.hex).values() if faces(grid, unit, near)]
