"""Choosing the path of a retreat or rout (retreat-path, lb-40i, lb-40k). Nothing here changes the field."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from pbem.board.hexes import STEPS, Hex, Point, crow_flight, span
from pbem.rules.la_bataille.facing import formation_on
from pbem.rules.la_bataille.field import Field
from pbem.rules.la_bataille.ground import MP
from pbem.rules.la_bataille.stacking import fits
from pbem.rules.la_bataille.units import Formation, Unit, opponent
from pbem.rules.la_bataille.zones import zone_holders

_SEEKING_ROOM = 4
"""How many more hexes a short retreat may go in search of room."""


@dataclass(frozen=True)
class Retreat:
    hexes: list[Hex]
    off_map: bool = False


class _Trail(NamedTuple):
    """Compared field by field, so the order of the fields is the order of the priorities."""

    cost: int
    friends: int
    kinks: int
    zones: int
    swerve: int
    points: tuple[Point, ...]


class _Way(NamedTuple):
    to: Point
    cost: int
    friends: bool
    zone: bool
    touching: frozenset[Point]
    """Its other neighbours: a path that has been through one of them doubles back."""
    from_threat: int


class Retreater:
    def __init__(self, field: Field, unit: Unit, formation: Formation, threat: Hex | None) -> None:
        self.field = field
        self.grid = grid = field.grid
        self.unit = unit
        self.formation = formation
        self.start = grid.point(unit.hex)
        foes = sorted({grid.point(foe.hex) for foe in field.on_map(opponent(unit.side)) if not foe.routed})
        foes.sort(key=lambda foe: span(foe, self.start))
        # One that is farther than this can never be the nearest, wherever the path leads.
        horizon = span(foes[0], self.start) + 2 * (field.tables.retreat.rout + _SEEKING_ROOM) if foes else 0
        foes = [foe for foe in foes if span(foe, self.start) <= horizon]
        self.threat = grid.point(threat) if threat else foes[0] if foes else self.start
        if self.threat == self.start:  # the enemy is in its own hex: away from where either came from
            self.threat = self._threat_within()
        self.safety: Callable[[Point], int] = cache(lambda p: min((span(p, foe) for foe in foes), default=0))
        self._ways = cache(self._ways_from)
        self.has_room = cache(self._has_room)
        wish = field.standing(unit, "retreat")
        self.wish = grid.point(wish.split()[-1]) if wish else None

    def _threat_within(self) -> Point:
        q, r = self.start
        if self.unit.marks.trail:
            back = self.grid.point(self.unit.marks.trail[-1])
            return 2 * q - back[0], 2 * r - back[1]
        trails = [foe.marks.trail for foe in self.field.foes(self.unit.hex, self.unit.side) if foe.marks.trail]
        return self.grid.point(trails[0][-1]) if trails else self.start

    def _ways_from(self, point: Point) -> list[_Way]:
        """Each next hex that keeps the first priority."""
        field, side, here = self.field, self.unit.side, self.grid.hex_at(point)
        ways = []
        for hour, (dq, dr) in STEPS.items():
            onward = (point[0] + dq, point[1] + dr)
            there = self.grid.hex_at(onward)
            if self.safety(onward) < self.safety(point) or (there and (not here or field.foes(there, side))):
                continue
            cost, friends, zone = self._entering(here, hour, there) if here and there else (MP, False, False)
            if cost is not None:
                touching = frozenset((onward[0] + q, onward[1] + r) for q, r in STEPS.values()) - {point}
                ways.append(_Way(onward, cost, friends, zone, touching, crow_flight(onward, self.threat)))
        return ways

    def _entering(self, here: Hex, hour: int, there: Hex) -> tuple[int | None, bool, bool]:
        field, unit = self.field, self.unit
        cost = field.ground.edges(here, unit.arm, unit.formation is Formation.ROAD)[hour].cost
        zone = self.safety(self.grid.point(there)) == 1 and bool(zone_holders(field, there, unit.side))
        return cost, bool(field.troops(there, unit.side)), zone

    def _layers(self, steps: int) -> Iterator[list[_Trail]]:
        """For each length of path from none up, the best path to each hex from each of its neighbours.

        The neighbour matters because it decides whether the next step doubles back (lb-40k).
        """
        layer = [_Trail(0, 0, 0, 0, 0, (self.start,))]
        yield layer
        for _ in range(steps):
            best: dict[tuple[Point, Point], _Trail] = {}
            bounds: dict[Point, tuple[int, int, int]] = {}
            for cost, friends, kinks, zones, swerve, points in sorted(layer):
                for point, price, friend, zone, touching, distance in self._ways(points[-1]):
                    head = cost + price, friends + friend, kinks + (not touching.isdisjoint(points))
                    if head > bounds.get(point, head) or point in points:
                        continue
                    bound = head[0], head[1], head[2] + 1
                    bounds[point] = min(bound, bounds.get(point, bound))
                    longer = _Trail(*head, zones + zone, swerve - distance, (*points, point))
                    if longer <= best.get((points[-1], point), longer):
                        best[points[-1], point] = longer
            yield (layer := [trail for (_, point), trail in best.items() if trail[:3] <= bounds[point]])

    def _has_room(self, point: Point) -> bool:
        name = self.grid.hex_at(point)
        if name is None:
            return True
        formation = formation_on(self.unit, self.formation, self.field.ground.is_rough(name))
        barred = self.field.ground.hex_cost(name, self.unit.arm) is None and formation is not Formation.ROAD
        return not (barred or self.field.foes(name, self.unit.side)) and fits(self.field, self.unit, name, formation)

    def _leaves_map(self, trail: _Trail) -> bool:
        return self.grid.hex_at(trail.points[-1]) is None

    def _merit(self, trail: _Trail) -> tuple[object, ...]:
        end = trail.points[-1]
        wish = span(end, self.wish) if self.wish else 0
        by_rule = (trail.cost, trail.friends, -self.safety(end), trail.kinks)
        return (*by_rule, self._leaves_map(trail), trail.zones, wish, trail.swerve, trail.points)

    def _chosen(self, trails: list[_Trail], first: Callable[[_Trail], int]) -> Retreat | None:
        ranks = [first(trail) for trail in trails]
        top = min(ranks, default=None)
        best = min((t for t, rank in zip(trails, ranks, strict=True) if rank == top), key=self._merit, default=None)
        if best is None:
            return None
        hexes = [name for point in best.points[1:] if (name := self.grid.hex_at(point))]
        return Retreat(hexes, self._leaves_map(best))

    def rout(self, may_stay: bool) -> Retreat | None:
        """`may_stay` lets a unit that is already at its depot remain there."""
        figures = self.field.tables.retreat
        depots = [self.grid.point(name) for name in self.field.setting.map.depots.get(self.unit.side, ())]
        full = [depot for depot in depots if not self.has_room(depot) or (depot == self.start and not may_stay)]

        @cache
        def may_stop(point: Point) -> bool:
            overflow = self.grid.hex_at(point) and any(span(point, d) <= figures.depot_overflow for d in full)
            return point in depots or bool(overflow)

        @cache
        def gap(point: Point) -> int:
            return min((span(point, depot) for depot in depots), default=0)

        def from_depot(trail: _Trail) -> int:
            """A path earns nothing by circling: it must stop at a depot, or end nearer one than it began."""
            end = trail.points[-1]
            if depots and self._leaves_map(trail):
                return gap(self.start) + figures.depot_overflow + 2
            return (
                gap(end)
                if may_stop(end) or gap(end) < gap(self.start)
                else gap(self.start) + figures.depot_overflow + 1
            )

        trails = [
            trail
            for length, layer in enumerate(self._layers(figures.rout))
            for trail in layer
            if (length == figures.rout or (may_stop(trail.points[-1]) and (length or may_stay)))
            and self.has_room(trail.points[-1])
        ]
        return self._chosen(trails, from_depot)

    def fall_back(self) -> Retreat | None:
        distance = self.field.tables.retreat.fall_back
        layers = self._layers(distance)
        trails = [t for layer in layers for t in layer if t.cost >= distance * MP and self.has_room(t.points[-1])]
        if all(self._leaves_map(trail) for trail in trails):
            return self.withdraw(distance)
        return self._chosen(trails, self._leaves_map)

    def withdraw(self, hexes: int) -> Retreat | None:
        """So many hexes, or as few more as it takes to find room. Off the map only if there is no other way."""
        layers = list(self._layers(hexes + _SEEKING_ROOM))[hexes:]
        trails = [trail for layer in layers for trail in layer if self.has_room(trail.points[-1])]
        return self._chosen(trails, lambda trail: len(trail.points) + self._leaves_map(trail) * (_SEEKING_ROOM + 1))

    def retrace(self, hexes: int) -> Retreat | None:
        """Back the way it came, if that is long enough and still open; otherwise as any withdrawal."""
        back = self.unit.marks.trail[::-1][:hexes]
        is_open = not any(self.field.foes(name, self.unit.side) for name in back)
        if len(back) == hexes and is_open and self.has_room(self.grid.point(back[-1])):
            return Retreat(back)
        return self.withdraw(hexes)
