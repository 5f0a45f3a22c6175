"""Charges and their supports in the combat phase, and guns at long range (gibson-b1 to gibson-c1)."""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import asdict, replace

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.rules.borodino import receipts
from pbem.rules.borodino import refusals as never
from pbem.rules.borodino.corrections import SUPPORT_DUTY
from pbem.rules.borodino.events import Combined, Fought
from pbem.rules.borodino.position import Charge, Field
from pbem.rules.borodino.strengths import ChargeAttack, Strengths, charge_attack
from pbem.rules.common.hex.counters import ids
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.combat.duties import Duties
from pbem.rules.common.odds_table.combat.resolution import Combat
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.refusals import ATTACKS_TWICE
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.model.units import Unit


class _DutiesWithCharges(Duties, frozen=True):
    """Duties in a player turn that has charges, whose supports have no other target (gibson-b1)."""

    charged: Collection[Hex]

    def may_widen(self, attack: Attack) -> bool:
        return attack.targets[0] not in self.charged


class _DutiesButForSupports(_DutiesWithCharges, frozen=True):
    """The duties of version 1, which excuses the supports of a charge."""

    def bound(self, attacks: Sequence[Attack]) -> list[Unit]:
        supports = {unit for attack in attacks if attack.targets[0] in self.charged for unit in attack.units}
        return [unit for unit in self.touching if unit not in supports]


class BorodinoAttacks(Attacks):
    field: Field

    odds_type = Strengths

    def charged(self) -> Collection[Hex]:
        """The hexes that are charged in this player turn. In version 1 a charge counts even after its repulse."""
        charges = self.field.position.charges
        return [charge.target for charge in charges if charge.chargers or not self.field.play.applies(SUPPORT_DUTY)]

    def is_left_alone(self, name: Hex) -> bool:
        """Whether a hex is charged: a support's result is combined with the charge's, and can spoil it."""
        return name in self.charged()

    def fault(self, unit: Unit, targets: Sequence[Hex]) -> Refusal | None:
        if unit.at and not unit.fought and self.field.is_charging(unit):  # its charge is its attack (gibson-1)
            return never.CHARGE_IS_ATTACK(unit=unit.name) if self.field.explains else ATTACKS_TWICE(unit=unit.name)
        return super().fault(unit, targets)

    def has_yet_to_fight(self, unit: Unit) -> bool:
        return super().has_yet_to_fight(unit) and not self.field.is_charging(unit)

    def duties(self, units: Iterable[Unit] | None = None) -> Duties:
        duties, charged = super().duties(units), self.charged()
        kind = _DutiesWithCharges if self.field.play.applies(SUPPORT_DUTY) else _DutiesButForSupports
        return kind(duties.touching, {*duties.covered, *charged}, charged)

    def is_exact(self, attack: Attack) -> bool:
        """Whether the attacker can know the odds, which he cannot if the defender may form square."""
        return not any(name in self.charged() for name in attack.targets)

    def may_advance(self, unit: Unit, attack: Attack) -> bool:
        charger = attack.targets[0] in self.charged() and self.field.is_charging(unit)
        return charger or super().may_advance(unit, attack)

    def range_fault(self, guns: Unit, name: Hex, distance: int) -> Refusal | None:
        if distance > self.field.gun_range:
            return never.BEYOND_RANGE(unit=guns.name, hex=name, distance=distance, most=self.field.gun_range)
        return super().range_fault(guns, name, distance)

    def group_fault(self, attack: Attack) -> Refusal | None:
        if len(attack.targets) > 1 and (charged := [name for name in attack.targets if name in self.charged()]):
            return never.SUPPORT_ONLY(hex=charged[0])
        return super().group_fault(attack)

    def forecast(self, attack: Attack) -> list[str]:
        charge = self.field.charge_on(attack.targets[0])
        if not (charge and charge.chargers):
            return super().forecast(attack)
        support = None if isinstance(attack, ChargeAttack) else attack
        return receipts.of_charge(self.field, charge, charge_attack(self.field, charge), support)


class BorodinoCombat(Combat):
    field: Field

    attacks_type = BorodinoAttacks

    def outcome(self, attack: Attack, die: int) -> Fought:
        return Fought(**asdict(super().outcome(attack, die)), charge=isinstance(attack, ChargeAttack))

    def fight_next(self) -> bool:
        """Fight the next charge with its support, or else the next attack (gibson-b2)."""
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
        """Fight a charge, and combine its result with that of the guns or of its support."""
        attack = charge_attack(self.field, charge)
        fought = self.throw(attack)
        result = fought.result
        if charge.canister:
            if support:
                self._stand_down(support)
            result = self._combine(attack, charge.canister, result, "gibson-2.4")
        elif support:
            attack = replace(attack, units=attack.units + support.units, wishes=attack.wishes.joined(support.wishes))
            result = self._combine(attack, result, self.throw(support).result, "gibson-2.2")
        self.apply(attack, result, fought)

    def _stand_down(self, support: Attack) -> None:
        if support.text:
            self.field.play.lapse(support.text, ids(support.units), never.SUPPORT_LAPSES())
        self.field.spend(support.units)

    def _combine(self, attack: Attack, first: Result, second: Result, rule: str) -> Result:
        result = self.field.tables.combined.result(first, second)
        units = ids((*attack.units, *self.defenders(attack))) if self.field.explains else ()
        self.field.emit(Combined(rule=rule, first=first, second=second, result=result, units=units))
        return result
