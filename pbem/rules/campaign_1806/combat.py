"""What 1806 adds to combat (combined-arms, theissen-partial, theissen-advance, impetus)."""

from collections.abc import Iterator, Sequence

from pbem.engine.modifiers import Modifier
from pbem.engine.refusals import Refusal
from pbem.rules.campaign_1806 import bombardment, hidden_forces
from pbem.rules.campaign_1806.events import Impetus, Urge
from pbem.rules.campaign_1806.position import ARTILLERY_TABLE, IMPETUS, MUST_ADVANCE, PARTIAL_LOSSES, Field
from pbem.rules.campaign_1806.reorganisation import reorganise
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.odds_table.combat import losses
from pbem.rules.common.odds_table.combat.advance import Advance
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.combat.odds import Odds
from pbem.rules.common.odds_table.combat.resolution import Combat
from pbem.rules.common.odds_table.model.events import Fought
from pbem.rules.common.odds_table.model.orders import AttackOrder
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import Result, ratio
from pbem.rules.common.odds_table.model.units import Unit

_THREE_ARMS = {Arm.INFANTRY, Arm.CAVALRY, Arm.ARTILLERY}


class CampaignOdds(Odds):
    field: Field

    def shifts(self, attack: Attack) -> Iterator[Modifier]:
        yield from super().shifts(attack)
        if len(attack.targets) == 1 and {unit.arm for unit in attack.units} == _THREE_ARMS:
            yield Modifier("all three arms", self.field.tables.shifts.combined_arms, "combined-arms")

    def result(self, odds: str, die: int) -> Result:
        result = super().result(odds, die)
        return Result.EX if result is Result.LOWER_EX and PARTIAL_LOSSES not in self.field.play.options else result


class CampaignAttacks(Attacks):
    field: Field

    def __init__(self, field: Field) -> None:
        super().__init__(field, CampaignOdds(field))

    def uses_table(self, attack: Attack) -> bool:
        return ARTILLERY_TABLE in self.field.play.options and not self.adjacent(attack)

    def group_fault(self, attack: Attack) -> Refusal | None:
        fault = super().group_fault(attack)
        return fault or (bombardment.battery_fault(self.field, attack) if self.uses_table(attack) else None)

    def forecast(self, attack: Attack) -> list[str]:
        return bombardment.forecast(self.field, attack) if self.uses_table(attack) else super().forecast(attack)


class CampaignCombat(Combat):
    field: Field
    attacks: CampaignAttacks

    def __init__(self, field: Field) -> None:
        super().__init__(field, CampaignAttacks(field))

    def run(self, orders: Sequence[AttackOrder]) -> None:
        if self.field.is_night:
            reorganise(self.field)
        else:
            hidden_forces.reveal_contacts(self.field)
            super().run(orders)

    def fight(self, attack: Attack) -> None:
        field, on_table = self.field, self.attacks.uses_table(attack)
        struck = [] if on_table else [unit for name in attack.targets for unit in field.stack(name)]
        hidden_forces.reveal(field, (unit for unit in (*attack.units, *struck) if unit.id not in field.shown))
        if on_table:
            bombardment.bombard(field, attack)
        else:
            super().fight(attack)

    def exchange(self, attackers: Sequence[Unit], defenders: Sequence[Unit], result: Result) -> None:
        if result is not Result.LOWER_EX or not attackers:
            super().exchange(attackers, defenders, result)
            return
        ours, theirs = losses.matched(attackers, defenders, losses.reluctance_in(self.field))
        for unit in (*theirs, *ours):
            self.field.eliminate(unit, "theissen-partial")

    def eager(self, winners: Sequence[Unit]) -> Sequence[Unit]:
        return [unit for unit in winners if not self.field.is_demoralised(unit)]

    def advance(self, advance: Advance, won: Fought | None) -> None:
        field, figures = self.field, self.field.tables.advance
        cavalry = [unit for unit in advance.able() if unit.arm is Arm.CAVALRY]
        urge = self._impetus() if cavalry and IMPETUS in field.play.options else Urge.FREE
        carried_away = won and won.roll in figures.must_on and ratio(won.odds) >= ratio(figures.must_from)
        able = [unit for unit in advance.able() if not unit.is_guns]
        if urge is Urge.MUST:
            advance.make(cavalry[0], "impetus")
        elif carried_away and able and MUST_ADVANCE in field.play.options:
            advance.make(able[0], "theissen-advance")
        if urge is not Urge.NOBODY:
            advance.as_wished()

    def _impetus(self) -> Urge:
        figures, roll = self.field.tables.advance, self.field.play.dice.roll("impetus")
        urge = (
            Urge.MUST if roll in figures.impetus_must else Urge.NOBODY if roll in figures.impetus_nobody else Urge.FREE
        )
        self.field.emit(Impetus(rule="impetus", roll=roll, result=urge))
        return urge
