"""Which formations a unit can take, and which facings and ground suit them (formations, general-order)."""

from functools import cache

from pbem.board.facing import is_hexside, turned
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.model.tables import Premier
from pbem.rules.la_bataille.model.units import Formation, Unit, Weight

CORNER_FACING = (Formation.LINE, Formation.SKIRMISH)
OPEN_GROUND_ONLY = (Formation.COLUMN, Formation.LINE, Formation.CARRE)
_OF_ARM = {
    Arm.INFANTRY: (*OPEN_GROUND_ONLY, Formation.GENERAL, Formation.SKIRMISH, Formation.ROAD),
    Arm.CAVALRY: (Formation.COLUMN, Formation.LINE, Formation.GENERAL, Formation.ROAD),
    Arm.ARTILLERY: (Formation.LIMBERED, Formation.UNLIMBERED, Formation.ROAD),
    Arm.LEADER: (Formation.COLUMN,),
}


def formations_of(unit: Unit) -> tuple[Formation, ...]:
    """The formations that a unit can take."""
    light = unit.is_cavalry and unit.weight is Weight.LIGHT
    return (*_OF_ARM[unit.arm], Formation.SKIRMISH) if light else _OF_ARM[unit.arm]


def least_for_two_hexes(premier: Premier | None, unit: Unit, formation: Formation) -> int | None:
    """The increments that a unit needs to stand in two hexes in a formation; None if it never may."""
    if not premier or formation not in CORNER_FACING:
        return None
    if formation is Formation.SKIRMISH:
        return premier.long_skirmish
    return 2 * premier.cavalry_each_hex if unit.is_cavalry else premier.long_line


@cache
def suits(formation: Formation, facing: int) -> bool:
    """Whether a formation can take a facing: a corner for a line or skirmishers, and else a hexside."""
    return formation is Formation.CARRE or is_hexside(facing) != (formation in CORNER_FACING)


def squared(formation: Formation, facing: int) -> int:
    """The facing, or 30 degrees short of it if the formation cannot take it."""
    return facing if suits(formation, facing) else turned(facing, -1)


def formation_on(unit: Unit, formation: Formation, rough: bool, on_road: bool = False) -> Formation:
    """What a formation becomes on entering rough or open ground."""
    return _formation_on(unit.arm, formation, rough, on_road)


@cache
def _formation_on(arm: Arm, formation: Formation, rough: bool, on_road: bool) -> Formation:
    if arm in (Arm.ARTILLERY, Arm.LEADER) or formation is Formation.SKIRMISH:
        return formation
    if rough:
        return formation if formation is Formation.ROAD and on_road else Formation.GENERAL
    return Formation.COLUMN if formation is Formation.GENERAL else formation


def reform(unit: Unit, formation: Formation) -> None:
    """Put a unit in a formation, with the nearest facing that suits it."""
    unit.formation, unit.facing = formation, squared(formation, unit.facing)
