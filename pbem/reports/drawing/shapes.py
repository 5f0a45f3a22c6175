"""The few shapes that every picture is made of. Lengths are in pixels, and y runs down."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import cos, dist, radians, sin
from typing import Literal

from msgspec import Struct

Spot = tuple[float, float]
Colour = str
"""As #rrggbb; empty for none."""


class Polygon(Struct, frozen=True):
    points: tuple[Spot, ...]
    fill: Colour
    stroke: Colour = ""
    width: float = 1


class Line(Struct, frozen=True):
    points: tuple[Spot, ...]
    stroke: Colour
    width: float = 1


class Disc(Struct, frozen=True):
    centre: Spot
    radius: float
    fill: Colour
    stroke: Colour = ""
    width: float = 1


class Text(Struct, frozen=True):
    at: Spot
    """The middle of its capitals' height."""
    text: str
    size: float
    fill: Colour
    anchor: Literal["start", "middle"] = "middle"
    halo: Colour = ""


Shape = Polygon | Line | Disc | Text
Group = tuple[Shape, ...]


class Drawing(Struct, frozen=True):
    title: str
    width: int
    height: int
    groups: Sequence[Group]
    """From back to front. What seldom changes from step to step is kept together, so a replay stores it once."""


def box(left: float, top: float, width: float, height: float, cut: float = 0) -> tuple[Spot, ...]:
    """A rectangle, with its corners cut off if need be."""
    right, bottom = left + width, top + height
    if not cut:
        return (left, top), (right, top), (right, bottom), (left, bottom)
    upper = (left, top + cut), (left + cut, top), (right - cut, top), (right, top + cut)
    return *upper, (right, bottom - cut), (right - cut, bottom), (left + cut, bottom), (left, bottom - cut)


def placed(points: Iterable[Spot], at: Spot, scale: float = 1, hour: float = 0) -> tuple[Spot, ...]:
    """Points about the origin, scaled, turned clockwise by so many hours, and moved."""
    c, s = scale * cos(radians(30 * hour)), scale * sin(radians(30 * hour))
    return tuple((at[0] + x * c - y * s, at[1] + x * s + y * c) for x, y in points)


def towards(start: Spot, goal: Spot, ahead: float, aside: float = 0) -> Spot:
    """The spot so far along the way, and so far to its right."""
    length = dist(start, goal) or 1
    dx, dy = (goal[0] - start[0]) / length, (goal[1] - start[1]) / length
    return start[0] + dx * ahead - dy * aside, start[1] + dy * ahead + dx * aside


def midway(a: Spot, b: Spot) -> Spot:
    return (a[0] + b[0]) / 2, (a[1] + b[1]) / 2


def dashed(points: Sequence[Spot], stroke: Colour, width: float, dash: float, gap: float) -> Iterator[Line]:
    for a, b in pairwise(points):
        length = dist(a, b)
        for index in range(int(length / (dash + gap)) + 1):
            start = index * (dash + gap)
            yield Line((towards(a, b, start), towards(a, b, min(start + dash, length))), stroke, width)
