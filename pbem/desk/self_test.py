"""Proving a mail account by its whole path: the judge writes to himself, and waits until he can read it."""

import os
import time
from contextlib import closing
from pathlib import Path

from pbem import clock
from pbem.engine.prose import Section
from pbem.errors import PbemError
from pbem.judge.settings.reader import Account
from pbem.mail.read.letter import read_head
from pbem.mail.transport.mailbox import Bookmark, open_mailbox
from pbem.mail.transport.outbox import Queued
from pbem.mail.transport.smtp import Carrier
from pbem.mail.write.message import Envelope, Outgoing, message_bytes

PATIENCE = 90
"""Seconds."""
_BETWEEN_LOOKS = 3
_TEXT = "pbem has sent this to itself, to try the account. You may delete it."


def mail_oneself(account: Account) -> str:
    """Returns the title of the folder that the message came to."""
    with open_mailbox(account) as mailbox:
        bookmarks = {folder.edition: folder.bookmark(()) for folder in mailbox.folders()}
    mark = os.urandom(6).hex()
    outgoing = Outgoing.of("the judge", f"pbem tries its account, {mark}", [Section("A trial", [_TEXT])])
    envelope = Envelope(account.address, account.address, f"<trial.{mark}@{account.address.partition('@')[2]}>", [])
    with closing(Carrier(account)) as carrier:
        if refused := carrier.carry(Queued(Path(), message_bytes(outgoing, envelope))):
            raise PbemError(f"{account.smtp} took the login, but not the message: {refused.reason}")
    for _ in range(PATIENCE // _BETWEEN_LOOKS):
        if title := _look_for(mark, account, bookmarks):
            return title
        time.sleep(_BETWEEN_LOOKS)
    raise PbemError(
        f"Both logins work, but the message to {account.address} has not come in {PATIENCE} seconds.",
        ["Check that this is the account's own address, and that no filter moves its mail out of the inbox."],
    )


def _look_for(mark: str, account: Account, bookmarks: dict[str, Bookmark]) -> str:
    with open_mailbox(account) as mailbox:
        for folder in mailbox.folders():
            for name in folder.unread(bookmarks.get(folder.edition), clock.now()):
                if (message := folder.fetch(name)) and mark in read_head(message.data).subject:
                    folder.mark_read(name)
                    return folder.title
    return ""
