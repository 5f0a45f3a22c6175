"""Cavalry that charges an enemy in the middle of his move (opportunity-charge)."""

from contextlib import suppress

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.rules.la_bataille.charge.gallop import Gallop, make_contact
from pbem.rules.la_bataille.charge.routes import Charger, must_be_fit
from pbem.rules.la_bataille.fire.phases import defensive_fire
from pbem.rules.la_bataille.formation.fronts import faces
from pbem.rules.la_bataille.melee.resolution import fight
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import Check
from pbem.rules.la_bataille.model.units import Unit
from pbem.rules.la_bataille.morale.checks import passes_check
from pbem.rules.la_bataille.movement.execution import Stride
from pbem.rules.la_bataille.movement.stacking import fits
from pbem.rules.la_bataille.movement.stances import Stance
from pbem.rules.la_bataille.turn.pile_ups import tidy


def opportunity_charges(stride: Stride) -> None:
    """Let enemy cavalry charge a unit that has just taken a step; raise if that ends its move."""
    field, mover = stride.field, stride.unit
    if mover.is_leader or field.foes(mover.hex, mover.side):
        return
    if not fits(field, mover, mover.hex, mover.formation, wing=mover.wing or ""):
        return
    reach = field.tables.charge.opportunity_range
    near = [(own, name) for own in mover.hexes for name in field.grid.within(own, reach)]
    for target, name in near:
        for unit in field.foes(name, mover.side):
            if not unit.is_cavalry or unit.marks.tried or field.standing_order(unit, "opportunity") != "on":
                continue
            try:
                must_be_fit(field, unit)
                end = Charger(field, unit, target).possible() if faces(field.grid, unit, target) else None
            except Refusal:
                continue
            if end and _take_opportunity(stride, unit, target, end):
                raise no.INTERRUPTED(unit=mover.name)


def _take_opportunity(stride: Stride, unit: Unit, target: Hex, end: Stance) -> bool:
    """Check for an opportunity charge, fight it out if that is passed, and say whether it was."""
    field = stride.field
    stride.report()
    unit.marks.tried = True
    field.decide(unit, "opportunity", "off")
    if not passes_check(field, unit, Check.OPPORTUNITY, "opportunity-charge"):
        return False
    gallop = Gallop(field, unit, target, end, "opportunity-charge")
    with suppress(Refusal):  # the events show what stopped it
        gallop.run()
    target = gallop.target
    make_contact(field, [unit], target)
    if unit.at and unit.marks.charging:
        defensive_fire(field, field.foes(target, unit.side), only=unit.hexes)
    if unit.at and unit.marks.charging and field.foes(target, unit.side):
        fight(field, [unit], target)
    unit.marks.charging = None
    tidy(field)
    return True
