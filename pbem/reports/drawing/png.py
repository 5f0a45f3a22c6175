"""Shapes as PNG: drawn at twice the size and reduced, since Pillow draws no smooth edges."""

from collections.abc import Iterable
from functools import cache
from io import BytesIO
from itertools import chain
from math import sqrt

from PIL import Image, ImageDraw

from pbem.notation.text import printable
from pbem.reports.drawing.lettering import CAPITALS, advance, font, width_of
from pbem.reports.drawing.shapes import Disc, Drawing, Line, Polygon, Shape, Spot, Text
from pbem.reports.palette import PAPER, mix

_OVERSAMPLING = 2
_MOST_PIXELS = 16_000_000
_MOST_PIXELS_IN_MAIL = 3_000_000
"""About 550 hexes."""
_BAND = 400
_THREE_SHADES = [0] * 64 + [128] * 107 + [255] * 85
_HALO = 1.5


@cache
def _glyph(letter: str, size: float, halo: int, lean: bool) -> tuple[Image.Image, int, int]:
    """A letter's mask and its offset from the pen. Setting each hex number afresh would take most of a second."""
    left, top, right, bottom = map(int, font(size).getbbox(letter, anchor="ls", stroke_width=halo))
    mask = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(mask).text((-left, -top), letter, 255, font(size), "ls", stroke_width=halo)
    return mask.point(_THREE_SHADES) if lean else mask, left, top


class _Canvas:
    def __init__(self, width: int, shrink: float, lean: bool) -> None:
        self.lean, self.oversampling = lean, 1 if lean else _OVERSAMPLING
        self.scale = self.oversampling * shrink
        self.image = Image.new("RGB", (self.oversampling * width, self.oversampling * _BAND))
        self.pen = ImageDraw.Draw(self.image)
        self.top = 0

    def band(self, top: int, shapes: Iterable[Shape]) -> Image.Image:
        self.top = self.oversampling * top
        for shape in shapes:
            self.draw(shape)
        return self.image.reduce(self.oversampling)

    def pixel(self, spot: Spot) -> tuple[int, int]:
        return round(spot[0] * self.scale), round(spot[1] * self.scale) - self.top

    def thickness(self, width: float) -> int:
        return max(round(width * self.scale), 1)

    def draw(self, shape: Shape) -> None:
        match shape:
            case Polygon():
                points = [*map(self.pixel, shape.points)]
                if shape.fill:
                    self.pen.polygon(points, shape.fill)
                if shape.stroke:
                    self.pen.line([*points, points[0]], shape.stroke, self.thickness(shape.width))
            case Line():
                self.pen.line([*map(self.pixel, shape.points)], shape.stroke, self.thickness(shape.width))
                for joint in shape.points if shape.width > 2 else ():
                    self.draw(Disc(joint, shape.width / 2 - 0.3, shape.stroke))
            case Disc():
                (x, y), r = shape.centre, shape.radius + (shape.width / 2 if shape.stroke else 0)
                corners = [self.pixel((x - r, y - r)), self.pixel((x + r, y + r))]
                self.pen.ellipse(corners, shape.fill or None, shape.stroke or None, self.thickness(shape.width))
            case Text():
                if shape.halo:
                    self.write(shape, shape.halo, self.thickness(_HALO))
                self.write(shape, shape.fill, 0)

    def write(self, shape: Text, colour: str, halo: int) -> None:
        text, (x, y) = printable(shape.text), shape.at
        x -= width_of(text, shape.size) / 2 if shape.anchor == "middle" else 0
        for letter in text:
            mask, left, top = _glyph(letter, max(shape.size * self.scale, 1), halo, self.lean)
            pen_x, pen_y = self.pixel((x, y + shape.size * CAPITALS / 2))
            self.pen.bitmap((pen_x + left, pen_y + top), mask, colour)
            x += advance(letter) * shape.size


def _extent(shape: Shape) -> tuple[float, float]:
    """From above its top to below its foot."""
    match shape:
        case Polygon() | Line():
            heights = [y for _, y in shape.points]
            return min(heights) - shape.width, max(heights) + shape.width
        case Disc():
            return shape.centre[1] - shape.radius - shape.width, shape.centre[1] + shape.radius + shape.width
        case Text():
            return shape.at[1] - shape.size, shape.at[1] + shape.size


def _own_colours(drawing: Drawing) -> Image.Image:
    """A palette of the colours that are drawn with, and one between each kind of lettering and the paper."""
    shapes = list(chain.from_iterable(drawing.groups))
    colours = {getattr(shape, part, "") for shape in shapes for part in ("fill", "stroke")}
    inks = {shape.fill for shape in shapes if isinstance(shape, Text)}
    colours |= {mix(ink, PAPER, 0.5) for ink in inks}
    palette = Image.new("P", (1, 1))
    palette.putpalette(b"".join(bytes.fromhex(colour[1:]) for colour in sorted(colours - {""})[:256]))
    return palette


def for_mail(drawing: Drawing) -> bytes:
    """A large map at two thirds of its size, which keeps its pattern in whole pixels and its counters legible."""
    is_large = drawing.width * drawing.height > _MOST_PIXELS_IN_MAIL
    return as_png(drawing, 2 / 3 if is_large else 1, lean=True)


def as_png(drawing: Drawing, scale: float = 1, lean: bool = False) -> bytes:
    """Band by band: a whole large map at twice its size would take a hundred megabytes, and twice the time.

    A `lean` picture has hard edges, and half the bytes.
    """
    shrink = min(scale, sqrt(_MOST_PIXELS / (drawing.width * drawing.height)))
    picture = Image.new("RGB", (round(drawing.width * shrink), round(drawing.height * shrink)), None)
    bands: list[list[Shape]] = [[] for _ in range(0, picture.height, _BAND)]
    for shape in chain.from_iterable(drawing.groups):
        first, last = (int(y * shrink // _BAND) for y in _extent(shape))
        for band in bands[max(first, 0) : max(last + 1, 0)]:
            band.append(shape)
    canvas = _Canvas(picture.width, shrink, lean)
    for index, band in enumerate(bands):
        picture.paste(canvas.band(index * _BAND, band), (0, index * _BAND))
    file = BytesIO()
    if lean:
        picture.quantize(palette=_own_colours(drawing), dither=Image.Dither.NONE).save(file, "PNG", compress_level=9)
    else:
        picture.quantize(256, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()
