"""The order to charge: who may join in it, and its course (charge-move, grand-charge)."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.phases import Rehearsed
from pbem.engine.prose import listing
from pbem.engine.refusals import Refusal, passes
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.orders import Charge
from pbem.rules.la_bataille.charge.gallop import Gallop, make_contact, pull_up, set_off
from pbem.rules.la_bataille.charge.routes import Charger, is_straight, must_be_fit
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit
from pbem.rules.la_bataille.movement.execution import pretend
from pbem.rules.la_bataille.movement.stances import Stance
from pbem.rules.la_bataille.turn.eligibility import must_not_repeat, target_hex
from pbem.rules.la_bataille.turn.pile_ups import tidy
from pbem.rules.la_bataille.wording.charge_odds import first_alarm, outcome_notes
from pbem.rules.la_bataille.wording.circumstances import explaining
from pbem.rules.la_bataille.wording.receipts import charge_note


def _chargers(field: Field, order: Charge, target: Hex) -> list[Unit]:
    """The regiments that can obey an order to charge this hex. It raises a `Refusal` if they cannot together."""

    def test(unit: Unit) -> None:
        if unit.is_leader and not any(u.is_cavalry and unit.at in u.hexes for u in field.named(order.units)):
            raise no.LEADER_APART(unit=unit.name)
        if not unit.is_leader:
            must_be_fit(field, unit)
            must_not_repeat(unit, ["charge"])
        if unit.is_cavalry and unit.id in order.unnamed:
            Charger(field, unit, target).route(order.via)

    units = obeying(field.play, order, field.named(order.units), test)
    regiments = [unit for unit in units if unit.is_cavalry]
    if units and not regiments:
        raise no.NOT_CAVALRY(unit=units[0].name)
    if regiments and any(unit.marks.charging == target for unit in field.on_map(field.side)):
        raise no.ALREADY_CHARGED(hex=target)
    _must_be_led(field, regiments)
    return regiments


def _must_be_led(field: Field, regiments: Sequence[Unit]) -> None:
    """Refuse regiments in several hexes, unless those adjoin and a cavalry leader is in one (grand-charge)."""
    hexes = {name for unit in regiments for name in unit.hexes}
    if len({unit.hex for unit in regiments}) < 2:
        return
    linked = [min(hexes)]
    for name in linked:
        linked += [near for near in field.grid.neighbours(name).values() if near in hexes and near not in linked]
    if len(linked) < len(hexes):
        raise no.NOT_TOGETHER(units=listing(unit.name for unit in regiments))
    if not any(leader.leads_cavalry for name in hexes for leader in field.leaders(name, regiments[0].side)):
        raise no.NO_CAVALRY_LEADER()


def _aimed_at(field: Field, order: Charge) -> Hex:
    """The hex that an order charges. Of a named enemy's two, it is the one that its first regiment reaches sooner."""
    first = next((unit for unit in field.named(order.units) if passes(must_be_fit, field, unit)), None)

    def merit(name: Hex) -> tuple[int, ...]:
        try:
            end = Charger(field, first, name).route(order.via) if first else None
        except Refusal:
            end = None
        taken = any(unit.marks.charging == name for unit in field.on_map(field.side))
        return (True, not taken, -end.spent, is_straight(field, end.path())) if end else (False,)

    return target_hex(field, order.target, merit)


def _route(field: Field, order: Charge, unit: Unit, target: Hex, waiting: Sequence[Unit]) -> Stance:
    """A regiment's way to its target, or the refusal of its charge."""
    top = field.foes(target, unit.side)[0]
    if order.unless_square and top.in_carre:
        raise no.ALREADY_SQUARE(unit=unit.name, target=top.name)
    with explaining(field, unit):
        return Charger(field, unit, target).route(order.via, waiting)


def rehearse_charge(field: Field, order: Charge) -> Rehearsed:
    target = _aimed_at(field, order)
    waiting = _chargers(field, order, target)
    notes, ends, sightings = [], {}, []
    leaders = [leader for unit in waiting for leader in field.leaders_with(unit)]
    with field.undone_if_refused([*waiting, *dict.fromkeys(leaders)]):
        while waiting:
            unit = waiting.pop(0)
            ends[unit] = end = _route(field, order, unit, target, waiting)
            sightings.append(first_alarm(field, unit, end, target))
            riders = set_off(field, unit, target, end)
            pretend(field, unit, end)
            for leader in riders:
                field.put(leader, unit.hex)
            notes.append(charge_note(field, unit, end, riders))
    alarm = next((each for each in sightings if each), None)
    return Rehearsed(order, [*notes, *outcome_notes(field, ends, target, alarm, order.unless_square)])


def obey_charge(field: Field, order: Charge) -> None:
    """Ride each regiment's charge in turn, up to contact. The melee is fought in its own phase."""
    target = _aimed_at(field, order)
    chargers = _chargers(field, order, target)
    waiting = list(chargers)
    while waiting:
        unit = waiting.pop(0)
        with field.play.lapsing(order.text, [unit.id]), explaining(field, unit):
            must_be_fit(field, unit)
            if not field.foes(target, unit.side):
                raise no.TARGET_LEFT(unit=unit.name, hex=target)
            end = _route(field, order, unit, target, waiting)
            gallop = Gallop(field, unit, target, end, "charge-move", order.unless_square)
            try:
                gallop.run()
            finally:
                target = gallop.target
    if order.unless_square and any(foe.in_carre for foe in field.foes(target, field.side)):
        for unit in chargers:
            if unit.at and unit.marks.charging:  # it came up before another's charge made the target form
                pull_up(field, unit, target)
    make_contact(field, chargers, target)
    tidy(field)
