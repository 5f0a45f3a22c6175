"""The stretches of a text that may be blocks of orders."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import dropwhile, groupby, takewhile

from msgspec import Struct

from pbem.mail.read.likeness import Likeness
from pbem.mail.read.lines import Line, Zone
from pbem.mail.read.requests import is_request
from pbem.mail.read.wrapped_lines import ends_block
from pbem.notation.blocks import Header, find_blocks, is_end, is_header, statements

_LONGEST_PREAMBLE = 1_000
"""The most lines that are searched for the first order of a bare block."""


class Candidate(Struct, dict=True, eq=False):
    first: Line | None
    """Its first line; None if it is bare, and goes by the subject."""
    lines: list[Line] = []
    closed: bool = False

    @property
    def every_line(self) -> list[Line]:
        return [self.first, *self.lines] if self.first else self.lines

    @property
    def inner_lines(self) -> list[Line]:
        """The lines between its first line and its "end"."""
        return self.lines[:-1] if self.closed and self.lines and is_end_alone(self.lines[-1]) else self.lines

    @property
    def is_own(self) -> bool:
        return self.every_line[0].zone is Zone.OWN

    @cached_property
    def header(self) -> Header | None:
        return find_blocks(self.first.text)[0].header if self.first else None

    @cached_property
    def order_lines(self) -> list[Line]:
        """The lines that hold more than comments, requests and "end"."""
        return [line for line in self.every_line if any(_is_order(each.text) for each in statements(line.text))]


def _is_order(statement: str) -> bool:
    return not (is_request(statement) or is_end(statement) or is_header(statement))


def headed_blocks(lines: Sequence[Line]) -> Iterator[Candidate]:
    """The blocks that have a first line. One of his own leaves out whatever he quotes within it."""
    current: Candidate | None = None
    for index, line in enumerate(lines):
        if is_header(line.text):
            if current:
                yield _cut_short(current)
            current = Candidate(line, closed=is_end(line.text))
        elif current and (line.zone is Zone.OWN or not current.is_own):
            current.lines.append(line)
            current.closed = ends_block(lines, index)
        if current and current.closed:
            yield current
            current = None
    if current:
        yield _cut_short(current)


def _cut_short(candidate: Candidate) -> Candidate:
    """A block that has no "end". If it is quoted, what he types below it is no part of it."""
    if not candidate.is_own:
        candidate.lines = [line for line in candidate.lines if line.zone is not Zone.OWN]
    return candidate


def bare_blocks(lines: Sequence[Line], likeness: Likeness) -> Iterator[Candidate]:
    """The blocks without a first line: the first below each heading, and two of his own, as one may be a quotation."""
    own = [line for line in lines if line.zone is Zone.OWN]
    for first in _bare(own, likeness):
        yield first
        yield from (each for each in _bare(own[own.index(first.lines[-1]) + 1 :], likeness) if each.closed)
    for zone, stretch in groupby((line for line in lines if line.text), key=lambda line: line.zone):
        if zone in (Zone.QUOTED, Zone.PASTED):
            yield from (each for each in _bare(list(stretch), likeness) if each.closed)


def _bare(lines: Sequence[Line], likeness: Likeness) -> Iterator[Candidate]:
    """The block, if any, that begins at the first line that is meant as an order: below any greeting or banner."""
    attempts = (index for index, line in enumerate(lines[:_LONGEST_PREAMBLE]) if likeness.is_attempt(line.text))
    start = next(attempts, _LONGEST_PREAMBLE if lines[_LONGEST_PREAMBLE:] else None)
    if start is None:
        return
    end = next((index for index in range(start, len(lines)) if ends_block(lines, index)), None)
    if end is not None:
        start = _start_of_order(lines, start, likeness)
        start -= len(_preamble(lines[:start], lines[start]))
        yield Candidate(None, list(lines[start : end + 1]), closed=True)
    elif start < _LONGEST_PREAMBLE:
        yield Candidate(None, [lines[start]])


def _preamble(above: Sequence[Line], first: Line) -> list[Line]:
    """The comments and requests just above a block's first order. Those above an indented quotation are not its own."""

    def belongs(line: Line) -> bool:
        is_aside = line.text.startswith("#") or is_request(line.text)
        return not line.text or (is_aside and (line.indented or not first.indented))

    nearest_first = list(takewhile(belongs, reversed(above)))
    return list(dropwhile(lambda line: not line.text, reversed(nearest_first)))


def _start_of_order(lines: Sequence[Line], index: int, likeness: Likeness) -> int:
    """Where the order on a line begins: on the line above, if that has its condition or more of its units."""
    above = next((each for each in reversed(range(index)) if lines[each].text), index)
    head = lines[above].text
    is_part = "#" not in head and likeness.names_something(head) and likeness.reads(f"{head} {lines[index].text}")
    return above if is_part else index


def is_end_alone(line: Line) -> bool:
    return is_end(line.text) and len(list(statements(line.text))) == 1
