"""What lies below the board: battle boards, trays of counters that had no room, and the legend."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from msgspec import Struct

from pbem.engine.scene import BattleBoard, Counter, Deed, Scene, Symbol
from pbem.reports.drawing import counters
from pbem.reports.drawing.arrows import arrow
from pbem.reports.drawing.emblems import emblem
from pbem.reports.drawing.lettering import fitted, lines_of, width_of
from pbem.reports.drawing.shapes import Group, Line, Polygon, Shape, Spot, Text, box, placed
from pbem.reports.palette import FAINT, GOLD, INK, PAPER, WHITE, livery, mix

MARGIN = 14
_PITCH, _ROW = counters.WIDTH + 12, 48
_LABEL = 110
_ROOM_FOR_LABELS = 600
"""On a narrower page, the label of a battle board's rank stands above it."""
Sample = tuple[str, Callable[[Spot], Iterable[Shape]]]
"""An entry of the legend: its meaning, and how to draw it about a spot."""


class Board(Struct, frozen=True):
    groups: Sequence[Group]
    right: int
    bottom: int
    trays: Mapping[str, Sequence[Counter]]
    """By place, the counters that the board could not show in full."""
    samples: Sequence[Sample]
    spots: Mapping[str, Spot]
    """The middle of each place."""


def flag(holder: str, sides: Sequence[str], at: Spot) -> Iterator[Shape]:
    fill = livery(holder, sides).fill if holder else GOLD
    edge = livery(holder, sides).colour if holder else INK
    yield Line(placed(((-4, 8), (-4, -9)), at), INK, 1.5)
    yield Polygon(placed(((-4, -9), (9, -4.5), (-4, 0)), at), fill, edge, 1.3)


def _samples(scene: Scene) -> Iterator[Sample]:
    def side(name: str, at: Spot) -> Iterator[Shape]:
        yield counters.plate(at[0] - 14, at[1] - 10, 28, 20, livery(name, scene.sides))

    def deed(kind: Deed, at: Spot) -> Iterator[Shape]:
        path = ((-16, -15), (6, -15)) if kind is Deed.ATTACK else ((-16, 0), (18, 0))
        return arrow(kind, placed(path, at), livery(scene.sides[0], scene.sides), 0)

    def long_base(at: Spot) -> Iterator[Shape]:
        return counters.band((at[0] - 8, at[1]), (at[0] + 8, at[1]), livery(scene.sides[0], scene.sides), 0.25)

    pieces = [*scene.counters, *(c for b in scene.battles for rank in b.ranks for cell in rank.cells for c in cell)]
    yield from ((name.title(), partial(side, name)) for name in scene.sides)
    for kind in Symbol:
        if kind is not Symbol.LEADER and any(piece.symbol is kind for piece in pieces):
            yield kind, partial(counters.symbol, kind, ink=INK, scale=1.6)
    for nation in sorted({piece.nation for piece in pieces if piece.symbol is Symbol.LEADER}):
        yield f"{nation.title()} leader".strip(), partial(emblem, nation, radius=14)
    if any(piece.facing for piece in pieces):
        yield "facing", lambda at: [Polygon(placed(((-8, 4), (0, -4), (8, 4)), at), INK)]
    if any(piece.wing for piece in pieces):
        yield "one unit in two hexes", long_base
    yield from ((state, partial(counters.badge, state)) for state in sorted({s for p in pieces for s in p.states}))
    yield from ((kind, partial(deed, kind)) for kind in Deed if any(each.deed is kind for each in scene.arrows))
    if scene.objectives:
        yield "objective, in its holder's colours", partial(flag, "", scene.sides)


class Margin:
    """Fills the page from a given height downward."""

    def __init__(self, scene: Scene, width: int, top: float) -> None:
        self.scene = scene
        self.room = width - 2 * MARGIN
        self.y = top
        self.groups: list[Group] = []

    def _add(self, shapes: Iterable[Shape]) -> None:
        self.groups.append(tuple(shapes))

    def _heading(self, text: str) -> None:
        self._add([fitted((MARGIN, self.y + 24), text, 17, INK, self.room, "start")])
        self.y += 40

    def _spread(self, pieces: Sequence[Counter], left: float, top: float, abreast: int) -> None:
        for index, piece in enumerate(pieces):
            x, y = left + 6 + index % abreast * _PITCH, top + 3 + index // abreast * _ROW
            self._add(counters.face(piece, x, y, counters.FULL, livery(piece.side, self.scene.sides), 14))

    def battle(self, board: BattleBoard) -> None:
        self._heading(board.title)
        label = _LABEL if self.room > _ROOM_FOR_LABELS else 0
        left, width = MARGIN + label, min(self.room - label, len(board.columns) * (5 * _PITCH + 8))
        share = width / len(board.columns)
        self._add(Text((left + share * (n + 0.5), self.y + 6), name, 15, INK) for n, name in enumerate(board.columns))
        self.y += 18
        for rank in board.ranks:
            share = width / len(rank.cells)
            abreast = max(int((share + 2) // _PITCH), 1)
            height = 8 + _ROW * max(1, *(-(-len(cell) // abreast) for cell in rank.cells))
            beside = height / 2 if label else 11
            self._add([fitted((MARGIN, self.y + beside), rank.label, 14, INK, _LABEL - 6, "start")])
            self.y += 0 if label else 20
            for index, cell in enumerate(rank.cells):
                fill = mix(PAPER, GOLD, 0.2) if len(rank.cells) > 1 else WHITE
                self._add([Polygon(box(left + index * share, self.y, share, height), fill, FAINT)])
                self._spread(cell, left + index * share - 1, self.y + 4, abreast)
            self.y += height

    def trays(self, title: str, trays: Mapping[str, Sequence[Counter]]) -> None:
        self._heading(title)
        abreast, x, height = int(self.room // _PITCH), 0.0, 0
        for place, pieces in trays.items():
            width = min(max(min(len(pieces), abreast) * _PITCH, width_of(place, 14) + 12), self.room)
            if x + width > self.room:
                x, self.y, height = 0, self.y + height + 8, 0
            tall = 22 + _ROW * -(-len(pieces) // abreast)
            self._add([Polygon(box(MARGIN + x, self.y, width, tall), mix(PAPER, FAINT, 0.12))])
            self._add([fitted((MARGIN + x + 6, self.y + 11), place, 14, INK, width - 10, "start")])
            self._spread(pieces, MARGIN + x, self.y + 19, abreast)
            x, height = x + width + 10, max(height, tall)
        self.y += height

    def legend(self, samples: Iterable[Sample]) -> None:
        x, self.y = 0.0, self.y + 30
        for meaning, draw in (*_samples(self.scene), *samples):
            width = min(58 + width_of(meaning, 14), self.room)
            if x + width > self.room:
                x, self.y = 0, self.y + 36
            label = fitted((MARGIN + x + 42, self.y), meaning, 14, INK, width - 44, "start")
            self._add([*draw((MARGIN + x + 18, self.y)), label])
            x += width
        self.y += 14
        for line in lines_of(self.scene.key, 14, self.room):
            self.y += 20
            self._add([Text((MARGIN, self.y), line, 14, FAINT, "start")])
        self.y += 20
