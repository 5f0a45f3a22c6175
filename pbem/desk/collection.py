"""From a mailbox to the games that share it. Each game keeps its own place, so one that is left out misses nothing."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

import msgspec
from msgspec import Struct

from pbem import clock
from pbem.desk.journal import keep_private, mail_folder
from pbem.desk.office import Office
from pbem.desk.routing import addressed, likeliest
from pbem.desk.tray import Tray
from pbem.judge.settings.reader import Account
from pbem.mail.read.letter import read_letter
from pbem.mail.transport.mailboxes import Fetched, Mailbox, open_mailbox
from pbem.notation.durations import DAY, HOUR

_BOOKMARK = "bookmark.json"
_STALE = 2 * DAY
"""An older message that names no game is not worth an answer."""
Guard = Callable[[Office], AbstractContextManager[None]]
"""Keeps one game's failure from the others."""


class _Bookmark(Struct):
    edition: str
    position: int


def _position(office: Office, mailbox: Mailbox) -> int | None:
    """Without one, all mail since the game began is fetched again. That is slow, but harmless."""
    try:
        bookmark = msgspec.json.decode((mail_folder(office.root) / _BOOKMARK).read_bytes(), type=_Bookmark)
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    return bookmark.position if bookmark.edition == mailbox.edition else None


def fetch(account: Account, offices: Sequence[Office], guard: Guard) -> list[Office]:
    """Store each game's new mail in its tray. Returns the games that now have all of theirs."""
    with open_mailbox(account) as mailbox:
        positions = {office: _position(office, mailbox) for office in offices}
        began = {office: office.began - HOUR for office in offices if positions[office] is None}
        known = [position for position in positions.values() if position is not None]
        served, any_came = set(offices), False

        def is_new(office: Office, message: Fetched) -> bool:
            position = positions[office]
            return message.arrival >= began[office] if position is None else message.position > position

        for message in mailbox.fetch(min(known, default=None), min(began.values(), default=None)):
            letter, any_came = read_letter(message.data), True
            named = addressed(letter, offices)
            guessed = likeliest(letter, offices) if not named and message.arrival > clock.now() - _STALE else []
            games = [office for office in named or guessed if is_new(office, message)]
            for office in served.intersection(games):
                served.remove(office)
                with guard(office), office.game.locked():
                    Tray(office.root).store(letter.id, message.data, message.arrival)
                    served.add(office)
            if named and games and served.issuperset(games) and not letter.machine:
                mailbox.mark_read(message)
        for office in served:
            if any_came or office in began:
                with guard(office), office.game.locked():
                    keep_private(office.root, _BOOKMARK, msgspec.json.encode(_Bookmark(mailbox.edition, mailbox.end)))
    return [office for office in offices if office in served]
