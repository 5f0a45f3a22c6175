"""Searching for the path of a retreat.

The priorities: never nearer the nearest enemy; the cheapest ground; around friends; ending farthest from every
enemy; without doubling back. Ground beyond the map is open, and a path that goes there does not return. A unit that
cannot keep the first priority may be let off it, and then keeps out of enemy zones and as far off as it can.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Struct

from pbem.board.hexes import STEPS, Grid, Hex, Point, crow_flight, span

SEEKING_ROOM = 4
"""How many more hexes a short retreat may go in search of room."""
NOTICED = 6
"""How near its path an enemy must be to count, where the first priority is not absolute."""
_FIRST_LOOK = 3
"""The length of path for which enemies are first looked up. That finds all within twice as far, and so `NOTICED`."""
_NEARER_BY_ONE = 64
"""How many hexes of a path weigh as much as one that is a hex nearer the enemy. No path is so long."""
_AHEAD = {hour: [step for step in STEPS.values() if step != (-q, -r)] for hour, (q, r) in STEPS.items()}


@lru_cache(maxsize=10_000)
def _ahead(point: Point, hour: int) -> frozenset[Point]:
    """The neighbours of a point that was entered toward this hour, but for the one that it was entered from."""
    return frozenset([(point[0] + dq, point[1] + dr) for dq, dr in _AHEAD[hour]])


class Retreat(Struct, frozen=True):
    """The hexes that a retreat enters, and whether it goes on off the map."""

    hexes: list[Hex]
    off_map: bool = False


class Footing(NamedTuple):
    """What entering a hex means: its cost, and whether it holds friends or lies in an enemy zone."""

    cost: int
    friends: bool = False
    zone: bool = False
    shunned: bool = False
    """Whether, between equal paths, it is avoided as a zone is."""


class Trail(NamedTuple):
    """A path so far. Trails are compared field by field, so the fields are in the order of the priorities."""

    nearness: int
    """How near the enemy it has come. It is 0 unless the search has given up the first priority."""
    cost: int
    friends: int
    kinks: int
    zones: int
    swerve: int
    points: tuple[Point, ...]


class Barriers(NamedTuple):
    """The hexes that shut a unit in."""

    barred: set[Hex]
    """Those that it cannot enter."""
    zones: set[Hex]
    """Those that lie in an enemy zone."""
    full: set[Hex]
    """Those that it can reach, but in which it has no room to stop."""


class RetreatSearch:
    """The paths by which one unit can retreat.

    `foes(hexes)` gives every enemy that could be the nearest on a path so long. `entering(here, hour, there)` is None
    for a step that cannot be taken, and `beyond` is the cost of a hex off the map. `wish` is the hex that the owner
    would retreat toward. If the search is `lenient`, the first priority may give way, and distant enemies are ignored.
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
        lenient: bool = False,
    ) -> None:
        self.grid = grid
        self._lenient = lenient
        self._breaking_out = False
        self.start = grid.point(start)
        self._look = foes
        self._look_around(_FIRST_LOOK)
        self._threat = threat or (self._foes[0][1] if self._foes else self.start)
        self._entering = entering
        self._beyond = Footing(beyond)
        self._wish = grid.point(wish) if wish else None
        self._noticed = [foe for distance, foe in self._foes if distance <= NOTICED]
        self._safety = cache(self._nearest_noticed if lenient else self._nearest_foe)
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

    def _nearest_noticed(self, point: Point) -> int:
        """The distance from a point to the nearest enemy that is within `NOTICED` hexes of it, or of the start."""
        nearest = self._nearest_foe(point)
        if self._foes and nearest <= NOTICED:
            return nearest
        return min((span(point, foe) for foe in self._noticed), default=NOTICED + 1)

    def choose(self, path: Callable[[], Retreat | None]) -> Retreat | None:
        """The retreat that `path` finds in this search: under the first priority, or else, if lenient, without it."""
        found = path()
        if found is None and self._lenient:
            self._breaking_out, self._ways = True, cache(self._ways_from)
            found = path()
        return found

    def _ways_from(self, point: Point) -> list[tuple[Point, int, Footing, frozenset[Point], int]]:
        """Each hex that may come next, with its nearness, footing, neighbours ahead and distance from the threat."""
        here, safety, ways = self.grid.hex_at(point), self._safety(point), []
        for hour, (dq, dr) in STEPS.items():
            onward = (point[0] + dq, point[1] + dr)
            there = self.grid.hex_at(onward)
            if (self._safety(onward) < safety and not self._breaking_out) or (there and not here):
                continue
            footing = self._entering(here, hour, there) if here and there else self._beyond
            if footing and not (footing.zone and self._breaking_out):
                nearness = self._nearness(onward) if self._breaking_out else 0
                ways.append((onward, nearness, footing, _ahead(onward, hour), crow_flight(onward, self._threat)))
        return ways

    def _nearness(self, point: Point) -> int:
        """What a hex counts against a path that breaks out: more than any number of hexes farther from the enemy."""
        distance = self._safety(point)
        return int(_NEARER_BY_ONE ** (NOTICED - distance)) if 0 < distance <= NOTICED else 0

    def layers(self, steps: int, hopeful: Callable[[Trail], bool] | None = None) -> Iterator[list[Trail]]:
        """For each length of path from none up, the best path to each hex from each of its neighbours.

        The neighbour matters because it decides whether the next step doubles back. Only `hopeful` paths go on.
        """
        layer = [Trail(0, 0, 0, 0, 0, 0, (self.start,))]
        yield layer
        for _ in range(steps):
            best: dict[tuple[Point, Point], tuple[int, int, int, int, int, int, tuple[Point, ...]]] = {}
            bounds: dict[Point, tuple[int, int, int, int]] = {}
            for nearness, cost, friends, kinks, zones, swerve, points in sorted(filter(hopeful, layer)):
                here = points[-1]
                for point, near, (price, friend, zone, shunned), touching, distance in self._ways(here):
                    head = (
                        nearness + near,
                        cost + price,
                        friends + 1 if friend else friends,
                        kinks if touching.isdisjoint(points) else kinks + 1,
                    )
                    bound = bounds.get(point)
                    if (bound and head > bound) or point in points:
                        continue
                    if not bound or head < bound:
                        bounds[point] = head[0], head[1], head[2], head[3] + 1
                    longer = (*head, zones + 1 if zone or shunned else zones, swerve - distance, (*points, point))
                    if longer <= best.get((here, point), longer):
                        best[here, point] = longer
            yield (layer := [Trail(*trail) for (_, point), trail in best.items() if trail[:4] <= bounds[point]])

    def may_end_at(self, point: Point) -> bool:
        """Whether the first priority leaves any hope of a path to a point."""
        return self._breaking_out or self._safety(point) >= self._safety(self.start)

    def leaves_map(self, trail: Trail) -> bool:
        return self.grid.hex_at(trail.points[-1]) is None

    def _merit(self, trail: Trail) -> tuple[object, ...]:
        end = trail.points[-1]
        wish = span(end, self._wish) if self._wish else 0
        flees = self._breaking_out and self.leaves_map(trail)
        by_rule = (flees, trail.nearness, trail.cost, trail.friends, -self._safety(end), trail.kinks)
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
        return self.choose(lambda: self._withdraw(hexes, demerit))

    def _withdraw(self, hexes: int, demerit: Callable[[Hex], int]) -> Retreat | None:
        def rank(trail: Trail) -> tuple[bool, int, int]:
            end = self.grid.hex_at(trail.points[-1])
            return end is None, len(trail.points), demerit(end) if end else 0

        trails: list[Trail] = []
        for layer in islice(self.layers(hexes + SEEKING_ROOM), hexes, None):
            trails += [trail for trail in layer if self.has_room(trail.points[-1])]
            if not all(map(self.leaves_map, trails)):
                break
        return self.best(trails, rank)

    def barriers(self, steps: int) -> Barriers:
        """What a unit comes up against within so many hexes, whichever way it turns outside enemy zones."""
        start = self.grid.hex_at(self.start)
        assert start
        found, reached, frontier = Barriers(set(), set(), set()), {start}, [start]
        for _ in range(steps):
            steps_out = [(here, *way) for here in frontier for way in self.grid.neighbours(here).items()]
            frontier = []
            for here, hour, there in (step for step in steps_out if step[2] not in reached):
                footing = self._entering(here, hour, there)
                if footing is None:
                    found.barred.add(there)
                elif footing.zone:
                    found.zones.add(there)
                else:
                    reached.add(there)
                    frontier.append(there)
        full = {name for name in reached - {start} if not self.has_room(self.grid.point(name))}
        return Barriers(found.barred - reached - found.zones, found.zones, full)
