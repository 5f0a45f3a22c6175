"""The map as the rules read it: what each step costs, and which ground breaks a formation."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, cast, get_args

import msgspec

from pbem.board.facing import turned
from pbem.board.hexes import Hex
from pbem.board.hexmap import HexMap, MapSpec
from pbem.board.search import CostsTo
from pbem.engine.canonical import encode
from pbem.engine.modifiers import mixed
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.model.position import Setting
from pbem.rules.la_bataille.model.tables import ArmName, Hexside, Movement, Terrain

MP = 2
"""Costs are counted in half points, the cost of a road."""

TERRAINS: tuple[Terrain, ...] = get_args(Terrain)
HEXSIDES: tuple[Hexside, ...] = get_args(Hexside)
OPEN = ("clear", "crops")
SCREENS = ("woods", "village", "farm")
Costs = tuple[tuple[str, int], ...]
"""What a step or a turn pays for, item by item, in half points."""


def in_points(halves: int) -> Fraction:
    return Fraction(halves, MP)


def points(halves: int) -> str:
    """A cost in movement points, as people write it."""
    return mixed(in_points(halves))


class Edge(NamedTuple):
    """One step from a hex into its neighbour."""

    hour: int
    to: Hex
    cost: int | None
    """The cost in half points; None if the ground is barred."""
    items: Costs
    rough: bool
    on_road: bool


class Ground(HexMap):
    def __init__(self, spec: MapSpec, costs: Movement) -> None:
        super().__init__(spec)
        self.costs = costs
        self._hex_costs: dict[tuple[str, Arm], int] = {
            (kind, arm): cost * MP
            for kind, row in costs.terrain.items()
            for arm in Arm
            if isinstance(cost := row.get(_paying_as(arm)), int)
        }
        self._road_cost = int(Fraction(costs.road) * MP)
        self._edges: dict[tuple[Hex, Arm, bool], dict[int, Edge]] = {}
        self.costs_to = lru_cache(maxsize=400)(self._costs_to)

    def kind(self, name: Hex) -> Terrain:
        return cast(Terrain, self.terrain(name))

    def is_rough(self, name: Hex) -> bool:
        """Whether troops in a hex are in general order."""
        return self.terrain(name) not in OPEN

    def uphill(self, a: Hex, b: Hex) -> bool:
        if self.height(a) != self.height(b):
            return self.height(b) > self.height(a)
        return self.written("slope", a, b)

    def change_cost(self, arm: Arm) -> int:
        return self.costs.change[_paying_as(arm)] * MP

    def hex_cost(self, name: Hex, arm: Arm) -> int | None:
        return self._hex_costs.get((self.terrain(name), arm))

    def way_in(self, origin: Hex | None, hour: int, to: Hex, arm: Arm, marching: bool) -> Edge:
        """The step into a hex, and its cost (move-cost, road-march). An arrival has no origin."""
        on_road = marching and (self.road_joins(origin, to) if origin else self.has_road(to))
        cost = self.hex_cost(to, arm)
        items: list[tuple[str, int]] = []
        if on_road:
            items.append(("road", self._road_cost))
        elif cost is not None:
            items.append((self.terrain(to), cost))
            if origin and (self.kinds_between(origin, to) or self.height(origin) != self.height(to)):
                crossed = [kind for kind in HEXSIDES if self._crosses(kind, origin, to)]
                items += [(kind, self.costs.hexsides[kind][_paying_as(arm)] * MP) for kind in crossed]
        total = sum([cost for _, cost in items]) if items else None
        return Edge(hour, to, total, tuple(items), self.is_rough(to), on_road)

    def _crosses(self, kind: Hexside, a: Hex, b: Hex) -> bool:
        return self.between(kind, a, b) or (kind == "slope" and self.height(a) != self.height(b))

    def edges(self, origin: Hex, arm: Arm, marching: bool = False) -> dict[int, Edge]:
        """The steps out of a hex, by the hour of their hexsides."""
        found = self._edges.get((origin, arm, marching))
        if found is None:
            around = self.grid.neighbours(origin).items()
            found = {hour: self.way_in(origin, hour, to, arm, marching) for hour, to in around}
            self._edges[origin, arm, marching] = found
        return found

    def _costs_to(self, goal: Hex, arm: Arm, marching: bool) -> CostsTo:
        """The cost to a goal by terrain alone. No real route is cheaper, so it guides the search for one."""

        def arrivals(name: Hex) -> list[tuple[Hex, int]]:
            around = self.grid.neighbours(name).items()
            steps = ((origin, self.edges(origin, arm, marching)[turned(hour, 6)]) for hour, origin in around)
            return [(origin, edge.cost) for origin, edge in steps if edge.cost is not None]

        return CostsTo(goal, arrivals)


def _paying_as(arm: Arm) -> ArmName:
    return "cavalry" if arm is Arm.LEADER else cast(ArmName, arm.value)


def ground_of(setting: Setting) -> Ground:
    """The ground of a setting. It is indexed once for all settings with the same map and costs."""
    return _indexed(encode((setting.map, setting.tables.movement)))


@lru_cache(maxsize=4)
def _indexed(stored: bytes) -> Ground:
    return Ground(*msgspec.json.decode(stored, type=tuple[MapSpec, Movement]))
