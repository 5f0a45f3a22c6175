"""La Bataille's side of a report, for one view."""

from functools import cached_property

from pbem.engine.events import Event
from pbem.engine.play import Play
from pbem.engine.prose import Passage, Section
from pbem.engine.views import View
from pbem.rules.common.drill.narrator import DrillNarrator
from pbem.rules.common.drill.orders import DEFENSIVE_FIRE
from pbem.rules.la_bataille.formation.formations import front_hexes
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.knowledge import Knowledge, imagine
from pbem.rules.la_bataille.model.refusals import CAUSES
from pbem.rules.la_bataille.model.units import SIDES, Unit
from pbem.rules.la_bataille.wording import situation
from pbem.rules.la_bataille.wording.passages import Passages
from pbem.rules.la_bataille.wording.phrases import posture
from pbem.rules.la_bataille.wording.unit_options import options


class BattleNarrator(DrillNarrator):
    causes = CAUSES
    sides = SIDES
    enemys_phases = (DEFENSIVE_FIRE,)

    def __init__(self, view: View[Knowledge, Event]) -> None:
        super().__init__(view, view.known.setting, view.known.units, view.known.sightings)
        self.view = view
        self.known = view.known
        self._passages = Passages(self.unit_label, self.is_leader)

    @cached_property
    def _field(self) -> Field:
        return Field(imagine(self.known), Play.imagined(self.view))

    @cached_property
    def _mine(self) -> list[Unit]:
        return self._field.named(self.view.reader.units)

    def passage(self, event: Event) -> Passage:
        return self._passages.of(event)

    def briefing(self) -> list[Section]:
        return situation.briefing(self.known.setting)

    def situation(self) -> list[Section]:
        field, reader = self._field, self.view.reader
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
        field, notes = self._field, []
        for unit in self._mine:
            facts = list(situation.conditions(field, unit))
            if unit.at:
                shows_front = not (unit.is_leader or unit.routed or unit.in_carre)
                front = [f"front {' '.join(front_hexes(field.grid, unit))}"] * shows_front
                notes.append(
                    (unit.name, ", ".join([f"{unit.at} {situation.stance_of(unit)}".strip(), *(facts or front)]))
                )
            elif unit.expected and (unit.arrives or 0) <= self.view.place.turn:
                notes.append(
                    (unit.name, f"arrives now at {unit.entry}" + f", {posture(unit.formation)}" * (not unit.is_leader))
                )
        return notes

    def unit_options(self, unit: str) -> list[Section]:
        return options(self._field, self._field.units[unit])
