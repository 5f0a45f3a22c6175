"""Sharing out the hexes around a goal among the units that make for it."""

from bisect import bisect, insort
from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter

from pbem.board.facing import turned
from pbem.board.hexes import Grid, Hex, Point, crow_flight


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


class _Scatter:
    """Numbered points, filed by column, so that the nearest is found without a look at all the others."""

    def __init__(self, points: Sequence[Point]) -> None:
        self.points = points
        self._columns: dict[int, list[tuple[int, int]]] = {}
        for number, (q, r) in enumerate(points):
            insort(self._columns.setdefault(q, []), (r, number))

    def remove(self, number: int) -> None:
        q, r = self.points[number]
        self._columns[q].remove((r, number))

    def nearest(self, centre: Point, wanted: Callable[[int], object]) -> int | None:
        """The number of the nearest point that is `wanted`; of equals, the lowest."""
        best: tuple[int, int] | None = None
        for q in sorted(self._columns, key=lambda q: abs(q - centre[0])):
            across, column = q - centre[0], self._columns[q]
            if best and 3 * across**2 > 4 * best[0]:  # no point of this column has a shorter `crow_flight`
                break
            abeam = bisect(column, centre[1] - across / 2, key=itemgetter(0))
            for outward in (range(abeam, len(column)), range(abeam - 1, -1, -1)):
                for r, number in map(column.__getitem__, outward):
                    found = crow_flight(centre, (q, r)), number
                    if best and found[0] > best[0]:
                        break
                    if (not best or found < best) and wanted(number):
                        best = found
        return best[1] if best else None


def _paired(starts: _Scatter, ends: _Scatter, suits: Callable[[int, int], object]) -> dict[int, int]:
    """By start, the end that it gets if the nearest pairs that suit are made first.

    A start and an end that are each other's nearest are such a pair. To find one, it goes from a start to its nearest
    end, to that one's nearest start, and so on until the way leads back.
    """

    def suits_end(end: int, start: int) -> object:
        return suits(start, end)

    pairs: dict[int, int] = {}
    for first in range(len(starts.points)):
        chain = [] if first in pairs else [first]
        while chain:
            start = chain[-1]
            end = ends.nearest(starts.points[start], partial(suits, start))
            if end is None:
                chain.pop()
                continue
            rival = starts.nearest(ends.points[end], partial(suits_end, end))
            if rival is not None and rival != start:
                chain.append(rival)
                continue
            pairs[chain.pop()] = end
            starts.remove(start)
            ends.remove(end)
    return pairs


def share_out(
    grid: Grid, origins: Sequence[Hex], hexes: Sequence[Hex], suits: Callable[[int, Hex], object]
) -> dict[int, Hex]:
    """A hex for each index of `origins`, nearest pairs first. The later hexes are spares for those left over.

    Of pairs that are equally near, the earlier hex comes first, and then the earlier origin.
    """
    starts, ends = (_Scatter(list(map(grid.point, names))) for names in (origins, hexes[: len(origins)]))
    pairs = _paired(starts, ends, lambda index, rank: suits(index, hexes[rank]))
    given = {index: hexes[rank] for index, rank in pairs.items()}
    left = [index for index in range(len(origins)) if index not in given]
    for name in hexes[len(origins) :]:
        if (taker := next((index for index in left if suits(index, name)), None)) is not None:
            given[taker] = name
            left.remove(taker)
    return given
