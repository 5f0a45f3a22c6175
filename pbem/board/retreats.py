"""Searching for the path of a retreat.

The priorities: never nearer the nearest enemy; the cheapest ground; around friends; ending farthest from every
enemy; without doubling back. Ground beyond the map is open, and a path that goes there does not return.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Struct

from pbem.board.hexes import STEPS, Grid, Hex, Point, crow_flight, span

SEEKING_ROOM = 4
"""How many more hexes a short retreat may go in search of room."""
_FIRST_LOOK = 3
_AHEAD = {hour: [step for step in STEPS.values() if step != (-q, -r)] for hour, (q, r) in STEPS.items()}


class Retreat(Struct, frozen=True):
    """The hexes that a retreat enters, and whether it goes on off the map."""

    hexes: list[Hex]
    off_map: bool = False


class Footing(NamedTuple):
    """What entering a hex means: its cost, and whether it holds friends or lies in an enemy zone."""

    cost: int
    friends: bool = False
    zone: bool = False


class Trail(NamedTuple):
    """A path so far. Trails are compared field by field, so the fields are in the order of the priorities."""

    cost: int
    friends: int
    kinks: int
    zones: int
    swerve: int
    points: tuple[Point, ...]


class RetreatSearch:
    """The paths by which one unit can retreat.

    `foes(hexes)` gives every enemy that could be the nearest on a path so long. `entering(here, hour, there)` is None
    for a step that cannot be taken, and `beyond` is the cost of a hex off the map. `wish` is the hex that the owner
    would retreat toward.
    """

    def __init__(
        self,
        grid: Grid,
        start: Hex,
        foes: Callable[[int], Iterable[Hex]],
        threat: Point | None,
        entering: Callable[[Hex, int, Hex], Footing | None],
        has_room: Callable[[Hex], bool],
        beyond: int,
        wish: Hex | None,
    ) -> None:
        self.grid = grid
        self.start = grid.point(start)
        self._look = foes
        self._look_around(_FIRST_LOOK)
        self._threat = threat or (self._foes[0][1] if self._foes else self.start)
        self._entering = entering
        self._beyond = Footing(beyond)
        self._wish = grid.point(wish) if wish else None
        self._safety = cache(self._nearest_foe)
        self._ways = cache(self._ways_from)
        self.has_room: Callable[[Point], bool] = cache(lambda p: has_room(name) if (name := grid.hex_at(p)) else True)

    def _look_around(self, hexes: int) -> None:
        points = set(map(self.grid.point, self._look(hexes)))
        self._looked, self._foes = hexes, sorted((span(foe, self.start), foe) for foe in points)

    def _nearest_foe(self, point: Point) -> int:
        """The distance from a point to the nearest enemy."""
        out = span(point, self.start)
        if out > self._looked:
            self._look_around(2 * out)
        nearest = span(point, self._foes[0][1]) if self._foes else 0
        for distance, foe in self._foes:
            if distance - out >= nearest:
                break  # they are sorted, so no later one can be nearer
            nearest = min(nearest, span(point, foe))
        return nearest

    def _ways_from(self, point: Point) -> list[tuple[Point, Footing, frozenset[Point], int]]:
        """Each next hex that keeps the first priority, with the other hexes that it touches."""
        here, safety, ways = self.grid.hex_at(point), self._safety(point), []
        for hour, (dq, dr) in STEPS.items():
            q, r = onward = (point[0] + dq, point[1] + dr)
            there = self.grid.hex_at(onward)
            if self._safety(onward) < safety or (there and not here):
                continue
            if footing := self._entering(here, hour, there) if here and there else self._beyond:
                touching = frozenset([(q + aq, r + ar) for aq, ar in _AHEAD[hour]])
                ways.append((onward, footing, touching, crow_flight(onward, self._threat)))
        return ways

    def layers(self, steps: int, hopeful: Callable[[Trail], bool] | None = None) -> Iterator[list[Trail]]:
        """For each length of path from none up, the best path to each hex from each of its neighbours.

        The neighbour matters because it decides whether the next step doubles back. Only `hopeful` paths go on.
        """
        layer = [Trail(0, 0, 0, 0, 0, (self.start,))]
        yield layer
        for _ in range(steps):
            best: dict[tuple[Point, Point], tuple[int, int, int, int, int, tuple[Point, ...]]] = {}
            bounds: dict[Point, tuple[int, int, int]] = {}
            for cost, friends, kinks, zones, swerve, points in sorted(filter(hopeful, layer)):
                here = points[-1]
                for point, (price, friend, zone), touching, distance in self._ways(here):
                    head = (
                        cost + price,
                        friends + 1 if friend else friends,
                        kinks if touching.isdisjoint(points) else kinks + 1,
                    )
                    bound = bounds.get(point)
                    if (bound and head > bound) or point in points:
                        continue
                    if not bound or head < bound:
                        bounds[point] = head[0], head[1], head[2] + 1
                    longer = (*head, zones + 1 if zone else zones, swerve - distance, (*points, point))
                    if longer <= best.get((here, point), longer):
                        best[here, point] = longer
            yield (layer := [Trail(*trail) for (_, point), trail in best.items() if trail[:3] <= bounds[point]])

    def is_as_safe(self, point: Point) -> bool:
        """Whether a point is as far from the nearest enemy as the start. If not, no path can end there."""
        return self._safety(point) >= self._safety(self.start)

    def leaves_map(self, trail: Trail) -> bool:
        return self.grid.hex_at(trail.points[-1]) is None

    def _merit(self, trail: Trail) -> tuple[object, ...]:
        end = trail.points[-1]
        wish = span(end, self._wish) if self._wish else 0
        by_rule = (trail.cost, trail.friends, -self._safety(end), trail.kinks)
        return (*by_rule, self.leaves_map(trail), trail.zones, wish, trail.swerve, trail.points)

    def best(self, trails: list[Trail], first: Callable[[Trail], Any]) -> Retreat | None:
        """The retreat that the priorities choose, among the trails that `first` ranks lowest."""
        ranks = [first(trail) for trail in trails]
        top = min(ranks, default=None)
        best = min((t for t, rank in zip(trails, ranks, strict=True) if rank == top), key=self._merit, default=None)
        if best is None:
            return None
        return Retreat([name for point in best.points[1:] if (name := self.grid.hex_at(point))], self.leaves_map(best))

    def withdraw(self, hexes: int, demerit: Callable[[Hex], int] = lambda _: 0) -> Retreat | None:
        """A retreat of so many hexes, or of as few more as it takes to find room; None if there is none.

        It ends off the map only if it must. Among paths of one length, the `demerit` of the last hex counts before all
        but the first priority.
        """

        def rank(trail: Trail) -> tuple[bool, int, int]:
            end = self.grid.hex_at(trail.points[-1])
            return end is None, len(trail.points), demerit(end) if end else 0

        trails: list[Trail] = []
        for layer in islice(self.layers(hexes + SEEKING_ROOM), hexes, None):
            trails += [trail for trail in layer if self.has_room(trail.points[-1])]
            if not all(map(self.leaves_map, trails)):
                break
        return self.best(trails, rank)
