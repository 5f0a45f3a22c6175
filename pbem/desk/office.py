"""A game's post office: its settings, journal and outbox, brought into line with its steps."""

import os
from functools import cached_property
from pathlib import Path

import msgspec

from pbem import clock
from pbem.desk.clocks.deadlines import Timetable
from pbem.desk.journal import Journal, Notice, Thread, Turn, keep_journal, read_journal
from pbem.errors import PbemError
from pbem.judge.announcements import announcements_of
from pbem.judge.game import Game
from pbem.judge.orders.pending import Pending, PendingFolder
from pbem.judge.settings.reader import COMPUTER, read_settings
from pbem.ledger.secrets import Secret
from pbem.ledger.store import step_folder
from pbem.mail.subjects import Tag
from pbem.mail.transport.outbox import Outbox
from pbem.notation.blocks import Header, same_key
from pbem.notation.text import fold
from pbem.system import quoted

_NOTICES_KEPT = 10


class Office:
    """Making one changes nothing. Whatever does needs the game's lock, taken first."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.outbox = Outbox(self.root)
        self.journal = read_journal(self.root)
        self._kept = msgspec.json.encode(self.journal)
        self.news: list[str] = []
        """What has been done, for the umpire. Public facts only."""
        self.written: list[str] = []
        self.read_settings()

    def read_settings(self) -> None:
        self.settings = read_settings(self.root)
        if not self.settings.players and any(thread.address for thread in self.journal.threads.values()):
            what = "has no [players]" if self.settings.source.exists() else "is missing"
            raise PbemError(f"{self.settings.source} {what}, though the game is played by mail. Put it back.")
        # The journal knows the names too, which spares an idle game the reading of its state.
        self.players = self.settings.seated(list(self.journal.threads) or self.game.last.snapshot.commanders)

    @property
    def root(self) -> Path:
        return self.game.store.root

    @property
    def name(self) -> str:
        return self.journal.game or self.game.name

    @property
    def path(self) -> str:
        """The game's folder, as a command is given it from anywhere."""
        return quoted(self.root.resolve())

    @property
    def title(self) -> str:
        """What the players call whoever runs the judge."""
        return "host" if self.game.terms else "umpire"

    @property
    def began(self) -> float:
        return self.journal.began or min(clock.now(), (self.root / step_folder(0)).stat().st_mtime)

    @property
    def timetable(self) -> Timetable:
        journal = self.journal
        turn = journal.turn if journal.turn.step == self.game.number else Turn()
        return Timetable(self.settings, turn, journal.suspensions, journal.absences)

    def address(self, commander: str) -> str:
        return "" if self.players[commander] == COMPUTER else self.players[commander]

    @property
    def guests(self) -> list[str]:
        """Of a hosted game."""
        return self.game.terms.guests if self.game.terms else []

    @property
    def umpires_address(self) -> str:
        return self.settings.account.umpire or self.settings.account.address

    @property
    def umpire_plays(self) -> bool:
        return bool(self.game.terms or self.seats_of(self.umpires_address))

    def seats_of(self, address: str) -> list[str]:
        return [name for name in self.players if address and self.address(name).lower() == address.lower()]

    def seat_named(self, given: Tag | Header) -> str:
        """The commander that a subject or a block names; empty if it is none of this game's."""
        names = self.players if given.game == fold(self.name) else ()
        return next((name for name in names if fold(name) == given.commander), "")

    @cached_property
    def _secrets(self) -> list[Secret]:
        return self.game.store.secrets()

    def has_issued(self, tag: Tag) -> bool:
        """Whether a key is one that this game gave out, at whatever step. No step needs to be read for it."""
        if not (tag.key and (seat := self.seat_named(tag))):
            return False
        steps = (tag.step, self.game.number + 1)
        return any(same_key(tag.key, secret.order_key(seat, step)) for secret in self._secrets for step in steps)

    def arrival_order(self, arrival: float) -> float:
        """A time for orders that have just come, which is later than that of all before them."""
        self.journal.last_arrival = max(arrival, self.journal.last_arrival + 0.001)
        return self.journal.last_arrival

    def pending(self) -> dict[str, Pending]:
        folder = PendingFolder(self.game.store, self.game.number + 1)
        return {name: each for name in self.players if (each := folder.of(name)).lines}

    @property
    def is_needed(self) -> bool:
        """A game without addresses or deadlines pays nothing for mail."""
        account = self.settings.account
        is_set_up = self.journal.token or self.settings.deadline or account.observers or account.notify_command
        return bool(is_set_up or any(map(self.address, self.players)))

    def save(self) -> None:
        if self.journal.token and (data := msgspec.json.encode(self.journal)) != self._kept:
            keep_journal(self.root, self.journal)
            self._kept = data

    def open_journal(self) -> None:
        if not self.journal.token:
            threads = {name: Thread() for name in self.players}
            self.journal = Journal(self.game.name, os.urandom(6).hex(), self.began, threads=threads)
            self.journal.announced = len(announcements_of(self.game))
            self.save()

    def watch(self, name: str) -> None:
        """Note when this message goes out."""
        self.journal.turn.posted[name] = None

    def tell_deadline(self, commander: str, moment: float | None = None) -> None:
        """Note that a message tells him of his deadline; by default, of one whose whole length is still to run."""
        if moment := moment or self.timetable.due_from(commander, clock.now()):
            self.journal.turn.told[commander] = max(moment, self.journal.turn.told.get(commander, 0))

    def add_preface(self, commander: str, step: int, text: str) -> None:
        """Say something above his report of a step."""
        old_step, old = self.journal.prefaces.get(commander, (step, ""))
        old = old if old_step == step else ""
        self.journal.prefaces[commander] = (step, old if text in old else f"{old} {text}".strip())

    def new_mark(self, word: str) -> str:
        self.journal.serial += 1
        return f"{word}-{self.journal.serial}"

    def heard_from(self, commander: str) -> None:
        if commander in self.journal.absent:
            self.journal.absent.remove(commander)

    def post(self, name: str, data: bytes) -> None:
        self.outbox.put(name, data)
        self.written.append(name)

    def notice(self, text: str) -> None:
        """Something for the umpire to see, now and in `pbem status`."""
        self.journal.notices = [*self.journal.notices, Notice(clock.now(), text)][-_NOTICES_KEPT:]
        self.news.append(text)
