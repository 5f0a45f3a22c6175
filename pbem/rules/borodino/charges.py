"""The order to charge, riding a charge, and the defender's throw (gibson-1 to gibson-1.6)."""

from collections.abc import Iterator

from pbem.board.hexes import Hex
from pbem.engine.events import only
from pbem.engine.language import Verb
from pbem.engine.orders import UnitOrder
from pbem.notation.words import Words
from pbem.rules.borodino import refusals as never
from pbem.rules.borodino.combat import BorodinoAttacks
from pbem.rules.borodino.corrections import CANISTER_ADVANCE
from pbem.rules.borodino.events import Canister, Charged, Square, SupportSeen
from pbem.rules.borodino.position import CHARGES, Charge, Field, Position
from pbem.rules.borodino.strengths import charge_attack, square_needs
from pbem.rules.common.hex.counters import Arm, ids
from pbem.rules.common.odds_table.combat.advance import Advance
from pbem.rules.common.odds_table.combat.declarations import caveats, check_wishes
from pbem.rules.common.odds_table.combat.retreat import Retreat
from pbem.rules.common.odds_table.language import OddsTableLanguage
from pbem.rules.common.odds_table.model import diagnoses
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.ground import ground_of
from pbem.rules.common.odds_table.model.orders import MOVEMENT, NO_WISHES, Go, Wishes
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.moves import Movement
from pbem.rules.common.odds_table.movement.routes import Mover, Trail
from pbem.rules.common.odds_table.turn import victory
from pbem.rules.common.odds_table.verbs import movement_order

_SUPPORT_RANGES = {Arm.INFANTRY: 1, Arm.ARTILLERY: 2}
"""How near an enemy of each arm must be to keep a unit under `square unsupported` in line (choice-square)."""


class ChargeOrder(UnitOrder, frozen=True, kw_only=True, tag="charge"):
    """An order to cavalry to charge a hex, by way of others."""

    phase: str = MOVEMENT
    target: Hex
    via: tuple[Hex, ...] = ()
    wishes: Wishes = NO_WISHES


def _read_charge(language: OddsTableLanguage, words: Words) -> ChargeOrder:
    target, spelled_target = language.read_target(words, "charge")
    path = language.read_path(words, "at", "advance", "push", "and") if words.accept("via") else []
    via = tuple(name for name, _ in path)
    wishes, spelled_wishes = language.read_wishes(words)
    way = ["via", *via] if via else []
    text = " ".join(["charge", spelled_target, *way, *spelled_wishes])
    return ChargeOrder(text=text, target=target, via=via, wishes=wishes)


def charge_route(field: Field, unit: Unit, order: ChargeOrder) -> Trail:
    """The trail by which a unit would charge. It raises the `Refusal` that forbids the charge, if one does."""
    if CHARGES not in field.play.options:
        raise never.NO_CHARGES()
    if unit.arm is not Arm.CAVALRY:
        raise never.NOT_CAVALRY(unit=unit.name)
    if field.is_night:
        raise no.NIGHT()
    if not unit.at:
        raise diagnoses.off_map(field, unit)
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
    ends = [end for end in mover.explore(trail, mover.allowance) if end.at in posts]
    if free := next(filter(mover.can_stop, ends), None):
        return free
    if ends and field.explains:
        holders = diagnoses.holders(field, (friend for end in ends for friend in field.stack(end.at)))
        raise never.NO_POST(unit=unit.name, hex=order.target, holders=holders)
    raise never.NO_CHARGE_ROUTE(unit=unit.name, hex=order.target)


def charge_faults(position: Position) -> Iterator[str]:
    """The faults of charges that could not be fought, as after an amendment while play is paused."""
    units, ground = {unit.id: unit for unit in position.units}, ground_of(position.setting)
    for charge in (charge for charge in position.charges if charge.chargers):
        target = next((unit for unit in position.units if unit.at == charge.target), None)
        chargers = [units.get(name) for name in charge.chargers]
        if not (target and all(u and u.side != target.side and u.at in ground.touching(target.hex) for u in chargers)):
            yield f"charges: the charge on {charge.target} needs its target there, and its chargers next to it"


