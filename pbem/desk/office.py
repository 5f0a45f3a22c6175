"""A game's post office: its settings, journal and outbox, brought into line with its steps."""

import os
from pathlib import Path

import msgspec

from pbem import clock
from pbem.desk.deadlines import Timetable
from pbem.desk.journal import Journal, Notice, Thread, Turn, keep_journal, read_journal
from pbem.judge.game import Game
from pbem.judge.orders.pending import Pending, PendingFolder
from pbem.judge.settings.reader import COMPUTER, read_settings
from pbem.ledger.store import step_folder
from pbem.mail.transport.outbox import Outbox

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
        # The journal knows the names too, which spares an idle game the reading of its state.
        self.players = self.settings.seated(list(self.journal.threads) or self.game.last.snapshot.commanders)

    @property
    def root(self) -> Path:
        return self.game.store.root

    @property
    def name(self) -> str:
        return self.journal.game or self.game.name

    @property
    def began(self) -> float:
        return self.journal.began or min(clock.now(), (self.root / step_folder(0)).stat().st_mtime)

    @property
    def timetable(self) -> Timetable:
        turn = self.journal.turn
        return Timetable(self.settings, turn if turn.step == self.game.number else Turn())

    def address(self, commander: str) -> str:
        return "" if self.players[commander] == COMPUTER else self.players[commander]

    def seats_of(self, address: str) -> list[str]:
        return [name for name in self.players if address and self.address(name).lower() == address.lower()]

    def pending(self) -> dict[str, Pending]:
        folder = PendingFolder(self.game.store, self.game.number + 1)
        return {name: each for name in self.players if (each := folder.of(name)).lines}

    @property
    def is_needed(self) -> bool:
        """A game without addresses or deadlines pays nothing for mail."""
        return bool(self.journal.token or self.settings.deadline or any(map(self.address, self.players)))

    def save(self) -> None:
        if self.journal.token and (data := msgspec.json.encode(self.journal)) != self._kept:
            keep_journal(self.root, self.journal)
            self._kept = data

    def open_journal(self) -> None:
        if not self.journal.token:
            threads = {name: Thread() for name in self.players}
            self.journal = Journal(self.game.name, os.urandom(6).hex(), self.began, threads=threads)
            self.save()

    def watch(self, name: str) -> None:
        """Note when this message goes out."""
        self.journal.turn.posted[name] = None

    def post(self, name: str, data: bytes) -> None:
        self.outbox.put(name, data)
        self.written.append(name)

    def notice(self, text: str) -> None:
        """Something for the umpire to see, now and in `pbem status`."""
        self.journal.notices = [*self.journal.notices, Notice(clock.now(), text)][-_NOTICES_KEPT:]
        self.news.append(text)
