"""The Great Redoubt's side of a report, for one view."""

from functools import cached_property

from pbem.engine.prose import Section
from pbem.rules.common.drill.narrator import DrillNarrator, front_note
from pbem.rules.common.drill.orders import DEFENSIVE_FIRE
from pbem.rules.great_redoubt.command.obedience import mark_command
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.knowledge import Knowledge
from pbem.rules.great_redoubt.model.orders import ENTRY, REACTION, SET_UP
from pbem.rules.great_redoubt.model.refusals import CAUSES
from pbem.rules.great_redoubt.model.units import ALL_ROUND, SIDES, Unit
from pbem.rules.great_redoubt.wording import situation
from pbem.rules.great_redoubt.wording.main_tables import main_tables
from pbem.rules.great_redoubt.wording.passages import PASSAGES


class UmpireNarrator(DrillNarrator):
    known: Knowledge
    passages = PASSAGES
    causes = CAUSES
    sides = SIDES
    enemys_phases = (REACTION, DEFENSIVE_FIRE)

    @cached_property
    def field(self) -> Field:
        field: Field = super().field
        if self.view.place.phase == ENTRY and self.view.reader.side == field.side:
            mark_command(field)  # as it will be, if no leader returns
        return field

    @cached_property
    def _mine(self) -> list[Unit]:
        return self.field.named(self.view.reader.units)

    def briefing(self) -> list[Section]:
        return situation.briefing(self.field)

    def main_tables(self) -> list[Section]:
        return main_tables(self.known.setting.tables)

    def situation(self) -> list[Section]:
        field, reader = self.field, self.view.reader
        setting_up = self.view.place.phase == SET_UP and reader.name in self.view.awaited
        sections = [situation.set_up_advice(field, reader.side)] if setting_up else []
        sections += [situation.roster(field, "Your troops", self._mine)] if reader.side else []
        sections += situation.team(field, reader)
        own = set(reader.units)
        for side in sorted(SIDES, key=lambda side: side != reader.side):
            title = side.capitalize()
            if reader.side:
                title = "The rest of your side" if side == reader.side else "Enemy in sight"
            if known := [unit.id for unit in self.known.units if unit.side == side and unit.id not in own]:
                sections.append(situation.roster(field, title, field.named(known)))
            if seen := [sighting for sighting in self.known.sightings if sighting.side == side]:
                sections.append(situation.in_sight(field, title, seen))
        return [*sections, *situation.flank_march(field), situation.points(self.known)]

    def form_notes(self) -> list[tuple[str, str]]:
        field, notes = self.field, []
        for unit in self._mine:
            if unit.at:
                facts = [f"{unit.at} {situation.stance_of(unit)}", *situation.conditions(field, unit)]
                if not unit.is_leader:
                    facts.insert(1, front_note(None if unit.formation in ALL_ROUND else field.front_of(unit)))
                notes.append((unit.name, ", ".join(facts)))
            elif unit.expected and unit.flanking and self.known.flank and self.known.flank.ready:
                notes.append((unit.name, f"{unit.arm}, may enter"))
        return notes
