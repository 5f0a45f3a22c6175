"""Napoleon's side of a report, for one view."""

from collections.abc import Mapping
from functools import cached_property

from pbem.engine.events import Event, Outcome, PhaseBegan
from pbem.engine.play import Play
from pbem.engine.prose import Passage, Section
from pbem.engine.refusals import Refusal
from pbem.engine.views import View
from pbem.rules.napoleon.model.blocks import SIDES, Block
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.knowledge import Knowledge, imagine
from pbem.rules.napoleon.model.orders import COMBAT, REINFORCEMENT, RETREAT, SUPPLY
from pbem.rules.napoleon.model.position import date_of
from pbem.rules.napoleon.model.refusals import CAUSES
from pbem.rules.napoleon.wording import advice, situation
from pbem.rules.napoleon.wording.battle_board import board
from pbem.rules.napoleon.wording.passages import Passages


class CampaignNarrator:
    def __init__(self, view: View[Knowledge, Event]) -> None:
        self.view = view
        self._names = {block.id: block.name for block in view.known.blocks}
        self._passages = Passages(self.unit_label)

    @cached_property
    def _field(self) -> Field:
        return Field(imagine(self.view.known), Play.imagined(self.view))

    @cached_property
    def _mine(self) -> list[Block]:
        return self._field.named(self.view.reader.units)

    def scenario_title(self) -> str:
        return self.view.known.setting.title

    def turn_name(self, number: int) -> str:
        return f"turn {number} of {self.view.known.setting.turns}, {date_of(number)}"

    def phase_name(self, began: PhaseBegan) -> str:
        if began.phase == SUPPLY:
            return "The end of the turn"
        if began.phase in (RETREAT, COMBAT, REINFORCEMENT):
            return f"{began.side.title()} battle turn"
        return f"{began.side.title()} {began.phase}"

    def unit_label(self, unit: str) -> str:
        return self._names[unit]

    def passage(self, event: Event) -> Passage:
        return self._passages.of(event)

    def lapse_reason(self, cause: str, facts: Mapping[str, str | int]) -> str:
        return Refusal(CAUSES[cause], dict(facts)).reason

    def ending(self, outcome: Outcome) -> str:
        return "by holding out" if outcome.by == "time" else "with the enemy beaten"

    def briefing(self) -> list[Section]:
        return situation.briefing(self._field)

    def situation(self) -> list[Section]:
        field, reader = self._field, self.view.reader
        sections = [board(field, battle, reader.side or SIDES[0]) for battle in field.position.battles]
        for side in sorted(SIDES, key=lambda side: side != reader.side):
            blocks = [block for block in field.position.blocks if block.side == side]
            if side == reader.side:
                sections.append(situation.roster("Your blocks", self._mine))
                allies = [block for block in blocks if block.id not in reader.units]
                sections += [situation.roster("Your ally's blocks", allies)] * bool(allies)
            elif reader.knows_secrets_of(side):
                sections.append(situation.roster(f"{side.title()} blocks", blocks))
            else:
                sections.append(situation.enemy("The enemy" if reader.side else side.title(), blocks))
        sections.append(situation.armies(field))
        return [*sections, advice.advice(field, self._mine)] if reader.name in self.view.awaited else sections

    def form_notes(self) -> list[tuple[str, str]]:
        return list(advice.form_notes(self._field, self._mine))

    def marching_units(self) -> list[str]:
        return []

    def unit_options(self, unit: str) -> list[Section]:
        return advice.unit_options(self._field, self._field.blocks[unit])
