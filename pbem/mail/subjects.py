"""What the judge's messages carry so that a reply finds its way back: the subject, and the first and last line."""

import re

from msgspec import Struct

from pbem.engine.views import AnyView
from pbem.notation.text import fold

FIRST_LINE = "[pbem] To answer, press Reply and write above this line."
_TAG = re.compile(r"(?i)([\w.-]+)\]? ([\w-]+) step ([0-9]{1,9})(?: key (\w{4}[- ]?\w{4}))?")


class Tag(Struct, frozen=True):
    game: str
    commander: str
    step: int
    key: str

    @property
    def header(self) -> str:
        return f"orders {self.game} {self.commander} step {self.step}" + f" key {self.key}" * bool(self.key)


def subject(view: AnyView, topic: str) -> str:
    seal = view.seal
    if view.outcome or view.reader.resigned:
        return f"[{seal.game}] {view.reader.name} step {seal.step}: {topic}"
    return f"[{seal.game}] {view.reader.name} step {seal.step + 1} key {seal.key}: {topic}"


def tag_in(subject: str) -> Tag | None:
    match = _TAG.search(fold(subject))
    return Tag(match[1], match[2], int(match[3]), (match[4] or "").upper()) if match else None


def last_line(key: str) -> str:
    """It holds the key, so that no dispatch in the message can pass for it."""
    return f"[pbem] End of message {key}."
