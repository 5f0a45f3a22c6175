"""Telling what a player wrote from what he quotes. Layout says where a quotation may be, and content settles it."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import groupby, pairwise
from typing import Self

from msgspec import Struct

from pbem.mail.read.lines import Line, Zone
from pbem.mail.read.wrapped_lines import has_free_text, was_full
from pbem.mail.subjects import OPENING_LINE, closing_line
from pbem.notation.text import fold

_COLONS = (":", "\uff1a")
_ADDRESS_OR_TIME = re.compile(r"\w@\w|\b\d\d?[:.h]\d\d\b|\b\d\d?[/.-]\d\d?[/.-]\d|\d{4}[/.\u5e74-] ?\d|<$")
_FIELD = re.compile(r"\w[\w .-]{0,20}[:\uff1a]")
_SEPARATOR = re.compile(r"-{2,} ?\w[^-]{8,80}-{2,}")
_PATH = re.compile(r"(?:[A-Za-z]{0,2}\d{1,6}[A-Za-z]{0,2}\b[ ,>-]*)+")
_LONGEST_HEADING = 400


def squeezed(texts: Iterable[str]) -> str:
    """The letters and digits of some texts, so that no wrapping, quoting or markup makes a difference."""
    return re.sub(r"[\W_]+", "", fold(" ".join(texts)))


class Kind(StrEnum):
    """The fields of a `Memory`, as they are stored."""

    SENT = "sent"
    RECEIVED = "received"
    OBEYED = "obeyed"
    SUBMITTED = "submitted"


class Memory(Struct, frozen=True):
    """The texts, `squeezed`, that a game has exchanged with the sender."""

    sent: str = ""
    received: str = ""
    obeyed: str = ""
    """For each message whose orders were taken, its text from its top down to their end."""
    submitted: str = ""
    """The order lines of each block that was taken, unless it was only checked."""

    @classmethod
    def of(cls, texts: Sequence[tuple[Kind, str]]) -> Self:
        return cls(**{kind.value: " ".join(text for each, text in texts if each is kind) for kind in Kind})

    def has_sent(self, *texts: str) -> bool:
        return squeezed(texts) in self.sent

    def has_received(self, *texts: str) -> bool:
        return squeezed(texts) in self.received

    def has_submitted(self, *texts: str) -> bool:
        """Whether these are the order lines of one whole block of his."""
        return squeezed(texts) in self.submitted.split()

    def has_obeyed(self, above: Iterable[str], block: Iterable[str]) -> bool:
        """Whether this block was taken from a message that began as this one does, as with a server's banner."""
        top, foot, messages = squeezed(above), squeezed(block), self.obeyed.split()
        return any(each.startswith(top) and each.endswith(foot) for each in messages) if top else foot in messages

    def knows(self, *texts: str) -> bool:
        return self.has_sent(*texts) or self.has_received(*texts)


def _may_head(line: Line) -> bool:
    text = line.text
    is_order = has_free_text(text) or text.lower().startswith("if ")
    is_quoted = line.marked and not text.endswith(">>>")  # a heading may stand between such marks
    return bool(text) and not is_quoted and len(text) <= _LONGEST_HEADING and not is_order


def is_like_a_heading(line: Line) -> bool:
    """Whether a line has some sign of a heading, though perhaps too little to count as one by itself."""
    return line.text.endswith(_COLONS) or bool(_FIELD.match(line.text) or re.search(r"@|\d\d", line.text))


def _headings(lines: Sequence[Line]) -> set[Line]:
    """The lines that may head a quotation: fields with an address, a titled rule, or a line that ends in a colon.

    No word is looked at, so it serves for any language.
    """
    headings: set[Line] = set()
    filled = [line for line in lines if line.text]
    before_a_gap = {line for line, following in pairwise(lines) if not following.text}
    for index, line in enumerate(filled):
        if not _may_head(line):
            continue
        text, above, below = line.text, filled[max(index - 2, 0) : index], filled[index + 1 : index + 2]
        is_field = _FIELD.match(text) and ("@" in text or (above and above[-1] in headings))
        next_is_field = below and _FIELD.match(below[0].text) and re.search(r"\w@\w|\d:\d\d", text + below[0].text)
        if (
            is_field
            or (_FIELD.match(text) and not text.endswith(_COLONS) and next_is_field)
            or _SEPARATOR.fullmatch(text)
        ):
            headings.add(line)
        elif text.endswith((*_COLONS, ">")):
            wrapped = [line]
            while above and _may_head(head := above.pop()) and _ADDRESS_OR_TIME.search(head.text):
                if head in before_a_gap:  # it is his, as the last line of a signature may be
                    break
                wrapped.append(head)
            quotes = text.endswith(_COLONS) and any(each.marked for each in below)
            if quotes or any(_ADDRESS_OR_TIME.search(each.text) for each in wrapped):
                headings.update(wrapped)
    return headings


def mark_zones(lines: Sequence[Line], key: str, memory: Memory) -> None:
    """Give each line its zone. `key` is in the judge's last line, which ends a quotation that has no marks."""
    headings = _headings(lines)
    unmarked_quotes = 0
    """How many quotations without marks are open. Only that of the judge's own message shows where it ends."""
    judges: Line | None = None
    before, has_heading = Line(""), False
    for line in lines:
        if OPENING_LINE in line.text:
            judges = line
        if judges and (line.marked or not judges.marked):
            line.zone = Zone.JUDGE
        elif line.marked and line not in headings:
            line.zone = Zone.QUOTED if has_heading else Zone.PASTED
        elif line in headings:
            line.zone, has_heading = Zone.HEADING, True
            if before.zone is not Zone.HEADING:
                unmarked_quotes += 1
        elif unmarked_quotes:
            line.zone = Zone.QUOTED
        elif judges and line.text and before.zone is Zone.JUDGE and memory.has_sent(before.text, line.text):
            line.zone = Zone.JUDGE  # a quoted line was wrapped again, and its tail has no mark
        if line.marked and before.zone is Zone.HEADING:
            unmarked_quotes = 0
        if judges and key and squeezed([closing_line(key)]) in squeezed([before.text[-40:], line.text[:80]]):
            unmarked_quotes, judges = max(unmarked_quotes - 1, 0), None
        before = line if line.text else before
    _claim_new_text(lines, memory)


def _claim_new_text(lines: Sequence[Line], memory: Memory) -> None:
    """Count marked lines as his own where the marks came of indenting, pasting, or a path wrapped before a `>`."""
    above = Line("")
    for (zone, marked), group in groupby(lines, key=lambda line: (line.zone, line.marked)):
        run = list(group)
        interrupts_him = marked and above.zone is Zone.OWN and bool(above.text)
        is_tail = interrupts_him and len(run) <= 2 and (was_full(above, run[0]) or _PATH.fullmatch(run[0].text))
        is_headless = zone is Zone.PASTED or (zone is Zone.QUOTED and interrupts_him)
        if is_tail or (is_headless and not all(memory.knows(line.text) for line in run)):
            for line in run:
                line.zone = Zone.OWN
        above = run[-1]
