"""A map of towns joined by roads."""

from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct

from pbem.board.search import CostsTo


class Road(Struct, frozen=True, forbid_unknown_fields=True):
    ends: tuple[str, str]
    major: bool
    river: str = ""
    """The name of the river that it crosses."""


class Site(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a scenario says of a town: whose set-up zone it is in, and where it lies."""

    zone: str = ""
    north: int | None = None
    """Latitude, and below longitude, in thousandths of a degree."""
    east: int | None = None


class TownMap:
    def __init__(self, towns: Iterable[str], roads: Iterable[Road]) -> None:
        self.roads: dict[str, dict[str, Road]] = {town: {} for town in sorted(towns)}
        for road in roads:
            a, b = road.ends
            self.roads[a][b] = self.roads[b][a] = road
        self._costs = cache(lambda goal: CostsTo(goal, lambda town: ((near, 1) for near in self.roads[town])))
        self.distance = cache(self._distance)

    def neighbours(self, town: str) -> list[str]:
        return sorted(self.roads[town])

    def _distance(self, a: str, b: str) -> int | None:
        """The fewest roads between two towns; None if there is no way."""
        return self._costs(b).of(a)

    def walks(self, start: str, longest: int) -> Iterator[tuple[str, ...]]:
        """Every path of up to `longest` roads from a town that visits no town twice, shortest first."""
        frontier: list[tuple[str, ...]] = [(start,)]
        for path in frontier:
            for town in self.neighbours(path[-1]):
                if town not in path:
                    yield (*path, town)
                    if len(path) < longest:
                        frontier.append((*path, town))
