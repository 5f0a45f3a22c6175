"""The recovery phase, and the hourly reckoning of morale levels."""

from collections.abc import Sequence

from pbem.rules.la_bataille.charge import readiness
from pbem.rules.la_bataille.model.events import Check, LevelChanged
from pbem.rules.la_bataille.model.field import Field, own_side
from pbem.rules.la_bataille.model.position import chain_of_command
from pbem.rules.la_bataille.model.units import Cohesion, Unit
from pbem.rules.la_bataille.morale import retreats
from pbem.rules.la_bataille.turn.pile_ups import tidy


def recovery_phase(field: Field, _: Sequence[object]) -> None:
    for unit in field.on_map(field.side):
        readiness.rest(field, unit)
        if not unit.at or unit.order is Cohesion.GOOD or unit.marks.shaken:
            continue
        if retreats.passes(field, unit, Check.RECOVERY, "recovery"):
            retreats.set_order(field, unit, Cohesion.DISORDERED if unit.routed else Cohesion.GOOD, "recovery")
        else:
            retreats.rout(field, unit, None, "recovery")
            tidy(field)


def reckon_levels(field: Field) -> None:
    """morale-levels. A unit that fled the map counts with the destroyed (lb-40m)."""
    formations = field.position.formations
    members: dict[str, list[Unit]] = {}
    for unit in field.position.units:
        for name in () if unit.is_leader else chain_of_command(formations, unit):
            members.setdefault(name, []).append(unit)
    for name, units in members.items():
        lost = sum(bool(unit.fate or unit.routed) for unit in units)
        level = sum(lost >= threshold for threshold in formations[name].thresholds)
        if level != formations[name].level:
            formations[name].level = level
            audience = own_side(units[0])
            field.emit(LevelChanged(rule="morale-levels", audience=audience, formation=name, level=level, lost=lost))
