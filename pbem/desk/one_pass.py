"""One pass over many games. A game or a server that fails is reported, and the rest go on."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec.structs import replace

from pbem import clock
from pbem.desk import intake
from pbem.desk.collection import fetch
from pbem.desk.office import Office
from pbem.desk.outgoing import note_departures
from pbem.desk.steps import tend
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.settings.reader import Account
from pbem.mail.transport.mailboxes import open_mailbox
from pbem.mail.transport.smtp import Carrier, send


def _login(account: Account) -> Account:
    """An account without what may differ between the games that share it."""
    return replace(account, umpire="", hold="")


class Round:
    def __init__(self, tell: Callable[[str], None], complain: Callable[[str, Sequence[str]], None]) -> None:
        self._tell, self._complain = tell, complain
        self._carriers: dict[Account, Carrier] = {}
        self.failed = False

    @contextmanager
    def _guard(self, place: object) -> Iterator[None]:
        try:
            yield
        except PbemError as error:
            self._fail(f"{place}: {error.message}", error.details)
        except OSError as error:
            self._fail(f"{place}: {error.filename or 'a file'}: {error.strerror or error}.", [])
        except Exception as error:
            if os.environ.get("PBEM_DEBUG"):
                raise
            advice = ["Run it again with PBEM_DEBUG=1 set, and report what it prints."]
            self._fail(f"{place}: pbem has met a fault of its own: {type(error).__name__}: {error}", advice)

    def _fail(self, message: str, details: Sequence[str]) -> None:
        self.failed = True
        self._complain(message, details)

    def _offices(self, folders: Sequence[Path]) -> list[Office]:
        offices = []
        for folder in {folder.resolve(): folder for folder in folders}.values():
            with self._guard(folder):
                office = Office(Game(folder))
                if office.name:  # read now, so that a damaged game fails here and not in the midst of routing
                    offices.append(office)
        return offices

    def run(self, folders: Sequence[Path]) -> None:
        offices, started = self._offices(folders), clock.now()
        served = self._fetch(offices)
        try:
            for office in offices:
                with self._guard(office.root):
                    self._tend(office.game, started if office in served else None)
                with self._guard(office.root):
                    self._send(office)
        finally:
            for carrier in self._carriers.values():
                carrier.close()

    def _fetch(self, offices: Sequence[Office]) -> set[Office]:
        """Returns the games that have no mail waiting anywhere."""
        served, sharing = set(), dict[Account, list[Office]]()
        for office in offices:
            account = office.settings.account
            if account.imap or account.maildir:
                sharing.setdefault(replace(_login(account), smtp="", address=""), []).append(office)
            else:
                served.add(office)
        for account, games in sharing.items():
            with self._guard("No mail was fetched, so no step is run"):
                served.update(fetch(account, games, lambda office: self._guard(office.root)))
        return served

    def _tend(self, game: Game, complete_at: float | None) -> None:
        with intake.opened(game) as office:
            try:
                tend(office, complete_at)
            finally:
                if office.written and not office.settings.account.smtp:
                    office.news.append(f"Send, and then delete, what is in {office.outbox.folder}.")
                self._pass_on(office)

    def _send(self, stale: Office) -> None:
        if not (stale.settings.account.smtp and stale.outbox.paths()):
            return
        with stale.game.locked():
            office = Office(stale.game)
            account = replace(_login(office.settings.account), imap="", maildir="", folder="")
            try:
                send(office, self._carriers.setdefault(account, Carrier(account)))
            finally:
                self._pass_on(office)
                note_departures(office)

    def _pass_on(self, office: Office) -> None:
        for line in office.news:
            self._tell(f"{office.name}: {line}")

    def test(self, folders: Sequence[Path]) -> None:
        """Log in to each server, and change nothing."""
        accounts: dict[Account, Office] = {}
        for office in self._offices(folders):
            account = office.settings.account
            accounts.setdefault(_login(account), office)
            if not (account.imap or account.maildir or account.smtp):
                self._fail(f"{office.settings.source} names no imap, maildir or smtp under [mail].", [])
            for name in (name for name, player in office.players.items() if not player):
                self._tell(f"{office.name}: {name} has no address, and gets no mail.")
        for account, office in accounts.items():
            if account.imap or account.maildir:
                with self._guard(f"{office.name}, fetching"), open_mailbox(account):
                    self._tell(f"{office.name}: mail can be fetched from {account.imap or account.maildir}.")
            if account.smtp:
                with self._guard(f"{office.name}, sending"), closing(Carrier(account)) as carrier:
                    carrier.connect()
                    self._tell(f"{office.name}: mail can be sent through {account.smtp}.")
