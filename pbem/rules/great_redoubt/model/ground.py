"""The map as the rules read it: rivers, the cost of a step, and cover."""

from functools import cache, lru_cache

import msgspec
from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.board.hexmap import HexMap, MapSpec
from pbem.board.search import CostsTo
from pbem.engine.canonical import encode
from pbem.rules.common.hex.counters import Arm
from pbem.rules.great_redoubt.model.position import Setting
from pbem.rules.great_redoubt.model.tables import Movement
from pbem.rules.great_redoubt.model.units import Formation, Unit

HEXSIDES = ("river", "stream", "ford", "pontoon", "bridge", "redoubt-front")
CLOSE_COUNTRY = ("woods", "village")
Costs = tuple[tuple[str, int], ...]


_ON_THE_ROAD = (Formation.COLUMN, Formation.LIMBERED)


class Stride(Struct, frozen=True, gc=False):
    """One step from a hex into its neighbour, in some formation. One that a river bars has no cost."""

    to: Hex
    items: Costs
    cost: int
    formation: Formation
    """The formation in which the step leaves the unit."""


@cache
def _formation_on(arm: Arm, formation: Formation, close: bool, by_road: bool) -> Formation:
    if arm in (Arm.ARTILLERY, Arm.LEADER) or (by_road and formation is Formation.COLUMN):
        return formation
    if close:
        return Formation.ALL_AROUND
    return Formation.COLUMN if formation is Formation.ALL_AROUND else formation


class Ground(HexMap):
    def __init__(self, spec: MapSpec, costs: Movement) -> None:
        super().__init__(spec)
        self.costs = costs
        self._close = {name for name, kind in self._terrain.items() if kind in CLOSE_COUNTRY}
        self.crossing = lru_cache(maxsize=None)(self._crossing)
        self.step = lru_cache(maxsize=None)(self._step)
        self.strides = lru_cache(maxsize=None)(self._strides)
        self._arrivals = lru_cache(maxsize=None)(self._steps_into)
        self.edge_from = lru_cache(maxsize=None)(self._edge_from)
        self.costs_to = lru_cache(maxsize=300)(self._costs_to)

    def is_close(self, name: Hex) -> bool:
        """Whether a hex is woods or a village."""
        return name in self._close

    def formation_at(self, unit: Unit, formation: Formation, name: Hex, by_road: bool = False) -> Formation:
        """What a formation becomes in a hex (all-around)."""
        return _formation_on(unit.arm, formation, name in self._close, by_road)

    def fit(self, unit: Unit) -> None:
        """Give a unit that has been put in its hex, and has not moved there, the formation that the ground demands."""
        if unit.at and unit.at in self.grid:
            unit.formation = self.formation_at(unit, unit.formation, unit.at, self.has_road(unit.at))

    def _crossing(self, a: Hex, b: Hex) -> str:
        """How a river is crossed at a hexside, "river" if it cannot be, or nothing if there is none."""
        return next((kind for kind in ("bridge", "pontoon", "ford", "river") if self.between(kind, a, b)), "")

    def ruin(self, a: Hex, b: Hex) -> str:
        """What is left when the bridge at a hexside is destroyed (gr-pontoon, gr-bridge)."""
        return "ford" if self.crossing(a, b) == "bridge" or self.road_joins(a, b) else "river"

    def _step(self, a: Hex, b: Hex, by_road: bool) -> Costs | None:
        """What a step pays for, item by item; None if a river bars the way (move-cost)."""
        if self.crossing(a, b) == "river":
            return None
        on_road = by_road and self.road_joins(a, b)
        hex_cost = ("road", self.costs.road) if on_road else (self.terrain(b), self.costs.terrain[self.terrain(b)])
        forded = self.crossing(a, b) == "ford"
        extras = ((kind, cost) for kind, cost in sorted(self.costs.hexsides.items()) if self.between(kind, a, b))
        return hex_cost, *(item for item in extras if forded or item[0] != "ford")

    def _strides(self, origin: Hex, arm: Arm, formation: Formation) -> dict[int, Stride]:
        """The steps out of a hex in a formation, by the hour of their hexsides."""
        strides = {}
        for hour, to in self.grid.neighbours(origin).items():
            items = self.paid_in(formation, self.step(origin, to, formation in _ON_THE_ROAD) or ())
            becomes = _formation_on(arm, formation, to in self._close, self.road_joins(origin, to))
            strides[hour] = Stride(to, items, sum([cost for _, cost in items]), becomes)
        return strides

    def paid_in(self, formation: Formation, items: Costs) -> Costs:
        """The costs of a step as a formation pays them: a line pays more (move-cost)."""
        if formation is not Formation.LINE:
            return items
        return tuple((f"{what} in line", cost * self.costs.line) for what, cost in items)

    def _steps_into(self, name: Hex) -> list[tuple[Hex, int]]:
        """The hexes from which one can be entered, each with the least cost of the step."""
        steps = ((near, self.step(near, name, True)) for near in self.grid.neighbours(name).values())
        return [(near, sum(cost for _, cost in items)) for near, items in steps if items]

    def _costs_to(self, goal: Hex) -> CostsTo:
        cheapest, distance = min(self.costs.road, *self.costs.terrain.values()), self.grid.distance
        return CostsTo(goal, self._arrivals, lambda a, b: cheapest * distance(a, b))

    def _edge_from(self, entry: Hex) -> list[Hex]:
        """The hexes of the map's edge, the nearest first."""
        return sorted(filter(self.grid.on_edge, self.grid), key=lambda name: self.grid.distance(name, entry))

    def shelters(self, defender: Hex, attacker: Hex) -> str:
        """The cover that a hex has against another, in a word; empty if it has none (hits)."""
        if self.is_close(defender):
            return self.terrain(defender)
        around = self.grid.neighbours(defender)
        ways = [around.get(hour) for hour in self.grid.hexsides_toward(defender, attacker)]
        in_work = self.terrain(defender) == "redoubt"
        fronts = (w and (self.between if in_work else self._fronts)("redoubt-front", defender, w) for w in ways)
        return "redoubt" if any(fronts) else ""

    def _fronts(self, kind: str, inside: Hex, outside: Hex) -> bool:
        """Whether a hexside is the front of a work `inside`.

        Where neither hex is marked as one, it is the first named.
        """
        return self.written(kind, inside, outside) and self.terrain(outside) != "redoubt"


def ground_of(setting: Setting) -> Ground:
    """The ground of a setting. It is indexed once for all settings with the same map and costs."""
    return _indexed(encode((setting.map, setting.tables.movement)))


@lru_cache(maxsize=4)
def _indexed(stored: bytes) -> Ground:
    return Ground(*msgspec.json.decode(stored, type=tuple[MapSpec, Movement]))
