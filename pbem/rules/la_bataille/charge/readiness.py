"""How cavalry tires and rests (readiness)."""

from pbem.rules.la_bataille.model.events import ReadinessChanged
from pbem.rules.la_bataille.model.field import Field, own_side
from pbem.rules.la_bataille.model.units import Readiness, Unit
from pbem.rules.la_bataille.movement.stances import allowance

_LEVELS = list(Readiness)


def tire(field: Field, unit: Unit, levels: int) -> None:
    """Make cavalry so many levels more tired. A negative number restores it."""
    readiness = _LEVELS[min(max(_LEVELS.index(unit.readiness) + levels, 0), len(_LEVELS) - 1)]
    if unit.is_cavalry and readiness is not unit.readiness:
        unit.readiness = readiness
        if unit.at:
            field.emit(ReadinessChanged(rule="readiness", audience=own_side(unit), unit=unit.id, readiness=readiness))


def rest(field: Field, unit: Unit) -> None:
    """Let cavalry that has not fought, and has gone no more than half its allowance, recover."""
    if not (unit.fought or unit.routed) and unit.marks.spent * 2 <= allowance(field, unit):
        tire(field, unit, -1 if unit.marks.spent else -2)
    unit.fought = False
