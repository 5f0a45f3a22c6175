"""The queue of messages to send. A message has gone out once its file has left the folder."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

from pbem.ledger import disk
from pbem.mail.subjects import SEAT_HEADER

SENT, REFUSED = "sent", "refused"
UNSENT_HEADER = "X-Unsent"
"""Makes a mail program open the file as a draft."""


class Queued(Struct, frozen=True):
    path: Path
    data: bytes

    def header(self, name: str) -> str:
        """The value of a header that the judge writes on one line, in ASCII."""
        head = re.split(rb"\r?\n\r?\n", self.data, maxsplit=1)[0].decode("ascii", "replace")
        match = re.search(rf"(?mi)^{name}: *(.*?)\r?$", head)
        return match[1] if match else ""

    @property
    def seat(self) -> str:
        return unquote(self.header(SEAT_HEADER))


class Outbox:
    def __init__(self, root: Path) -> None:
        self.folder = root / "outbox"

    def put(self, name: str, data: bytes) -> None:
        disk.replace_file(self.folder / name, data, disk.PRIVATE_FILE)

    def has(self, name: str) -> bool:
        return disk.is_there(self.folder / name)

    def paths(self) -> list[Path]:
        """The files of the queued messages, oldest first."""
        return sorted(
            filter(disk.is_there, self.folder.glob("[!.]*.eml")), key=lambda path: (path.stat().st_mtime_ns, path.name)
        )

    def queued(self) -> list[Queued]:
        """But for any that another program keeps from being read."""
        messages = []
        for path in self.paths():
            with suppress(PermissionError):
                messages.append(Queued(path, path.read_bytes()))
        return messages

    def withdraw(self, name: str) -> None:
        disk.take_away(self.folder / name)

    def was_sent(self, message: Queued) -> bool:
        """Whether it has gone already, and was written again only because something was broken off."""
        path = self.folder / SENT / message.path.name
        return path.exists() and Queued(path, path.read_bytes()).header("Message-ID") == message.header("Message-ID")

    def was_refused(self, name: str) -> bool:
        return (self.folder / REFUSED / name).exists()

    def forget_refusal(self, name: str) -> None:
        (self.folder / REFUSED / name).unlink(missing_ok=True)

    def file_under(self, folder: str, path: Path) -> None:
        """Take a message out of the queue, into `SENT` or `REFUSED`."""
        (self.folder / folder).mkdir(mode=disk.PRIVATE_FOLDER, exist_ok=True)
        disk.take_away(path, self.folder / folder / path.name)


def report_name(step: int, commander: str) -> str:
    return f"{step:04}-{commander}-report.eml"


def notice_name(step: int, guest: str) -> str:
    """Of a pledge for the step after `step`."""
    return f"{step:04}-{guest}-pledge.eml"
