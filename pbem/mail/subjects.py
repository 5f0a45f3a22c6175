"""What the judge's messages carry so that a reply finds its way back: the subject, and two lines of their own."""

import re
from collections.abc import Iterator

from msgspec import Struct

from pbem.engine.views import AnyView
from pbem.notation.text import fold

OPENING_LINE = "[pbem] To answer, press Reply and write above this line."
SEAT_HEADER = "X-Pbem-Seat"
_NAMES = r"([\w.-]{1,100})\]? ([\w-]{1,40}) step:? ([0-9]{1,9})(?: key:? (\w{4}[-\u2010-\u2015 ]?\w{4}))?"
PLEDGE, PROPOSAL = "pledge", "proposal"
NOT_TAKEN = "no orders taken"
"""The topic of an answer that refuses a message whole."""
_CODE = re.compile(rf"\b({PLEDGE}|{PROPOSAL})\W{{1,3}}" + "[- ]{0,2}".join(["([a-z2-7]{4})"] * 4))
_TAG = re.compile(rf"(?<![\w.-]){_NAMES}")
_FIRST_LINE_OF_A_BLOCK = re.compile(rf"(?i)\W{{0,9}}orders:? {_NAMES}(?: add\b)?[.!]?")


class Tag(Struct, frozen=True):
    """What a subject, or the first line of a block, names."""

    game: str
    commander: str
    step: int
    key: str

    @property
    def header(self) -> str:
        return f"orders {self.game} {self.commander} step {self.step}" + (f" key {self.key}" if self.key else "")


def subject(view: AnyView, topic: str) -> str:
    seal = view.seal
    if view.outcome or view.reader.resigned:
        return f"[{seal.game}] {view.reader.name} step {seal.step}: {topic}"
    return _keyed(view, topic)


def asking_subject(view: AnyView, topic: str, code: str) -> str:
    """For a pledge or a proposal. It has the key even when the game is over, since a rewind may be proposed."""
    return _keyed(view, f"{topic} {code}")


def _keyed(view: AnyView, topic: str) -> str:
    seal = view.seal
    return f"[{seal.game}] {view.reader.name} step {seal.step + 1} key {seal.key}: {topic}"


def code_in(subject: str) -> tuple[str, str]:
    """`PLEDGE` or `PROPOSAL`, and the code, if a subject names one; or else two empty strings."""
    match = _CODE.search(fold(subject))
    return (match[1], "-".join(match.groups()[1:]).upper()) if match else ("", "")


def _tag(match: re.Match[str]) -> Tag:
    return Tag(fold(match[1]), fold(match[2]), int(match[3]), fold(match[4] or "").upper())


def tags_in(text: str) -> Iterator[Tag]:
    return map(_tag, _TAG.finditer(fold(text)))


def tag_in(subject: str) -> Tag | None:
    return next(tags_in(subject), None)


def first_line_in(line: str) -> tuple[Tag | None, str]:
    """What a line names if it begins as the first line of a block does, and the rest of it."""
    match = _FIRST_LINE_OF_A_BLOCK.match(line)
    return (_tag(match), line[match.end() :].strip()) if match else (None, "")


def closing_line(key: str) -> str:
    """The last line of a message. It holds the key, so that no dispatch in the message can pass for it."""
    return f"[pbem] End of message {key}."
