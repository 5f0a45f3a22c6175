"""From a mailbox to the games that share it. Each keeps its own bookmarks, so one that is left out misses nothing."""

from collections.abc import Sequence

import msgspec

from pbem import clock
from pbem.desk.incoming.allowance import Allowance
from pbem.desk.incoming.intake import note_failure
from pbem.desk.incoming.routing import route, screened
from pbem.desk.incoming.tray import Tray
from pbem.desk.journal import keep_private, mail_folder
from pbem.desk.news import News
from pbem.desk.office import Office
from pbem.judge.settings.reader import Account
from pbem.mail.read.letter import Letter, read_head, read_letter
from pbem.mail.subjects import tag_in
from pbem.mail.transport.mailbox import Bookmark, Fetched, Folder, Withheld, open_mailbox
from pbem.notation.durations import DAY, HOUR

_STALE = 2 * DAY
"""An older message that names no game is not worth an answer."""


class Collection:
    """Puts each game's new mail in its tray. No bookmark passes a message that has not been read."""

    def __init__(self, news: News) -> None:
        self._news, self._allowance = news, Allowance()
        self.unserved: set[Office] = set()
        """The games in which no step may run, since a correction may be on its way."""
        self.incomplete: set[Office] = set()
        """Those in which nobody may be overruled, since his orders may lie unread."""

    def collect(self, account: Account, offices: Sequence[Office]) -> None:
        done = False
        with self._news.guard("Not all mail was fetched, so no step is run"), open_mailbox(account) as mailbox:
            for number, folder in enumerate(mailbox.folders()):
                self._read_folder(folder, f"bookmark-{number}.json" if number else "bookmark.json", offices)
            done = True
        if not done:
            self.unserved.update(offices)

    def _read_folder(self, folder: Folder, file: str, offices: Sequence[Office]) -> None:
        bookmarks = {office: _bookmark(office, file, folder) for office in offices}
        readers: dict[str, list[Office]] = {}
        for office in offices:
            for name in folder.unread(bookmarks[office], office.began - _STALE):
                readers.setdefault(name, []).append(office)
        left: dict[Office, list[str]] = {office: [] for office in offices}
        for name, waiting in readers.items():
            try:
                message = folder.fetch(name)
                unread_by = self._sort(folder, name, message, offices, waiting) if message else []
            except Withheld as error:
                advice = "It is asked for again in each pass, and nobody is overruled until it is read or deleted."
                self._news.fail(error.message, [advice])
                unread_by = waiting
                self.incomplete.update(waiting)
                self.unserved.update(each for each in waiting if _may_be_a_correction(each, bookmarks[each], name))
            for office in unread_by:
                left[office].append(name)
        for office in offices:
            if (bookmark := folder.bookmark(left[office])) != bookmarks[office]:
                with self._news.guard(office.root), office.game.locked():
                    keep_private(office.root, file, msgspec.json.encode(bookmark))

    def _sort(
        self, folder: Folder, name: str, message: Fetched, offices: Sequence[Office], waiting: list[Office]
    ) -> list[Office]:
        """Give a message to those of the `waiting` games that it is for. Returns those that must read it again."""
        head = read_head(message.data)
        tag = tag_in(head.subject)
        keyed = [office for office in offices if tag and office.has_issued(tag)]
        sender = (head.sender, bool(keyed))  # so that mail with a forged sender cannot use up his allowance
        if self._allowance.is_spent(sender):
            self.incomplete.update(each for each in waiting if each.seats_of(head.sender))
            self.unserved.update(keyed)
            return waiting
        with self._allowance.charged_to(sender):
            message = Fetched(screened(message.data, offices), message.arrival)
            letter = read_letter(message.data)
            games, is_theirs = self._games_for(letter, message.arrival, folder.is_junk, offices)
        failed = [office for office in games if office in waiting and not self._deliver(office, letter, message)]
        self.unserved.update(failed)
        if is_theirs and not failed:
            folder.mark_read(name)
        return failed

    def _games_for(
        self, letter: Letter, arrival: float, is_junk: bool, offices: Sequence[Office]
    ) -> tuple[list[Office], bool]:
        """The games that must see a message, and whether it is plainly theirs and not the umpire's own."""
        running = [office for office in offices if arrival > office.began - HOUR]
        if letter.failure:
            from pbem.desk.outgoing.bounces import bounced_seats

            return [office for office in running if bounced_seats(office, letter.failure)], False
        way = route(letter, offices)
        games = list(way.keyed) if letter.may_be_a_persons else []
        if not is_junk:
            games += [each for each in way.named if each in running and each.seats_of(letter.sender)]
        if games:
            return games, True
        for office in [] if is_junk else [each for each in (*way.keyed, *way.named) if each in running]:
            what = letter.machine or "from no player, and has no key"
            self._news.tell(f"{office.name}: Mail from {letter.sender or 'nobody'} is left alone. It is {what}.")
        is_fresh = arrival > clock.now() - _STALE and not is_junk
        return [each for each in way.guessed if is_fresh and each in running], False

    def _deliver(self, office: Office, letter: Letter, message: Fetched) -> bool:
        with self._news.guard(office.root), office.game.locked():
            if letter.failure:
                note_failure(fresh := Office(office.game), letter)
                self._news.pass_on(fresh)
            else:
                Tray(office.root).store(letter.id, message.data, message.arrival)
            return True
        return False


def _bookmark(office: Office, file: str, folder: Folder) -> Bookmark | None:
    """Without one, all mail since the game began is fetched again. That is slow, but harmless."""
    try:
        bookmark = msgspec.json.decode((mail_folder(office.root) / file).read_bytes(), type=Bookmark)
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    return bookmark if bookmark.edition == folder.edition else None


def _may_be_a_correction(office: Office, bookmark: Bookmark | None, name: str) -> bool:
    """Held orders wait one pass for a message that is withheld. Waiting longer would let it stop the game."""
    return bool(office.settings.hold) and not (bookmark and name in bookmark.left)
