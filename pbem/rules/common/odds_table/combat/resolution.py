"""The combat phase: attacks in the order written, each with its result (results, exchange)."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.events import Audience
from pbem.rules.common.hex.counters import ids
from pbem.rules.common.odds_table.combat import at_will, losses
from pbem.rules.common.odds_table.combat.advance import Advance
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.combat.retreat import Retreat
from pbem.rules.common.odds_table.corrections import JOINT_WISHES
from pbem.rules.common.odds_table.model import diagnoses
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.events import Fought, Regrouped
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import AttackOrder
from pbem.rules.common.odds_table.model.plan import Attack, Plan
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.model.units import Unit, strength_of
from pbem.rules.common.odds_table.turn import victory


class Combat:
    """Fights the attacks of one combat phase. A rule set's subclass adds its own results and duties."""

    attacks_type: Callable[[Any], Attacks] = Attacks

    def __init__(self, field: Field) -> None:
        self.field = field
        self.attacks = self.attacks_type(field)
        self.plan = Plan()

    def run(self, orders: Sequence[AttackOrder]) -> None:
        """Fight the ordered attacks and the compulsory ones, regrouping whenever a result upsets the plan."""
        if self.field.is_night:
            return
        for order in orders:
            if order.targets:
                self._declare(order)
        self.plan.unsettled.update(self.field.on_map(self.field.side))
        self._regroup()
        self._fire_at_will()
        while self.fight_next():
            if victory.end_if_won(self.field):
                self._call_off()
                return
            if not self._is_still_whole():
                self._regroup()

    def _fire_at_will(self) -> None:
        """Add the guns that choose their own targets to the plan (choice-at-will)."""
        attacks = list(self.plan)
        if not (firing := at_will.take_targets(self.attacks, attacks)):
            return
        for guns in firing:
            self.field.play.decide(guns.id, guns.subjects, at_will.FIRE, "never")
        for index in range(len(self.plan), len(attacks)):
            guns, name = attacks[index].units[0], attacks[index].targets[0]
            attacks[index] = replace(attacks[index], text=f"{guns.name} bombard {name}")
        self.plan = Plan(attacks)
        self._regroup()  # a hidden target may prove to hold no troops

    def _call_off(self) -> None:
        """Let the ordered attacks that are left lapse, because the game is over."""
        for attack in self.plan:
            if attack.text:
                self.field.play.lapse(attack.text, ids(attack.units), no.GAME_WON())

    def _declare(self, order: AttackOrder) -> None:
        """Add an order to the plan, or let it lapse. Teammates who attack the same hexes attack together."""
        field = self.field
        units = [unit for unit in field.named(order.units) if not (unit.is_leader or self.plan.involving([unit]))]
        faults = {u: fault for u in units if u.id in order.unnamed and (fault := self.attacks.fault(u, order.targets))}
        units = [unit for unit in units if unit not in faults]
        if order.at_range:
            units = [unit for unit in units if unit.is_guns]
        if not units:
            field.play.lapse(order.text, order.units, diagnoses.nobody(field, order.targets, faults))
            return
        for earlier in self.plan.involving(order.targets):
            if set(earlier.targets) == set(order.targets):
                joint = earlier.wishes.joined(order.wishes) if field.play.applies(JOINT_WISHES) else earlier.wishes
                self.plan.add(replace(earlier, units=(*earlier.units, *units), wishes=joint))
                return
            if both := [name for name in order.targets if name in earlier.targets]:
                field.play.lapse(order.text, order.units, no.ATTACKED_TWICE(hex=both[0]))
                return
        wishes = order.wishes
        if wishes.odds not in ("", *field.tables.combat.columns):
            field.play.lapse(order.text, order.units, no.NO_COLUMN(odds=wishes.odds, columns=""))
            return
        self.plan.add(Attack(tuple(units), order.targets, wishes, order.text))

    def _is_still_whole(self) -> bool:
        """Whether the plan can still be carried out and meets every duty.

        Only the hexes near the last fight are looked at, since nothing else has changed.
        """
        hexes, units = self._take_stock()
        duties = self.attacks.duties(units)
        attacks = self.plan.involving([*units, *hexes, *(name for near in duties.touching.values() for name in near)])
        return all(map(self.attacks.stands, attacks)) and not (duties.idle(attacks) or duties.spared(attacks))

    def _take_stock(self) -> tuple[set[Hex], list[Unit]]:
        """The hexes in and beside which something has happened since this was last asked, and the side's units there.

        They are noted for the next regrouping.
        """
        field = self.field
        hexes = {near for name in field.stirred for near in (name, *field.ground.touching(name))}
        units = [unit for name in hexes for unit in field.stack(name) if unit.side == field.side]
        self.plan.unsettled.update(hexes, units, field.stirred_units)
        field.stirred.clear()
        field.stirred_units.clear()
        return hexes, units

    def _regroup(self) -> None:
        """Mend the plan wherever something has happened since it was last mended."""
        plan = self.plan
        self._take_stock()
        for attack in plan.involving(plan.unsettled):
            if left := self.attacks.viable(attack):
                plan.change(attack, left)
            else:
                plan.take(attack)
        upset = plan.unsettled
        plan.settle()
        self.attacks.complete(plan, upset)
        viable, completed = plan.superseded(), plan.involving(plan.unsettled)
        own, unchanged = Audience(sides=(self.field.side,)), set(viable)
        for each in (attack for attack in completed if attack not in unchanged):
            self.field.emit(
                Regrouped(rule="default-attacks", audience=own, attackers=ids(each.units), targets=each.targets)
            )
        for attack, guns in self.attacks.dropped_guns(viable, completed):
            text = attack.text or f"{guns.name} bombard {attack.targets[0]}"
            self.field.play.lapse(text, [guns.id], no.TWO_BOMBARDED(unit=guns.name, at=guns.hex))

    def fight_next(self) -> bool:
        """Fight the next attack of the plan, and return False if there was none."""
        if not self.plan:
            return False
        self.fight(self.plan.take(next(iter(self.plan))))
        return True

    def fight(self, attack: Attack) -> None:
        fought = self.throw(attack)
        self.apply(attack, fought.result, fought)

    def defenders(self, attack: Attack) -> list[Unit]:
        return [unit for name in attack.targets for unit in self.field.troops(name)]

    def throw(self, attack: Attack) -> Fought:
        """Roll for an attack, and tell of it. The result is yet to be applied."""
        fought = self.outcome(attack, self.field.play.dice.roll("combat"))
        self.field.emit(fought)
        return fought

    def outcome(self, attack: Attack, die: int) -> Fought:
        """The event of an attack in which this die is rolled."""
        odds = self.attacks.odds
        reckoning = odds.reckon(attack)
        return Fought(
            rule="odds",
            attackers=ids(attack.units),
            defenders=ids(self.defenders(attack)),
            origins=tuple(dict.fromkeys(unit.hex for unit in attack.units)),
            targets=attack.targets,
            attack=reckoning.attack,
            defence=reckoning.defence,
            attack_shares=reckoning.attack_shares,
            defence_shares=reckoning.defence_shares,
            shifts=reckoning.shifts,
            lowered=reckoning.odds != reckoning.best,
            odds=reckoning.odds,
            roll=die,
            result=odds.result(reckoning.odds, die),
        )

    def apply(self, attack: Attack, result: Result, fought: Fought) -> None:
        """Carry out a result, and any advance after it. Guns at a distance suffer none (bombardment)."""
        field = self.field
        adjacent, defenders = self.attacks.adjacent(attack), self.defenders(attack)
        origins = list(dict.fromkeys(unit.hex for unit in adjacent))
        field.spend((*attack.units, *defenders))
        for unit in (*attack.units, *defenders):
            unit.end_march()
        match result:
            case Result.AE | Result.DE:
                for unit in adjacent if result is Result.AE else defenders:
                    field.eliminate(unit, "results")
            case Result.AR:
                Retreat(field, defenders, attackers=attack.units).of(adjacent)
            case Result.DR:
                Retreat(field, attack.units, attack.wishes.push).of(defenders)
            case Result.EX | Result.LOWER_EX:
                with field.losses_together():
                    self.exchange(adjacent, defenders, result)
        self.before_advance([*attack.targets, *origins])
        if result in (Result.AE, Result.AR):
            self.advance(Advance(field, defenders, origins), None)
        else:
            self.advance(Advance(field, adjacent, attack.targets, attack.wishes), fought)

    def exchange(self, attackers: Sequence[Unit], defenders: Sequence[Unit], result: Result) -> None:
        """Eliminate the defenders, and attackers of at least their strength (exchange)."""
        price = losses.at_least(attackers, strength_of(defenders), losses.reluctance_in(self.field))
        for unit in (*defenders, *price):
            self.field.eliminate(unit, "exchange")

    def before_advance(self, hexes: Sequence[Hex]) -> None:
        """Do whatever the rule set adds to a result, in the hexes where the two sides stood."""

    def advance(self, advance: Advance, won: Fought | None) -> None:
        """Let the winners advance. `won` is the attacker's throw, if they are the attackers."""
        advance.as_wished()
