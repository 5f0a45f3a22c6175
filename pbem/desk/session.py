"""The way in for every command that takes orders or makes a step, so that the outbox is left up to date."""

from collections.abc import Iterator
from contextlib import contextmanager

from pbem.desk.home import settle_here
from pbem.desk.incoming.allowance import Allowance
from pbem.desk.incoming.intake import read_tray
from pbem.desk.notifications import notify
from pbem.desk.office import Office
from pbem.desk.outgoing.upkeep import catch_up
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.orders import kept
from pbem.ledger import disk


@contextmanager
def opened(game: Game, allowance: Allowance | None = None) -> Iterator[Office]:
    """Take the lock and finish whatever a crash left undone; afterwards, write the mail for any new step."""
    with game.locked():
        office = Office(game)
        settle_here(game.store)
        kept.restore(game)
        for folder in ("inbox", "outbox"):
            disk.tidy_up(game.store.root / folder)
        if office.is_needed:
            catch_up(office)
        read_tray(office, allowance)
        first = game.number
        yield office
        try:
            office.read_settings()
            if office.is_needed:
                catch_up(office)
        except (OSError, PbemError) as error:
            if game.number == first:
                raise
            raise PbemError(
                f"Step {game.number} is written, but its mail is not: {error}",
                ['Do not repeat the command. Mend that, and "pbem mail" will write it.'],
            ) from None
        queued, office.journal.notifications = office.journal.notifications, []
        office.save()
    notify(office, queued)


def announce_new_game(game: Game) -> Office:
    """Write the first reports, if anyone has an address."""
    office = Office(game)
    if not office.is_needed:
        return office
    with opened(game) as office:
        return office
