"""One statement as a run of words, read from left to right."""

import re
from collections.abc import Iterable

from pbem.notation.text import fold, plain

_SEPARATORS = re.compile(r"(?<![-=])[-=]*>|[,()\[\]&+\u2190-\u21ff\u2794-\u27bf\u27f0-\u27ff\u2b95]")
_DASH_BETWEEN_HEXES = re.compile(r"(?<![\w/])(\d{3,6})-+(?=\d{3,6}(?![\w/]))")
_HEX = re.compile(r"[0-9]{3,6}")


def looks_like_hex(word: str) -> bool:
    """Whether a word is three to six digits. Three count, since a hex may have lost its leading zero."""
    return bool(_HEX.fullmatch(word))


def split(statement: str) -> list[str]:
    """A statement's words. Commas, arrows, brackets and dashes between hexes only separate; a colon is a word."""
    text = _SEPARATORS.sub(" ", plain(statement)).replace(":", " : ")
    pieces = (piece.strip("-").rstrip(".!") for piece in _DASH_BETWEEN_HEXES.sub(r"\1 ", text).split())
    return [piece for piece in pieces if piece]


class Words:
    """A run of words that is read from the left. They keep their spelling for messages, and are compared folded."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = list(words)
        self._next = 0

    def __bool__(self) -> bool:
        return self._next < len(self._words)

    def __len__(self) -> int:
        return len(self._words) - self._next

    def peek(self, ahead: int = 0) -> str:
        """The coming word, folded; empty at the end."""
        index = self._next + ahead
        return fold(self._words[index]) if index < len(self._words) else ""

    def take(self) -> str:
        """The coming word as it was typed; empty at the end."""
        if not self:
            return ""
        self._next += 1
        return self._words[self._next - 1]

    def accept(self, *choices: str) -> bool:
        """Take the coming word if it is one of these."""
        return self.peek() in choices and bool(self.take())

    def until(self, stop: str) -> "Words":
        """Take the words up to `stop`, which is dropped, or all of them."""
        taken = []
        while self and not self.accept(stop):
            taken.append(self.take())
        return Words(taken)

    def rest(self) -> list[str]:
        """What has not been taken."""
        return self._words[self._next :]
