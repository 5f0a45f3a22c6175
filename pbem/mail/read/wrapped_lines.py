"""Joining the lines that a mail program broke. What cannot be told from two lines is left for the receipt to name."""

import re
from collections.abc import Sequence

from msgspec import Struct

from pbem import limits
from pbem.engine.reader import keyword
from pbem.mail.read.likeness import Likeness
from pbem.mail.read.lines import NARROWEST_MARGIN, Line
from pbem.mail.read.requests import is_request
from pbem.notation.blocks import Tail, is_end, is_header, statements

_USUAL_MARGIN, _WIDEST_MARGIN = 72, 80
_BROKEN_OFF = re.compile(r"(?i)(,|\b(and|or|but|if|unless|else|otherwise|maybe|perhaps|to|the|with|let))$")
_UNFINISHED = re.compile(r"\b(and|or|but|if|unless|the|an?|of|my|your|our|their)$")
_LONG_DISPATCH = (
    "A line below a dispatch looks like an order, so it was not joined to it. If it is part of the dispatch, begin it "
    'with "dispatch NAME:" too.'
)


def was_full(line: Line, following: Line) -> bool:
    """Whether a mail program may have broken the line, since the next word would not have fitted."""
    word = following.text.partition(" ")[0]
    return bool(word) and (
        line.flows or (0 < line.width <= _WIDEST_MARGIN and line.width + 1 + len(word) > NARROWEST_MARGIN)
    )


def _is_speech(text: str) -> bool:
    is_candidate = re.search("(?i)dispatch|protest", text)
    return bool(is_candidate) and any(keyword(each.text) in ("dispatch", "protest") for each in statements(text))


def has_free_text(text: str) -> bool:
    return "#" in text or _is_speech(text)


def ends_block(lines: Sequence[Line], index: int) -> bool:
    """Whether this is a block's last line. A dispatch wrapped just before the word "end" has the true one to come."""
    if not is_end(lines[index].text):
        return False
    start = index
    while start and index - start < 60 and was_full(lines[start - 1], lines[start]):
        start -= 1
    if not any(has_free_text(line.text) for line in lines[start:index]):
        return True
    alike = (line.text for line in lines[index + 1 : index + 500] if line.zone is lines[index].zone)
    return not is_end(next((text for text in alike if is_end(text) or is_header(text)), ""))


class Joined(Struct):
    texts: list[str] = []
    tails: dict[int, Tail] = {}
    """By its place in `texts`, each line that reads as an order but may be the rest of the text above."""
    remarks: list[str] = []


def joined(lines: Sequence[Line], likeness: Likeness, form: Sequence[str]) -> Joined:
    """The lines as they were typed. The comments of the order `form` are known by their words, wherever broken."""
    result, form_text = Joined(), "".join(f"\n{''.join(line.split())}" for line in form) + "\n"
    widest = max((line.width for line in lines if not line.text.startswith("#")), default=0)
    widest = max([widest, *(line.width for line in lines if line.width > _WIDEST_MARGIN and not line.marked)])
    for before, line in zip([Line(""), *lines], lines, strict=False):
        head = result.texts[-1] if result.texts else ""
        whole = head + line.text if re.search(r"[^\W\d]-$", head[-2:]) else f"{head} {line.text}"
        if head.startswith("#") and f"\n{''.join(head.split())}\n" in form_text:
            joins = False
        elif head.startswith("#") and line.text and f"\n{''.join(whole.split())}" in form_text:
            joins = True
        elif len(head) > limits.LINE_LENGTH or line.text.startswith("#") or not was_full(before, line):
            joins = False
        elif has_free_text(head):
            joins = _goes_on_speaking(result, before, line, likeness, widest)
        elif is_request(line.text):
            joins = False
        elif likeness.reads(line.text):
            joins = not likeness.reads(head) and likeness.reads(whole)
        else:
            joins = likeness.reads(whole) or not likeness.is_attempt(line.text)
        if joins:
            result.texts[-1] = whole
        else:
            result.texts.append(line.text)
    return result


def _goes_on_speaking(result: Joined, before: Line, line: Line, likeness: Likeness, widest: int) -> bool:
    """Whether a line is the rest of the dispatch or comment above it. If that is in doubt, `result` is told."""
    head, tail = result.texts[-1], line.text
    if head[-1].isalpha() and re.fullmatch(r"[a-z]+[.!?]", tail) and not likeness.names_something(tail):
        return True  # the last word of a sentence, even if it is "pass" or "go"
    if is_end(tail):
        return True
    if is_request(tail) or _is_speech(tail):
        return False
    is_at_margin = widest <= _WIDEST_MARGIN and before.width + 1 + len(tail.partition(" ")[0]) > widest
    if likeness.reads(tail):
        is_likely = before.width + 1 + len(tail.partition(" ")[0]) > _USUAL_MARGIN
        if (before.flows or (is_at_margin and is_likely)) and not head.endswith((".", "!", "?")):
            is_probable = _BROKEN_OFF.search(head[-20:]) or keyword(tail) == "resign"
            result.tails[len(result.texts)] = Tail.PROBABLY if is_probable else Tail.PERHAPS
        return False
    if _is_speech(head):
        surely_goes_on = before.flows or (is_at_margin and _UNFINISHED.search(head[-20:]))
        is_prose = surely_goes_on or (is_at_margin and not likeness.names_something(tail))
        if is_prose and not likeness.may_be_order(tail):
            return True
        result.remarks.append(_LONG_DISPATCH)
        return False
    if likeness.is_attempt(tail):
        return False
    result.remarks.append(f'"{tail[:80]}" was read as the rest of the comment before it.')
    return True
