"""The wording that the rule sets with drill have in common."""

from collections.abc import Collection, Iterable, Mapping
from typing import Protocol

from pbem.engine.events import Outcome, PhaseBegan
from pbem.engine.refusals import Cause, Refusal
from pbem.engine.views import AnyView
from pbem.rules.common.drill.troops import Troops
from pbem.rules.common.hex.counters import Arm


class _Setting(Protocol):
    title: str
    turns: int

    def clock(self, turn: int) -> str: ...


class _Seen(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def side(self) -> str: ...
    @property
    def arm(self) -> Arm: ...


class DrillNarrator:
    causes: Mapping[str, Cause]
    sides: tuple[str, ...]
    enemys_phases: Collection[str]
    """Those of a player turn in which the other side acts."""

    def __init__(self, view: AnyView, setting: _Setting, units: Iterable[Troops], sightings: Iterable[_Seen]) -> None:
        self._reader = view.reader
        self._setting = setting
        self._units = {unit.id: unit for unit in units}
        self._cast: dict[str, _Seen] = {**{seen.id: seen for seen in sightings}, **self._units}

    def scenario_title(self) -> str:
        return self._setting.title

    def turn_name(self, number: int) -> str:
        return f"turn {number} of {self._setting.turns}, {self._setting.clock(number)}"

    def phase_name(self, began: PhaseBegan) -> str:
        if not began.side:
            return "A new turn"
        side = self.sides[began.side == self.sides[0]] if began.phase in self.enemys_phases else began.side
        return f"{side} {began.phase.replace('-fire', ' fire')}".capitalize()

    def unit_label(self, unit: str) -> str:
        known = self._cast[unit]
        return known.name if known.side == self._reader.side else f"{known.side.capitalize()} {known.name}"

    def is_leader(self, unit: str) -> bool:
        return self._cast[unit].arm is Arm.LEADER

    def lapse_reason(self, cause: str, facts: Mapping[str, str | int]) -> str:
        return Refusal(self.causes[cause], dict(facts)).reason

    def ending(self, outcome: Outcome) -> str:
        return "on points" if outcome.by == "points" else "with no enemy troops left"

    def marching_units(self) -> list[str]:
        return [unit for unit in self._reader.units if self._units[unit].march or self._units[unit].follows]
