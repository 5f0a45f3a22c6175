"""Napoleon's side of a report, for one view."""

from functools import cached_property

from pbem.engine.events import Outcome, PhaseBegan
from pbem.engine.narrator import Narrator
from pbem.engine.prose import Section
from pbem.rules.napoleon.model.blocks import SIDES, Block
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.knowledge import Knowledge
from pbem.rules.napoleon.model.orders import COMBAT, REINFORCEMENT, RETREAT, SUPPLY
from pbem.rules.napoleon.model.position import date_of
from pbem.rules.napoleon.model.refusals import CAUSES
from pbem.rules.napoleon.wording import advice, situation
from pbem.rules.napoleon.wording.battle_board import board
from pbem.rules.napoleon.wording.main_tables import main_tables
from pbem.rules.napoleon.wording.passages import PASSAGES


class CampaignNarrator(Narrator):
    known: Knowledge
    field: Field
    passages = PASSAGES
    causes = CAUSES

    @cached_property
    def _names(self) -> dict[str, str]:
        return {block.id: block.name for block in self.known.blocks}

    @cached_property
    def _mine(self) -> list[Block]:
        return self.field.named(self.view.reader.units)

    def scenario_title(self) -> str:
        return self.known.setting.title

    def turn_name(self, number: int) -> str:
        return f"turn {number} of {self.known.setting.turns}, {date_of(number)}"

    def phase_name(self, began: PhaseBegan) -> str:
        if began.phase == SUPPLY:
            return "The end of the turn"
        if began.phase in (RETREAT, COMBAT, REINFORCEMENT):
            return f"{began.side.title()} battle turn"
        return f"{began.side.title()} {began.phase}"

    def unit_label(self, unit: str) -> str:
        return self._names[unit]

    def ending(self, outcome: Outcome) -> str:
        return "by holding out" if outcome.by == "time" else "with the enemy beaten"

    def briefing(self) -> list[Section]:
        return situation.briefing(self.field)

    def main_tables(self) -> list[Section]:
        return main_tables(self.known.setting.tables)

    def situation(self) -> list[Section]:
        field, reader = self.field, self.view.reader
        sections = [board(field, battle, reader.side or SIDES[0]) for battle in field.position.battles]
        for side in sorted(SIDES, key=lambda side: side != reader.side):
            blocks = [block for block in field.position.blocks if block.side == side]
            if side == reader.side:
                sections.append(situation.roster("Your blocks", self._mine))
                if allies := [block for block in blocks if block.id not in reader.units]:
                    sections.append(situation.roster("Your ally's blocks", allies))
            elif reader.knows_secrets_of(side):
                sections.append(situation.roster(f"{side.title()} blocks", blocks))
            else:
                sections.append(situation.enemy("The enemy" if reader.side else side.title(), blocks))
        sections.append(situation.armies(field))
        return [*sections, advice.advice(field, self._mine)] if reader.name in self.view.awaited else sections

    def form_notes(self) -> list[tuple[str, str]]:
        return list(advice.form_notes(self.field, self._mine))
