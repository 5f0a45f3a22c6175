"""Lines of sight between hex centres, in whole-number arithmetic."""

from collections.abc import Callable
from functools import lru_cache

from pbem.board.hexes import STEPS, Grid, Hex, Point, crow_flight, span


@lru_cache(maxsize=4000)
def _crossed(b: Point) -> list[list[Point]]:
    """For each step from (0, 0) to `b`, the hex on the line, or the two whose common side it follows."""
    steps, crossed = span((0, 0), b), []
    for step in range(1, steps):
        scaled = (b[0] * step, b[1] * step)
        q, r = scaled[0] // steps, scaled[1] // steps
        near = [(q, r), (q + 1, r + 1), *((q + dq, r + dr) for dq, dr in STEPS.values())]
        gaps = [crow_flight((nq * steps, nr * steps), scaled) for nq, nr in near]
        least = min(gaps)
        crossed.append([point for point, gap in zip(near, gaps, strict=True) if gap == least])
    return crossed


def obstruction(grid: Grid, a: Hex, b: Hex, blocks: Callable[[Hex], bool]) -> Hex | None:
    """The first hex that cuts the line from `a` to `b`. Along a hexside, both hexes must block."""
    (q, r), (bq, br) = grid.point(a), grid.point(b)
    for points in _crossed((bq - q, br - r)):
        names = [grid.hex_at((q + dq, r + dr)) for dq, dr in points]
        if all(name and blocks(name) for name in names):
            return names[0]
    return None
