"""The order to charge: who may join in it, and its course (charge-move, grand-charge)."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.phases import Rehearsed
from pbem.engine.prose import listing
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.orders import Charge
from pbem.rules.la_bataille.charge.gallop import Gallop, make_contact, set_off
from pbem.rules.la_bataille.charge.routes import Charger, must_be_fit
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit
from pbem.rules.la_bataille.movement.execution import pretend
from pbem.rules.la_bataille.turn.eligibility import must_not_repeat, target_hex
from pbem.rules.la_bataille.turn.pile_ups import tidy
from pbem.rules.la_bataille.wording.receipts import charge_note, melee_note


def _chargers(field: Field, order: Charge, target: Hex) -> list[Unit]:
    """The regiments that can obey an order to charge this hex. It raises a `Refusal` if they cannot together."""

    def test(unit: Unit) -> None:
        if unit.is_leader and not any(u.is_cavalry and u.at == unit.at for u in field.named(order.units)):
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
    hexes = {unit.hex for unit in regiments}
    if len(hexes) < 2:
        return
    linked = [min(hexes)]
    for name in linked:
        linked += [near for near in field.grid.neighbours(name).values() if near in hexes and near not in linked]
    if len(linked) < len(hexes):
        raise no.NOT_TOGETHER(units=listing(unit.name for unit in regiments))
    if not any(leader.leads_cavalry for name in hexes for leader in field.leaders(name, regiments[0].side)):
        raise no.NO_CAVALRY_LEADER()


def rehearse_charge(field: Field, order: Charge) -> Rehearsed:
    target = target_hex(field, order.target)
    waiting = _chargers(field, order, target)
    chargers, notes = list(waiting), []
    leaders = [leader for unit in chargers for leader in field.leaders(unit.hex, unit.side)]
    with field.undone_if_refused([*chargers, *dict.fromkeys(leaders)]):
        while waiting:
            unit = waiting.pop(0)
            end = Charger(field, unit, target).route(order.via, waiting)
            riders = set_off(field, unit, target, end)
            pretend(field, unit, end)
            for leader in riders:
                field.put(leader, unit.hex)
            notes.append(charge_note(field, unit, end, riders))
    return Rehearsed(order, [*notes, melee_note(field, chargers, target)])


def obey_charge(field: Field, order: Charge) -> None:
    """Ride each regiment's charge in turn, up to contact. The melee is fought in its own phase."""
    target = target_hex(field, order.target)
    chargers = _chargers(field, order, target)
    waiting = list(chargers)
    while waiting:
        unit = waiting.pop(0)
        with field.play.lapsing(order.text, [unit.id]):
            must_be_fit(field, unit)
            if not field.foes(target, unit.side):
                raise no.TARGET_LEFT(unit=unit.name, hex=target)
            end = Charger(field, unit, target).route(order.via, waiting)
            Gallop(field, unit, target, end, "charge-move").run()
    make_contact(field, chargers, target)
    tidy(field)
