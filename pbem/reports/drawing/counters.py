"""Counters, alone and stacked."""

from collections.abc import Iterator, Sequence

from pbem.engine.scene import Counter, Symbol
from pbem.reports.drawing.emblems import emblem
from pbem.reports.drawing.lettering import fitted
from pbem.reports.drawing.shapes import Colour, Disc, Line, Polygon, Shape, Spot, Text, box, placed, towards
from pbem.reports.palette import ALARM, GOLD, INK, PAPER, WHITE, Livery, livery, mix

WIDTH = 58
LINE = 12.5
FULL = 3
"""The lines of a counter that shows all."""
_STACK_LINES = 4
_BAND_END = ((-20, 31), (-35, 18), (-35, -18), (-20, -31))
_WEDGE = ((-9, -32), (0, -42), (9, -32))


def symbol(kind: Symbol, at: Spot, ink: Colour, scale: float = 1) -> Iterator[Shape]:
    corners = placed(box(-6, -4, 12, 8), at, scale)
    if kind is Symbol.UNKNOWN:
        yield Text(at, "?", round(12 * scale), ink)
        return
    yield Polygon(corners, "", ink)
    if kind is Symbol.INFANTRY:
        yield from (Line(corners[::2], ink), Line(corners[1::2], ink))
    if kind is Symbol.CAVALRY:
        yield Polygon(corners[1:], ink)
    if kind is Symbol.HORSE_ARTILLERY:
        yield Line(corners[1::2], ink)
    if kind in (Symbol.ARTILLERY, Symbol.HORSE_ARTILLERY):
        yield Disc(at, 2.2 * scale, ink)


def plate(left: float, top: float, width: float, height: float, colours: Livery) -> Polygon:
    if colours.pale:
        return Polygon(box(left, top, width, height, 3.5), colours.fill, colours.colour, 1.5)
    return Polygon(box(left, top, width, height), colours.fill, PAPER, 0.8)


def band(a: Spot, b: Spot, colours: Livery, scale: float = 1) -> Iterator[Shape]:
    """The long base that joins the counters in two hexes into one piece."""
    corners = (towards(*way, ahead * scale, aside * scale) for way in ((a, b), (b, a)) for ahead, aside in _BAND_END)
    yield Polygon(tuple(corners), mix(colours.colour, WHITE, 0.55), colours.colour, 2 * scale**0.5)


def badge(state: str, at: Spot) -> Iterator[Shape]:
    grave = state == "routed"
    yield Disc(at, 5.5, ALARM if grave else GOLD, INK, 0.8)
    yield Text(at, state[:1].upper(), 10, WHITE if grave else INK)


def _stance(counter: Counter) -> str:
    return f"{counter.formation} {counter.facing or ''}".strip()


def face(counter: Counter, left: float, top: float, lines: int, colours: Livery, line: float = LINE) -> Iterator[Shape]:
    """With fewer lines it shows less: at one, only arm and name."""
    ink, middle, rows = colours.ink, left + WIDTH / 2, [top + line * (row + 0.5) for row in range(lines)]
    yield plate(left, top, WIDTH, line * lines, colours)
    if counter.symbol is Symbol.LEADER and lines == FULL:
        yield fitted((middle, rows[0] + 0.8), counter.name, 13, ink, WIDTH - 5)
        yield from emblem(counter.nation, (middle - 13 if counter.values else middle, top + 2 * line - 1), 11)
        yield fitted((middle + 13, top + 2 * line - 1), counter.values, 12, ink, WIDTH / 2 - 4)
    elif counter.symbol is Symbol.LEADER:
        yield from emblem(counter.nation, (left - 3.5, rows[0]), 8.5)
        yield fitted((middle + 2, rows[0]), counter.name, 11, ink, WIDTH - 8)
    elif lines == FULL:
        yield fitted((middle, rows[0] + 0.8), counter.name, 13, ink, WIDTH - 5)
        stance = _stance(counter)
        yield from symbol(counter.symbol, (left + 10 if stance else middle, rows[1]), ink, 1 if stance else 1.2)
        yield fitted((middle + 8, rows[1]), stance, 11, ink, WIDTH - 21)
        yield fitted((middle, rows[2]), counter.values, 11, ink, WIDTH - 6)
        yield from emblem(counter.nation, (left + 11, top + 2 * line), 7.5) if counter.nation else ()
    else:
        yield from symbol(counter.symbol, (left + 8, rows[0]), ink, 0.85)
        yield fitted((middle + 6.5, rows[0]), counter.name, 12, ink, WIDTH - 17)
        if lines > 1:
            yield fitted(
                (middle, rows[1]), ", ".join(filter(None, [_stance(counter), counter.values])), 10, ink, WIDTH - 4
            )
    for index, state in enumerate(counter.states[: min(lines, 2)]):
        yield from badge(state, (left + WIDTH + 4.5, top + line * lines / 2 + 11 * index))


def _lines_each(stack: Sequence[Counter]) -> int:
    """For the troops, once each leader has his one line."""
    leaders = sum(counter.symbol is Symbol.LEADER for counter in stack)
    return max(min((_STACK_LINES - leaders) // max(len(stack) - leaders, 1), FULL), 1)


def is_crowded(stack: Sequence[Counter]) -> bool:
    """Whether its hex has no room to show all of it."""
    has_more = any(each.symbol is not Symbol.LEADER and (each.values or each.formation) for each in stack)
    facings = {each.facing for each in stack} - {None}
    return len(stack) > _STACK_LINES or len(facings) > 1 or (_lines_each(stack) == 1 and has_more)


def wedges(stack: Sequence[Counter], centre: Spot, sides: Sequence[str]) -> Iterator[Shape]:
    """The marks of a stack's facings. They are drawn last, so that no arrow or neighbour hides one."""
    for side, facing in dict.fromkeys((counter.side, counter.facing) for counter in reversed(stack)):
        if facing:
            reach = 1.06 if facing % 6 else 1  # clear of the counter's corners
            yield Polygon(placed(_WEDGE, centre, reach, facing), livery(side, sides).colour, WHITE, 1.5)


def stack_in_hex(stack: Sequence[Counter], centre: Spot, sides: Sequence[str]) -> Iterator[Shape]:
    """The top unit comes first. The head of the hex is left for its number."""
    shown = stack if len(stack) <= _STACK_LINES else stack[: _STACK_LINES - 1]
    heights = [1 if c.symbol is Symbol.LEADER and stack[1:] else _lines_each(stack) for c in shown]
    lines = sum(heights) + (1 if len(shown) < len(stack) else 0)
    line = LINE + 1.5 if lines < _STACK_LINES else LINE
    left, top = centre[0] - WIDTH / 2, centre[1] + 5 - lines * line / 2
    faces = []
    for counter, height in zip(shown, heights, strict=True):
        faces.append(
            (counter.symbol is Symbol.LEADER, [*face(counter, left, top, height, livery(counter.side, sides), line)])
        )
        top += height * line
    if len(shown) < len(stack):
        yield Polygon(box(left, top, WIDTH, line), PAPER, INK)
        yield Text((centre[0], top + line / 2), f"+{len(stack) - len(shown)} more", 11, INK)
    for _, shapes in sorted(faces, key=lambda each: each[0]):  # emblems overlap their neighbours
        yield from shapes
