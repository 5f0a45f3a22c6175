"""A grid of flat-topped hexes, by default named CCRR from 0101 in the north-west."""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import atan2, pi, sqrt

from pbem.board.facing import turned
from pbem.board.numbering import Numbering

Hex = str
Point = tuple[int, int]
"""Axial coordinates. Unlike names, they go on beyond the edge of the map."""

STEPS: dict[int, Point] = {12: (0, -1), 2: (1, -1), 4: (1, 0), 6: (0, 1), 8: (-1, 1), 10: (-1, 0)}
_DIGITS = "0123456789"
_LETTERED = re.compile(r"[A-Za-z]{1,9}[0-9]{1,3}|[0-9]{1,3}[A-Za-z]{1,9}")


def span(a: Point, b: Point) -> int:
    """The distance between two points, in hexes."""
    dq, dr = a[0] - b[0], a[1] - b[1]
    return (abs(dq) + abs(dr) + abs(dq + dr)) // 2


def crow_flight(a: Point, b: Point) -> int:
    """The square of the straight-line distance, which orders hexes that are equally many steps away."""
    dq, dr = a[0] - b[0], a[1] - b[1]
    return dq * dq + dq * dr + dr * dr


@lru_cache(maxsize=4000)
def _hexsides_toward(dq: int, dr: int) -> tuple[int, ...]:
    alignments = {hour: q * dq + r * dr + (q + r) * (dq + dr) for hour, (q, r) in STEPS.items()}
    best = max(alignments.values())
    return tuple(hour for hour, value in alignments.items() if value == best)


@lru_cache(maxsize=16)
def _disc(radius: int) -> list[Point]:
    """The points up to `radius` from (0, 0), nearest first."""
    spread = range(-radius, radius + 1)
    points = [(q, r) for q in spread for r in spread if abs(q + r) <= radius]
    return sorted(points, key=lambda point: (span(point, (0, 0)), crow_flight(point, (0, 0))))


class Grid:
    """The hexes of a map, and their names. Columns and rows count from 1 in the north-west, whatever the names."""

    def __init__(self, columns: int, rows: int, low: str = "even", numbering: Numbering | None = None) -> None:
        """`low` says which columns sit half a hex lower, by the numbers that are printed on them."""
        self.numbering = numbering = numbering or Numbering()
        self.columns = columns
        self.rows = rows
        westmost = numbering.counts(columns, rows)[0][0]
        self._stagger = (westmost + 1 if low == "odd" else westmost) % 2
        self._across, self._down = numbering.labels(columns, rows)
        self._points = {
            self.name(column, row): (column, row - (column - self._stagger) // 2)
            for column in range(1, columns + 1)
            for row in range(1, rows + 1)
        }
        self._names = {point: name for name, point in self._points.items()}
        self._neighbours: dict[Hex, dict[int, Hex]] = {}

    def __contains__(self, name: object) -> bool:
        return name in self._points

    def __iter__(self) -> Iterator[Hex]:
        return iter(self._points)

    @property
    def extent(self) -> str:
        """The lowest name and the highest, as in "0101 to 0912"."""
        columns = (1, self.columns) if self.numbering.columns_run == "east" else (self.columns, 1)
        rows = (1, self.rows) if self.numbering.rows_run == "south" else (self.rows, 1)
        return " to ".join(map(self.name, columns, rows))

    @property
    def middle(self) -> Hex:
        return self.name((self.columns + 1) // 2, (self.rows + 1) // 2)

    def name(self, column: int, row: int) -> Hex:
        across, down = self._across[column - 1], self._down[row - 1]
        return across + down if self.numbering.first == "column" else down + across

    def is_lettered_like(self, word: str) -> bool:
        """Whether the map has letters, and the word is made like its names, be it on the map or not."""
        parts = _LETTERED.fullmatch(word) if self.numbering.lettered else None
        return bool(parts and word[0].isdigit() == self.middle[0].isdigit())

    def find(self, word: str) -> Hex | None:
        """The hex that a word names. Beside letters, neither their case nor leading zeros matter."""
        if word in self._points:
            return word
        if not self.is_lettered_like(word):
            return None
        letters = word.strip(_DIGITS)
        number = int(word.replace(letters, ""))
        padded = (f"{number:0{digits}}" for digits in (1, 2, 3))
        names = (n + letters.upper() if word[0].isdigit() else letters.upper() + n for n in padded)
        return next((name for name in names if name in self._points), None)

    def likely(self, word: str) -> Hex | None:
        """The hex that a word names, or would name if it had not lost its leading zeros."""
        padded = (word.zfill(digits) for digits in (4, 5, 6) if word)
        return self.find(word) or next((name for name in padded if name in self._points), None)

    def column_and_row(self, name: Hex) -> tuple[int, int]:
        q, r = self._points[name]
        return q, r + (q - self._stagger) // 2

    def point(self, name: Hex) -> Point:
        return self._points[name]

    def hex_at(self, point: Point) -> Hex | None:
        """The hex at a point; None beyond the edge of the map."""
        return self._names.get(point)

    def neighbours(self, name: Hex) -> dict[int, Hex]:
        """The adjacent hexes on the map, by the hour of the hexside between."""
        found = self._neighbours.get(name)
        if found is None:
            q, r = self._points[name]
            around = ((hour, self._names.get((q + dq, r + dr))) for hour, (dq, dr) in STEPS.items())
            found = self._neighbours[name] = {hour: other for hour, other in around if other}
        return found

    def on_edge(self, name: Hex) -> bool:
        return len(self.neighbours(name)) < 6

    def distance(self, a: Hex, b: Hex) -> int:
        (aq, ar), (bq, br) = self._points[a], self._points[b]
        dq, dr = aq - bq, ar - br
        return (abs(dq) + abs(dr) + abs(dq + dr)) // 2

    def within(self, centre: Hex, radius: int) -> list[Hex]:
        """The hexes up to `radius` away, nearest first."""
        q, r = self._points[centre]
        return [name for dq, dr in _disc(radius) if (name := self._names.get((q + dq, r + dr)))]

    def hexsides_toward(self, a: Hex, b: Hex) -> tuple[int, ...]:
        """The hexside by which a line from `a` to `b` leaves `a`; two if it leaves by a corner."""
        (aq, ar), (bq, br) = self._points[a], self._points[b]
        return _hexsides_toward(bq - aq, br - ar)

    def bearing(self, a: Hex, b: Hex) -> int:
        """The clock hour nearest to the direction of `b`. No hex lies midway between two hours."""
        (aq, ar), (bq, br) = self._points[a], self._points[b]
        east, south = 1.5 * (bq - aq), sqrt(3) * (br - ar + (bq - aq) / 2)
        return turned(12, round(atan2(east, -south) * 6 / pi))
