"""Shapes as SVG."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from itertools import pairwise

from pbem.notation.text import printable
from pbem.reports.drawing.lettering import CAPITALS, font_file
from pbem.reports.drawing.shapes import Disc, Drawing, Line, Polygon, Shape, Spot, Text

_NOT_IN_XML = {0xFFFE: None, 0xFFFF: None}


def style_sheet() -> str:
    source = f"url(data:font/ttf;base64,{b64encode(font_file()).decode()})"
    return (
        f"@font-face{{font-family:pbem-map;font-weight:600;src:{source}}}"
        "svg text{font-family:pbem-map,'Roboto Condensed','Arial Narrow',sans-serif;font-weight:600;"
        "paint-order:stroke;stroke-width:3px;stroke-linejoin:round;text-rendering:geometricPrecision;"
        "text-anchor:middle}svg text.start{text-anchor:start}"
        "svg polyline,svg .line{fill:none;stroke-linecap:round;stroke-linejoin:round}"
    )


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _points(points: Iterable[Spot]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


def _stroke(shape: Polygon | Line | Disc) -> str:
    width = f' stroke-width="{_number(shape.width)}"' if shape.width != 1 else ""
    return f' stroke="{shape.stroke}"{width}' if shape.stroke else ""


def _words(text: str) -> str:
    return escape(printable(text).translate(_NOT_IN_XML))


def _element(shape: Shape) -> str:
    match shape:
        case Polygon():
            return f'<polygon points="{_points(shape.points)}" fill="{shape.fill or "none"}"{_stroke(shape)}/>'
        case Line():
            return f'<polyline points="{_points(shape.points)}"{_stroke(shape)}/>'
        case Disc():
            x, y, radius = map(_number, (*shape.centre, shape.radius))
            return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{shape.fill or "none"}"{_stroke(shape)}/>'
        case Text():
            x, y, size = map(_number, (shape.at[0], shape.at[1] + shape.size * CAPITALS / 2, shape.size))
            extras = ' class="start"' if shape.anchor == "start" else ""
            if shape.halo:
                extras += f' stroke="{shape.halo}"'
            return f'<text x="{x}" y="{y}" font-size="{size}" fill="{shape.fill}"{extras}>{_words(shape.text)}</text>'


def elements(shapes: Iterable[Shape]) -> str:
    return "".join(map(_element, shapes))


def _relative(shape: Polygon | Line) -> str:
    strides = _points((b[0] - a[0], b[1] - a[1]) for a, b in pairwise(shape.points))
    if isinstance(shape, Line):
        return f'<path class="line"{_stroke(shape)} d="m{_points(shape.points[:1])} {strides}"/>'
    return f'<path fill="{shape.fill or "none"}"{_stroke(shape)} d="m{_points(shape.points[:1])} {strides}z"/>'


def repetitive_elements(shapes: Iterable[Shape]) -> str:
    """As `elements`, but like shapes differ only in their first point, so that they compress to half the size."""
    return "".join(_relative(shape) if isinstance(shape, Polygon | Line) else _element(shape) for shape in shapes)


def as_svg(drawing: Drawing) -> str:
    size = f'width="{drawing.width}" height="{drawing.height}" viewBox="0 0 {drawing.width} {drawing.height}"'
    head = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', f"<title>{_words(drawing.title)}</title>"]
    return "\n".join([*head, f"<style>{style_sheet()}</style>", *map(elements, drawing.groups), "</svg>\n"])
