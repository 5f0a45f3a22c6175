"""The way in for every command that takes orders or makes a step, so that the outbox is left up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pbem import clock
from pbem.desk.holds import must_be_in_time
from pbem.desk.office import Office
from pbem.desk.outgoing import catch_up
from pbem.desk.tray import Tray, Unread
from pbem.engine.canonical import digest
from pbem.errors import PbemError
from pbem.judge.adjudication import Ruling, adjudicate, must_be_next, waiting
from pbem.judge.autoplay import move_for
from pbem.judge.files import is_mail
from pbem.judge.game import Game
from pbem.judge.orders.submission import OrderFile, Submission, submit
from pbem.judge.settings.reader import COMPUTER, Missed

if TYPE_CHECKING:
    from pbem.mail.read.letter import Letter


@contextmanager
def opened(game: Game) -> Iterator[Office]:
    """Take the lock and finish whatever a crash left undone; afterwards, write the mail for any new step."""
    with game.locked():
        office = Office(game)
        if office.is_needed:
            catch_up(office)
        read_tray(office)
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


def read_tray(office: Office) -> None:
    for unread in Tray(office.root).unread():
        office.news += described(_act_on(office, unread, ""))


def described(submission: Submission) -> list[str]:
    """In public facts, and so without the orders or the reasons for refusing them."""
    told = [
        f"orders of {each.view.reader.name}, {'without' if each.checked.sound else 'with'} errors."
        for each in submission.receipts
    ]
    told += ["no orders taken."] * (bool(submission.rejections) and not told)
    return [" ".join([f"{submission.source}:", *told, *submission.notes])]


def _act_on(office: Office, unread: Unread, source: str, letter: "Letter | None" = None) -> Submission:
    from pbem.desk.answers import Answering
    from pbem.mail.read.letter import read_letter

    letter = letter or read_letter(unread.path.read_bytes())
    result = Submission(source or f"Mail from {letter.sender or 'nobody'}")
    if office.journal.last_letter != unread.id:
        catch_up(office)
        try:
            result = Answering(office, letter, unread, result.source).act()
        except (OSError, PbemError):
            raise  # the game is at fault, and the message waits until it is mended
        except Exception as error:  # one message must not stop the game for ever
            fault = f"pbem has met a fault of its own ({type(error).__name__}) in private/mail/read/{unread.id}.eml."
            office.notice(f"{result.source}: {fault} Read it yourself.")
            result.rejections.append(fault)
        if letter.machine and not source:
            result.notes.append(f"It is {letter.machine}.")
        office.journal.last_letter = unread.id
        office.save()
    Tray(office.root).file_as_read(unread)
    return result


def hand_in(office: Office, file: OrderFile) -> Submission:
    """Submit a text or mail file. Its time, if it has one, is when it arrived."""
    arrival = min(file.written or clock.now(), clock.now())
    if is_mail(file.name, file.data):
        from pbem.mail.read.letter import read_letter

        letter = read_letter(file.data)
        unread = Tray(office.root).store(letter.id, file.data, arrival)
        if not unread:
            return Submission(file.name, notes=["This message has been acted on already, and changes nothing."])
        return _act_on(office, unread, file.name, letter)
    # A file that the umpire hands in is his last word, however long it has lain about.
    file = replace(file, written=clock.now() if office.is_needed else 0)
    result = submit(office.game, file, admit=partial(must_be_in_time, office, arrival))
    for receipt in result.receipts:
        if office.address(seat := receipt.view.reader.name):
            from pbem.desk.answers import receipt_message
            from pbem.mail.write.message import post

            own = Submission(file.name, [each for each in result.receipts if each.view.reader.name == seat])
            name = f"{office.game.number:04}-{seat}-receipt-{digest(file.data)[:8]}.eml"
            post(office, name, receipt_message(office, seat, own, ["The umpire handed these orders in."], []))
    return result


def move_for_computers(office: Office, late: list[str]) -> bool:
    """Whether any of these seats is the computer's."""
    seats = [name for name in late if office.players[name] == COMPUTER]
    for name in seats:
        move_for(office.game, name)
    return bool(seats)


def is_overruled(office: Office, late: list[str], now: float) -> bool:
    """Whether the step may run without all of these."""
    return all((moment := office.timetable.overruled(name)) is not None and moment <= now for name in late)


def overrule(office: Office, late: list[str]) -> None:
    """Prepare the step for those who missed the deadline. A move with errors runs without its bad lines."""
    deadline, pending, step = office.settings.deadline, office.pending(), office.game.number + 1
    stand_ins = []
    for name in late:
        if name in pending and pending[name].is_move:
            done = "the lines that had errors were dropped"
        elif deadline and deadline.missed is Missed.COMPUTER:
            done = "the computer moved"
            stand_ins.append(name)
        else:
            done = "the step ran on standing orders"
        office.journal.missed[name] = (step, f"You missed the deadline for step {step}, so {done}.")
        office.news.append(f"{name} missed the deadline for step {step}, so {done}.")
    office.save()
    for name in stand_ins:
        move_for(office.game, name, standing_in=True)


def adjudicate_by_hand(office: Office, files: list[OrderFile], force: bool, step: int) -> Ruling:
    """The umpire's word overrides holds and protests. Only the rules' own time limit runs a step unforced."""

    def time_is_up() -> bool:
        late = waiting(office.game)
        if not (office.timetable.strict and late and is_overruled(office, late, clock.now())):
            return False
        overrule(office, late)
        return True

    must_be_next(office.game, step)
    move_for_computers(office, waiting(office.game) if COMPUTER in office.players.values() else [])
    return adjudicate(office.game, files, force, step, partial(hand_in, office), time_is_up)
