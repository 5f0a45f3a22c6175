"""A mailbox on an IMAP server."""

import unicodedata
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, date, datetime
from functools import cache

from imapclient import SEEN, IMAPClient, imap_utf7
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from pbem import clock, limits
from pbem.errors import PbemError
from pbem.judge.settings.reader import Account, Server
from pbem.mail.read.mime import start_only
from pbem.mail.transport import logins
from pbem.mail.transport.mailbox import JUNK_NAMES, Bookmark, Fetched, Folder, Mailbox, Withheld
from pbem.notation.durations import DAY


class _Mailbox:
    def __init__(self, account: Account, server: Server, client: IMAPClient) -> None:
        self.account, self.server, self.client = account, server, client

    def explained(self) -> AbstractContextManager[None]:
        return logins.explained(self.server, IMAPClientError)

    def folders(self) -> Iterator[Folder]:
        with self.explained():
            listed = self.client.list_folders()
        wanted = unicodedata.normalize("NFC", self.account.folder)
        own = next((name for _, _, name in listed if imap_utf7.encode(name) == wanted.encode()), wanted)
        yield ImapFolder(self, own, is_junk=False)
        for flags, separator, name in listed:
            marks = [flag.lower() for flag in flags]
            last = name.rpartition(separator.decode())[2] if separator else name
            if (rb"\junk" in marks or last.lower() in JUNK_NAMES) and rb"\noselect" not in marks and name != own:
                yield ImapFolder(self, name, is_junk=True)


class ImapFolder:
    def __init__(self, mailbox: _Mailbox, name: str, is_junk: bool) -> None:
        self.title, self.is_junk = name, is_junk
        self._mailbox, self._client = mailbox, mailbox.client
        self._search = cache(self._search_afresh)
        self._fetches = 0
        account, server = mailbox.account, mailbox.server
        with mailbox.explained():
            try:
                facts = self._client.select_folder(name)
            except IMAPClientAbortError:
                raise
            except IMAPClientError as error:
                raise PbemError(f'{server} has no folder "{name}": {logins.said(error)}') from None
        self.edition = f"{account.user} {server.host} {name if is_junk else account.folder} {facts.get(b'UIDVALIDITY')}"
        self._end = max(self._search("UID", "*"), default=0) if facts.get(b"EXISTS") else 0

    def _search_afresh(self, *criteria: str | int | date) -> list[int]:
        with self._mailbox.explained():
            return list(self._client.search(list(criteria)))

    def unread(self, bookmark: Bookmark | None, since: float) -> list[str]:
        if bookmark is None:  # the server counts in whole days of its own zone
            uids = set(self._search("SINCE", datetime.fromtimestamp(since - DAY, UTC).date()))
        else:
            later = self._search("UID", f"{bookmark.position + 1}:*") if bookmark.position < self._end else []
            uids = {uid for uid in later if uid > bookmark.position} | set(map(int, bookmark.left))
        return [str(uid) for uid in sorted(uids) if uid <= self._end]

    def fetch(self, name: str) -> Fetched | None:
        uid, why = int(name), "it sent nothing"
        is_large = uid in self._search("LARGER", limits.MESSAGE_BYTES)
        length = limits.HEADERS_LENGTH if is_large else limits.MESSAGE_BYTES + 1  # a server may only estimate
        with self._mailbox.explained():
            try:
                facts = self._client.fetch([uid], ["INTERNALDATE", f"BODY.PEEK[]<0.{length}>"]).get(uid, {})
            except IMAPClientAbortError:
                raise
            except IMAPClientError as error:
                facts, why = {}, logins.said(error)
        data = next((value for key, value in facts.items() if key.startswith(b"BODY[")), None)
        if not (data and isinstance(data, bytes)):
            if uid not in self._search_afresh("UID", name):
                return None
            raise Withheld(f'{self._mailbox.server} did not hand over message {uid} of "{self.title}": {why}.')
        came = facts.get(b"INTERNALDATE")
        arrival = min(came.timestamp(), clock.now()) if isinstance(came, datetime) else clock.now()
        self._fetches += 1  # its time is in whole seconds, so a microsecond more keeps two messages in order
        is_large = is_large or len(data) > limits.MESSAGE_BYTES
        return Fetched(start_only(data) if is_large else data, arrival + self._fetches / 1_000_000)

    def mark_read(self, name: str) -> None:
        with suppress(IMAPClientError, OSError):
            self._client.add_flags([int(name)], [SEEN], silent=True)

    def bookmark(self, left: Collection[str]) -> Bookmark:
        return Bookmark(self.edition, self._end, left=tuple(sorted(left)))


def _log_in(account: Account, client: IMAPClient) -> None:
    secret = logins.password(account)
    if account.oauth:
        client.oauth2_login(account.user, secret)
        return
    if client.has_capability("AUTH=PLAIN"):
        try:
            client.plain_login(account.user, secret)
            return
        except LoginError:  # iCloud is reported to offer PLAIN, refuse it, and take LOGIN
            if client.has_capability("LOGINDISABLED") or not f"{account.user}{secret}".isascii():
                raise
    client.login(account.user, secret)


@contextmanager
def connected(account: Account) -> Iterator[Mailbox]:
    server, context = Server.named(account.imap, "imap"), logins.tls(account)
    with logins.explained(server, IMAPClientError):
        is_tls = server.security == "tls"
        client = IMAPClient(server.host, server.port, ssl=is_tls, ssl_context=context, timeout=logins.TIMEOUT)
    client.normalise_times = False
    try:
        with logins.explained(server, IMAPClientError):
            if server.security == "starttls":
                client.starttls(context)
            try:
                _log_in(account, client)
            except LoginError as error:
                raise logins.refused_login(account, server, error) from None
        yield _Mailbox(account, server, client)
    finally:
        with suppress(OSError, IMAPClientError):
            client.logout()  # never CLOSE, which would expunge what the umpire has flagged as deleted
        with suppress(OSError):
            client.shutdown()
