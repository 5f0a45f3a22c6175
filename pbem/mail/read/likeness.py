"""How much a line looks like an order, to one commander in one position."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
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
_HEX_WITHIN = re.compile(r"[0-9]{3}")


def _words(text: str) -> list[str]:
    """The words of a line's first statement, folded."""
    first = next(statements(text[: limits.LINE_LENGTH]), None)
    return [fold(word) for word in split(first.text)] if first else []


def _is_slip_for(word: str, known: Iterable[str]) -> bool:
    """Whether a word is one of these, give or take a letter."""
    return bool(get_close_matches(word[:40], known, n=1, cutoff=0.8))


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
        """Whether a word is like a unit's name. Searching an army is slow, so past a limit every word counts as one."""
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

    def may_be_order(self, text: str) -> bool:
        """Whether it could be an order, however badly mistyped. A name further on in a line does not make it one."""
        words, verbs = _words(text), self._reader.language.verbs
        first, second, *_ = *words, "", ""
        return (
            self.is_attempt(text)
            or first in (ALL, "if")
            or any(word in verbs for word in words[:3])
            or any(_HEX_WITHIN.search(word) or self._is_location(word) for word in words)
            or _is_slip_for(first, _KEYWORDS)
            or _is_slip_for(second, verbs)
            or self._is_nearly_a_name(first)
        )
