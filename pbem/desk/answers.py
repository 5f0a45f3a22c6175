"""Acting on one message. Doing so again after a crash stores the same orders and writes the same files."""

from functools import partial

from msgspec import Struct, field

from pbem import clock, limits
from pbem.desk import wording
from pbem.desk.holds import must_be_in_time, set_hold
from pbem.desk.office import Office
from pbem.desk.questions import answer
from pbem.desk.report_mail import report_message
from pbem.desk.routing import bounced_seats
from pbem.desk.tray import Unread
from pbem.engine.prose import Passage, Section
from pbem.judge.orders.submission import OrderFile, Submission, is_key_of, submit
from pbem.mail.read.in_game import NO_ORDERS, find_in_game, seat_named
from pbem.mail.read.letter import Letter, Machine
from pbem.mail.read.orders import Found
from pbem.mail.read.requests import CHECK, GO, WAIT, Request
from pbem.mail.subjects import subject, tag_in
from pbem.mail.write.message import Outgoing, post, tell_umpire
from pbem.notation.blocks import Block, Tail, same_key
from pbem.notation.durations import DAY
from pbem.reports.receipt import receipt

_REPLIES_A_DAY = {"useful": 100, "other": 10}
"""For each commander. Mail that lacks his key or asks nothing may be a machine's, which would answer for ever."""
_PRINTS_KEPT = 500
_NO_KEY = "Orders by mail need the key. Reply to your latest report, or copy the first line of its form."


class _Reply(Struct):
    """What one commander is to be told."""

    seat: str
    proved: bool = False
    """The message had his key."""
    outcome: Submission = field(default_factory=lambda: Submission(""))
    remarks: list[str] = []


