"""The tags on a receipt's picture: the odds at a target, and the lines that are refused at a place."""

from collections.abc import Iterator, Mapping, Sequence

from pbem.engine.scene import Aim
from pbem.reports.drawing.lettering import width_of
from pbem.reports.drawing.shapes import Group, Line, Polygon, Shape, Spot, Text, box, placed
from pbem.reports.palette import GOLD, INK, REFUSED, WHITE

_SIZE, _HEIGHT = 13, 15


def cross(at: Spot) -> Iterator[Shape]:
    strokes = [placed(ends, at) for ends in (((-6, -6), (6, 6)), ((-6, 6), (6, -6)))]
    yield from (Line(ends, colour, width) for colour, width in ((WHITE, 7), (REFUSED, 3.5)) for ends in strokes)


def _tag(aim: Aim, at: Spot, right: float) -> Iterator[Shape]:
    width = width_of(aim.text, _SIZE) + 5
    x = min(max(at[0], width / 2 + 1), right - width / 2 - 1)
    yield Polygon(box(x - width / 2, at[1] - _HEIGHT / 2, width, _HEIGHT), REFUSED if aim.refused else GOLD, INK)
    yield Text((x, at[1]), aim.text, _SIZE, WHITE if aim.refused else INK)


def tags(aims: Sequence[Aim], spots: Mapping[str, Spot], below: Sequence[float], right: float) -> Iterator[Group]:
    """The tags of the places in `spots`, hung at these depths `below` each, and within the `right` edge."""
    for place, (x, y) in spots.items():
        here = sorted(dict.fromkeys(aim for aim in aims if aim.at == place), key=lambda aim: not aim.refused)
        if any(aim.refused for aim in here):
            yield tuple(cross((x + 24, y - 22)))
        if here[len(below) :]:
            here[len(below) - 1 :] = [Aim(place, f"{len(here) - len(below) + 1} more", here[-1].refused)]
        yield from (tuple(_tag(aim, (x, y + depth), right)) for depth, aim in zip(below, here, strict=False))
