"""Charges: the charge phase, and reaction and opportunity charges."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from pbem.board.hexes import Hex
from pbem.engine.prose import listing
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import Rehearsed
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.orders import Charge
from pbem.rules.common.hex.counters import ids
from pbem.rules.la_bataille.charge import carre
from pbem.rules.la_bataille.charge.readiness import recall_or_pursue
from pbem.rules.la_bataille.charge.routes import Charger, charge_allowance, is_straight, must_be_fit
from pbem.rules.la_bataille.fire.phases import defensive_fire
from pbem.rules.la_bataille.formation.formations import faces
from pbem.rules.la_bataille.melee.resolution import fight
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import Charged, Check, Countered, Gait
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Readiness, Unit
from pbem.rules.la_bataille.morale import retreats
from pbem.rules.la_bataille.movement.execution import Stride, pretend
from pbem.rules.la_bataille.movement.stacking import crowding, fits
from pbem.rules.la_bataille.movement.steps import Stance
from pbem.rules.la_bataille.turn.eligibility import must_not_repeat, target_hex
from pbem.rules.la_bataille.turn.pile_ups import tidy
from pbem.rules.la_bataille.wording.receipts import charge_note, melee_note


def _chargers(field: Field, order: Charge, target: Hex) -> list[Unit]:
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
    """grand-charge"""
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


def _set_off(field: Field, unit: Unit, target: Hex, end: Stance) -> list[Unit]:
    """Mark a charger, and return the leaders who ride with it."""
    unit.march, unit.fought = None, True
    unit.marks.done.append("charge")
    unit.marks.charging = target
    unit.marks.straight = is_straight(field, end.path())
    riders = [leader for leader in field.leaders(unit.hex, unit.side) if leader.id not in field.moving]
    for leader in riders:
        leader.march = None
    return riders


def rehearse_charge(field: Field, order: Charge) -> Rehearsed:
    target = target_hex(field, order.target)
    waiting = _chargers(field, order, target)
    chargers, notes = list(waiting), []
    leaders = [leader for unit in chargers for leader in field.leaders(unit.hex, unit.side)]
    with field.undone_if_refused([*chargers, *dict.fromkeys(leaders)]):
        while waiting:
            unit = waiting.pop(0)
            end = Charger(field, unit, target).route(order.via, waiting)
            riders = _set_off(field, unit, target, end)
            pretend(field, unit, end)
            for leader in riders:
                field.put(leader, unit.hex)
            notes.append(charge_note(field, unit, end, riders))
    return Rehearsed(order, [*notes, melee_note(field, chargers, target)])


class _Gallop:
    """One regiment's charge, as the infantry in its way reacts."""

    def __init__(self, field: Field, unit: Unit, target: Hex, end: Stance, rule: str) -> None:
        self.field, self.unit, self.target, self.end = field, unit, target, end
        self.stride = Stride(field, unit, rule)
        self.declined: set[Hex] = set()

    def run(self) -> None:
        field, unit, target = self.field, self.unit, self.target
        self.stride.riders = _set_off(field, unit, target, self.end)
        defenders = ids(field.foes(target, unit.side))
        field.emit(Charged(rule=self.stride.rule, unit=unit.id, target=target, defenders=defenders))
        budget = partial(charge_allowance, field, unit)
        try:
            self._alarm()
            self.stride.walk(self.end, budget, self._alarm)
            if unit.at != target and field.foes(target, unit.side)[0].in_carre:
                self._enter_new_carre()
        except Refusal:
            unit.marks.charging = None
            raise
        finally:
            for leader in self.stride.riders:
                if leader.at and leader.at == unit.at:
                    field.displace(leader, [leader.at], Gait.ESCORT, "charge-move")

    def _alarm(self) -> None:
        field, unit, target = self.field, self.unit, self.target
        while hexes := [name for name in carre.alarmed(field, unit, target) if name not in self.declined]:
            name = hexes[0]
            wish = field.decide(field.foes(name, unit.side)[0], "square", "always")
            if wish == "never" or (wish == "charged" and name != target):
                self.declined.add(name)
                continue
            self.stride.report()
            if (routs := carre.try_carre(field, name, unit)) and name == target:
                if field.foes(target, unit.side):
                    continue  # its guns remain
                path = self.end.path()
                ahead = path[path.index(unit.hex) + 1 :] if unit.at in path else path
                recall_or_pursue(field, unit, [*ahead, target], routs)
        if not field.foes(target, unit.side) or unit.marks.charging is None:
            raise no.TARGET_LEFT(unit=unit.name, hex=target)

    def _enter_new_carre(self) -> None:
        """lb-11d-cavalry: the hex is free if the carré formed during the charge."""
        field, unit = self.field, self.unit
        charger = Charger(field, unit, self.target)
        start = charger.start()
        if refusal := crowding(field, unit, self.target, unit.formation):
            raise refusal
        edge = charger.edges(start)[field.grid.hexsides_toward(start.at, self.target)[0]]
        entered = charger.step(start, edge)
        unit.marks.straight = is_straight(field, [*self.end.path(), self.target])
        self.stride.walk(entered, lambda: entered.spent, lambda: None)


