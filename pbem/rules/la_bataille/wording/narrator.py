"""La Bataille's side of a report, for one view."""

from collections.abc import Mapping
from functools import cached_property

from pbem.engine.events import Event, Outcome, PhaseBegan
from pbem.engine.play import Play
from pbem.engine.prose import Passage, Section
from pbem.engine.refusals import Refusal
from pbem.engine.views import View
from pbem.rules.drill.orders import DEFENSIVE_FIRE
from pbem.rules.drill.scoring import verdict
from pbem.rules.la_bataille.facing import front_hexes
from pbem.rules.la_bataille.field import Field
from pbem.rules.la_bataille.hidden import Knowledge, Sighting, imagine
from pbem.rules.la_bataille.refusals import CAUSES
from pbem.rules.la_bataille.units import SIDES, Arm, Unit, opponent
from pbem.rules.la_bataille.wording import situation
from pbem.rules.la_bataille.wording.figures import posture
from pbem.rules.la_bataille.wording.options import options
from pbem.rules.la_bataille.wording.passages import Passages


class BattleNarrator:
    def __init__(self, view: View[Knowledge, Event]) -> None:
        self.view = view
        self.known = view.known
        self.setting = view.known.setting
        self._units: dict[str, Unit | Sighting] = {u.id: u for u in view.known.sightings}
        self._units |= {unit.id: unit for unit in view.known.units}
        self._passages = Passages(self.label, lambda unit: self._units[unit].arm is Arm.LEADER)

    @cached_property
    def _field(self) -> Field:
        return Field(imagine(self.known), Play.imagined(self.view))

    @cached_property
    def _mine(self) -> list[Unit]:
        return self._field.named(self.view.reader.units)

    def title(self) -> str:
        return self.setting.title

    def turn(self, number: int) -> str:
        return f"turn {number} of {self.setting.turns}, {self.setting.clock(number)}"

    def phase(self, began: PhaseBegan) -> str:
        side = opponent(began.side) if began.phase == DEFENSIVE_FIRE else began.side
        return f"{side} {began.phase.replace('-', ' ')}".capitalize() if side else "A new turn"

    def label(self, unit: str) -> str:
        known = self._units[unit]
        return known.name if known.side == self.view.reader.side else f"{known.side.capitalize()} {known.name}"

    def passage(self, event: Event) -> Passage:
        return self._passages.of(event)

    def lapse(self, cause: str, facts: Mapping[str, str | int]) -> str:
        return Refusal(CAUSES[cause], dict(facts)).reason

    def verdict(self, outcome: Outcome) -> str:
        return verdict(outcome)

    def briefing(self) -> list[Section]:
        return situation.briefing(self.setting)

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

    def lasting(self) -> list[str]:
        return [unit.id for unit in self._mine if unit.march or unit.follows]

    def moves(self, unit: str) -> list[Section]:
        return options(self._field, self._field.units[unit])
