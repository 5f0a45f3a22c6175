"""Reading game.toml: who plays, the deadlines, and the mail account."""

import re
from collections.abc import Callable
from datetime import time
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from pbem import limits
from pbem.engine.documents.decoder import convert
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.documents.toml import parse_toml
from pbem.engine.drafts import STYLES, style_named
from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.judge.settings.calendar import Calendar, holidays_in, zone_named
from pbem.ledger.store import SETTINGS
from pbem.notation.dates import hour_in
from pbem.notation.durations import DAY, seconds
from pbem.notation.text import fold

COMPUTER = "computer"
_ADDRESS = re.compile(r"(?!.*=\?)[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*@[\w-]+(\.[\w-]+)*", re.ASCII)
_SERVER = re.compile(r"(?:(tls|starttls|plain)://)?([\w-]{1,63}(?:\.[\w-]{1,63})*)(?::([0-9]{1,5}))?", re.ASCII)
_RELAY = re.compile(r"(?ai)(https?)://([\w-]{1,63}(?:\.[\w-]{1,63})*)(?::([0-9]{1,5}))?(?:/[\w.~/-]{0,200})?")
_THIS_MACHINE = ("localhost", "127.0.0.1")
_LOST_BACKSLASH = re.compile(r"[\b\t\n\f\r]")
_PORTS = {"imap": {"tls": 993, "starttls": 143, "plain": 143}, "smtp": {"tls": 465, "starttls": 587, "plain": 25}}
T = TypeVar("T")


class Missed(StrEnum):
    STANDING = "standing"
    COMPUTER = COMPUTER


class _DeadlineTable(Struct, frozen=True):
    length: str = ""
    zone: str = "UTC"
    reminder: str = ""
    grace: str = ""
    holidays: list[Any] = []
    missed: Missed = Missed.STANDING
    strict: bool = False
    hour: Any = None
    away: str = "14 days"
    protest_hold: str = "7 days"


class _DiceTable(Struct, frozen=True):
    relays: list[str] | None = None


class _ComputerTable(Struct, frozen=True):
    style: str = STYLES[0]


class Deadline(Struct, frozen=True):
    """In seconds."""

    length: int
    reminder: int
    """How long before the deadline it goes out."""
    grace: int
    """How long after the reminder has gone out a commander is safe."""
    missed: Missed
    strict: bool
    """The rules themselves limit a move: late orders are refused, and there is no reminder, grace or hold."""
    hour: time | None = None
    """The time of day to which each deadline is put off."""
    away: int = 0
    """For how long in all a player may stop his own clock."""


class Account(Struct, frozen=True):
    """The table [mail]."""

    address: str = ""
    umpire: str = ""
    hold: str = "30 minutes"
    imap: str = ""
    folder: str = "INBOX"
    maildir: str = ""
    smtp: str = ""
    user: str = ""
    password_env: str = "PBEM_MAIL_PASSWORD"
    password_command: str = ""
    oauth: bool = False
    ca_file: str = ""
    observers: tuple[str, ...] = ()
    notify_command: str = ""


class Server(Struct, frozen=True):
    security: str
    host: str
    port: int

    @classmethod
    def named(cls, text: str, protocol: str) -> "Server":
        match = _SERVER.fullmatch(text)
        if not match or int(match[3] or 0) > 65535:
            raise PbemError("It should be HOST or HOST:PORT, with tls:// or starttls:// in front if need be.")
        ports = _PORTS[protocol]
        security = match[1] or ("starttls" if int(match[3] or 0) in (ports["starttls"], ports["plain"]) else "tls")
        if security == "plain" and match[2] not in _THIS_MACHINE:
            raise PbemError("plain:// would show the password and the reports to others. It is for localhost only.")
        return cls(security, match[2], int(match[3] or ports[security]))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


class Settings(Struct, frozen=True):
    source: Path
    players: dict[str, str]
    deadline: Deadline | None
    calendar: Calendar
    account: Account
    hold: int
    protest_hold: int
    """For how long protests may hold one step."""
    style: str
    """How the computer plays its own seats, and stands in for the late."""
    relays: list[str] | None = None
    """Where a hosted game fetches the beacon's rounds; None for the public ones."""

    def seated(self, commanders: list[str]) -> dict[str, str]:
        """Each commander's address, `computer` or nothing, under his name as the game spells it."""
        given = {fold(name): player for name, player in self.players.items()}
        if strangers := [name for name in self.players if fold(name) not in map(fold, commanders)]:
            raise PbemError(f"{self.source}: players.{strangers[0]} is no commander. There are {listing(commanders)}.")
        return {name: given.get(fold(name), "") for name in commanders}


def address_in(text: str) -> str:
    if text and not (len(text) <= 254 and _ADDRESS.fullmatch(text)):
        raise PbemError(f'"{text}" is not a mail address. Write it as name@example.org, with nothing around it.')
    return text


def player_in(text: str) -> str:
    return COMPUTER if fold(text) == COMPUTER else address_in(text)


def _style_in(text: str) -> str:
    return style_named(fold(text.strip()))


class _Faults(list[str]):
    def read(self, place: str, reader: Callable[[Any], T], value: object, fallback: T) -> T:
        """What `reader` makes of a value; `fallback` if it is empty or faulty."""
        try:
            return reader(value) if value else fallback
        except PbemError as error:
            self.append(f"{place}: {error.message}")
            return fallback


def _document(path: Path) -> dict[str, Any]:
    return parse_toml(read_file(path, limits.SETTINGS_BYTES), str(path))


