"""What a mailbox offers, whether it is on an IMAP server or in a Maildir. Nothing in it is ever deleted."""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from pbem.errors import PbemError
from pbem.judge.settings.reader import Account

JUNK_NAMES = ("junk", "spam", "bulk", "bulk mail", "junk e-mail", "junk email")


class Fetched(Struct, frozen=True):
    data: bytes
    """The message; or if it is over the limit, `OVERSIZED` and its start."""
    arrival: float


class Withheld(PbemError):
    """One message could not be had, though the others may be."""


class Bookmark(Struct, frozen=True, omit_defaults=True):
    """How far one game has read one folder. It owes nothing to any clock."""

    edition: str
    """Names the folder and its numbering. The bookmark is void once the folder has another."""
    position: int = 0
    """IMAP: the highest UID that there was."""
    seen: str | None = None
    """Maildir: a short digest of the name of each message that there was."""
    left: tuple[str, ...] = ()
    """The names of those messages that are still to be read."""


class Folder(Protocol):
    title: str
    is_junk: bool
    edition: str

    def unread(self, bookmark: Bookmark | None, since: float) -> list[str]:
        """The names of the messages that a bookmark has not passed; with none, of those from about that time on."""

    def fetch(self, name: str) -> Fetched | None:
        """A message; None if it has been deleted. Raises `Withheld` if it is there and cannot be had."""

    def mark_read(self, name: str) -> None:
        """Flag a message as seen, as a courtesy to the umpire. A failure is ignored."""

    def bookmark(self, left: Collection[str]) -> Bookmark:
        """A bookmark that has passed all messages but these."""


class Mailbox(Protocol):
    def folders(self) -> Iterator[Folder]:
        """The judge's own folder, and then the provider's junk. Each can be used until the next is asked for."""


def open_mailbox(account: Account) -> AbstractContextManager[Mailbox]:
    if account.maildir:
        from pbem.mail.transport.maildir import Maildir

        return nullcontext(Maildir(Path(account.maildir)))
    from pbem.mail.transport.imap import connected

    return connected(account)
