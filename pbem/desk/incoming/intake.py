"""Taking orders in: from a file that the umpire names, from inbox/, or from the tray of fetched mail."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pbem import clock
from pbem.desk.incoming.allowance import Allowance
from pbem.desk.incoming.tray import Tray, Unread
from pbem.desk.office import Office
from pbem.desk.outgoing.upkeep import catch_up
from pbem.engine.canonical import digest
from pbem.errors import PbemError
from pbem.judge.files import is_mail
from pbem.judge.game import Game
from pbem.judge.hosted.pledges import PLEDGE_FILE, take_back
from pbem.judge.hosted.secrecy import is_hidden
from pbem.judge.orders.inbox import file_away, inbox_files, is_locked
from pbem.judge.orders.submission import OrderFile, Submission, submit
from pbem.ledger.records import SIGNATURE
from pbem.reports.receipt import Receipt

if TYPE_CHECKING:  # a game that is played by text files never loads what reads and writes mail
    from pbem.mail.read.letter import Letter


def _verdicts(receipts: Iterable[Receipt]) -> list[str]:
    return [
        f"orders of {each.view.reader.name}, {'without' if each.checked.sound else 'with'} errors." for each in receipts
    ]


def described(submission: Submission) -> str:
    """In public facts, and so without the orders or the reasons for refusing them."""
    told = _verdicts(submission.receipts)
    if submission.rejections and not told:
        told.append("no orders taken.")
    return " ".join([f"{submission.source}:", *told, *submission.notes])


def as_the_host_may_see(game: Game, submission: Submission) -> Submission:
    """With a note in place of the receipts of other seats than his. It no longer tells whether they were sound."""
    hidden = [each for each in submission.receipts if is_hidden(game, each.view.reader.name)]
    if not hidden:
        return submission
    shown = [each for each in submission.receipts if not is_hidden(game, each.view.reader.name)]
    note = " ".join([*_verdicts(hidden), "Only their sender sees the receipt."])
    return replace(submission, receipts=shown, notes=[note, *submission.notes])


def read_tray(office: Office, allowance: Allowance | None = None) -> None:
    """Act on the mail that has been fetched. What is past a sender's `allowance` stays in the tray."""
    for unread in Tray(office.root).unread():
        from pbem.mail.read.letter import read_head, read_letter

        data, within = unread.path.read_bytes(), allowance or Allowance()
        sender = read_head(data).sender
        if not within.is_spent(sender):
            with within.charged_to(sender):
                office.news.append(
                    described(_act_on(office, unread, read_letter(data), f"Mail from {sender or 'nobody'}"))
                )


def _act_on(office: Office, unread: Unread, letter: "Letter", source: str) -> Submission:
    from pbem.desk.incoming.answers import Answer

    result = Submission(source)
    if office.journal.last_letter != unread.id:
        catch_up(office)
        try:
            result = Answer(office, letter, unread, source).give()
        except (OSError, PbemError):
            raise  # the game is at fault, and the message waits until it is mended
        except Exception as error:  # one message must not stop the game for ever
            fault = f"pbem has met a fault of its own ({type(error).__name__}) in private/mail/read/{unread.id}.eml."
            office.notice(f"{source}: {fault} Read it yourself.")
            result.rejections.append(fault)
        office.journal.last_letter = unread.id
        office.save()
    Tray(office.root).file_as_read(unread)
    return result


def note_failure(office: Office, letter: "Letter") -> None:
    """Tell the umpire if a message is a bounce of this game's mail. It is not stored, since it may return his own."""
    from pbem.desk.outgoing.bounces import bounced_seats, note_bounce

    if not letter.failure:
        return
    for name in bounced_seats(office, letter.failure):
        catch_up(office)
        note_bounce(office, name, letter.id[:8], letter.failure.cause)


def _take_notice_back(office: Office, file: OrderFile, letter: "Letter") -> Submission | None:
    """None unless the message is the game's own notice of a pledge."""
    from pbem.mail.read.mime import attachments_of, parsed
    from pbem.mail.read.responses import is_from_the_judge

    names = (PLEDGE_FILE, PLEDGE_FILE + SIGNATURE)
    try:
        files = attachments_of(parsed(file.data), names) if is_from_the_judge(letter) else {}
        if len(files) < len(names):
            return None
        pledge = take_back(office.game, *(files[name] for name in names))
    except PbemError as error:
        return Submission(file.name, rejections=[error.message])
    note = f"Step {pledge.step} is held to pledge {pledge.code}." if pledge else "This game knows that pledge already."
    return Submission(file.name, notes=[note])


def _hand_in_mail(office: Office, file: OrderFile, arrival: float) -> Submission:
    from pbem.desk.incoming.routing import screened
    from pbem.mail.read.letter import read_letter

    letter = read_letter(data := screened(file.data, [office]))
    if office.game.terms and (taken := _take_notice_back(office, file, letter)):
        return taken
    if not letter.may_be_a_persons:
        note_failure(office, letter)
        return Submission(file.name, rejections=[f"It is {letter.machine}, so it is neither obeyed nor answered."])
    if unread := Tray(office.root).store(letter.id, data, arrival):
        return _act_on(office, unread, letter, file.name)
    return Submission(file.name, notes=["This message has been acted on already, and changes nothing."])


def hand_in(office: Office, file: OrderFile) -> Submission:
    """Submit a text or mail file. Its time, if it has one, is when it arrived."""
    arrival = min(file.written or clock.now(), clock.now())
    if is_mail(file.name, file.data):
        return _hand_in_mail(office, file, arrival)
    # A file that the umpire hands in is his last word, however long it has lain about.
    file = replace(file, written=office.arrival_order(clock.now()) if office.is_needed else 0)
    result = submit(office.game, file, too_late=office.timetable.too_late(office.players, arrival))
    for seat in filter(office.address, dict.fromkeys(each.view.reader.name for each in result.receipts)):
        from pbem.desk.outgoing.post import post
        from pbem.desk.outgoing.receipts import receipt_message

        office.heard_from(seat)
        own = Submission(file.name, [each for each in result.receipts if each.view.reader.name == seat])
        name = f"{office.game.number:04}-{seat}-receipt-{digest(file.data)[:8]}.eml"
        post(office, name, receipt_message(office, seat, own, ["The umpire handed these orders in."]))
    return result


def hand_in_inbox(office: Office, named: Sequence[OrderFile] = ()) -> list[Submission]:
    """Submit the files in inbox/. Those that are also `named` will be told of when they are handed in by name."""
    submissions = []
    for path in inbox_files(office.game):
        if is_locked(path):
            submissions.append(
                Submission(str(path), notes=["It cannot be read, and waits. Is it open in another program?"])
            )
            continue
        try:
            file = replace(OrderFile.at(path), written=path.stat().st_mtime)
        except PbemError as error:
            submission = Submission(str(path), rejections=[error.message])
        else:
            submission = hand_in(office, file)
        file_away(path, office.game.number + 1, submission.sound)
        if not any(Path(each.name).resolve() == path.resolve() for each in named):
            submissions.append(submission)
    return submissions
