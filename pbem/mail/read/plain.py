"""A plain-text body as lines, without what mail programs add to show wrapping, quoting, bold type and links."""

import re

from pbem.mail.read.lines import NARROWEST_MARGIN, Line
from pbem.notation.text import printable, uncoloured

_MARKS = re.compile(r"[\s>]*>")
_LINK = re.compile(r" ?[<(\[](?:tel|callto|mailto|https?|x-apple-data-detectors):[^<>()[\]\s]{0,2000}[>)\]]")
_BOLD = re.compile(r"(?<![\w*])\*([^\s*][^*]{0,200})\*(?![\w*])")
_DISPATCH = re.compile(r"(?i)\bdispatch\b")


def _line(raw: str, width: int = 0) -> Line:
    marks = _MARKS.match(raw)
    text = printable(raw[marks.end() :] if marks else raw)
    if not _DISPATCH.search(text):  # a dispatch keeps its own words
        text = _BOLD.sub(r"\1", _LINK.sub("", text))
    return Line(text, marked=bool(marks), indented=raw.startswith(("  ", "\t", "\xa0")), width=width)


def typed_lines(text: str) -> list[Line]:
    """The lines of a text that no mail program has wrapped, such as an attached file."""
    return [_line(raw) for raw in uncoloured(text).splitlines()]


def wrapped_lines(text: str) -> list[Line]:
    """The lines of a text that a mail program may have broken at a margin, without saying where."""
    return [_line(raw, len(raw.rstrip())) for raw in uncoloured(text).splitlines()]


def flowed_lines(text: str, delete_space: bool) -> list[Line]:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply.

    A space that was typed looks the same, so nothing is joined to a dispatch here: that line only `flows`.
    """
    raws = uncoloured(text).split("\n")
    soft = [len(raw) for raw in raws if raw.endswith(" ")]
    margin = min(max(soft), NARROWEST_MARGIN) if len(soft) > 2 else NARROWEST_MARGIN
    lines: list[Line] = []
    pieces: list[str] = []
    for raw, following in zip(raws, [*raws[1:], ""], strict=True):
        depth = len(raw) - len(raw.lstrip(">"))
        piece = raw[depth:].removeprefix(" ")
        goes_on = piece.endswith(" ") and piece != "-- " and following != "-- "
        goes_on = goes_on and len(following) - len(following.lstrip(">")) == depth
        pieces.append(piece[:-1] if goes_on and delete_space else piece)
        if not goes_on or (not depth and _DISPATCH.search(piece)):
            lines.append(line := _line(">" * depth + "".join(pieces)))
            line.flows = goes_on and len(raw) + len(following.partition(" ")[0]) >= margin
            pieces = []
    return lines
