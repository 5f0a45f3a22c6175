"""An odds-table game's side of a report, for one view."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from msgspec.structs import replace

from pbem.board.hexmap import CLEAR
from pbem.engine.events import Outcome, PhaseBegan
from pbem.engine.narrator import Narrator
from pbem.engine.prose import Part, Section, Table, listing
from pbem.rules.common.odds_table.model.events import Lost
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.position import Knowledge, Position, Setting, Tally
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.turn.victory import DESTRUCTION, NO_LEAD, is_met, terms_of
from pbem.rules.common.odds_table.wording import situation
from pbem.rules.common.odds_table.wording.receipts import march_manner


class OddsTableNarrator(Narrator):
    """The names and rosters of an odds-table game. A rule set's subclass adds its own remarks."""

    known: Knowledge
    field: Field
    reasons: ClassVar[Mapping[str, str]] = {"exchange": "in the exchange"}
    """By the rule that an event cites, the words that say why a unit is lost, falls back or must advance."""

    @cached_property
    def cast(self) -> dict[str, tuple[str, str]]:
        """By id, the name and side of every unit that the view tells of."""
        lost = {event.unit: (event.name, event.side) for event in self.view.events if isinstance(event, Lost)}
        return lost | {unit.id: (unit.name, unit.side) for unit in self.known.position.units}

    @property
    def setting(self) -> Setting:
        return self.known.position.setting

    @cached_property
    def _mine(self) -> list[Unit]:
        return self.field.named(self.view.reader.units)

    # Names

    def scenario_title(self) -> str:
        return self.setting.title

    def turn_name(self, number: int) -> str:
        times = self.setting.times[number - 1 : number]
        if number in self.setting.nights and not any("night" in time for time in times):
            times.append("night")
        return ", ".join([f"turn {number} of {self.setting.turns}", *times])

    def phase_name(self, began: PhaseBegan) -> str:
        return f"{began.side} {began.phase}".capitalize()

    def unit_name(self, unit: str) -> str:
        """The name of the unit with this id, without its side."""
        return self.cast[unit][0]

    def unit_label(self, unit: str) -> str:
        name, side = self.cast[unit]
        return name if side == self.view.reader.side else f"{side.capitalize()} {name}"

    def unit_labels(self, units: Sequence[str]) -> str:
        """Units of one side in a list, which names that side at most once."""
        return listing([self.unit_label(units[0]), *map(self.unit_name, units[1:])])

    def ending(self, outcome: Outcome) -> str:
        if outcome.by == DESTRUCTION:
            return "with no enemy troops left" if outcome.winner else "with no troops left on either side"
        met = [term for term in terms_of(self.setting) if is_met(term, self._as_scored())]
        if outcome.by == NO_LEAD:
            both = len({term.side for term in met}) > 1
            return "with neither side ahead: " + ("both meet terms of one rank" if both else "neither meets its terms")
        won = [term for term in met if (term.side, f"{term.level} victory") == (outcome.winner, outcome.by)]
        if not won:
            return f"a {outcome.by}"
        return f"a {outcome.by}: {situation.conditions(max(won, key=lambda term: term.rank))}"

    # How things stand

    def victory_score(self) -> Mapping[str, Tally]:
        """Each side's score as the terms of victory count it."""
        return self.known.position.score

    def _as_scored(self) -> Position:
        """The position with the score that the terms of victory count."""
        return replace(self.known.position, score=dict(self.victory_score()))

    def briefing(self) -> list[Section]:
        return situation.briefing(self.setting, list(self.hints()))

    def hints(self) -> Iterator[str]:
        """What a new player should know of the rule set's own rules."""
        yield from ()

    def situation(self) -> list[Section]:
        reader, units, sections = self.view.reader, self.known.position.units, []
        for side in sorted(self.setting.sides, key=lambda side: side != reader.side):
            own = [unit for unit in units if unit.side == side]
            if side != reader.side:
                sections.append(self._roster(f"{side.capitalize()} troops", own, self.unseen(side)))
                continue
            sections.append(self._roster("Your troops", self._mine))
            if others := [unit for unit in own if unit.id not in reader.units]:
                sections.append(self._roster("The rest of your side", others))
        return [*sections, *situation.arrivals(units), situation.score(self._as_scored(), self.known.position.score)]

    def _roster(self, title: str, units: Sequence[Unit], unseen: Sequence[Part] = ()) -> Section:
        formations: dict[tuple[str, ...], list[Unit]] = {}
        for unit in self.field.named(unit.id for unit in units if unit.at):
            formations.setdefault(unit.groups, []).append(unit)
        rows: list[Sequence[str]] = []
        for groups, members in formations.items():
            if groups or rows:
                rows.append([self.formation_heading(members)])
            for unit in members:
                figures = str(unit.strength or "-"), str(unit.move)
                rows.append((unit.name, unit.hex, self.kind_of(unit), *figures, ", ".join(self.remarks(unit))))
        table = [Table(("Unit", "Hex", "Arm", "Str", "MP", ""), rows)] if rows else []
        parts: list[Part] = [*table, *unseen] or ["None is on the map."]
        if gone := [f"{unit.name} ({unit.fate})" for unit in units if unit.fate]:
            parts.append(f"Out of play: {', '.join(gone)}.")
        return Section(title, parts)

    def formation_heading(self, members: Sequence[Unit]) -> str:
        """The line above one formation's units in a roster."""
        return ", of ".join(members[0].groups) or "Others"

    def kind_of(self, unit: Unit) -> str:
        """What a roster calls a unit's arm."""
        return unit.arm

    def remarks(self, unit: Unit) -> Iterator[str]:
        """What a roster and the order form note of a unit on the map."""
        field = self.field
        if (terrain := field.ground.terrain(unit.hex)) != CLEAR:
            yield f"in {terrain}"
        if foes := field.foes_touching(unit.hex, unit.side):
            yield f"touches {' '.join(foes)}"
        if unit.march:
            yield f"marching to {unit.march[-1]}{march_manner(unit.safely, unit.exiting)}"

    def unseen(self, side: str) -> list[Part]:
        """What a roster says of a side's troops that the reader cannot make out."""
        return []

    # What the reader can do

    def form_notes(self) -> list[tuple[str, str]]:
        field, notes = self.field, []
        for unit in self._mine:
            counter = situation.with_figures(self.kind_of(unit), unit)
            if unit.at:
                said = [f"{unit.at} {counter}", *self.remarks(unit)]
                if unit.strength and not field.is_night and field.foes_touching(unit.at, unit.side):
                    said.append("must attack")
                notes.append((unit.name, ", ".join(said)))
            elif field.is_due(unit):
                notes.append((unit.name, f"{counter}, arrives now by {unit.entry}"))
        return notes

    def marching_units(self) -> list[str]:
        return [unit.id for unit in self._mine if unit.march]
