"""A coarse index of one side's hexes, so that looking around a hex costs the same on any size of map."""

from collections.abc import Callable

from pbem.board.hexes import Grid, Hex, Point

_CELL = 6


class Whereabouts:
    """The hexes that one side has stood in. It forgets nothing, so a hex that it gives may have been left."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._cells: dict[Point, set[Hex]] = {}
        self._hexes: set[Hex] = set()
        self.surroundings: set[Hex] = set()
        """Every hex that touches one of them."""

    def add(self, name: Hex) -> None:
        if name in self._hexes:
            return
        self._hexes.add(name)
        self.surroundings.update(self._grid.neighbours(name).values())
        q, r = self._grid.point(name)
        self._cells.setdefault((q // _CELL, r // _CELL), set()).add(name)

    def within(self, centre: Hex, radius: int) -> list[Hex]:
        """The hexes up to `radius` from the centre, nearest first, and then by name."""
        across, down = (range((x - radius) // _CELL, (x + radius) // _CELL + 1) for x in self._grid.point(centre))
        names = (name for q in across for r in down for name in self._cells.get((q, r), ()))
        measured = ((self._grid.distance(centre, name), name) for name in names)
        return [name for _, name in sorted(pair for pair in measured if pair[0] <= radius)]

    def nearest(self, centre: Hex, wanted: Callable[[Hex], object]) -> Hex | None:
        """The nearest hex that is `wanted`, if any is."""
        radius = 3
        while not (found := next(filter(wanted, self.within(centre, radius)), None)):
            if radius > self._grid.columns + self._grid.rows:
                break
            radius *= 2
        return found

    def ever_nearest(self, centre: Hex, hexes: int, wanted: Callable[[Hex], object]) -> list[Hex]:
        """Every `wanted` hex that could be the nearest to a point up to so many hexes from the centre."""
        nearest = self.nearest(centre, wanted)
        radius = self._grid.distance(centre, nearest) + 2 * hexes if nearest else 0
        return list(filter(wanted, self.within(centre, radius)))
