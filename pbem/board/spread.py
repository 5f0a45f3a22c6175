"""Sharing out the hexes around a goal among the units that make for it."""

from collections.abc import Callable, Sequence

from pbem.board.facing import turned
from pbem.board.hexes import Grid, Hex, crow_flight


def slots(grid: Grid, goal: Hex, wanted: int, abreast_of: int | None) -> list[Hex]:
    """The hexes around a goal, in the order in which to fill them.

    If `abreast_of` gives a heading, a rank across that heading comes first.
    """
    rank = [goal]
    if abreast_of:
        # Across a corner runs a straight row of hexes; across a hexside, a zigzag.
        swings = (3, 3) if abreast_of % 2 else (4, 2)
        ends: dict[int, Hex | None] = {1: goal, -1: goal}
        for step in range(wanted):
            for way, end in ends.items():
                ends[way] = grid.neighbours(end).get(turned(abreast_of, way * swings[step % 2])) if end else None
            rank += [end for end in ends.values() if end]
    return list(dict.fromkeys(rank + grid.within(goal, 2 + int(wanted**0.5))))


def share_out(
    grid: Grid, origins: Sequence[Hex], hexes: Sequence[Hex], suits: Callable[[int, Hex], object]
) -> dict[int, Hex]:
    """A hex for each index of `origins`, nearest pairs first. The later hexes are spares for those left over."""
    starts, ends = list(map(grid.point, origins)), map(grid.point, hexes[: len(origins)])
    pairs = sorted(
        (crow_flight(start, end), rank, index) for rank, end in enumerate(ends) for index, start in enumerate(starts)
    )
    given: dict[int, Hex] = {}
    taken: set[int] = set()
    for _, rank, index in pairs:
        if rank not in taken and index not in given and suits(index, hexes[rank]):
            taken.add(rank)
            given[index] = hexes[rank]
    left = [index for index in range(len(origins)) if index not in given]
    for name in hexes[len(origins) :]:
        if (taker := next((index for index in left if suits(index, name)), None)) is not None:
            given[taker] = name
            left.remove(taker)
    return given
