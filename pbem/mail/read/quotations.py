"""Telling what a player wrote from what his mail program quoted."""

import re

from msgspec import Struct

from pbem.mail.subjects import FIRST_LINE, last_line
from pbem.notation.text import printable, uncoloured

_MARKS = re.compile(r"[\s>]*>")
_SEPARATOR = re.compile(r"(?i)-{2,} ?(original|forwarded|reply|message|urspr|mensaje|messaggio)[\w' ]*-{2,}")
_LONGEST_SEPARATOR = 200
_FROM = re.compile(r"\*?(From|De|Von|Da|Van|Fra|Från|Od|От) ?:\*? \S")
_FIELD = re.compile(r"\*?\w[\w -]{0,15}:")
_ATTRIBUTION = re.compile(r"(On|Le|Am|El|Il|Op|Den|Em) .*\d|\d+\.\d+\.\d+")


class Line(Struct, frozen=True):
    text: str
    quoted: bool = False
    width: int = 0
    """As it travelled, with its quotation marks."""


def lines_of(body: str, key: str = "") -> list[Line]:
    """Outlook quotes without marks: from its heading to the judge's last line, which holds `key`."""
    lines, in_quote = [], False
    raw = [line.rstrip() for line in uncoloured(body).splitlines()]
    for index, line in enumerate(raw):
        marks = _MARKS.match(line)
        text = printable(line[marks.end() :] if marks else line)
        in_quote = in_quote or (not marks and _opens_quote(text, raw[index + 1 : index + 3]))
        lines.append(Line(text, bool(marks) or in_quote, len(line)))
        if key and text == last_line(key):
            in_quote = False
    return _with_attributions_quoted(lines)


def _opens_quote(text: str, following: list[str]) -> bool:
    heading = _FROM.match(text) and any(_FIELD.match(line.strip()) for line in following)
    return bool(heading or (len(text) <= _LONGEST_SEPARATOR and _SEPARATOR.fullmatch(text)) or FIRST_LINE in text)


def _with_attributions_quoted(lines: list[Line]) -> list[Line]:
    """The "On Monday, the judge wrote:" before a quotation belongs to it, even if it was wrapped."""
    filled = [index for index, line in enumerate(lines) if line.text]
    for place, index in enumerate(filled[:-1]):
        if lines[index].quoted or not lines[filled[place + 1]].quoted or not lines[index].text.endswith(":"):
            continue
        if lines[index].text.lower().startswith("if "):  # the first half of a conditional order
            continue
        starts = [i for i in range(max(index - 2, 0), index + 1) if _ATTRIBUTION.match(lines[i].text)]
        for each in range(starts[-1] if starts else index, index + 1):
            lines[each] = Line("", quoted=True)
    return lines
