"""The umpire's mailbox, on an IMAP server or in a Maildir. Nothing in it is ever deleted."""

import imaplib
import re
import time
import unicodedata
from base64 import b64encode
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from email.utils import formatdate, parsedate_to_datetime
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct

from pbem import clock, limits
from pbem.errors import PbemError
from pbem.judge.settings.reader import Account, Server
from pbem.mail.read.mime import OVERSIZED
from pbem.mail.transport import logins
from pbem.notation.durations import DAY

_SETTLING = 3_000_000_000
"""Nanoseconds. Some file systems keep times to two seconds only."""


class Fetched(Struct, frozen=True):
    name: str
    position: int
    data: bytes
    """Of a message that is over the limit, only the start, after `OVERSIZED`."""
    arrival: float


class Mailbox(Protocol):
    """Each message has a position, and one that comes later has a higher. Whether it has been read does not matter."""

    edition: str
    """Positions can be compared only while this stays the same."""
    end: int
    """Nothing will come at or below this position that `fetch` has not seen."""

    def fetch(self, after: int | None, since: float | None) -> Iterator[Fetched]:
        """In order: all that is past the position `after`, and all that came after the time `since`."""

    def mark_read(self, message: Fetched) -> None: ...


def _start_only(data: bytes) -> bytes:
    return OVERSIZED + data[: limits.HEADERS_LENGTH]


def _imap_name(folder: str) -> str:
    """RFC 3501 spells accents in its own form of UTF-7. A name that is spelled so already is left alone."""

    def encoded(run: re.Match[str]) -> str:
        return f"&{b64encode(run[0].encode('utf-16-be'), b'+,').decode().rstrip('=')}-"

    name = re.sub(r"&(?![\w+,]*-)", "&-", unicodedata.normalize("NFC", folder))
    return re.sub(r'(["\\])', r"\\\1", re.sub(r"[^ -~]+", encoded, name))


class _Imap:
    def __init__(self, account: Account, server: Server, connection: imaplib.IMAP4) -> None:
        self._server, self._imap = server, connection
        with self._explained():
            status, answer = connection.select(f'"{_imap_name(account.folder)}"')
            if status != "OK":
                raise PbemError(f'{server} has no folder "{account.folder}": {logins.said(answer[0])}')
            validity = logins.said(connection.response("UIDVALIDITY")[1][0])
            self.edition = f"{account.user} {server.host} {account.folder} {validity}"
            self.end = max(self._search("UID", "*"), default=0) if answer != [b"0"] else 0

    def _explained(self) -> AbstractContextManager[None]:
        return logins.explained(self._server, imaplib.IMAP4.error)

    def _ask(self, command: str, *arguments: str) -> list[Any]:
        with self._explained():
            status, answer = self._imap.uid(command, *arguments)
        if status != "OK":
            raise PbemError(f"{self._server} refused {command}: {logins.said(answer[0])}")
        return list(answer)

    def _search(self, *criteria: str) -> list[int]:
        return [int(uid) for line in self._ask("SEARCH", *criteria) if line for uid in line.split() if uid.isdigit()]

    def fetch(self, after: int | None, since: float | None) -> Iterator[Fetched]:
        uids: set[int] = set()
        if after is not None and after < self.end:
            uids.update(uid for uid in self._search("UID", f"{after + 1}:*") if uid > after)
        if since is not None:  # the server counts in whole days of its own zone
            uids.update(self._search("SINCE", "-".join(formatdate(since - DAY).split()[1:4])))
        large = set(self._search("UID", f"{min(uids)}:*", "LARGER", str(limits.MESSAGE_BYTES))) if uids else set()
        for index, uid in enumerate(sorted(uids)):
            length = limits.HEADERS_LENGTH if uid in large else limits.MESSAGE_BYTES + 1  # a server may only estimate
            answer = self._ask("FETCH", str(uid), f"(INTERNALDATE BODY.PEEK[]<0.{length}>)")
            if data := next((each[1] for each in answer if isinstance(each, tuple)), None):  # else it was just deleted
                data = _start_only(data) if uid in large or len(data) > limits.MESSAGE_BYTES else data
                # Its time is in whole seconds, so a microsecond more keeps two messages in order.
                yield Fetched(str(uid), uid, data, _internal_date(answer) + index / 1_000_000)

    def mark_read(self, message: Fetched) -> None:
        self._ask("STORE", message.name, "+FLAGS.SILENT", r"(\Seen)")


