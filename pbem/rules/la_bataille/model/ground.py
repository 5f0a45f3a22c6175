"""The map as the rules read it: what each step costs, and which ground breaks a formation."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import cast, get_args

import msgspec
from msgspec import Struct

from pbem.board.facing import turned
from pbem.board.hexes import Hex
from pbem.board.hexmap import HexMap, MapSpec
from pbem.board.search import CostsTo
from pbem.engine.canonical import encode
from pbem.engine.modifiers import mixed
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.model.position import Setting
from pbem.rules.la_bataille.model.tables import (
    BARRED,
    ArmName,
    Cover,
    Hexside,
    Movement,
    OwnHexside,
    OwnTerrain,
    Terrain,
)

MP = 2
"""Costs are counted in half points, the cost of a road."""

_OPEN = ("clear", "crops")
_SCREENS = ("woods", "village", "farm")
_Defences = dict[Terrain, dict[Cover, int]]
Costs = tuple[tuple[str, int], ...]
"""What a step or a turn pays for, item by item, in half points."""


def in_points(halves: int) -> Fraction:
    return Fraction(halves, MP)


def points(halves: int) -> str:
    """A cost in movement points, as people write it."""
    return mixed(in_points(halves))


class Edge(Struct, frozen=True, gc=False):
    """One step from a hex into its neighbour."""

    hour: int
    to: Hex
    cost: int | None
    """The cost in half points; None if the ground is barred."""
    items: Costs
    rough: bool
    on_road: bool
    barrier: str = ""
    """The kind of hexside that bars the step, if one does."""


class Ground(HexMap):
    """A map with its figures. The standard kinds of ground and a scenario's own are asked about alike."""

    def __init__(
        self,
        spec: MapSpec,
        costs: Movement,
        defences: _Defences,
        own_terrain: dict[str, OwnTerrain],
        own_hexsides: dict[str, OwnHexside],
    ) -> None:
        super().__init__(spec)
        self.costs = costs
        self._kinds: dict[str, OwnTerrain] = {
            kind: OwnTerrain(row, kind not in _OPEN, kind in _SCREENS, fire_defence=defences[kind])
            for kind, row in costs.terrain.items()
        }
        self._kinds |= own_terrain
        self._sides: dict[str, OwnHexside] = {kind: OwnHexside({**costs.hexsides[kind]}) for kind in get_args(Hexside)}
        self._sides |= own_hexsides
        self._defences = defences
        self._hexside_hexes = {name for name, _ in self._between}
        self._rough = {kind for kind, effects in self._kinds.items() if effects.general_order}
        self._hex_costs = {(kind, arm): _price(each.cost, arm) for kind, each in self._kinds.items() for arm in Arm}
        self._road_cost = int(Fraction(costs.road) * MP)
        self._edges: dict[tuple[Hex, Arm, bool], dict[int, Edge]] = {}
        self._arrivals = cache(self._steps_into)
        self.costs_to = lru_cache(maxsize=400)(self._costs_to)

    def effects(self, name: Hex) -> OwnTerrain:
        return self._kinds[self.terrain(name)]

    def is_rough(self, name: Hex) -> bool:
        """Whether troops in a hex are in general order."""
        return self.terrain(name) in self._rough

    def defences(self, name: Hex) -> dict[Cover, int]:
        """A hex's row of the fire defence table."""
        usual, own = self._defences["woods" if self.is_rough(name) else "clear"], self.effects(name).fire_defence
        return dict.fromkeys(usual, own) if isinstance(own, int) else usual | own

    def _shelter_from(self, name: Hex, origin: Hex) -> set[str]:
        """The kinds of hexside that protect a hex from another. Toward a corner, both hexsides must."""

        def protects(kind: str, near: Hex) -> bool:
            side = self._sides[kind].protects
            return side == "both" or self.written(kind, *((name, near) if side == "first" else (near, name)))

        around = self.grid.neighbours(name)
        nears = [around[hour] for hour in self.grid.hexsides_toward(name, origin) if hour in around and origin != name]
        sheltering = [{kind for kind in self.kinds_between(name, near) if protects(kind, near)} for near in nears]
        return set.intersection(*sheltering) if sheltering else set()

    def shelter(self, name: Hex, origins: Iterable[Hex]) -> dict[str, OwnHexside]:
        """By kind, the hexsides that protect a hex from an attack which comes from all of these (lb-own-ground)."""
        if name not in self._hexside_hexes:
            return {}
        crossed = [self._shelter_from(name, origin) for origin in origins]
        return {kind: self._sides[kind] for kind in sorted(set.intersection(*crossed))} if crossed else {}

    def barrier(self, a: Hex, b: Hex, arm: Arm, marching: bool) -> str:
        """The kind of hexside that bars an arm from going between two neighbours; empty if none does."""
        if marching and self.has_bridge(a, b):
            return ""
        kinds = sorted(self.kinds_between(a, b))
        return next((kind for kind in kinds if _price(self._sides[kind].cost, arm) is None), "")

    def joins(self, a: Hex, b: Hex, arm: Arm) -> bool:
        """Whether one unit of an arm could stand across two neighbours."""
        return self.hex_cost(b, arm) is not None and not self.barrier(a, b, arm, marching=False)

    def shuts_out(self, name: Hex, arm: Arm) -> bool:
        """Whether a hex is of a scenario's own kind that bars an arm, even from advancing or pursuing."""
        return self.terrain(name) not in self.costs.terrain and self.hex_cost(name, arm) is None

    def has_bridge(self, a: Hex, b: Hex) -> bool:
        return any(self._sides[kind].bridge for kind in self.kinds_between(a, b))

    def uphill(self, a: Hex, b: Hex) -> bool:
        if self.height(a) != self.height(b):
            return self.height(b) > self.height(a)
        return self.written("slope", a, b)

    def change_cost(self, arm: Arm) -> int:
        return self.costs.change[_paying_as(arm)] * MP

    def hex_cost(self, name: Hex, arm: Arm) -> int | None:
        return self._hex_costs[self.terrain(name), arm]

    def way_in(self, origin: Hex | None, hour: int, to: Hex, arm: Arm, marching: bool) -> Edge:
        """The step into a hex, and its cost (move-cost, road-march). An arrival has no origin."""
        on_road = marching and (self.road_joins(origin, to) if origin else self.has_road(to))
        has_hexside = origin and (self.kinds_between(origin, to) or self.height(origin) != self.height(to))
        if origin and has_hexside and (barrier := self.barrier(origin, to, arm, marching)):
            return Edge(hour, to, None, (), self.is_rough(to), on_road, barrier)
        cost = self.hex_cost(to, arm)
        items: list[tuple[str, int]] = []
        if on_road:
            items.append(("road", self._road_cost))
        elif cost is not None:
            items.append((self.terrain(to), cost))
            if origin and has_hexside:
                prices = {kind: _price(side.cost, arm) for kind, side in self._sides.items()}
                items += [(kind, p) for kind, p in prices.items() if p is not None and self._crosses(kind, origin, to)]
        total = sum([cost for _, cost in items]) if items else None
        return Edge(hour, to, total, tuple(items), self.is_rough(to), on_road)

    def _crosses(self, kind: str, a: Hex, b: Hex) -> bool:
        return self.between(kind, a, b) or (kind == "slope" and self.height(a) != self.height(b))

    def retreat_cost(self, origin: Hex, hour: int, arm: Arm, marching: bool) -> int | None:
        """The cost of a step in a retreat, which may take a bridge in any formation; None if it is barred."""
        edge = self.edges(origin, arm, marching)[hour]
        return self.hex_cost(edge.to, arm) if edge.barrier and self.has_bridge(origin, edge.to) else edge.cost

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
        costs = [self._hex_costs[kind, arm] for kind in self.kinds_of_terrain()]
        if marching and self.spec.roads:
            costs.append(self._road_cost)
        cheapest, distance = min(filter(None, costs), default=0), self.grid.distance
        return CostsTo(goal, partial(self._arrivals, arm, marching), lambda a, b: cheapest * distance(a, b))

    def _steps_into(self, arm: Arm, marching: bool, name: Hex) -> list[tuple[Hex, int]]:
        """The hexes from which one can be entered, each with the cost of the step."""
        around = self.grid.neighbours(name).items()
        steps = ((origin, self.edges(origin, arm, marching)[turned(hour, 6)]) for hour, origin in around)
        return [(origin, edge.cost) for origin, edge in steps if edge.cost is not None]


def _paying_as(arm: Arm) -> ArmName:
    return "cavalry" if arm is Arm.LEADER else cast(ArmName, arm.value)


def _price(cost: int | str | Mapping[ArmName, int | str], arm: Arm) -> int | None:
    """An arm's part of a cost as a table gives it, in half points; None if the arm is barred."""
    figure = cost.get(_paying_as(arm), BARRED) if isinstance(cost, Mapping) else cost
    return figure * MP if isinstance(figure, int) else None


def ground_of(setting: Setting) -> Ground:
    """The ground of a setting. It is indexed once for all settings with the same map and figures."""
    tables = setting.tables
    return _indexed(encode((setting.map, tables.movement, tables.fire_defence, tables.terrain, tables.hexsides)))


@lru_cache(maxsize=4)
def _indexed(stored: bytes) -> Ground:
    parts = tuple[MapSpec, Movement, _Defences, dict[str, OwnTerrain], dict[str, OwnHexside]]
    return Ground(*msgspec.json.decode(stored, type=parts))
