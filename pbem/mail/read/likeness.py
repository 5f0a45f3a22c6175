"""How much a line looks like an order, to one commander in one position."""

import re
from itertools import pairwise

from pbem import limits
from pbem.engine.reader import ASIDES, Reader
from pbem.engine.refusals import Fault, Refusal
from pbem.engine.seats import ALL
from pbem.mail.read.requests import is_request
from pbem.notation.blocks import statements
from pbem.notation.text import fold, suggestion
from pbem.notation.words import looks_like_hex, split

_KEYWORDS = (*ASIDES, "pause", "cancel")
_TIME = re.compile(r"\d:\d\d")


def _words(text: str) -> list[str]:
    """Those of its first statement."""
    first = next(statements(text[: limits.LINE_LENGTH]), None)
    return [fold(word) for word in split(first.text)] if first else []


class Likeness:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._names = {name for piece in reader.names.pieces for name in (piece.name, *piece.groups)}
        self._suggestions_left = limits.ERRORS_LISTED

    def reads(self, text: str) -> bool:
        """Whether a line can be understood, legal or not."""
        refusals = (self._reader.read(statement).refusal for statement in statements(text))
        return all(not refusal or refusal.cause.fault is Fault.ILLEGAL for refusal in refusals)

    def _is_name(self, word: str) -> bool:
        names = self._reader.names
        return word != ALL and (names.is_subject(word) or names.is_target(word))

    def _is_location(self, word: str) -> bool:
        try:
            return bool(self._reader.language.location(word))
        except Refusal:
            return False

    def _is_nearly_a_name(self, word: str) -> bool:
        """Searching an army is slow, so past a limit every word is taken to be."""
        self._suggestions_left -= 1
        return self._suggestions_left < 0 or bool(suggestion(word, self._names))

    def names_something(self, text: str) -> bool:
        """Whether it holds a unit's name, a hex or a town. Beside a time of day, a number is a year."""
        words = [fold(word) for word in split(text[: limits.LINE_LENGTH].replace("#", " ").replace(";", " "))]
        return any(self._is_name(word) or (self._is_location(word) and not _TIME.search(text)) for word in words)

    def is_attempt(self, text: str) -> bool:
        """Whether it is an order, or plainly meant as one."""
        words, verbs = _words(text), self._reader.language.verbs
        if not words or is_request(text):
            return False
        if words[0] in _KEYWORDS or self.reads(text):
            return True
        is_subject = self._reader.names.is_subject
        if any(is_subject(word) and verb in verbs for word, verb in pairwise(words)):
            return True
        has_verb = any(word in verbs for word in words[:3])
        has_location = any(looks_like_hex(word) or self._is_location(word) for word in words[1:4])
        if self._is_name(words[0]):
            return has_verb or has_location or not text.endswith((",", ":"))
        return has_verb and (has_location or self._is_nearly_a_name(words[0]))

    def has_verb_or_location(self, text: str) -> bool:
        """Whether it has what makes a name into an order: a verb near its start, or a hex or town."""
        words = _words(text)
        has_verb = any(word in self._reader.language.verbs for word in words[:3])
        return has_verb or any(looks_like_hex(word) or self._is_location(word) for word in words)

    def is_prose(self, text: str) -> bool:
        """Whether it cannot be an order, however badly mistyped."""
        first = next(iter(_words(text)), "")
        if self.names_something(text) or self.has_verb_or_location(text) or self.is_attempt(text):
            return False
        return first not in (ALL, "if") and not self._is_nearly_a_name(first)
