"""Accounting for the lines of a message that were not run, so that none vanishes without a word."""

from collections.abc import Iterable, Sequence, Set

from pbem import limits
from pbem.mail.read.candidates import is_end_alone
from pbem.mail.read.likeness import Likeness
from pbem.mail.read.lines import Line, Zone
from pbem.mail.read.quotations import Memory, squeezed
from pbem.mail.read.requests import is_request
from pbem.notation.text import fold


class Unrun:
    """The lines that a player wrote and that were not run."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.overlooked: list[str] = []
        """The lines that name a unit or a hex, or seem meant as orders."""
        self.passed_over: list[str] = []
        """All the other lines."""

    def add_comments(self, texts: Iterable[str], form: Sequence[str]) -> None:
        """List a block's own comments. One that is an altered line of the form may hide an order, and is overlooked."""
        of_the_form = {squeezed([line]) for line in form}
        starts = {tuple(fold(line).split()[:2]) for line in form}
        for text in texts:
            if text.startswith("#") and squeezed([text]) not in of_the_form and not self._memory.has_sent(text):
                is_altered = tuple(fold(text).split()[:2]) in starts
                (self.overlooked if is_altered else self.passed_over).append(text)

    def add_struck(self, lines: Iterable[Line]) -> None:
        self.passed_over += [f"{line.struck} (struck out)" for line in lines if line.struck and line.zone is Zone.OWN]

    def add(self, lines: Iterable[Line], settled: Set[Line], likeness: Likeness) -> None:
        """List the lines of a text, but for those that are `settled` and those that he quotes."""
        filled = [line for line in lines if squeezed([line.text])]
        for before, line, after in zip([Line(""), *filled], filled, [*filled[1:], Line("")], strict=False):
            if line.zone is Zone.HEADING:
                if self._is_new(line, after) or likeness.names_something(line.text):
                    self.passed_over.append(f"{line.text} (taken for the heading of a quotation)")
            elif line in settled or is_end_alone(line):
                continue
            elif len(self.overlooked) < limits.ERRORS_LISTED and self._is_weighty(line, likeness):
                self.overlooked.append(line.text)
            elif line.zone is Zone.OWN or self._is_new(before, line):
                self.passed_over.append(line.text)

    def _is_new(self, before: Line, line: Line) -> bool:
        """Whether a line below a heading is unmarked and unknown. A word such as "go" is known only in its context."""
        context = [before.text] if is_request(line.text) and before.zone is not Zone.HEADING else []
        return line.zone is Zone.QUOTED and not line.marked and not self._memory.knows(*context, line.text)

    def _is_weighty(self, line: Line, likeness: Likeness) -> bool:
        text = line.text
        if line.zone is Zone.OWN:
            return likeness.names_something(text) or likeness.is_attempt(text)
        if line.zone is Zone.PASTED:  # known text, but he may have meant it
            return likeness.is_attempt(text) or (len(text.split()) <= 3 and likeness.names_something(text))
        return not self._memory.knows(text) and (likeness.names_something(text) or likeness.is_attempt(text))