class BorodinoMovement(Movement):
    field: Field

    def give_order(self, unit: Unit, order: UnitOrder) -> None:
        charging = isinstance(order, ChargeOrder) or self.field.is_charging(unit)
        if charging and unit.id in self.field.ordered:
            raise never.CHARGE_IS_MOVE(unit=unit.name)
        super().give_order(unit, order)

    def charge(self, order: ChargeOrder) -> None:
        """Obey an order to charge. A rehearsal forecasts the fight as well."""
        field = self.field
        self.obey_each(order, lambda unit: self._ride(unit, order))
        if field.play.rehearsing and (charge := field.charge_on(order.target)):
            attacks, attack = BorodinoAttacks(field), charge_attack(field, charge)
            check_wishes(attacks, attack)
            self.notes += [*attacks.forecast(attack), *caveats(attacks, attack)]

    def _ride(self, unit: Unit, order: ChargeOrder) -> None:
        field = self.field
        self.go(Mover(field, unit), charge_route(field, unit, order))
        field.emit(Charged(rule="gibson-1", unit=unit.id, origin=unit.hex, target=order.target))
        if not (charge := field.charge_on(order.target)):
            field.position.charges.append(charge := Charge(target=order.target))
        charge.chargers += (unit.id,)
        known_odds = order.wishes.odds in ("", *field.tables.combat.columns)
        if order.wishes != NO_WISHES and (known_odds or field.play.rehearsing):
            charge.wishes = order.wishes

    def finish(self) -> None:
        """End the phase. When all have moved, each charged unit has its throw."""
        super().finish()
        if not self.field.play.rehearsing:
            for charge in self.field.position.charges:
                if not victory.end_if_won(self.field):
                    self._meet(charge)

    def _meet(self, charge: Charge) -> None:
        """Let a charged unit try for a square or fire canister: once, however many charge it (gibson-1.2)."""
        field, play, unit = self.field, self.field.play, self.field.troops(charge.target)[0]
        charge.met = True
        if unit.arm is Arm.INFANTRY:
            tries = self._tries_for_square(unit)
            needs, roll = square_needs(field, unit), play.dice.roll("square") if tries else None
            charge.square = roll is not None and roll >= needs
            field.emit(Square(rule="gibson-1.3", unit=unit.id, formed=charge.square, needs=needs, roll=roll))
        elif unit.is_guns and play.decide(unit.id, unit.subjects, "canister", "always") == "always":
            odds, roll = field.tables.canister_column, play.dice.roll("canister")
            charge.canister = result = field.tables.combat.result(odds, roll)
            chargers = charge.chargers if field.explains else ()
            field.emit(
                Canister(rule="gibson-1.6", unit=unit.id, odds=odds, roll=roll, result=result, chargers=chargers)
            )
            if result in (Result.AR, Result.AE):
                self._repulse(charge, unit)

    def _tries_for_square(self, infantry: Unit) -> bool:
        """Whether charged infantry tries for a square, by its standing order (gibson-1.5, choice-square)."""
        field, play = self.field, self.field.play
        choice = play.decide(infantry.id, infantry.subjects, "square", "always")
        if choice != "unsupported":
            return choice == "always"
        foes = (foe for foe in field.on_map(field.side) if foe.arm in _SUPPORT_RANGES)
        supports = ids(foe for foe in foes if field.grid.distance(foe.hex, infantry.hex) <= _SUPPORT_RANGES[foe.arm])
        if supports:
            owner = only(play.commanders[infantry.id])
            field.emit(SupportSeen(rule="choice-square", audience=owner, unit=infantry.id, supports=supports))
        return not supports

    def _repulse(self, charge: Charge, guns: Unit) -> None:
        """End a charge that canister has stopped. The guns may then advance (gibson-1.6)."""
        field = self.field
        chargers, charge.chargers = field.named(charge.chargers), ()
        posts = [unit.hex for unit in chargers]
        if charge.canister is Result.AR:
            Retreat(field, [guns], attackers=chargers).of(chargers)
        else:
            for unit in chargers:
                field.eliminate(unit, "gibson-1.6")
        if field.play.applies(CANISTER_ADVANCE):
            Advance(field, [guns], posts).as_wished()


CHARGE_ORDER = movement_order(
    ChargeOrder,
    [Verb("charge", "charges", read=_read_charge, options=[CHARGES])],
    BorodinoMovement,
    BorodinoMovement.charge,
)
