"""The map's typeface: Roboto Condensed, cut down to Latin and Russian letters (see OFL.txt)."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import Literal

from PIL import ImageFont

from pbem.notation.text import printable
from pbem.reports.drawing.shapes import Colour, Spot, Text

CAPITALS = 0.71
"""The height of a capital, as a share of the size."""
_SMALLEST = 7
_MEASURED_AT = 512


@cache
def font_file() -> bytes:
    return (files(__package__) / "RobotoCondensed-SemiBold.ttf").read_bytes()


@cache
def font(size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BytesIO(font_file()), size, layout_engine=ImageFont.Layout.BASIC)


@cache
def advance(letter: str) -> float:
    """A letter's width, as a share of the size."""
    return font(_MEASURED_AT).getlength(letter) / _MEASURED_AT


def width_of(text: str, size: float) -> float:
    return size * sum(map(advance, text))


def fitted(
    at: Spot,
    text: str,
    size: float,
    fill: Colour,
    room: float,
    anchor: Literal["start", "middle"] = "middle",
    halo: Colour = "",
) -> Text:
    """Text made smaller, and at last shorter, until it fits."""
    text = printable(text)[: int(room)]
    while size > _SMALLEST and width_of(text, size) > room:
        size -= 0.5
    while len(text) > 1 and width_of(text, size) > room:
        text = text[:-2] + "…"
    return Text(at, text, size, fill, anchor, halo)


def lines_of(text: str, size: float, room: float) -> Iterator[str]:
    line = ""
    for word in text.split():
        if line and width_of(f"{line} {word}", size) > room:
            yield line
            line = ""
        line = f"{line} {word}".lstrip()
    yield from filter(None, [line])
