"""A chart of each side's figures, turn by turn."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from pbem.reports.drawing.lettering import fitted
from pbem.reports.drawing.shapes import Disc, Drawing, Line, Polygon, Shape, Spot, Text, box, dashed
from pbem.reports.palette import FAINT, GOLD, INK, PAPER, WHITE, Livery, livery, mix

_WIDTH, _HEIGHT = 420, 290
_LEFT, _RIGHT, _TOP, _FOOT = 40, 404, 62, 250


def _ticks(low: int, high: int, most: int) -> range:
    """Round numbers that take in `low` and `high`, with about `most` gaps between them."""
    gaps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    gap = next(gap for gap in gaps if (high - low) <= gap * most)
    return range(low // gap * gap, max(high, low + 1) + gap, gap)


def _curve(spots: Sequence[Spot], colours: Livery) -> Iterator[Shape]:
    """The second side's is dashed and has open dots, since colour alone is not enough."""
    yield from dashed(spots, colours.colour, 2.5, 5, 5) if colours.pale else [Line(tuple(spots), colours.colour, 2.5)]
    yield from (Disc(spot, 3, WHITE if colours.pale else colours.colour, colours.colour, 1.5) for spot in spots)


def chart(
    title: str, rows: Sequence[tuple[int, Mapping[str, int]]], sides: Sequence[str], marked: Collection[int]
) -> Drawing:
    """`rows` are turns with their figures. The `marked` turns are shaded."""
    first, last = min(turn for turn, _ in rows), max(turn for turn, _ in rows)
    figures = [figure for _, by_side in rows for figure in by_side.values()]
    levels = _ticks(min(0, *figures), max(0, *figures), 5)

    def x(turn: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (turn - first) / max(last - first, 1)

    def y(figure: int) -> float:
        return _FOOT - (_FOOT - _TOP) * (figure - levels[0]) / (levels[-1] - levels[0])

    shapes: list[Shape] = [Polygon(box(0, 0, _WIDTH, _HEIGHT), PAPER), fitted((10, 18), title, 17, INK, 400, "start")]
    shade = mix(PAPER, GOLD, 0.25)
    shapes += [Polygon(box(x(t - 1), _TOP, x(t) - x(t - 1), _FOOT - _TOP), shade) for t in marked if first < t <= last]
    for level in levels:
        shapes.append(Line(((_LEFT, y(level)), (_RIGHT, y(level))), mix(PAPER, FAINT, 0.3)))
        shapes.append(Text((_LEFT - 18, y(level)), str(level), 13, FAINT))
    shapes += [Text((x(t), _FOOT + 13), str(t), 13, FAINT) for t in _ticks(first, last, 12) if first <= t <= last]
    shapes.append(Text((_WIDTH / 2, _FOOT + 30), "Turn. The turning points are shaded.", 13, FAINT))
    for index, side in enumerate(sides):
        colours, left = livery(side, sides), 14 + 150 * index
        shapes += _curve([(x(turn), y(by_side[side])) for turn, by_side in rows], colours)
        shapes += _curve([(left, 42), (left + 30, 42)], colours)
        shapes.append(fitted((left + 40, 42), f"{side.capitalize()} {rows[-1][1][side]}", 14, INK, 105, "start"))
    return Drawing(title, _WIDTH, _HEIGHT, [tuple(shapes)])
