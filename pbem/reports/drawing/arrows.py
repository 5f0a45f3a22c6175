"""The last step's moves, retreats, fire and attacks."""

from collections.abc import Iterator, Sequence
from math import dist

from pbem.engine.scene import Deed
from pbem.reports.drawing.shapes import Colour, Disc, Line, Polygon, Shape, Spot, dashed, towards
from pbem.reports.palette import ALARM, INK, PAPER, WHITE, Livery, mix


def _head(tail: Spot, tip: Spot, size: float, fill: Colour, stroke: Colour) -> Polygon:
    return Polygon((tip, towards(tip, tail, size, size / 2), towards(tip, tail, size, -size / 2)), fill, stroke, 1.3)


def _blow(tail: Spot, tip: Spot) -> Polygon:
    neck = dist(tail, tip) - 11
    side = ((0, 3), (neck, 3), (neck, 7))
    outline = (*(towards(tail, tip, *each) for each in side), tip)
    return Polygon((*outline, *(towards(tail, tip, ahead, -aside) for ahead, aside in reversed(side))), ALARM, INK, 1)


def arrow(deed: Deed, path: Sequence[Spot], colours: Livery, clearance: float) -> Iterator[Shape]:
    """It stops `clearance` short of its last place, whose counters would hide its head."""
    before, goal = path[-2:]
    if deed is Deed.ATTACK:
        # Each keeps to its right, clear of hex numbers, facing marks and a blow struck in return.
        near = dist(before, goal) - clearance + 6
        yield _blow(towards(before, goal, max(near - 22, 0), 15), towards(before, goal, near, 15))
        return
    tip = towards(goal, before, clearance)
    shaft = (*path[:-1], towards(tip, before, 8))
    if deed is Deed.FIRE:
        yield from dashed(shaft, ALARM, 2, 3, 4)
        yield _head(before, tip, 10, ALARM, ALARM)
        return
    colour = mix(colours.colour, PAPER, 0.3)
    yield from dashed(shaft, colour, 3, 6, 8) if deed is Deed.RETREAT else [Line(shaft, colour, 2.5)]
    yield Disc(path[0], 3.5, WHITE if colours.pale else colour, colour, 1.3)
    yield _head(before, tip, 12, WHITE if colours.pale else colour, colour)
