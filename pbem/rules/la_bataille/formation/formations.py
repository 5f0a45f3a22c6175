"""Formations and their fronts (facing, formations, general-order)."""

from enum import StrEnum

from pbem.board.facing import hours_apart, is_hexside, turned
from pbem.board.hexes import Grid, Hex
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.model.units import Formation, Unit, Weight

CORNER_FACING = (Formation.LINE, Formation.SKIRMISH)
OPEN_GROUND_ONLY = (Formation.COLUMN, Formation.LINE, Formation.CARRE)
_OF_ARM = {
    Arm.INFANTRY: (*OPEN_GROUND_ONLY, Formation.GENERAL, Formation.SKIRMISH, Formation.ROAD),
    Arm.CAVALRY: (Formation.COLUMN, Formation.LINE, Formation.GENERAL, Formation.ROAD),
    Arm.ARTILLERY: (Formation.LIMBERED, Formation.UNLIMBERED, Formation.ROAD),
    Arm.LEADER: (Formation.COLUMN,),
}
# How many hours from its facing a formation's front, and then its flank, extends.
_ARCS = {Formation.LINE: (1, 3), Formation.SKIRMISH: (3, 6), Formation.GENERAL: (4, 4), Formation.CARRE: (6, 6)}
_COLUMN_ARCS = (2, 4)


class Aspect(StrEnum):
    FRONT = "front"
    FLANK = "flank"
    REAR = "rear"


def formations_of(unit: Unit) -> tuple[Formation, ...]:
    light = unit.is_cavalry and unit.weight is Weight.LIGHT
    return _OF_ARM[unit.arm] + (Formation.SKIRMISH,) * light


def suits(formation: Formation, facing: int) -> bool:
    return formation is Formation.CARRE or is_hexside(facing) != (formation in CORNER_FACING)


def squared(formation: Formation, facing: int) -> int:
    """The facing, or 30 degrees short of it if the formation cannot take it."""
    return facing if suits(formation, facing) else turned(facing, -1)


def arcs(unit: Unit, formation: Formation) -> tuple[int, int]:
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
    return aspect(grid, unit, other) is Aspect.FRONT


def front_hexes(grid: Grid, unit: Unit) -> list[Hex]:
    return [near for near in grid.neighbours(unit.hex).values() if faces(grid, unit, near)]


def formation_on(unit: Unit, formation: Formation, rough: bool, on_road: bool = False) -> Formation:
    """What a formation becomes on entering rough or open ground."""
    if unit.is_guns or unit.is_leader or formation is Formation.SKIRMISH:
        return formation
    if rough:
        return formation if formation is Formation.ROAD and on_road else Formation.GENERAL
    return Formation.COLUMN if formation is Formation.GENERAL else formation


def reform(unit: Unit, formation: Formation) -> None:
    unit.formation, unit.facing = formation, squared(formation, unit.facing)
