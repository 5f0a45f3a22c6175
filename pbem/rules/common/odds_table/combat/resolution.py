"""The combat phase: attacks in the order written, each with its result (results, exchange)."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.events import Audience
from pbem.rules.common.hex.counters import ids
from pbem.rules.common.odds_table.combat import losses
from pbem.rules.common.odds_table.combat.advance import Advance
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.combat.retreat import Retreat, withdraw_lone_leaders
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.events import Fought, Regrouped
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import AttackOrder
from pbem.rules.common.odds_table.model.plan import Attack, Plan
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.model.units import Unit, strength_of


class Combat:
    def __init__(self, field: Field, attacks: Attacks) -> None:
        self.field = field
        self.attacks = attacks
        self.plan = Plan()

    def run(self, orders: Sequence[AttackOrder]) -> None:
        if self.field.is_night:
            return
        for order in orders:
            if order.targets:
                self._declare(order)
        self._regroup()
        while self.fight_next():
            if not self._is_still_whole():
                self._regroup()

    def _declare(self, order: AttackOrder) -> None:
        """Teammates who attack the same hexes attack together."""
        field = self.field
        units = [unit for unit in field.named(order.units) if not (unit.is_leader or self.plan.involving([unit]))]
        units = [u for u in units if u.id not in order.unnamed or not self.attacks.fault(u, order.targets)]
        if order.at_range:
            units = [unit for unit in units if unit.is_guns]
        if not units:
            field.play.lapse(order.text, order.units, no.NOBODY(hex=order.targets[0]))
            return
        for earlier in self.plan.involving(order.targets):
            if set(earlier.targets) == set(order.targets):
                self.plan.add(replace(earlier, units=(*earlier.units, *units)))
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
        """Whether the plan can still be carried out and meets every duty. Only near the last fight can it not."""
        field, plan = self.field, self.plan
        hexes = {near for name in field.stirred for near in (name, *field.ground.touching(name))}
        field.stirred.clear()
        units = [unit for name in hexes for unit in field.stack(name) if unit.side == field.side]
        duties = self.attacks.duties(units)
        attacks = plan.involving([*units, *hexes, *(name for near in duties.touching.values() for name in near)])
        return all(map(self.attacks.stands, attacks)) and not (duties.idle(attacks) or duties.spared(attacks))

    def _regroup(self) -> None:
        viable = [left for attack in self.plan if (left := self.attacks.viable(attack))]
        self.plan, unchanged = Plan(self.attacks.completed(viable)), set(viable)
        self.field.stirred.clear()
        own = Audience(sides=(self.field.side,))
        for each in (attack for attack in self.plan if attack not in unchanged):
            self.field.emit(
                Regrouped(rule="default-attacks", audience=own, attackers=ids(each.units), targets=each.targets)
            )

    def fight_next(self) -> bool:
        """False if nothing is left to fight."""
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
        odds = self.attacks.odds
        reckoning, die = odds.reckon(attack), self.field.play.dice.roll("combat")
        fought = Fought(
            rule="odds",
            attackers=ids(attack.units),
            defenders=ids(self.defenders(attack)),
            origins=tuple(dict.fromkeys(unit.hex for unit in attack.units)),
            targets=attack.targets,
            charge=attack.charge,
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
        self.field.emit(fought)
        return fought

    def apply(self, attack: Attack, result: Result, fought: Fought) -> None:
        """Guns at a distance suffer no result (bombardment)."""
        field = self.field
        adjacent, defenders = self.attacks.adjacent(attack), self.defenders(attack)
        origins = list(dict.fromkeys(unit.hex for unit in adjacent))
        field.spend((*attack.units, *defenders))
        for unit in (*attack.units, *defenders):
            unit.march = ()
        match result:
            case Result.AE | Result.DE:
                for unit in adjacent if result is Result.AE else defenders:
                    field.eliminate(unit, "results")
            case Result.AR:
                Retreat(field, defenders).of(adjacent)
            case Result.DR:
                Retreat(field, attack.units, attack.wishes.push).of(defenders)
            case Result.EX | Result.LOWER_EX:
                self.exchange(adjacent, defenders, result)
        withdraw_lone_leaders(field, [*attack.targets, *origins])
        if result in (Result.AE, Result.AR):
            self.advance(Advance(field, self.eager(defenders), origins, None), None)
        else:
            self.advance(Advance(field, self.eager(adjacent), attack.targets, attack.wishes.advance), fought)

    def exchange(self, attackers: Sequence[Unit], defenders: Sequence[Unit], result: Result) -> None:
        price = losses.at_least(attackers, strength_of(defenders), losses.reluctance_in(self.field))
        for unit in (*defenders, *price):
            self.field.eliminate(unit, "exchange")

    def eager(self, winners: Sequence[Unit]) -> Sequence[Unit]:
        """Those that are allowed to advance."""
        return winners

    def advance(self, advance: Advance, won: Fought | None) -> None:
        """`won` is the attacker's throw, if it is he who may advance."""
        advance.as_wished()
