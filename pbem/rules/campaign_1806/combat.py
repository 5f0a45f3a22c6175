"""What 1806 adds to combat (combined-arms, theissen-partial, theissen-advance, impetus)."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Modifier, mixed, total
from pbem.engine.prose import from_to
from pbem.engine.refusals import Refusal
from pbem.rules.campaign_1806 import bombardment, hidden_forces
from pbem.rules.campaign_1806.corrections import FORCED_ADVANCE
from pbem.rules.campaign_1806.events import Impetus, Urge
from pbem.rules.campaign_1806.leaders import withdraw_lone_leaders
from pbem.rules.campaign_1806.position import ARTILLERY_TABLE, IMPETUS, MUST_ADVANCE, PARTIAL_LOSSES, Field
from pbem.rules.campaign_1806.reorganisation import reorganise
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.odds_table.combat import losses
from pbem.rules.common.odds_table.combat.advance import Advance
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.combat.odds import Odds, Reckoning
from pbem.rules.common.odds_table.combat.resolution import Combat
from pbem.rules.common.odds_table.model.events import Fought
from pbem.rules.common.odds_table.model.orders import AttackOrder
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import Result, ratio
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.wording.receipts import shifted, spelled

_THREE_ARMS = {Arm.INFANTRY, Arm.CAVALRY, Arm.ARTILLERY}
_HIDDEN_STRENGTHS = range(2, 25)
"""The strengths of a hidden stack for which a receipt gives the chances."""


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

    odds_type = CampaignOdds

    def uses_table(self, attack: Attack) -> bool:
        """Whether an attack is by guns alone, on the bombardment table."""
        return ARTILLERY_TABLE in self.field.play.options and not self.adjacent(attack)

    def group_fault(self, attack: Attack) -> Refusal | None:
        fault = super().group_fault(attack)
        return fault or (bombardment.battery_fault(self.field, attack) if self.uses_table(attack) else None)

    def commit(self, attack: Attack) -> None:
        if self.uses_table(attack) and bombardment.is_grand_battery(attack):
            self.field.grand_battery = attack.targets[0]

    def forecast(self, attack: Attack) -> list[str]:
        return bombardment.forecast(self.field, attack) if self.uses_table(attack) else super().forecast(attack)

    def is_exact(self, attack: Attack) -> bool:
        return not any(map(self.field.is_hidden, attack.targets))

    def prospects(self, attack: Attack, reckoning: Reckoning) -> list[str]:
        """The chances of an attack: against a hidden stack, for each strength that it may have."""
        if self.is_exact(attack):
            return super().prospects(attack, reckoning)
        factors = (factor for share in reckoning.defence_shares for factor in share.factors)
        covers = "".join(dict.fromkeys(f" x {mixed(factor.value)} ({factor.reason})" for factor in factors))

        def column(defence: int) -> str:
            best = self.field.tables.combat.column(reckoning.attack, defence, total(reckoning.shifts))
            return min(best, attack.wishes.odds or best, key=ratio)

        said = [f"{reckoning.attack} against a hidden strength{covers}{shifted(reckoning.shifts)}."]
        for odds, defences in groupby(_HIDDEN_STRENGTHS, column):
            said.append(f"If his defence is {from_to(list(defences))}, {odds}: {spelled(self.odds.chances(odds))}.")
        return said

    def foe_at(self, name: Hex) -> str:
        return f"the stack at {name}" if self.field.is_hidden(name) else super().foe_at(name)


def _matched(
    attackers: Sequence[Unit], defenders: Sequence[Unit], reluctance: losses.Reluctance
) -> tuple[list[Unit], list[Unit]]:
    """The units that each side loses in a lower exchange (theissen-partial).

    The two sets are nearest to equal, then smallest, then those that cost the defender less.
    """
    ours, theirs = losses.choices(attackers, reluctance), losses.choices(defenders, reluctance)
    _, _, d, a = min((abs(a - d), a + d, d, a) for a in ours if a for d in theirs if d)
    return ours[a].of(attackers), theirs[d].of(defenders)


class CampaignCombat(Combat):
    field: Field
    attacks: CampaignAttacks

    attacks_type = CampaignAttacks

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
        ours, theirs = _matched(attackers, defenders, losses.reluctance_in(self.field))
        for unit in (*theirs, *ours):
            self.field.eliminate(unit, "theissen-partial")

    def before_advance(self, hexes: Sequence[Hex]) -> None:
        withdraw_lone_leaders(self.field, hexes)

    def advance(self, advance: Advance, won: Fought | None) -> None:
        field, figures = self.field, self.field.tables.advance
        winners = advance.able()
        if field.play.applies(FORCED_ADVANCE):
            winners.sort(key=advance.is_unwilling)
        cavalry = [unit for unit in winners if unit.arm is Arm.CAVALRY]
        urge = self._impetus() if cavalry and IMPETUS in field.play.options else Urge.FREE
        carried_away = won and won.roll in figures.must_on and ratio(won.odds) >= ratio(figures.must_from)
        able = [unit for unit in winners if not unit.is_guns]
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
