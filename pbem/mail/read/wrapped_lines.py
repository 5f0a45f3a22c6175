"""Joining the lines that a mail program broke. What cannot be told from two orders is left to the receipt."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from pbem import limits
from pbem.engine.reader import ASIDES, Reader, keyword
from pbem.engine.refusals import Fault
from pbem.mail.read.quotations import Line
from pbem.mail.read.requests import is_request
from pbem.notation.blocks import Tail, statements
from pbem.notation.words import Words, split
from pbem.reports.form import form

_NARROWEST, _WIDEST = 60, 80
_USUAL = 72
"""Few programs wrap sooner."""
_BROKEN_OFF = re.compile(r"(?i)(,|\b(and|or|but|if|unless|else|otherwise|maybe|perhaps|to|the|with|let))$")
_KEYWORDS = (*ASIDES, "pause", "pass", "cancel", "if")


def was_full(line: Line, following: Line) -> bool:
    """Whether the next word would not have fitted."""
    word = following.text.partition(" ")[0]
    return bool(word) and line.width <= _WIDEST and line.width + 1 + len(word) > _NARROWEST


def has_free_text(text: str) -> bool:
    return "#" in text or any(keyword(each.text) in ("dispatch", "protest") for each in statements(text))


def reads(reader: Reader, text: str) -> bool:
    """Whether a line can be understood, legal or not."""
    refusals = [reader.read(statement).refusal for statement in statements(text)]
    return all(not refusal or refusal.cause.fault is Fault.ILLEGAL for refusal in refusals)


class Joiner:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        lines = form(reader.view, reader.rules.narrator(reader.view))
        self._form = {" ".join(line.split()) for line in lines}
        self._sorted_form = sorted(self._form)
        self.remarks: list[str] = []
        self.tails: dict[int, Tail] = {}
        """By its place among the joined lines, each that reads as an order but may be the rest of the text above."""

    def joined(self, lines: Sequence[Line]) -> list[str]:
        texts: list[str] = []
        widest = {quoted: max((n.width for n in lines if n.quoted == quoted), default=0) for quoted in (False, True)}
        for index, line in enumerate(lines):
            if index and (whole := self._whole(texts[-1], lines[index - 1], line)):
                texts[-1] = whole
                continue
            if index and (tail := self._tail(texts[-1], lines[index - 1], line, widest[line.quoted])) is not Tail.NO:
                self.tails[len(texts)] = tail
            texts.append(line.text)
        return texts

    def _tail(self, head: str, before: Line, line: Line, widest: int) -> Tail:
        """The margin is no nearer than the end of the widest line, and a text with a very wide one was not wrapped."""
        needed = before.width + 1 + len(line.text.partition(" ")[0])
        if not (was_full(before, line) and widest <= _WIDEST and needed > max(widest, _USUAL)):
            return Tail.NO
        if head in self._form or head.endswith((".", "!", "?")) or not has_free_text(head):
            return Tail.NO
        if not reads(self._reader, line.text) or keyword(line.text) in ("dispatch", "protest"):
            return Tail.NO
        return Tail.PROBABLY if _BROKEN_OFF.search(head) or keyword(line.text) == "resign" else Tail.PERHAPS

    def _whole(self, head: str, before: Line, line: Line) -> str:
        """The two as one line; empty if they are two."""
        tail = line.text
        whole = head + " " * (not re.search(r"[^\W\d]-$", head)) + tail
        if head.startswith("#") and head in self._form:
            return ""
        if head.startswith("#") and tail and self._begins_a_line_of_the_form(whole):
            return whole
        if len(head) > limits.LINE_LENGTH or not was_full(before, line) or tail.startswith("#"):
            return ""
        if has_free_text(head) and head[-1].isalpha() and re.fullmatch(r"[a-z]+[.!?]", tail):
            return whole  # the last word of a sentence, even if it is "pass" or "go"
        if is_request(tail):
            return ""
        if has_free_text(head):
            if self._stands_alone(tail):
                return ""
            self.remarks += [f'"{tail[:80]}" was read as the rest of the comment before it.'] * ("#" in head)
            return whole
        if reads(self._reader, tail):
            return whole if not reads(self._reader, head) and reads(self._reader, whole) else ""
        return whole if reads(self._reader, whole) or not self._stands_alone(tail) else ""

    def _begins_a_line_of_the_form(self, text: str) -> bool:
        place = bisect_left(self._sorted_form, text)
        return any(line.startswith(text) for line in self._sorted_form[place : place + 1])

    def _stands_alone(self, text: str) -> bool:
        """Whether it is an order, or an attempt at one: prose seldom has both a verb in second place and a number."""
        words = Words(split(next((statement.text for statement in statements(text)), "")))
        is_subject, has_verb = self._reader.names.is_subject(words.peek()), words.peek(1) in self._reader.language.verbs
        has_hex = bool(re.search(r"\b\d{4,6}\b", text)) or any(map(self._reader.language.hexes_in, words.rest()))
        signs = (is_subject or words.peek() in _KEYWORDS, has_verb, has_hex)
        return reads(self._reader, text) or sum(signs) > 1 or words.peek() in ("standing", "dispatch", "protest")
