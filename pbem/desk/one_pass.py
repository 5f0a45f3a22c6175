"""One pass over many games. A game or a server that fails is reported, and the rest go on."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from pbem import clock
from pbem.desk import home
from pbem.desk.clocks.protests import watch_protests
from pbem.desk.incoming.allowance import Allowance
from pbem.desk.incoming.collection import Collection
from pbem.desk.incoming.intake import described, hand_in_inbox
from pbem.desk.incoming.tray import Tray
from pbem.desk.news import News
from pbem.desk.office import Office
from pbem.desk.outgoing.delivery import send_outbox
from pbem.desk.outgoing.upkeep import catch_up, note_departures
from pbem.desk.session import opened
from pbem.desk.steps import run_due_steps
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.orders.inbox import inbox_files
from pbem.judge.settings.reader import Account
from pbem.mail.transport.mailbox import open_mailbox
from pbem.mail.transport.smtp import Carrier


def _login(account: Account) -> Account:
    """An account without what may differ between the games that share it."""
    return replace(account, umpire="", hold="", observers=(), notify_command="")


class Pass:
    """Its methods yield a line for each thing done, and an error for each failure."""

    def __init__(self) -> None:
        self._news = News()
        self._collection, self._allowance = Collection(self._news), Allowance()
        self._carriers: dict[Account, Carrier] = {}

    def run(self, folders: Sequence[Path]) -> Iterator[str | PbemError]:
        offices, started = self._offices(folders), clock.now()
        sharing: dict[Account, list[Office]] = {}
        for office in offices:
            if (account := office.settings.account).imap or account.maildir:
                sharing.setdefault(replace(_login(account), smtp="", address=""), []).append(office)
        for games in sharing.values():
            self._collection.collect(games[0].settings.account, games)
        try:
            for office in offices:
                with self._news.guard(office.root):
                    self._tend(office, started)
                with self._news.guard(office.root):
                    self._send(office)
                yield from self._news.take()
        finally:
            for carrier in self._carriers.values():
                carrier.close()
        yield from self._news.take()

    def _offices(self, folders: Sequence[Path]) -> list[Office]:
        """Of the games that can be read, and are no copies."""
        twins: dict[object, list[Office]] = {}
        for folder in {folder.resolve(): folder for folder in folders}.values():
            with self._news.guard(folder):
                office = Office(Game(folder))
                if not office.settings.source.exists():
                    raise PbemError(f"{office.settings.source} is missing. Put it back.")
                if original := home.original_of(office.game.store):
                    raise home.copy_refusal(original)
                # The name is read now, so that a damaged game fails here and not in the midst of routing.
                twins.setdefault((office.name, office.journal.token or folder), []).append(office)
        return [office for same in twins.values() for office in self._original_among(same)]

    def _original_among(self, same: list[Office]) -> list[Office]:
        """Of folders that hold one game, only one that was last played where it is may go on."""
        at_home = [office for office in same if home.is_at_home(office.root)] if same[1:] else same
        kept = at_home if len(at_home) == 1 else []
        for office in (each for each in same if each not in kept):
            with self._news.guard(office.root):
                raise home.copy_refusal(next(each for each in (*kept, *same) if each is not office).root)
        return kept

    def _tend(self, stale: Office, started: float) -> None:
        office = stale
        try:
            with opened(stale.game, self._allowance) as office:
                office.news += map(described, hand_in_inbox(office))
                catch_up(office)
                watch_protests(office)
                if stale not in self._collection.unserved and not Tray(office.root).unread():
                    all_is_read = stale not in self._collection.incomplete and not inbox_files(office.game)
                    run_due_steps(office, started, all_is_read)
        finally:
            self._news.pass_on(office)

    def _send(self, stale: Office) -> None:
        if not (stale.settings.account.smtp and stale.outbox.paths()):
            return
        with stale.game.locked():
            office = Office(stale.game)
            account = replace(_login(office.settings.account), imap="", maildir="", folder="")
            try:
                send_outbox(office, self._carriers.setdefault(account, Carrier(office.settings.account)))
            finally:
                self._news.pass_on(office)
                note_departures(office)

    def test(self, folders: Sequence[Path]) -> Iterator[str | PbemError]:
        """Log in to each server, and change nothing."""
        news, accounts = self._news, dict[Account, Office]()
        for office in self._offices(folders):
            account = office.settings.account
            accounts.setdefault(_login(account), office)
            if not (account.imap or account.maildir or account.smtp):
                news.fail(f"{office.settings.source} names no imap, maildir or smtp under [mail].")
            for name in (name for name, player in office.players.items() if not player):
                news.tell(f"{office.name}: {name} has no address, and gets no mail.")
        for account, office in accounts.items():
            if account.imap or account.maildir:
                with news.guard(f"{office.name}, fetching"), open_mailbox(account) as mailbox:
                    titles = ", ".join(folder.title for folder in mailbox.folders())
                    news.tell(f"{office.name}: mail can be fetched from {account.imap or account.maildir} ({titles}).")
            if account.smtp:
                with news.guard(f"{office.name}, sending"), closing(Carrier(account)) as carrier:
                    carrier.connect()
                    news.tell(f"{office.name}: mail can be sent through {account.smtp}.")
        yield from news.take()
