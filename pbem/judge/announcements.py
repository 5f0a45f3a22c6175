"""What the umpire has said to his players. It is kept with the game, but is no step, and changes no key."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from pbem import limits
from pbem.engine.canonical import encode
from pbem.engine.prose import Passage, Section
from pbem.engine.seats import UMPIRE
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.judge.game import Game
from pbem.ledger import disk
from pbem.ledger.records import decoded
from pbem.notation.text import printable

ANNOUNCEMENTS = "announcements.json"


class Announcement(Struct, frozen=True):
    step: int
    """The last one written."""
    to: str
    """A commander; empty for all."""
    lines: Annotated[list[str], Meta(min_length=1)]

    def is_for(self, reader: str) -> bool:
        return self.to in ("", reader) or reader == UMPIRE.name


def announcements_section(announcements: Sequence[Announcement], reader: str) -> list[Section]:
    """For the foot of a log."""
    parts = [
        Passage(f"After step {each.step}, to {each.to or 'all'}:", quoted=" ".join(each.lines))
        for each in announcements
        if each.is_for(reader)
    ]
    return [Section("The umpire's announcements", parts)] if parts else []


def announcements_in(data: bytes, source: str) -> list[Announcement]:
    return decoded(data, list[Announcement], source)


def as_stored(announcements: Sequence[Announcement]) -> bytes:
    return msgspec.json.format(encode(announcements)) + b"\n"


def announcements_of(game: Game) -> list[Announcement]:
    path = game.store.root / ANNOUNCEMENTS
    return announcements_in(read_file(path, limits.VIEW_BYTES), str(path)) if path.exists() else []


def add_announcement(game: Game, text: str, to: str | None) -> Announcement:
    """Needs the lock."""
    if len(text) > limits.LETTER_LENGTH:
        raise PbemError(f"The announcement is over the limit of {limits.LETTER_LENGTH:,} characters.")
    if not (lines := list(filter(None, map(printable, text.splitlines())))):
        raise PbemError("The announcement is empty.")
    announcement = Announcement(game.number, "" if to is None else game.seat(to).name, lines)
    disk.replace_file(game.store.root / ANNOUNCEMENTS, as_stored([*announcements_of(game), announcement]))
    return announcement
