"""The map as the rules read it: what a step costs, and what it may not cross (move-cost)."""

from collections.abc import Iterable
from functools import cache, lru_cache, partial

import msgspec

from pbem.board.hexes import Grid, Hex
from pbem.board.hexmap import HexMap, MapSpec, expand
from pbem.board.search import CostsTo
from pbem.board.sight import obstruction
from pbem.engine.canonical import encode
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.odds_table.model.position import Setting
from pbem.rules.common.odds_table.model.tables import Hexside, Movement, Terrain, twelfths
from pbem.rules.common.odds_table.model.units import Unit

EDGES = ("north", "east", "south", "west")
_Figures = tuple[MapSpec, dict[str, Terrain], dict[str, Hexside], Movement]


def is_stretch(grid: Grid, entry: str) -> bool:
    """Whether an entry names hexes on the rim of the map: an edge, a hex or a run of hexes."""
    return entry in EDGES or (
        all(corner in grid for corner in entry.split("..")) and all(map(grid.on_edge, expand(grid, [entry])))
    )


def stretch(grid: Grid, entries: Iterable[str]) -> list[Hex]:
    """The hexes that these edges, hexes and runs of hexes stand for."""
    corners = grid.name(1, 1), grid.name(grid.columns, 1), grid.name(grid.columns, grid.rows), grid.name(1, grid.rows)
    runs = {edge: f"{corners[index]}..{corners[(index + 1) % 4]}" for index, edge in enumerate(EDGES)}
    return list(expand(grid, (runs.get(entry, entry) for entry in entries)))


class Ground(HexMap):
    def __init__(
        self, spec: MapSpec, terrains: dict[str, Terrain], hexsides: dict[str, Hexside], movement: Movement
    ) -> None:
        super().__init__(spec)
        self._terrains, self._kinds, self._movement = terrains, hexsides, movement
        self._touching: dict[Hex, tuple[Hex, ...]] = {}
        self._ways: dict[tuple[Hex, Arm, str], dict[Hex, int]] = {}
        self._prices: dict[tuple[object, ...], int] = {}
        self._arrivals = cache(self._steps_into)
        self._costs = lru_cache(maxsize=500)(self._costs_to)

    def effects(self, name: Hex) -> Terrain:
        return self._terrains[self.terrain(name)]

    def crossed(self, a: Hex, b: Hex) -> dict[str, Hexside]:
        """By kind, the hexsides that count on the way from one hex into its neighbour."""
        if not (kinds := self.kinds_between(a, b)):
            return {}
        into = ("", self.terrain(b))
        found = {kind: side for kind, side in self._kinds.items() if kind in kinds and side.into in into}
        return {kind: side for kind, side in found.items() if not any(kind in s.spans for s in found.values())}

    def touching(self, name: Hex) -> tuple[Hex, ...]:
        """The neighbours that zones and attacks reach (zoc)."""
        if name not in self._touching:
            self._touching[name] = tuple(
                other
                for other in self.grid.neighbours(name).values()
                if not self.kinds_between(name, other)
                or not any(side.barred for side in (self.crossed(name, other) | self.crossed(other, name)).values())
            )
        return self._touching[name]

    def screen(self, a: Hex, b: Hex) -> Hex | None:
        """The first hex that blocks a shot from one hex to another; None if it is clear (bombardment)."""
        return obstruction(self.grid, a, b, lambda name: self.effects(name).blocks)

    def _by_road(self, a: Hex | None, b: Hex) -> bool:
        return self.road_joins(a, b) if a else self.has_road(b)

    def bar(self, a: Hex | None, b: Hex, side: str, advancing: bool = False) -> str:
        """What forbids a step, in words; empty if nothing does. Without `a` it is a step onto the map."""
        for kind, hexside in self.crossed(a, b).items() if a else ():
            if hexside.barred or (side in hexside.closed_to and not advancing):
                return f"the {kind} is in the way"
        if self.effects(b).barred:
            return f"{self.terrain(b)} cannot be entered"
        for name in filter(None, (b, a)):
            if self.effects(name).road_only and not self._by_road(a, b):
                return f"{self.terrain(name)} is entered and left only along a road"
        return ""

    def items(self, a: Hex | None, b: Hex, arm: Arm) -> list[tuple[str, int]]:
        """What a step pays for, each item with its cost."""
        ground, road = self.effects(b), twelfths(self._movement.road)
        by_road = road and self._by_road(a, b)
        entered = ("road", road) if by_road else (self.terrain(b), twelfths(ground.costs.get(arm, ground.cost)))
        crossed = self.crossed(a, b) if a else {}
        return [entered, *((kind, twelfths(side.cost)) for kind, side in crossed.items() if side.cost)]

    def cost(self, a: Hex | None, b: Hex, arm: Arm) -> int:
        return sum(cost for _, cost in self.items(a, b, arm))

    def ways(self, name: Hex, arm: Arm, side: str) -> dict[Hex, int]:
        """The neighbours that the ground allows a move into, with the cost."""
        found = self._ways.get((name, arm, side))
        if found is None:
            around = self.grid.neighbours(name).values()
            found = {to: cost for to in around if (cost := self.price(name, to, arm, side))}
            self._ways[name, arm, side] = found
        return found

    def price(self, a: Hex, b: Hex, arm: Arm, side: str) -> int:
        """The cost of a step; 0 if it is barred. Most steps are like many others, so each kind is worked out once."""
        kind = self.terrain(a), self.terrain(b), self.road_joins(a, b), arm, side, *self.kinds_between(a, b)
        if kind not in self._prices:
            self._prices[kind] = 0 if self.bar(a, b, side) else self.cost(a, b, arm)
        return self._prices[kind]

    def costs_to(self, goal: Hex, unit: Unit) -> CostsTo:
        """What it would cost a unit to reach a goal from each hex, by terrain alone."""
        return self._costs(goal, unit.arm, unit.side)

    def _costs_to(self, goal: Hex, arm: Arm, side: str) -> CostsTo:
        return CostsTo(goal, partial(self._arrivals, arm, side))

    def _steps_into(self, arm: Arm, side: str, name: Hex) -> list[tuple[Hex, int]]:
        """The hexes from which one can be entered, each with the cost of the step."""
        around = self.grid.neighbours(name).values()
        return [(other, cost) for other in around if (cost := self.ways(other, arm, side).get(name))]


@lru_cache(maxsize=8)
def _indexed(figures: bytes) -> Ground:
    spec, terrains, hexsides, movement = msgspec.json.decode(figures, type=_Figures)
    return Ground(spec, terrains, hexsides, movement)


def ground_of(setting: Setting) -> Ground:
    """The ground of a setting. It is indexed once for all settings with the same map and figures."""
    tables = setting.tables
    return _indexed(encode((setting.map, tables.terrain, tables.hexsides, tables.movement)))