class Answering:
    def __init__(self, office: Office, letter: Letter, unread: Unread, source: str) -> None:
        self._office, self._game, self._letter, self._unread = office, office.game, letter, unread
        self._result = Submission(source)
        self._replies: dict[str, _Reply] = {}
        self._tag = tag = tag_in(letter.subject)
        self._tagged = seat_named(self._game, tag.game, tag.commander) if tag else ""

    def act(self) -> Submission:
        if self._letter.machine:
            return self._set_aside(self._letter.machine)
        journal = self._office.journal
        found = find_in_game(self._game, self._letter, journal.received)
        words = {request.word for request in found.requests}
        for seat, blocks in self._by_seat(found.blocks).items():
            self._take(seat, blocks, store=CHECK not in words)
        if not self._replies:
            self._take_other(found)
        if any(reply.proved for reply in self._replies.values()):
            journal.received = [*journal.received, *found.prints][-_PRINTS_KEPT:]
        for index, reply in enumerate(self._replies.values()):
            self._answer(reply, found, [each for each in found.requests if each.is_question and not index])
        return self._result

    def _set_aside(self, machine: Machine) -> Submission:
        office = self._office
        self._result.rejections.append(f"It is {machine}, so it is neither obeyed nor answered.")
        for name in bounced_seats(office, self._letter) if machine is Machine.BOUNCE else ():
            text = f"Mail to {name} at {office.address(name)} has bounced. Check the address in game.toml."
            office.notice(text)
            if office.settings.account.umpire:
                tell_umpire(office, f"bounce-{self._unread.id[:8]}-{name}", "a bounce", [Section("A bounce", [text])])
        return self._result

    def _by_seat(self, blocks: list[Block]) -> dict[str, list[Block]]:
        """Under the commander whose key each has, or had for its step; under "" if it has none."""
        seats: dict[str, list[Block]] = {}
        for block in blocks:
            given = block.header
            seat = seat_named(self._game, given.game, given.commander) if given else ""
            seats.setdefault(seat if given and seat and is_key_of(self._game, seat, given.key) else "", []).append(
                block
            )
        return seats

    def _senders_seat(self) -> str:
        seats = self._office.seats_of(self._letter.sender)
        return self._tagged if self._tagged in seats else next(iter(seats), "")

    def _reply_to(self, seat: str) -> _Reply:
        return self._replies.setdefault(seat, _Reply(seat))

    def _take(self, seat: str, blocks: list[Block], store: bool) -> None:
        reply, unread = self._reply_to(seat or self._senders_seat()), self._unread
        if not seat:
            reply.outcome.rejections += [self._without_the_key(block) for block in blocks]
            return
        written = min(self._letter.date or unread.arrival, unread.arrival)
        file = OrderFile("", b"", written, blocks, unread.id)
        outcome = submit(self._game, file, store, partial(must_be_in_time, self._office, unread.arrival))
        reply.proved = True
        reply.outcome.receipts += outcome.receipts
        reply.outcome.rejections += outcome.rejections

    def _without_the_key(self, block: Block) -> str:
        """Why a block is refused, in words that are safe to send to any player."""
        game, given = self._game, block.header
        if game.last.state.outcome:
            return "The game is over."
        if not given:
            return 'The first line of the block should read "orders GAME COMMANDER step N key KEY", as on the form.'
        if not seat_named(game, given.game, given.commander):
            return f'These orders are for "{given.commander[:40]}" in "{given.game[:40]}", and this is {game.name}.'
        if given.step != game.number + 1:
            return f"These orders are for step {given.step}, but the next is {game.number + 1}. Use the latest form."
        return (
            "The key is wrong. Reply to your latest report, or copy the first line of its form."
            if given.key
            else _NO_KEY
        )

    def _take_other(self, found: Found) -> None:
        """A message without a block."""
        proved = bool(self._tag and self._tagged and is_key_of(self._game, self._tagged, self._tag.key))
        reply = self._reply_to(self._tagged if proved else self._senders_seat())
        reply.proved = proved
        words = {request.word for request in found.requests}
        if found.refusal:
            reply.outcome.rejections.append(found.refusal)
        elif found.stray:
            why = 'No "end" line follows these orders' if self._tagged else "These orders have no first line with a key"
            reply.outcome.rejections.append(f'{why}, so none was taken: "{found.stray[0][:80]}". Send them again.')
        elif words & {GO, WAIT}:
            current = self._tag and proved and same_key(self._tag.key, self._game.view(self._tagged).seal.key)
            reply.outcome.rejections += [] if current else ['"go" and "wait" count only in a reply about this step.']
        elif not any(request.is_question for request in found.requests):
            reply.outcome.rejections.append(" ".join([NO_ORDERS, *self._letter.faults[:3]]))

    def _answer(self, reply: _Reply, found: Found, questions: list[Request]) -> None:
        office, outcome, seat = self._office, reply.outcome, reply.seat
        words = {request.word for request in found.requests}
        useful = reply.proved and bool(outcome.receipts or questions or words & {GO, WAIT})
        name = f"{self._game.number:04}-{seat}-{'receipt' if found.blocks else 'answer'}-{self._unread.id[:8]}.eml"
        silence = self._why_not_answered(seat, "useful" if useful else "other")
        reply.remarks += found.remarks
        if outcome.receipts or not outcome.rejections:
            reply.remarks += [f"Part of your message was not read. {fault}" for fault in self._letter.faults[:3]]
        if len(questions) > limits.QUESTIONS:
            reply.remarks.append(f"Only the first {limits.QUESTIONS} of your {len(questions)} questions are answered.")
        if found.blocks and found.stray:
            reply.remarks.append(f'"{found.stray[0][:80]}" stands outside the block of orders, and was not read.')
        if reply.proved and office.address(seat) and seat not in office.seats_of(self._letter.sender):
            reply.remarks.append(f"This answers a message from {self._letter.sender or 'nobody'}, which had your key.")
        in_doubt = any(each.tail is not Tail.NO for block in found.blocks for each in block.statements)
        timing = words & ({GO, WAIT} if outcome.sound and not (found.stray or in_doubt) else {WAIT})
        if reply.proved and CHECK not in words and (outcome.receipts or timing or (found.blocks or found.stray)):
            told = set_hold(office, seat, timing, "" if silence else name, self._unread.arrival)
            reply.remarks += [told] * bool(told)
        self._result.receipts += outcome.receipts
        self._result.rejections += outcome.rejections
        if silence:
            self._result.notes.append(f"It is not answered: {silence}.")
        else:
            self._write(reply, name, questions[: limits.QUESTIONS])
            self._result.notes += [f"It is answered, to {seat}."] * (not outcome.receipts)

    def _why_not_answered(self, seat: str, kind: str) -> str:
        """Empty if it may be. The reply is then counted."""
        if not seat:
            return f"{self._letter.sender or 'its sender'} is not a player"
        if not self._office.address(seat):
            return f"{seat} has no address in game.toml"
        answered, now = self._office.journal.answered, clock.now()
        recent = [at for at in answered.get(f"{seat} {kind}", []) if at > now - DAY]
        if len(recent) >= _REPLIES_A_DAY[kind]:
            return f"{seat} has had {len(recent)} such replies within a day"
        answered[f"{seat} {kind}"] = [*recent, now]
        return ""

    def _write(self, reply: _Reply, name: str, questions: list[Request]) -> None:
        office, view = self._office, self._game.view(reply.seat)
        pictures: dict[str, bytes] = {}
        answers = [section for each in questions for section in answer(office, view, each, pictures)]
        outgoing = receipt_message(office, reply.seat, reply.outcome, reply.remarks, answers)
        outgoing.attachments, outgoing.answers = pictures, self._letter.message_id
        post(office, name, outgoing)
        if any(each.word == "report" for each in questions):
            again = report_message(office, reply.seat, self._game.number, asked_for=True)
            again.answers = self._letter.message_id
            post(office, name.replace(".eml", "-report.eml"), again)


def receipt_message(
    office: Office, seat: str, outcome: Submission, remarks: list[str], answers: list[Section]
) -> Outgoing:
    view = office.game.view(seat)
    sections = [section for each in outcome.receipts for section in receipt(each)]
    if outcome.rejections:
        unchanged = "Whatever orders you sent before still stand." * (not outcome.receipts)
        advice = f'{unchanged} For a guide, reply "help".'.strip()
        sections.insert(
            0,
            Section(
                "Not taken" if outcome.receipts else "No orders were taken",
                [*map(Passage, outcome.rejections[:20]), advice],
            ),
        )
    if remarks:
        sections.insert(min(len(sections), 1), Section("Please note", list(remarks)))
    sections += answers
    if outcome.rejections:
        sections += wording.form_section(office.game.rules, view)
    topic = "answer" if not outcome.receipts else "receipt"
    topic = topic if outcome.sound else "no orders taken" if not outcome.receipts else "errors in your orders"
    sections = sections or [Section("Noted", ["Your message changes nothing."])]
    return Outgoing.of(seat, subject(view, topic), sections, view.seal.key if wording.has_form(view) else "")
