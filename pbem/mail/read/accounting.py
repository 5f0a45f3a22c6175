"""Accounting for the lines of a message that were not run, so that none vanishes without a word."""

from collections.abc import Iterable, Sequence

from pbem import limits
from pbem.mail.read.candidates import is_end_alone
from pbem.mail.read.likeness import Likeness
from pbem.mail.read.lines import Line, Zone
from pbem.mail.read.quotations import Memory, squeezed
from pbem.notation.text import fold


class Unrun:
    """The lines that a player wrote and that were not run."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.overlooked: list[str] = []
        """Those that name a unit or a hex, or seem meant as orders."""
        self.passed_over: list[str] = []
        """The others."""

    def add_comments(self, texts: Iterable[str], form: Sequence[str]) -> None:
        """The comments among a block's lines. An order that is typed on a line of the form is part of one."""
        of_the_form = {squeezed([line]) for line in form}
        starts = {tuple(fold(line).split()[:2]) for line in form}
        for text in texts:
            if text.startswith("#") and squeezed([text]) not in of_the_form and not self._memory.has_sent(text):
                is_altered = tuple(fold(text).split()[:2]) in starts
                (self.overlooked if is_altered else self.passed_over).append(text)

    def add_struck(self, lines: Iterable[Line]) -> None:
        self.passed_over += [f"{line.struck} (struck out)" for line in lines if line.struck and line.zone is Zone.OWN]

    def add(self, lines: Iterable[Line], likeness: Likeness) -> None:
        for line in lines:
            if line.zone is Zone.HEADING or not squeezed([line.text]) or is_end_alone(line):
                continue
            if len(self.overlooked) < limits.ERRORS_LISTED and self._is_weighty(line, likeness):
                self.overlooked.append(line.text)
            elif line.zone is Zone.OWN:
                self.passed_over.append(line.text)

    def _is_weighty(self, line: Line, likeness: Likeness) -> bool:
        text = line.text
        if line.zone is Zone.OWN:
            return likeness.names_something(text) or likeness.is_attempt(text)
        if line.zone is Zone.PASTED:  # known text, but he may have meant it
            return likeness.is_attempt(text) or (len(text.split()) <= 3 and likeness.names_something(text))
        return not self._memory.knows(text) and (likeness.names_something(text) or likeness.is_attempt(text))
