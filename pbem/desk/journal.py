"""What the judge remembers about a game's mail. It is no part of the game's history."""

from pathlib import Path

import msgspec
from msgspec import Struct, field

from pbem.ledger import disk
from pbem.ledger.records import decoded


class Thread(Struct):
    """One commander's correspondence."""

    address: str = ""
    reported: int | None = None
    """The last step whose report was written for this address."""
    welcomed: int = -1
    """The step whose report was the first."""
    ids: list[str] = []
    """The Message-IDs of the first report and of the last two."""


class Hold(Struct):
    since: float
    receipt: str = ""
    """The message whose sending starts the hold, if the judge sends it."""
    to_deadline: bool = False


class Stop(Struct):
    """A time in which clocks stand."""

    start: float
    end: float | None = None
    """None while it lasts until further notice."""


class Absence(Struct):
    start: float
    end: float
    granted: bool = False
    """By the umpire, and so outside the player's allowance."""


class Turn(Struct):
    """All that begins afresh with each step."""

    step: int = -1
    """The last step written. The other fields are about the wait for the next."""
    opened: float = 0
    awaited: list[str] = []
    over: bool = False
    posted: dict[str, float | None] = {}
    """When each message that starts a clock left the outbox; None while it is there."""
    extension: int = 0
    reminders: dict[str, str] = {}
    holds: dict[str, Hold] = {}
    protests: dict[str, bool] = {}
    """By commander and text, whether the umpire has acted on it."""
    holdups: list[Stop] = []
    """The times in which protests have held the game."""
    protesters: list[str] = []
    """Those who have not yet been told that their protests hold it no longer."""
    umpire_reminded: float = 0
    bounced: dict[str, str] = {}
    """By commander, the message that tells the umpire that his mail has bounced."""
    told: dict[str, float] = {}
    """By commander, the latest deadline that he has been told of."""
    pledge: str = ""
    """In a hosted game, the code of the open pledge. Then it is the guests' replies that are awaited."""
    proposals: list[str] = []
    """The messages that have been written about the host's proposals."""


class Notice(Struct):
    at: float
    text: str


class Journal(Struct):
    game: str = ""
    token: str = ""
    """In every Message-ID, so that a bounce can be traced to its game."""
    began: float = 0
    settings: str = ""
    """The digest of the settings that reports mention."""
    threads: dict[str, Thread] = {}
    turn: Turn = field(default_factory=Turn)
    prefaces: dict[str, tuple[int, str]] = field(default_factory=dict, name="missed")
    """By commander, a step, and what he is told above its report, such as that he missed the deadline."""
    misses: dict[str, list[int]] = {}
    """By commander, the steps whose deadlines he has missed."""
    suspensions: list[Stop] = []
    absences: dict[str, list[Absence]] = {}
    announced: int = 0
    """How many of the announcements have been mailed."""
    observed: dict[str, int] = {}
    """By observer, the last step that he was told of."""
    notified: int | None = None
    """The last step that `notify_command` has been given, or is about to be."""
    notifications: list[str] = []
    """The JSON that it is yet to be run with."""
    serial: int = 0
    """Gives a name of its own to each message that has no other."""
    absent: list[str] = []
    """Those who have missed a deadline, and have not been heard from since."""
    farewells: dict[str, str] = {}
    """By message, the former address of a guest to which it may still be sent."""
    last_arrival: float = 0
    """When the latest orders came. Those that come after them count as later, even if the clock is set back."""
    bounces: list[str] = []
    """The ids of the latest, so that each is told of once."""
    answered: dict[str, list[float]] = {}
    """When replies were written in the last day, by commander and kind."""
    last_letter: str = ""
    """It has been acted on, though a crash may have kept it from being filed as read."""
    notices: list[Notice] = []


def mail_folder(root: Path) -> Path:
    return root / "private" / "mail"


def keep_private(root: Path, name: str, data: bytes) -> None:
    """Write a file under private/mail/. Needs the lock."""
    path = mail_folder(root) / name
    for folder in (mail_folder(root), path.parent):
        folder.mkdir(mode=disk.PRIVATE_FOLDER, exist_ok=True)
    disk.replace_file(path, data, disk.PRIVATE_FILE)


def read_journal(root: Path) -> Journal:
    path = mail_folder(root) / "journal.json"
    try:
        return decoded(path.read_bytes(), Journal, f"{path} (delete it, and the latest reports are sent again)")
    except FileNotFoundError:
        return Journal()


def keep_journal(root: Path, journal: Journal) -> None:
    keep_private(root, "journal.json", msgspec.json.encode(journal))
