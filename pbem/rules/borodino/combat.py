"""Charges and their supports in the combat phase, and guns at long range (gibson-b1 to gibson-c1)."""

from collections.abc import Collection

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.rules.borodino import receipts
from pbem.rules.borodino import refusals as never
from pbem.rules.borodino.events import Combined
from pbem.rules.borodino.position import LONG_RANGE, Charge, Field
from pbem.rules.borodino.strengths import Strengths
from pbem.rules.common.hex.counters import ids
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.combat.resolution import Combat
from pbem.rules.common.odds_table.model.orders import Wishes
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.model.units import Unit


def charge_attack(field: Field, charge: Charge) -> Attack:
    return Attack(tuple(field.named(charge.chargers)), (charge.target,), charge.wishes, charge=True)


class BorodinoAttacks(Attacks):
    field: Field

    def __init__(self, field: Field) -> None:
        super().__init__(field, Strengths(field))

    def charged(self) -> Collection[Hex]:
        return [charge.target for charge in self.field.position.charges]

    def is_committed(self, unit: Unit) -> bool:
        return any(unit.id in charge.chargers for charge in self.field.position.charges)

    def gun_range(self) -> int:
        usual, long = super().gun_range(), self.field.tables.long_range.range
        return max(usual, long) if LONG_RANGE in self.field.play.options else usual

    def range_fault(self, guns: Unit, name: Hex, distance: int) -> Refusal | None:
        if distance > self.gun_range():
            return never.BEYOND_RANGE(unit=guns.name, hex=name, distance=distance, most=self.gun_range())
        return super().range_fault(guns, name, distance)

    def group_fault(self, attack: Attack) -> Refusal | None:
        if len(attack.targets) > 1 and (charged := [name for name in attack.targets if name in self.charged()]):
            return never.SUPPORT_ONLY(hex=charged[0])
        return super().group_fault(attack)

    def forecast(self, attack: Attack) -> list[str]:
        charge = self.field.charge_on(attack.targets[0])
        if not (charge and charge.chargers):
            return super().forecast(attack)
        return receipts.of_charge(
            self.field, charge, charge_attack(self.field, charge), None if attack.charge else attack
        )


class BorodinoCombat(Combat):
    field: Field

    def __init__(self, field: Field) -> None:
        super().__init__(field, BorodinoAttacks(field))

    def fight_next(self) -> bool:
        """Charges come first, each with its support (gibson-b2)."""
        charges = self.field.position.charges
        if not charges:
            return super().fight_next()
        charge = charges[0]
        supports = (attack for attack in self.plan.involving([charge.target]) if len(attack.targets) == 1)
        support = next(map(self.plan.take, supports), None)
        if charge.chargers:
            self._fight_charge(charge, support)
        elif support:
            self.fight(support)
        charges.remove(charge)
        self.field.stirred.add(charge.target)
        return True

    def _fight_charge(self, charge: Charge, support: Attack | None) -> None:
        attack = charge_attack(self.field, charge)
        fought = self.throw(attack)
        result = fought.result
        if charge.canister:
            if support:
                self._stand_down(support)
            result = self._combine(charge.canister, result, "gibson-2.4")
        elif support:
            result = self._combine(result, self.throw(support).result, "gibson-2.2")
            ours, theirs = attack.wishes, support.wishes
            advance = theirs.advance if ours.advance is None else ours.advance + (theirs.advance or ())
            attack = replace(
                attack, units=attack.units + support.units, wishes=Wishes("", advance, ours.push + theirs.push)
            )
        self.apply(attack, result, fought)

    def _stand_down(self, support: Attack) -> None:
        if support.text:
            self.field.play.lapse(support.text, ids(support.units), never.SUPPORT_LAPSES())
        self.field.spend(support.units)

    def _combine(self, first: Result, second: Result, rule: str) -> Result:
        result = self.field.tables.combined.result(first, second)
        self.field.emit(Combined(rule=rule, first=first, second=second, result=result))
        return result
