"""A hex map as a scenario writes it, and the same map indexed for play."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, product, starmap
from math import prod
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pbem.board.hexes import Grid, Hex
from pbem.board.numbering import Numbering
from pbem.limits import MAP_SIDE

CLEAR = "clear"
HEX_FIELDS = ("at", "entry", "wing")
"""The fields in which people give a unit its hex."""
_Length = Annotated[int, Meta(ge=1, le=MAP_SIDE)]
_grid = lru_cache(maxsize=4)(Grid)


class MapSpec(Struct, kw_only=True, forbid_unknown_fields=True):
    """A hex map as a scenario writes it. In `terrain` and `heights`, `0302..0406` is the block with those corners."""

    size: tuple[_Length, _Length] = (9, 12)
    low: Literal["even", "odd"] = "even"
    numbering: Numbering = Numbering()
    terrain: dict[str, list[str]] = {}
    heights: dict[str, list[str]] = {}
    hexsides: dict[str, list[str]] = {}
    roads: list[list[Hex]] = []
    places: dict[str, Hex] = {}
    """The landmarks: names that an order can use in place of a hex."""
    depots: dict[str, list[Hex]] = {}

    def grid(self) -> Grid:
        return _grid(*self.size, self.low, self.numbering)


def _block(grid: Grid, entry: str) -> tuple[range, range]:
    columns, rows = zip(*map(grid.column_and_row, entry.split("..")), strict=True)
    return range(min(columns), max(columns) + 1), range(min(rows), max(rows) + 1)


def area_of(grid: Grid, entry: str) -> int:
    """How many hexes there are in a hex or a block of hexes."""
    return prod(map(len, _block(grid, entry)))


def expand(grid: Grid, entries: Iterable[str]) -> Iterator[Hex]:
    """Every hex in a list of hexes and blocks."""
    for entry in entries:
        yield from starmap(grid.name, product(*_block(grid, entry))) if ".." in entry else (entry,)


def compress(grid: Grid, hexes: Iterable[Hex]) -> list[str]:
    """Hexes as a list for `expand`, in which three or more in a column are one block."""
    runs: list[list[Hex]] = []
    for name in sorted(hexes, key=grid.column_and_row):
        if runs and grid.neighbours(runs[-1][-1]).get(6) == name:
            runs[-1].append(name)
        else:
            runs.append([name])
    return [entry for run in runs for entry in (run if len(run) < 3 else [f"{run[0]}..{run[-1]}"])]


class HexMap:
    """A map's terrain, heights, hexsides and roads, indexed for play."""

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

    def kinds_of_terrain(self) -> set[str]:
        """The kinds of terrain that the map may have."""
        return {CLEAR, *self.spec.terrain}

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
