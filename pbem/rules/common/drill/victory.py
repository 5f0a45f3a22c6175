"""Victory on points: objectives, a margin, and the umpire's awards."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from pbem.board.hexes import Grid, Hex
from pbem.engine.documents.faults import not_among
from pbem.engine.events import Event, Outcome
from pbem.engine.prose import Table
from pbem.rules.common.drill.troops import Troops
from pbem.rules.common.hex.scenario import landmark_faults

Points = Annotated[int, Meta(ge=0, le=999)]


class Objective(Struct, kw_only=True, forbid_unknown_fields=True):
    at: Hex
    points: Points = 1
    holder: str = ""


class ObjectiveTaken(Event, frozen=True, kw_only=True, tag="objective"):
    name: str
    side: str


class Victory(Struct, kw_only=True, forbid_unknown_fields=True):
    """A scenario's terms of victory, and who now holds its objectives."""

    objectives: dict[str, Objective] = {}
    unit: Points = 1
    """What each unit's loss is multiplied by."""
    margin: Annotated[int, Meta(ge=1, le=999)] = 1
    awarded: dict[str, int] = {}
    """Points given to a side by the scenario or the umpire."""

    def claim(self, sides_at: Callable[[Hex], Sequence[str]]) -> Iterator[ObjectiveTaken]:
        """Hand each objective to the one side that has unrouted troops in it."""
        for name, objective in sorted(self.objectives.items()):
            present = sides_at(objective.at)
            if len(present) == 1 and present[0] != objective.holder:
                objective.holder = present[0]
                yield ObjectiveTaken(rule="victory", name=name, side=present[0])

    def score(self, side: str, destroyed: int) -> dict[str, int]:
        """A side's points, by what they are for. `destroyed` is the worth of the enemy units that it has destroyed."""
        held = sum(objective.points for objective in self.objectives.values() if objective.holder == side)
        return {"objectives": held, "destroyed": destroyed * self.unit, "awarded": self.awarded.get(side, 0)}

    def outcome(self, scores: Mapping[str, Mapping[str, int]], units: Sequence[Troops], last: bool) -> Outcome | None:
        """How the game ends at the end of a player turn, if it does. `last` is true if no turn is left."""
        fielded = {unit.side for unit in units if not unit.is_leader}
        left = {unit.side for unit in units if unit.is_troops and not unit.fate}
        if wiped_out := [side for side in scores if side in fielded - left]:
            return Outcome(next((side for side in scores if side not in wiped_out), None), "destruction")
        (low, _), (high, leader) = sorted((sum(items.values()), side) for side, items in scores.items())
        return Outcome(leader if high - low >= self.margin else None, "points") if last else None

    def faults(self, grid: Grid, sides: Sequence[str]) -> Iterator[str]:
        for name, objective in self.objectives.items():
            place = f"victory.objectives.{name}"
            yield from landmark_faults(grid, place, name, objective.at, ".at")
            yield from not_among(f"{place}.holder", objective.holder or None, sides)
        for side in self.awarded:
            yield from not_among(f"victory.awarded.{side}", side, sides)

    def table(self) -> list[Table]:
        """The table of objectives for a report; none if there are no objectives."""
        rows = [(name, o.at, str(o.points), o.holder.capitalize() or "nobody") for name, o in self.objectives.items()]
        return [Table(("Objective", "Hex", "Points", "Held by"), rows)] if rows else []


def tally(side: str, items: Mapping[str, int]) -> str:
    """A side's score in words, as in "French: 7 (5 for objectives, 2 awarded)"."""
    words = {"objectives": "for objectives", "destroyed": "for units destroyed", "awarded": "awarded"}
    detail = ", ".join(f"{items[what]} {word}" for what, word in words.items() if items[what])
    total = f"{side.capitalize()}: {sum(items.values())}"
    return f"{total} ({detail})" if detail else total
