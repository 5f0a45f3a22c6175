"""The last step's moves, retreats, fire and attacks."""

from collections.abc import Iterator, Sequence
from math import dist

from pbem.engine.scene import Deed
from pbem.reports.drawing.shapes import Colour, Disc, Line, Polygon, Shape, Spot, dashed, towards
from pbem.reports.palette import ALARM, INK, PAPER, REFUSED, WHITE, Livery, mix


def _barbs(tail: Spot, tip: Spot, colour: Colour) -> Line:
    """An open head, which cannot be taken for the solid wedge that shows a facing."""
    return Line((towards(tip, tail, 9, 6), tip, towards(tip, tail, 9, -6)), colour, 2.5)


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
    shaft = (*path[:-1], tip)
    if deed in (Deed.FIRE, Deed.REFUSED):
        colour = ALARM if deed is Deed.FIRE else REFUSED
        yield from dashed(shaft, colour, 2, 3, 4) if deed is Deed.FIRE else dashed(shaft, colour, 3.5, 9, 7)
    else:
        colour = mix(colours.colour, PAPER, 0.3)
        yield from dashed(shaft, colour, 3, 6, 8) if deed is Deed.RETREAT else [Line(shaft, colour, 2.5)]
        yield Disc(path[0], 3.5, WHITE if colours.pale else colour, colour, 1.3)
    yield _barbs(before, tip, colour)
