"""A board in pieces that a page can put together again: each shape, stack and backdrop is kept once."""

from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

import msgspec
from msgspec.structs import replace

from pbem.engine.scene import Counter, Scene, TownBoard
from pbem.notation.text import printable
from pbem.reports.drawing.counters import band, stack_in_hex, wedges
from pbem.reports.drawing.margin import Margin
from pbem.reports.drawing.page import CLOSE_UP_WIDTH, board_of, centres_of
from pbem.reports.drawing.shapes import Group, Shape, Spot
from pbem.reports.drawing.svg import elements
from pbem.reports.drawing.towns import blocks_in_town
from pbem.reports.frames import Frame, all_places
from pbem.reports.palette import livery

T = TypeVar("T", bound=Hashable)
_ORIGIN = (0, 0)
_TOP = 10


class Shelf(Generic[T]):
    """Things that are kept once each, and known by their numbers."""

    def __init__(self) -> None:
        self._numbers: dict[T, int] = {}

    def __call__(self, thing: T) -> int:
        return self._numbers.setdefault(thing, len(self._numbers))

    def all(self) -> list[T]:
        return list(self._numbers)


def _described(counter: Counter) -> str:
    facts = (counter.name, counter.symbol, counter.formation, str(counter.facing or ""), counter.values)
    return printable(" ".join(filter(None, (*facts, *counter.states))))


class Sprites:
    """The pieces of one game's pictures, as SVG in which every player's word is already escaped."""

    def __init__(self, scene: Scene) -> None:
        self._sides, self._on_towns = scene.sides, isinstance(scene.board, TownBoard)
        self.centres: dict[str, Spot] = centres_of(scene, _TOP)
        self.shapes: Shelf[Shape] = Shelf()
        self.backdrops: Shelf[str] = Shelf()
        self.labels: Shelf[str] = Shelf()
        self.stacks: list[list[list[int]]] = []
        """Of each, the shapes under its counters, of them and over them, and then the labels of its pieces."""
        self._stack_numbers: dict[tuple[tuple[Counter, ...], tuple[Spot, ...]], int] = {}
        self._backdrop_numbers: dict[bytes, list[int]] = {}
        self.size = (0, 0)

    def _numbered(self, shapes: Group) -> list[int]:
        return [self.shapes(shape) for shape in shapes]

    def stack(self, pieces: Sequence[Counter]) -> int:
        """The number of a stack's picture, which is drawn about the origin and so serves wherever it stands."""
        (x, y) = self.centres[pieces[0].at]
        ends = [self.centres[each.wing] for each in pieces if each.wing and not each.is_wing]
        wings = tuple((end[0] - x, end[1] - y) for end in ends)
        plain = tuple(replace(each, at="", id="", wing="") for each in pieces)
        if (plain, wings) not in self._stack_numbers:
            self._stack_numbers[plain, wings] = len(self.stacks)
            colours = livery(pieces[0].side, self._sides)
            layers = (
                tuple(shape for wing in wings for shape in band(_ORIGIN, wing, colours)),
                tuple((blocks_in_town if self._on_towns else stack_in_hex)(plain, _ORIGIN, self._sides)),
                tuple(wedges(plain, _ORIGIN, self._sides)),
            )
            self.stacks.append([*map(self._numbered, layers), [self.labels(_described(each)) for each in plain]])
        return self._stack_numbers[plain, wings]

    def backdrop(self, scene: Scene) -> list[int]:
        """The numbers of the empty board's layers. The last has the names and flags, and lies over the counters."""
        key = msgspec.json.encode((scene.board, scene.objectives, [battle.at for battle in scene.battles]))
        if key not in self._backdrop_numbers:
            empty = replace(scene, counters=[], arrows=[])
            board = board_of(empty, Frame("", "", tuple(all_places(scene)), "", frozenset()), _TOP)
            self.size = (board.right, board.bottom + _TOP)
            self._backdrop_numbers[key] = [self.backdrops(elements(group)) for group in board.groups]
        return self._backdrop_numbers[key]

    def battle_boards(self, scene: Scene) -> tuple[int, int, list[int]] | None:
        """The width, height and shapes of the battles that are still being fought."""
        if not scene.battles:
            return None
        margin = Margin(scene, CLOSE_UP_WIDTH, 0)
        for battle in scene.battles:
            margin.battle(battle)
        return CLOSE_UP_WIDTH, int(margin.y) + 4, [n for group in margin.groups for n in self._numbered(group)]
