"""The nations' emblems, which leaders bear (theissen-emblems). Each is drawn in a circle of radius 10."""

from collections.abc import Iterator

from pbem.notation.text import fold
from pbem.reports.drawing.shapes import Disc, Polygon, Shape, Spot, Text, box, placed
from pbem.reports.palette import GOLD, INK, WHITE

Outline = tuple[Spot, ...]


def _mirrored(half: Outline) -> Outline:
    return tuple((-x, y) for x, y in half)


def _both(half: Outline) -> list[Outline]:
    return [half, _mirrored(half)]


_BODY: Outline = ((-1.5, -3), (1.5, -3), (2.2, 0), (1.2, 3.5), (2.6, 7), (0, 8.4), (-2.6, 7), (-1.2, 3.5), (-2.2, 0))
_HEAD: Outline = ((-1.4, -2), (-1.5, -6.5), (0, -7.8), (2, -7.5), (4, -5.6), (1.5, -5.3), (1.4, -2))
_SIDE_HEAD: Outline = ((-0.3, -2), (1, -6.4), (2.4, -7.7), (4, -7.3), (5.6, -5.6), (3, -5.3), (1.8, -2))
_RAISED_WING: Outline = ((1, -1.5), (7.4, -5), (6.9, -2.6), (8.8, -2), (7, -0.3), (8.2, 1.3), (5.6, 1.4), (1.5, 2))
_HANGING_WING: Outline = ((1, -2), (5, -4.4), (8, -2.6), (8, 3), (6.4, 0.6), (5.6, 3.6), (4.2, 0.6), (3, 2.6), (1, 1))
_LEG: Outline = ((1, 2.4), (5.8, 4.4), (5.2, 6.2), (0.8, 4))
_THUNDERBOLT: Outline = ((-6.6, 5.6), (-4, 4.5), (4, 4.5), (6.6, 5.6), (4, 6.7), (-4, 6.7))
_CROWN: Outline = ((0, 2.6), (5.4, 2.6), (7.6, -4), (3.4, -0.6), (0, -5))

_EMBLEMS: dict[str, tuple[str, str, list[Outline]]] = {
    "french": ("#16307a", GOLD, [_BODY, _HEAD, *_both(_HANGING_WING), _THUNDERBOLT]),
    "russian": (GOLD, INK, [_BODY, *_both(_SIDE_HEAD), *_both(_RAISED_WING), *_both(_LEG)]),
    "prussian": (WHITE, INK, [_BODY, _mirrored(_HEAD), *_both(_RAISED_WING), *_both(_LEG)]),
    "british": (
        "#b3202a",
        GOLD,
        [*_both(_CROWN), box(-5.4, 3.6, 10.8, 2.4), box(-0.7, -8.6, 1.4, 5), box(-2, -7.5, 4, 1.3)],
    ),
}
_EMBLEMS |= dict.fromkeys(("allied", "anglo-dutch"), _EMBLEMS["british"])  # the armies that Wellington led


def emblem(nation: str, at: Spot, radius: float) -> Iterator[Shape]:
    """A nation without an emblem of its own shows its initial."""
    field, charge, outlines = _EMBLEMS.get(fold(nation), (WHITE, INK, []))
    yield Disc(at, radius, field, INK, 0.8)
    for outline in outlines:
        yield Polygon(placed(outline, at, radius / 10), charge)
    if not outlines:
        yield Text(at, nation[:1].upper() or "?", round(radius * 1.4), charge)
