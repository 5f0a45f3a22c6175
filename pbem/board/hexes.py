"""A grid of flat-topped hexes, by default named CCRR from 0101 in the north-west."""

from collections.abc import Iterator
from math import atan2, pi, sqrt
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pbem.board.facing import HEXSIDES, turned

Hex = str
Point = tuple[int, int]
"""Axial coordinates. Unlike names, they go on beyond the edge of the map."""

STEPS: dict[int, Point] = {12: (0, -1), 2: (1, -1), 4: (1, 0), 6: (0, 1), 8: (-1, 1), 10: (-1, 0)}


def span(a: Point, b: Point) -> int:
    """The distance in hexes."""
    dq, dr = a[0] - b[0], a[1] - b[1]
    return (abs(dq) + abs(dr) + abs(dq + dr)) // 2


def crow_flight(a: Point, b: Point) -> int:
    """The square of the straight-line distance, which orders hexes that are equally many steps away."""
    dq, dr = a[0] - b[0], a[1] - b[1]
    return dq * dq + dq * dr + dr * dr


def _alignment(step: Point, dq: int, dr: int) -> int:
    return step[0] * dq + step[1] * dr + (step[0] + step[1]) * (dq + dr)


class Numbering(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a printed map names its hexes."""

    first: Literal["column", "row"] = "column"
    rows_from: Annotated[int, Meta(ge=0, le=500)] = 1
    rows_run: Literal["south", "north"] = "south"


class Grid:
    """Columns and rows are counted from 1 in the north-west, whatever the hexes are called."""

    def __init__(self, columns: int, rows: int, low: str = "even", numbering: Numbering | None = None) -> None:
        self.numbering = numbering = numbering or Numbering()
        self.columns = columns
        self.rows = rows
        self._stagger = 1 if low == "even" else 0
        self._digits = 2 if max(columns, numbering.rows_from + rows - 1) < 100 else 3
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
        return f"{min(self._points)} to {max(self._points)}"

    def name(self, column: int, row: int) -> Hex:
        numbering = self.numbering
        printed = numbering.rows_from + (row - 1 if numbering.rows_run == "south" else self.rows - row)
        parts = (column, printed) if numbering.first == "column" else (printed, column)
        return "".join(f"{part:0{self._digits}}" for part in parts)

    def column_and_row(self, name: Hex) -> tuple[int, int]:
        q, r = self._points[name]
        return q, r + (q - self._stagger) // 2

    def point(self, name: Hex) -> Point:
        return self._points[name]

    def hex_at(self, point: Point) -> Hex | None:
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
        return span(self._points[a], self._points[b])

    def within(self, centre: Hex, radius: int) -> list[Hex]:
        """The hexes up to `radius` away, nearest first."""
        q, r = middle = self._points[centre]
        points = [
            (q + dq, r + dr)
            for dq in range(-radius, radius + 1)
            for dr in range(max(-radius, -dq - radius), min(radius, radius - dq) + 1)
        ]
        points.sort(key=lambda point: (span(point, middle), crow_flight(point, middle)))
        return [self._names[point] for point in points if point in self._names]

    def hexsides_toward(self, a: Hex, b: Hex) -> tuple[int, ...]:
        """The hexside by which a line from `a` to `b` leaves `a`; two if it leaves by a corner."""
        (aq, ar), (bq, br) = self._points[a], self._points[b]
        alignments = [_alignment(STEPS[hour], bq - aq, br - ar) for hour in HEXSIDES]
        best = max(alignments)
        return tuple(hour for hour, value in zip(HEXSIDES, alignments, strict=True) if value == best)

    def bearing(self, a: Hex, b: Hex) -> int:
        """The clock hour nearest to the direction of `b`. No hex lies midway between two hours."""
        (aq, ar), (bq, br) = self._points[a], self._points[b]
        east, south = 1.5 * (bq - aq), sqrt(3) * (br - ar + (bq - aq) / 2)
        return turned(12, round(atan2(east, -south) * 6 / pi))
