"""Riding a charge, and the defender's throw (gibson-1 to gibson-1.6)."""

from collections.abc import Iterator, Sequence

from pbem.engine.orders import UnitOrder
from pbem.engine.ruleset import Rehearsed
from pbem.rules.borodino import refusals as never
from pbem.rules.borodino.combat import BorodinoAttacks, charge_attack
from pbem.rules.borodino.events import Canister, Charged, Square
from pbem.rules.borodino.position import CHARGES, Charge, Field, Position
from pbem.rules.borodino.strengths import square_needs
from pbem.rules.borodino.verbs import ChargeOrder
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.odds_table.combat.retreat import Retreat
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.ground import ground_of
from pbem.rules.common.odds_table.model.orders import NO_WISHES, Go
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.moves import Movement
from pbem.rules.common.odds_table.movement.routes import Mover, Trail


def charge_route(field: Field, unit: Unit, order: ChargeOrder) -> Trail:
    """Or the `Refusal` that forbids the charge."""
    if CHARGES not in field.play.options:
        raise never.NO_CHARGES()
    if unit.arm is not Arm.CAVALRY:
        raise never.NOT_CAVALRY(unit=unit.name)
    if field.is_night:
        raise no.NIGHT()
    if not unit.at:
        raise no.GONE(unit=unit.name)
    if not field.is_hostile(order.target, unit.side):
        raise no.NO_TARGET(hex=order.target)
    if unit.at in field.zones(unit.side):
        raise never.CHARGE_FROM_ZONE(unit=unit.name)
    if (distance := field.grid.distance(unit.at, order.target)) > unit.move // 2:
        raise never.CHARGE_TOO_FAR(unit=unit.name, distance=distance, hex=order.target, most=unit.move // 2)
    mover = Mover(field, unit)
    trail, refusal = mover.walk(map(Go, order.via))
    if refusal and refusal.cause is not no.FULL:
        raise refusal
    posts = field.ground.touching(order.target)
    ends = [end for end in mover.explore(trail, mover.allowance) if end.at in posts and mover.can_stop(end)]
    if not ends:
        raise never.NO_CHARGE_ROUTE(unit=unit.name, hex=order.target)
    return ends[0]


def charge_faults(position: Position) -> Iterator[str]:
    """Charges that could not be fought, as after a correction while play is paused."""
    units, ground = {unit.id: unit for unit in position.units}, ground_of(position.setting)
    for charge in (charge for charge in position.charges if charge.chargers):
        target = next((unit for unit in position.units if unit.at == charge.target), None)
        chargers = [units.get(name) for name in charge.chargers]
        if not (target and all(u and u.side != target.side and u.at in ground.touching(target.hex) for u in chargers)):
            yield f"charges: the charge on {charge.target} needs its target there, and its chargers next to it"


class BorodinoMovement(Movement):
    field: Field

    def run(self, orders: Sequence[UnitOrder]) -> None:
        super().run(orders)
        for charge in self.field.position.charges:
            self._meet(charge)

    def rehearse(self, order: UnitOrder) -> Rehearsed:
        if not isinstance(order, ChargeOrder):
            return super().rehearse(order)
        field, attacks = self.field, BorodinoAttacks(self.field)
        with field.tentatively(field.named(order.units)), field.keeping_charges():
            self.obey(order)
            if charge := field.charge_on(order.target):
                attack = charge_attack(field, charge)
                attacks.check_wishes(attack)
                self.notes += attacks.forecast(attack)
        return Rehearsed(order, self.notes)

    def give_order(self, unit: Unit, order: UnitOrder) -> None:
        charging = isinstance(order, ChargeOrder) or any(unit.id in c.chargers for c in self.field.position.charges)
        if charging and unit.id in self.field.ordered:
            raise never.CHARGE_IS_MOVE(unit=unit.name)
        super().give_order(unit, order)

    def move(self, unit: Unit, order: UnitOrder) -> None:
        if not isinstance(order, ChargeOrder):
            super().move(unit, order)
            return
        field = self.field
        self.go(Mover(field, unit), charge_route(field, unit, order))
        field.emit(Charged(rule="gibson-1", unit=unit.id, origin=unit.hex, target=order.target))
        if not (charge := field.charge_on(order.target)):
            field.position.charges.append(charge := Charge(target=order.target))
        charge.chargers += (unit.id,)
        if order.wishes.odds in ("", *field.tables.combat.columns) or field.imagined:
            charge.wishes = charge.wishes if order.wishes == NO_WISHES else order.wishes

    def _meet(self, charge: Charge) -> None:
        """One throw for the unit, however many charge it (gibson-1.2)."""
        field, play, unit = self.field, self.field.play, self.field.troops(charge.target)[0]
        charge.met = True
        if unit.arm is Arm.INFANTRY:
            tries = play.decide(unit.id, unit.subjects, "square", "always") == "always"
            needs, roll = square_needs(field, unit), play.dice.roll("square") if tries else None
            charge.square = roll is not None and roll >= needs
            field.emit(Square(rule="gibson-1.3", unit=unit.id, formed=charge.square, needs=needs, roll=roll))
        elif unit.is_guns and play.decide(unit.id, unit.subjects, "canister", "always") == "always":
            odds, roll = field.tables.charges.canister, play.dice.roll("canister")
            charge.canister = result = field.tables.combat.result(odds, roll)
            field.emit(Canister(rule="gibson-1.6", unit=unit.id, odds=odds, roll=roll, result=result))
            if result in (Result.AR, Result.AE):
                self._repulse(charge, unit)

    def _repulse(self, charge: Charge, guns: Unit) -> None:
        chargers, charge.chargers = self.field.named(charge.chargers), ()
        if charge.canister is Result.AR:
            Retreat(self.field, [guns]).of(chargers)
            return
        for unit in chargers:
            self.field.eliminate(unit, "gibson-1.6")