def _players(raw: object, faults: _Faults) -> dict[str, str]:
    if not (isinstance(raw, dict) and all(isinstance(value, str) for value in raw.values())):
        faults.append('players: should be a table of lines such as french = "name@example.org"')
        return {}
    first = {fold(name): name for name in reversed(raw)}
    faults += [f"players.{name}: is given already, as {first[fold(name)]}" for name in raw if first[fold(name)] != name]
    return {name: faults.read(f"players.{name}", player_in, value.strip(), "") for name, value in raw.items()}


def _deadline(table: _DeadlineTable, faults: _Faults) -> Deadline | None:
    length = faults.read("deadline.length", seconds, table.length, 0)
    reminder = faults.read("deadline.reminder", seconds, table.reminder, min(DAY, length // 2))
    grace = faults.read("deadline.grace", seconds, table.grace, reminder // 2)
    hour = faults.read("deadline.hour", hour_in, "" if table.hour is None else str(table.hour), None)
    away = faults.read("deadline.away", seconds, table.away, 0)
    if hour and table.strict:
        faults.append("deadline.hour: cannot go with strict, whose limit is the same for every move")
    return Deadline(length, reminder, grace, table.missed, table.strict, hour, away) if length else None


def _account(raw: object, root: Path, faults: _Faults) -> Account:
    """`account` names a file that many games share. Its lines count unless game.toml has its own."""
    table = dict(raw) if isinstance(raw, dict) else raw
    if isinstance(table, dict):
        table = _with_full_paths(table, root)
        if shared := table.pop("account", ""):
            path = Path(str(shared))
            try:
                common = _document(path)
            except PbemError as error:
                raise PbemError(f"{root / SETTINGS}: mail.account: {error.message}", error.details) from None
            table = _with_full_paths(common, path.parent) | {key: each for key, each in table.items() if each != ""}
        if "password" in table:
            del table["password"]
            faults.append("mail.password: a password is never kept in a game. Use password_env or password_command.")
    account = convert(table, Account, "mail", faults) or Account()
    for name in ("address", "umpire"):
        faults.read(f"mail.{name}", address_in, getattr(account, name), "")
    if len(account.observers) > limits.OBSERVERS:
        faults.append(f"mail.observers: the list is over the limit of {limits.OBSERVERS} addresses")
    for address in account.observers:
        faults.read("mail.observers", address_in, address, "")
    faults.read("mail.imap", lambda text: Server.named(text, "imap"), account.imap, None)
    faults.read("mail.smtp", lambda text: Server.named(text, "smtp"), account.smtp, None)
    for name in ("maildir", "ca_file"):
        if _LOST_BACKSLASH.search(getattr(account, name)):
            faults.append(f"mail.{name}: a backslash was read as an escape. Put a Windows path in 'single quotes'.")
    if account.imap and account.maildir:
        faults.append("mail.maildir: give either imap or maildir, not both")
    if (account.smtp or account.imap) and not account.address:
        faults.append("mail.address: is missing. It is the address that players write to.")
    return replace(account, user=account.user or account.address)


def _relay_in(text: str) -> str:
    match = _RELAY.fullmatch(text)
    if not match or int(match[3] or 0) > 65535:
        raise PbemError(f'"{text}" should be an address such as https://relay.example.org.')
    if match[1].lower() == "http" and match[2] not in _THIS_MACHINE:
        raise PbemError(f'"{text}": plain http is for localhost only. Write https://.')
    return text.rstrip("/")


def _relays(table: _DiceTable, faults: _Faults) -> list[str] | None:
    if table.relays is None:
        return None
    if len(table.relays) > limits.RELAYS:
        faults.append(f"dice.relays: the list is over the limit of {limits.RELAYS} entries")
    return list(filter(None, [faults.read("dice.relays", _relay_in, each.strip(), "") for each in table.relays]))


def _with_full_paths(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    named = [key for key in ("account", "maildir", "ca_file") if table.get(key) and isinstance(table[key], str)]
    try:
        return table | {key: str((folder / Path(table[key]).expanduser()).resolve()) for key in named}
    except (RuntimeError, ValueError) as error:
        raise PbemError(f"{folder / SETTINGS}: a path under [mail] cannot be followed: {error}") from None


def read_settings(root: Path) -> Settings:
    path, faults = root / SETTINGS, _Faults()
    document = _document(path) if path.exists() else {}
    faults += unknown_keys(document, ("players", "deadline", "mail", "dice", "computer"), "")
    players = _players(document.get("players", {}), faults)
    table = convert(document.get("deadline", {}), _DeadlineTable, "deadline", faults) or _DeadlineTable()
    calendar = Calendar(
        faults.read("deadline.zone", zone_named, table.zone, Calendar().zone),
        faults.read("deadline.holidays", holidays_in, table.holidays, Calendar().holidays),
    )
    deadline, account = _deadline(table, faults), _account(document.get("mail", {}), root, faults)
    hold = faults.read("mail.hold", seconds, account.hold, 0)
    protest_hold = faults.read("deadline.protest_hold", seconds, table.protest_hold, 0)
    relays = _relays(convert(document.get("dice", {}), _DiceTable, "dice", faults) or _DiceTable(), faults)
    computer = convert(document.get("computer", {}), _ComputerTable, "computer", faults) or _ComputerTable()
    style = faults.read("computer.style", _style_in, computer.style, STYLES[0])
    if faults:
        raise PbemError(f"{path} has faults:", faults)
    return Settings(path, players, deadline, calendar, account, hold, protest_hold, style, relays)
