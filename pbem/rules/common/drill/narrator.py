"""The wording that the rule sets with drill have in common."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Protocol

from pbem.engine.events import Outcome, PhaseBegan
from pbem.engine.narrator import Narrator, Passages
from pbem.engine.prose import Passage, listing
from pbem.rules.common.drill.troops import SeenTroops, Troops
from pbem.rules.common.drill.victory import ObjectiveTaken
from pbem.rules.common.hex.counters import Arm

PASSAGES = Passages()


class _Setting(Protocol):
    title: str
    turns: int

    def clock(self, turn: int) -> str: ...


class _Knowledge(Protocol):
    @property
    def setting(self) -> _Setting: ...

    @property
    def units(self) -> Sequence[Troops]: ...

    @property
    def sightings(self) -> Sequence[SeenTroops]: ...


def front_note(hexes: Sequence[str] | None) -> str:
    """What the order form says of the hexes in front of a unit; None stands for a unit that faces every way."""
    return "front all round" if hexes is None else f"front {' '.join(hexes) or 'off the map'}"


class DrillNarrator(Narrator):
    """The names of turns, phases and units in a game with drill."""

    known: _Knowledge
    sides: tuple[str, ...]
    enemys_phases: Collection[str]
    """The phases of a player turn in which the other side acts."""

    @cached_property
    def _cast(self) -> dict[str, Troops | SeenTroops]:
        """By id, every unit that the reader knows of."""
        everyone: list[Troops | SeenTroops] = [*self.known.sightings, *self.known.units]
        return {unit.id: unit for unit in everyone}

    def scenario_title(self) -> str:
        return self.known.setting.title

    def turn_name(self, number: int) -> str:
        return f"turn {number} of {self.known.setting.turns}, {self.known.setting.clock(number)}"

    def phase_name(self, began: PhaseBegan) -> str:
        if not began.side:
            return "A new turn"
        other = next(side for side in self.sides if side != began.side)
        side = other if began.phase in self.enemys_phases else began.side
        return f"{side} {began.phase.replace('-fire', ' fire')}".capitalize()

    def unit_label(self, unit: str) -> str:
        known = self._cast[unit]
        return known.name if known.side == self.view.reader.side else f"{known.side.capitalize()} {known.name}"

    def unit_labels(self, units: Iterable[str]) -> str:
        """The labels of the units with these ids, as in "1/92, 2/92 and Foy-Art"."""
        return listing(map(self.unit_label, units))

    def is_leader(self, unit: str) -> bool:
        return self._cast[unit].arm is Arm.LEADER

    def ending(self, outcome: Outcome) -> str:
        return "on points" if outcome.by == "points" else "with no enemy troops left"

    def marching_units(self) -> list[str]:
        under_way = {unit.id for unit in self.known.units if unit.march or unit.follows}
        return [unit for unit in self.view.reader.units if unit in under_way]


@PASSAGES.of(ObjectiveTaken)
def _objective_taken(narrator: DrillNarrator, event: ObjectiveTaken) -> Passage:
    return Passage(f"{event.name} falls to the {event.side.capitalize()} side.")
