"""La Bataille's side of a report, for one view."""

from functools import cached_property

from pbem.engine.events import Event
from pbem.engine.prose import Section
from pbem.rules.common.drill.narrator import DrillNarrator, front_note
from pbem.rules.common.drill.orders import DEFENSIVE_FIRE
from pbem.rules.la_bataille.formation.fronts import front_hexes
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.knowledge import Knowledge
from pbem.rules.la_bataille.model.refusals import CAUSES
from pbem.rules.la_bataille.model.units import SIDES, Unit
from pbem.rules.la_bataille.wording import situation
from pbem.rules.la_bataille.wording.chains import Chains
from pbem.rules.la_bataille.wording.main_tables import main_tables
from pbem.rules.la_bataille.wording.passages import PASSAGES
from pbem.rules.la_bataille.wording.phrases import posture


class BattleNarrator(DrillNarrator):
    known: Knowledge
    field: Field
    passages = PASSAGES
    causes = CAUSES
    sides = SIDES
    enemys_phases = (DEFENSIVE_FIRE,)

    @cached_property
    def _mine(self) -> list[Unit]:
        return self.field.named(self.view.reader.units)

    @cached_property
    def _chains(self) -> Chains:
        return Chains(self.view.events, self._cast)

    def cause_of(self, event: Event) -> Event | None:
        return self._chains.cause_of(event)

    def briefing(self) -> list[Section]:
        return situation.briefing(self.known.setting)

    def main_tables(self) -> list[Section]:
        return main_tables(self.known.setting.tables)

    def situation(self) -> list[Section]:
        field, reader = self.field, self.view.reader
        sections = []
        for side in sorted(SIDES, key=lambda side: side != reader.side):
            own = field.named(unit.id for unit in self.known.units if unit.side == side)
            if side == reader.side:
                sections.append(situation.roster(field, "Your troops", self._mine))
                if others := [unit for unit in own if unit.id not in reader.units]:
                    sections.append(situation.roster(field, "The rest of your side", others))
            elif reader.knows_secrets_of(side):
                sections.append(situation.roster(field, f"{side.capitalize()} troops", own))
            else:
                seen = [sighting for sighting in self.known.sightings if sighting.side == side]
                sections.append(situation.enemy(field, "Enemy in sight" if reader.side else side.capitalize(), seen))
        return [*sections, *situation.arrivals(field, self.known.units), situation.points_scored(self.known)]

    def form_notes(self) -> list[tuple[str, str]]:
        notes = []
        for unit in self._mine:
            if unit.at:
                notes.append((unit.name, self._on_the_map(unit)))
            elif unit.expected and (unit.arrives or 0) <= self.view.place.turn:
                formation = "" if unit.is_leader else f", {posture(unit.formation)}"
                notes.append((unit.name, f"arrives now at {unit.entry}{formation}"))
        return notes

    def _on_the_map(self, unit: Unit) -> str:
        """A unit's hex and stance, with its front and its conditions."""
        facts = list(situation.conditions(self.field, unit))
        if not unit.is_leader:
            facts.insert(0, front_note(None if unit.in_carre else front_hexes(self.field.grid, unit)))
        return ", ".join([f"{situation.hexes_of(unit)} {situation.stance_of(unit)}".strip(), *facts])
