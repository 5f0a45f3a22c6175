"""The recovery phase: cavalry rests, and the disordered and routed try to rally (recovery)."""

from collections.abc import Sequence

from pbem.rules.la_bataille.charge import readiness
from pbem.rules.la_bataille.model.events import Check
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Cohesion
from pbem.rules.la_bataille.morale import retreats
from pbem.rules.la_bataille.morale.checks import passes_check, set_order
from pbem.rules.la_bataille.turn.pile_ups import tidy


def recovery_phase(field: Field, _: Sequence[object]) -> None:
    for unit in field.on_map(field.side):
        readiness.rest(field, unit)
        if not unit.at or unit.order is Cohesion.GOOD or unit.marks.shaken:
            continue
        if passes_check(field, unit, Check.RECOVERY, "recovery"):
            set_order(field, unit, Cohesion.DISORDERED if unit.routed else Cohesion.GOOD, "recovery")
        else:
            retreats.rout(field, unit, None, "recovery")
            tidy(field)
