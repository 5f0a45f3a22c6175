"""Finding the order blocks in a text, and the numbered statements in each."""

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice

from msgspec import Struct

from pbem import limits
from pbem.notation.text import fold, printable, uncoloured
from pbem.notation.words import split

_BULLET = r"[-*+\u00b7\u2010-\u2015\u2022\u2023\u2043\u2212\u25a0-\u25ff\uf0a7\uf0b7]+|\(?\d{1,3}[.)]"
_PIECE = re.compile(rf"[ ;]*(?:{_BULLET})? ?([^;#]*)([;#]?)")
_FREE_TEXT = ("dispatch", "protest")
_HEADER = re.compile(r"orders (\S+) (\S+) step ([0-9]{1,9})(?: key (.+?))??( add)?")
_LOOKALIKES = str.maketrans("OIL", "011", "- ")


class Tail(StrEnum):
    """Whether a line is the rest of a comment or dispatch that a mail program wrapped, though it reads as an order."""

    NO = "no"
    PERHAPS = "perhaps"
    PROBABLY = "probably"


class Statement(Struct, frozen=True):
    line: int
    text: str
    open_ended: bool = False
    """Whether it runs to the end of its line, so that a mail program may have wrapped it."""
    tail: Tail = Tail.NO


class Header(Struct, frozen=True):
    game: str
    commander: str
    step: int
    key: str
    add: bool


class Block(Struct):
    line: int
    header: Header | None
    """None if the first line was meant as a header but cannot be read."""
    statements: list[Statement] = []
    closed: bool = False
    text: str = ""


def same_key(typed: str, key: str) -> bool:
    """Whether two keys are one. Case, the dash, and O for 0 or I and L for 1 make no difference."""
    return typed.upper().translate(_LOOKALIKES) == key.upper().translate(_LOOKALIKES)


def statements(text: str) -> Iterator[Statement]:
    """Every statement of a text, without comments, bullets and list numbers."""
    for number, line in enumerate(uncoloured(text).split("\n"), start=1):
        for piece in _PIECE.finditer(line := printable(line)) if line else ():
            body, mark = piece.groups()
            if split(body[: limits.LINE_LENGTH]) or len(body) > limits.LINE_LENGTH:
                start = piece.start(1)
                if any(fold(word) in _FREE_TEXT for word in split(line[start : start + 12])[:1]):
                    # A player's own words may hold ; and "#3". Only a free-standing # begins a comment.
                    body, *comment = re.split(r" #+(?: |$)", line[start:], maxsplit=1)
                    yield Statement(number, body, open_ended=not comment)
                    break
                yield Statement(number, body.strip(), open_ended=not mark)
            if mark != ";":
                break


def _folded(statement: Statement) -> str:
    """A statement's words, folded, if it could be the first or last line of a block; otherwise empty."""
    if statement.text.startswith(">") or len(statement.text) > limits.LINE_LENGTH:  # quoted, or refused later
        return ""
    text = fold(statement.text)
    return " ".join(word for word in split(text) if word != ":") if "end" in text or "orders" in text else ""


def _header(words: str) -> Header | None:
    match = _HEADER.fullmatch(words)
    if not match:
        return None
    game, commander, step, key, add = match.groups()
    return Header(game, commander, int(step), key or "", bool(add))


def _meant_as_header(words: str) -> bool:
    """Whether a line is meant to begin a block. Prose may begin with "Orders" too, so it needs a step or a key."""
    return bool(re.match(r"orders (\S+ \S+ step [0-9]|(\S+ ){1,5}key \w{4}-\w{4})", words))


def is_header(line: str) -> bool:
    """Whether a line begins a block."""
    return "orders" in fold(line) and any(
        _meant_as_header(_folded(statement)) for statement in islice(statements(line), 1)
    )


def is_end(line: str) -> bool:
    return "end" in fold(line) and any(_folded(statement) == "end" for statement in statements(line))


def find_blocks(text: str) -> list[Block]:
    """The blocks from `orders ...` to `end`. Text outside them is ignored."""
    lines = text.split("\n")
    blocks: list[Block] = []
    current: Block | None = None
    for statement in statements(text):
        words = _folded(statement)
        if _meant_as_header(words):
            current = Block(statement.line, _header(words))
            blocks.append(current)
        elif current and words == "end":
            current.closed = True
            current.text = "\n".join(lines[current.line - 1 : statement.line]) + "\n"
            current = None
        elif current:
            current.statements.append(statement)
    return blocks


def near_miss(text: str) -> Statement | None:
    """In a text with no block, the line that may have been meant to open one."""
    return next((s for s in statements(text) if re.match(r"[> ]*orders?\b", fold(s.text))), None)