def _contact(field: Field, chargers: Sequence[Unit], target: Hex) -> None:
    chargers = [unit for unit in chargers if unit.at and unit.marks.charging == target]
    if not chargers or not field.foes(target, chargers[0].side):
        return
    for defender in field.foes(target, chargers[0].side):
        _react(field, defender, chargers)
    if routs := carre.stand(field, target, chargers):
        for unit in chargers:
            unit.marks.charging = None
            recall_or_pursue(field, unit, [target], routs)


def _react(field: Field, defender: Unit, chargers: Sequence[Unit]) -> None:
    """reaction-charge"""
    met = [unit for unit in chargers if faces(field.grid, defender, unit.hex)]
    fit = defender.is_cavalry and not defender.routed and defender.readiness is Readiness.FRESH  # lb-32b
    if not (met and fit) or field.decide(defender, "reaction", "on") != "on":
        return
    if retreats.passes(field, defender, Check.REACTION, "reaction-charge"):
        field.emit(Countered(rule="reaction-charge", unit=defender.id))
        defender.marks.countered = True
        for unit in met:
            unit.marks.straight = False


def charge_phase(field: Field, orders: Sequence[Charge]) -> None:
    for order in orders:
        try:
            target = target_hex(field, order.target)
            waiting = _chargers(field, order, target)
        except Refusal as refusal:
            field.play.lapse(order.text, order.units, refusal)
            continue
        chargers = list(waiting)
        while waiting:
            unit = waiting.pop(0)
            try:
                must_be_fit(field, unit)
                if not field.foes(target, unit.side):
                    raise no.TARGET_LEFT(unit=unit.name, hex=target)
                end = Charger(field, unit, target).route(order.via, waiting)
                _Gallop(field, unit, target, end, "charge-move").run()
            except Refusal as refusal:
                field.play.lapse(order.text, [unit.id], refusal)
        _contact(field, chargers, target)
        tidy(field)


def opportunity_charges(stride: Stride) -> None:
    """Let enemy cavalry charge a unit that has just taken a step; raise if that ends its move."""
    field, mover = stride.field, stride.unit
    if mover.is_leader or field.foes(mover.hex, mover.side) or not fits(field, mover, mover.hex, mover.formation):
        return
    target = mover.hex
    for name in field.grid.within(target, field.tables.charge.opportunity_range):
        for unit in field.foes(name, mover.side):
            if not unit.is_cavalry or unit.marks.tried or field.standing(unit, "opportunity") != "on":
                continue
            try:
                must_be_fit(field, unit)
                end = Charger(field, unit, target).possible() if faces(field.grid, unit, target) else None
            except Refusal:
                continue
            if end and _take_opportunity(stride, unit, end):
                raise no.INTERRUPTED(unit=mover.name)


def _take_opportunity(stride: Stride, unit: Unit, end: Stance) -> bool:
    field, target = stride.field, stride.unit.hex
    stride.report()
    unit.marks.tried = True
    field.decide(unit, "opportunity", "off")
    if not retreats.passes(field, unit, Check.OPPORTUNITY, "opportunity-charge"):
        return False
    with suppress(Refusal):  # the events show what stopped it
        _Gallop(field, unit, target, end, "opportunity-charge").run()
    _contact(field, [unit], target)
    if unit.at and unit.marks.charging:
        defensive_fire(field, field.foes(target, unit.side), only=unit.at)
    if unit.at and unit.marks.charging and field.foes(target, unit.side):
        fight(field, [unit], target)
    unit.marks.charging = None
    tidy(field)
    return True