def _internal_date(answer: list[Any]) -> float:
    text = b" ".join(each[0] if isinstance(each, tuple) else each or b"" for each in answer).decode(errors="replace")
    with suppress(ValueError):
        if match := re.search(r'INTERNALDATE " ?([^"]+)"', text):
            return min(parsedate_to_datetime(match[1]).timestamp(), clock.now())
    return clock.now()


class _Maildir:
    """A message's position is when its file was last changed or moved."""

    def __init__(self, root: Path) -> None:
        if not (root / "new").is_dir():
            raise PbemError(f"mail.maildir: {root} is not a Maildir, since it has no folder new/.")
        self._root, self.edition, self.end = root, str(root), time.time_ns() - _SETTLING

    def fetch(self, after: int | None, since: float | None) -> Iterator[Fetched]:
        start = min(each for each in (after, since and round(since * 1e9), time.time_ns()) if each is not None)
        try:
            paths = [
                path for folder in ("new", "cur") for path in (self._root / folder).glob("[!.]*") if path.is_file()
            ]
            files = [(max(stat.st_mtime_ns, stat.st_ctime_ns), stat.st_mtime, p) for p in paths for stat in [p.stat()]]
            for position, arrival, path in sorted(each for each in files if each[0] > start):
                with path.open("rb") as file:
                    is_large = path.stat().st_size > limits.MESSAGE_BYTES
                    data = _start_only(file.read(limits.HEADERS_LENGTH)) if is_large else file.read()
                yield Fetched(str(path), position, data, min(arrival, clock.now()))
        except OSError as error:
            raise PbemError(
                f"{error.filename} could not be read: {error.strerror}. The next pass tries again."
            ) from None

    def mark_read(self, message: Fetched) -> None:
        path = Path(message.name)
        unique, _, flags = path.name.partition(":2,")
        if "S" not in flags:
            with suppress(OSError):  # the mark is only a courtesy, and Windows allows no such name
                path.rename(self._root / "cur" / f"{unique}:2,{''.join(sorted(flags + 'S'))}")


def _log_in(account: Account, server: Server, imap: imaplib.IMAP4) -> None:
    secret = logins.password(account)
    mechanism, response = logins.sasl(account, secret)
    responses = iter([response])
    try:
        if account.oauth or "AUTH=PLAIN" in imap.capabilities:
            imap.authenticate(mechanism, lambda _: next(responses, b""))
        else:
            imap.login(account.user, secret)
    except imaplib.IMAP4.abort:
        raise
    except imaplib.IMAP4.error as error:
        raise logins.refused_login(account, server, error.args[0]) from None


@contextmanager
def open_mailbox(account: Account) -> Iterator[Mailbox]:
    if account.maildir:
        yield _Maildir(Path(account.maildir))
        return
    server, context = Server.named(account.imap, "imap"), logins.tls(account)
    with logins.explained(server, imaplib.IMAP4.error):
        if server.security == "tls":
            imap: imaplib.IMAP4 = imaplib.IMAP4_SSL(
                server.host, server.port, ssl_context=context, timeout=logins.TIMEOUT
            )
        else:
            imap = imaplib.IMAP4(server.host, server.port, timeout=logins.TIMEOUT)
    try:
        with logins.explained(server, imaplib.IMAP4.error):
            if server.security == "starttls":
                imap.starttls(context)
            _log_in(account, server, imap)
        yield _Imap(account, server, imap)
    finally:
        with suppress(OSError, imaplib.IMAP4.error):
            imap.logout()  # never CLOSE, which would expunge what the umpire has flagged as deleted
        with suppress(OSError):
            imap.shutdown()
