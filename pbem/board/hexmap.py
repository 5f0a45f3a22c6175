"""A hex map as a scenario writes it, and the same map indexed for play."""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pbem.board.hexes import Grid, Hex
from pbem.board.numbering import Numbering
from pbem.limits import MAP_SIDE

CLEAR = "clear"
HEX_FIELDS = ("at", "entry")
"""The fields in which people give a unit its hex."""
_Length = Annotated[int, Meta(ge=1, le=MAP_SIDE)]


class MapSpec(Struct, kw_only=True, forbid_unknown_fields=True):
    """In `terrain` and `heights`, `0302..0406` stands for the block of hexes with those corners."""

    size: tuple[_Length, _Length] = (9, 12)
    low: Literal["even", "odd"] = "even"
    numbering: Numbering = Numbering()
    terrain: dict[str, list[str]] = {}
    heights: dict[str, list[str]] = {}
    hexsides: dict[str, list[str]] = {}
    roads: list[list[Hex]] = []
    places: dict[str, Hex] = {}
    depots: dict[str, list[Hex]] = {}

    def grid(self) -> Grid:
        return Grid(*self.size, self.low, self.numbering)


def expand(grid: Grid, entries: Iterable[str]) -> Iterator[Hex]:
    for entry in entries:
        corners = [grid.column_and_row(corner) for corner in entry.split("..")]
        columns, rows = sorted(c for c, _ in corners), sorted(r for _, r in corners)
        for column in range(columns[0], columns[-1] + 1):
            for row in range(rows[0], rows[-1] + 1):
                yield grid.name(column, row)


def compress(grid: Grid, hexes: Iterable[Hex]) -> list[str]:
    """The reverse of `expand`: three or more hexes in a column become one entry."""
    runs: list[list[Hex]] = []
    for name in sorted(hexes, key=grid.column_and_row):
        if runs and grid.neighbours(runs[-1][-1]).get(6) == name:
            runs[-1].append(name)
        else:
            runs.append([name])
    return [entry for run in runs for entry in (run if len(run) < 3 else [f"{run[0]}..{run[-1]}"])]


def map_faults(
    spec: MapSpec, terrains: Collection[str], hexsides: Collection[str], sides: Collection[str]
) -> Iterator[str]:
    """Everything wrong with a map, given the kinds of ground that the rule set knows."""
    grid = spec.grid()

    def off_map(place: str, names: Iterable[str]) -> list[str]:
        return [f"map.{place}: {name} is not on the map ({grid.extent})" for name in names if name not in grid]

    def unknown(place: str, kinds: Iterable[str], known: Collection[str]) -> list[str]:
        return [f"map.{place}.{kind}: not one of {', '.join(known)}" for kind in kinds if kind not in known]

    def broken(place: str, chain: list[str]) -> list[str]:
        return off_map(place, chain) or [
            f"map.{place}: {a} and {b} do not touch" for a, b in pairwise(chain) if grid.distance(a, b) != 1
        ]

    yield from unknown("terrain", spec.terrain, terrains)
    yield from unknown("hexsides", spec.hexsides, hexsides)
    yield from unknown("depots", spec.depots, sides)
    yield from unknown("heights", spec.heights, [str(level) for level in range(10)])
    for layer, kinds in (("terrain", spec.terrain), ("heights", spec.heights)):
        given: dict[Hex, str] = {}
        for kind, entries in kinds.items():
            corners = [corner for entry in entries for corner in entry.split("..")]
            yield from (faults := off_map(f"{layer}.{kind}", corners))
            for name in () if faults else expand(grid, entries):
                if given.setdefault(name, kind) != kind:
                    yield f"map.{layer}.{kind}: {name} is also under {layer}.{given[name]}"
    for kind, entries in spec.hexsides.items():
        for entry in entries:
            if entry.count("-") == 1:
                yield from broken(f"hexsides.{kind}", entry.split("-"))
            else:
                yield f'map.hexsides.{kind}: "{entry}" should be two hexes, like "0303-0304"'
    for road in spec.roads:
        yield from broken("roads", road)
    yield from off_map("places", spec.places.values())
    for side, depots in spec.depots.items():
        yield from off_map(f"depots.{side}", depots)


class HexMap:
    def __init__(self, spec: MapSpec) -> None:
        self.spec = spec
        self.grid = grid = spec.grid()
        self._terrain = {name: kind for kind, entries in spec.terrain.items() for name in expand(grid, entries)}
        self._heights = {name: int(level) for level, entries in spec.heights.items() for name in expand(grid, entries)}
        self._hexsides = {(kind, *entry.split("-")) for kind, entries in spec.hexsides.items() for entry in entries}
        self._between: dict[tuple[Hex, Hex], set[str]] = {}
        for kind, a, b in self._hexsides:
            self._between[b, a] = self._between.setdefault((a, b), set())
            self._between[a, b].add(kind)
        self._roads = {pair for road in spec.roads for a, b in pairwise(road) for pair in ((a, b), (b, a))}
        self._road_hexes = {name for road in spec.roads for name in road}

    def terrain(self, name: Hex) -> str:
        return self._terrain.get(name, CLEAR)

    def height(self, name: Hex) -> int:
        return self._heights.get(name, 0)

    def written(self, kind: str, a: Hex, b: Hex) -> bool:
        """Whether the hexside is listed as `a-b`, in that order: some kinds have a direction."""
        return (kind, a, b) in self._hexsides

    def between(self, kind: str, a: Hex, b: Hex) -> bool:
        return kind in self._between.get((a, b), ())

    def kinds_between(self, a: Hex, b: Hex) -> Collection[str]:
        return self._between.get((a, b), ())

    def road_joins(self, a: Hex, b: Hex) -> bool:
        return (a, b) in self._roads

    def has_road(self, name: Hex) -> bool:
        return name in self._road_hexes
