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
        wish = field.standing(unit, "retreat")
        self.wish = grid.point(wish.split()[-1]) if wish else None

    def _threat_within(self) -> Point:
        q, r = self.start
        if self.unit.marks.trail:
            back = self.grid.point(self.unit.marks.trail[-1])
            return 2 * q - back[0], 2 * r - back[1]
        trails = [foe.marks.trail for foe in self.field.foes(self.unit.hex, self.unit.side) if foe.marks.trail]
        return self.grid.point(trails[0][-1]) if trails else self.start

    def _ways_from(self, point: Point) -> list[tuple[Point, int, bool, bool]]:
        """Each next hex that keeps the first priority, with its cost and whether friends or a zone are there."""
        field, side, here = self.field, self.unit.side, self.grid.hex_at(point)
        ways = []
        for hour, (dq, dr) in STEPS.items():
            onward = (point[0] + dq, point[1] + dr)
            there = self.grid.hex_at(onward)
            if self.safety(onward) < self.safety(point):
                continue
            if there is None:
                ways.append((onward, MP, False, False))
            elif here and not field.foes(there, side):
                cost = field.ground.edges(here, self.unit.arm, self.unit.formation is Formation.ROAD)[hour].cost
                if cost is not None:
                    zone = self.safety(onward) == 1 and bool(zone_holders(field, there, side))
                    ways.append((onward, cost, bool(field.troops(there, side)), zone))
        return ways

    def _layers(self, steps: int) -> Iterator[list[_Trail]]:
        """For each length of path from none up, the best path to each hex."""
        layer = [_Trail(0, 0, 0, 0, 0, (self.start,))]
        yield layer
        for _ in range(steps):
            best: dict[Point, _Trail] = {}
            for trail in layer:
                for point, cost, friends, zone in self._ways(trail.points[-1]):
                    rival = best.get(point)
                    head = (trail.cost + cost, trail.friends + friends)
                    if point in trail.points or (rival and head > rival[:2]):
                        continue
                    kink = any(span(point, earlier) == 1 for earlier in trail.points[:-1])
                    swerve = trail.swerve - crow_flight(point, self.threat)
                    longer = _Trail(*head, trail.kinks + kink, trail.zones + zone, swerve, (*trail.points, point))
                    if rival is None or longer < rival:
                        best[point] = longer
            yield (layer := list(best.values()))

    def has_room(self, point: Point) -> bool:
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

    def _chosen(self, trails: list[_Trail], first: Callable[[_Trail], object]) -> Retreat | None:
        best = min(trails, key=lambda trail: (first(trail), self._merit(trail)), default=None)
        if best is None:
            return None
        hexes = [name for point in best.points[1:] if (name := self.grid.hex_at(point))]
        return Retreat(hexes, self._leaves_map(best))

    def rout(self, may_stay: bool) -> Retreat | None:
        """`may_stay` lets a unit that is already at its depot remain there."""
        figures = self.field.tables.retreat
        depots = [self.grid.point(name) for name in self.field.setting.map.depots.get(self.unit.side, ())]
        full = [depot for depot in depots if not self.has_room(depot) or (depot == self.start and not may_stay)]

        def may_stop(point: Point) -> bool:
            overflow = self.grid.hex_at(point) and any(span(point, d) <= figures.depot_overflow for d in full)
            return point in depots or bool(overflow)

        def from_depot(trail: _Trail) -> int:
            if depots and self._leaves_map(trail):
                return self.grid.columns + self.grid.rows
            return min((span(trail.points[-1], depot) for depot in depots), default=0)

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
        return self._chosen(trails, lambda trail: (self._leaves_map(trail), len(trail.points)))

    def retrace(self, hexes: int) -> Retreat | None:
        """Back the way it came, if that is long enough and still open; otherwise as any withdrawal."""
        back = self.unit.marks.trail[::-1][:hexes]
        is_open = not any(self.field.foes(name, self.unit.side) for name in back)
        if len(back) == hexes and is_open and self.has_room(self.grid.point(back[-1])):
            return Retreat(back)
        return self.withdraw(hexes)
