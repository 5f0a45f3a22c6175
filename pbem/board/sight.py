"""Lines of sight between hex centres, in whole-number arithmetic."""

from collections.abc import Callable, Iterator

from pbem.board.hexes import STEPS, Grid, Hex, Point, crow_flight, span


def _crossed(a: Point, b: Point) -> Iterator[list[Point]]:
    """For each step between the ends, the hex on the line, or the two whose common side it follows."""
    steps = span(a, b)
    for step in range(1, steps):
        scaled = (a[0] * (steps - step) + b[0] * step, a[1] * (steps - step) + b[1] * step)
        q, r = scaled[0] // steps, scaled[1] // steps
        near = [(q, r), (q + 1, r + 1), *((q + dq, r + dr) for dq, dr in STEPS.values())]
        gaps = [crow_flight((nq * steps, nr * steps), scaled) for nq, nr in near]
        yield [point for point, gap in zip(near, gaps, strict=True) if gap == min(gaps)]


def obstruction(grid: Grid, a: Hex, b: Hex, blocks: Callable[[Hex], bool]) -> Hex | None:
    """The first hex that cuts the line from `a` to `b`. Along a hexside, both hexes must block."""
    for points in _crossed(grid.point(a), grid.point(b)):
        names = [grid.hex_at(point) for point in points]
        if all(name and blocks(name) for name in names):
            return names[0]
    return None
