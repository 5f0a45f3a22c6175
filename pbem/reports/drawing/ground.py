"""How each kind of hex and hexside looks. A kind that a scenario makes up gets a tint and its name."""

from collections.abc import Iterator
from math import dist

from pbem.board.hexmap import CLEAR
from pbem.reports.drawing.lettering import fitted
from pbem.reports.drawing.shapes import Disc, Line, Polygon, Shape, Spot, box, dashed, midway, placed, towards
from pbem.reports.palette import EARTH, FAINT, INK, PAPER, WATER, WHITE, ground_colour, mix

CORNERS: tuple[Spot, ...] = ((-44, 0), (-22, -38), (22, -38), (44, 0), (22, 38), (-22, 38))
CROSSINGS = ("bridge", "pontoon", "ford")
_HOUSES = (box(-24, -10, 13, 9), box(9, -13, 10, 13), box(-17, 8, 10, 12), box(6, 10, 15, 9))
_WORK = ((-20, 16), (-24, -4), (0, -14), (24, -4), (20, 16))


def pattern(kind: str, at: Spot, scale: float = 1) -> Iterator[Shape]:
    """Ground differs by more than its colour."""
    if kind in ("woods", "forest"):
        yield from (Disc(tree, 7 * scale, "#7fae66") for tree in placed(((-17, 0), (15, -3), (0, 18)), at, scale))
    elif kind == "crops":
        for x in (-18, -6, 6, 18):
            yield Line(placed(((x - 3, 18), (x + 3, -4)), at, scale), "#cdb659", 1.5)
    elif kind == "marsh":
        for x, y in ((-24, -4), (4, 2), (-12, 16)):
            yield Line(placed(((x, y), (x + 7, y), (x + 10, y - 6), (x + 13, y), (x + 20, y)), at, scale), WATER, 1.5)
    elif kind in ("village", "town"):
        yield from (Polygon(placed(house, at, scale), "#94594a") for house in _HOUSES)
    elif kind == "farm":
        yield Polygon(placed(box(-14, -8, 28, 24), at, scale), "", "#94594a", 4 * scale)
    elif kind == "redoubt":
        yield Line(placed(_WORK, at, scale), EARTH, 5 * scale)
        yield Polygon(placed(CORNERS, at, 0.93 * scale), "", EARTH, 2.5 * scale)
    elif kind != CLEAR:
        yield fitted(at, kind, 13, mix(ground_colour(kind), INK, 0.6), 64 * scale)


def road(points: tuple[Spot, ...], major: bool = True) -> Iterator[Shape]:
    if major:
        yield from (Line(points, "#9a7b52", 6), Line(points, "#ecd6a8", 3))
    else:
        yield Line(points, "#9a7b52", 2)


def hexside(kind: str, a: Spot, b: Spot) -> Iterator[Shape]:
    """The edge from `a` to `b`. Of a kind that has a direction, the hex written first lies to the right."""
    middle = midway(a, b)
    if kind == "stream":
        yield Line((a, b), WATER, 3.5)
    elif kind == "river":
        yield Line((a, b), WATER, 9)
    elif kind == "ford":
        yield Line((a, b), WATER, 9)
        yield from (Disc(towards(middle, b, along), 2.5, WHITE) for along in (-8, 0, 8))
    elif kind in CROSSINGS:
        yield Line((a, b), WATER, 6)
        deck = tuple(towards(middle, b, *each) for each in ((-7, -10), (7, -10), (7, 10), (-7, 10)))
        yield Polygon(deck, PAPER if kind == "bridge" else "#d9a55a")
        yield from (Line(deck[1:3], INK, 2.5), Line(deck[::3], INK, 2.5))
        for across in (-6, 0, 6) if kind == "pontoon" else ():
            yield Line((towards(middle, b, -7, across), towards(middle, b, 7, across)), INK)
    elif kind.startswith("redoubt"):
        yield Line((a, b), EARTH, 5)
        for share in (0.2, 0.5, 0.8):
            along = share * dist(a, b)
            yield Polygon((towards(a, b, along - 5), towards(a, b, along, -9), towards(a, b, along + 5)), EARTH)
    else:
        yield Line((a, b), FAINT, 6)
        yield from dashed((a, b), ground_colour(kind), 3, 5, 6)
