"""Acting on one message. Doing so again after a crash stores the same orders and writes the same files."""

from msgspec import Struct, field

from pbem import clock
from pbem.desk.clocks.holds import set_hold
from pbem.desk.correspondence import memory_of, remember
from pbem.desk.hosted.responses import act_on_response, awaited_answers
from pbem.desk.incoming.own_words import own_words, pass_on
from pbem.desk.incoming.questions import answer, reported_step, within_limits
from pbem.desk.incoming.tray import Unread
from pbem.desk.office import Office
from pbem.desk.outgoing.post import post
from pbem.desk.outgoing.receipts import passed_over, receipt_message
from pbem.desk.outgoing.reports import report_message
from pbem.desk.outgoing.wording import has_form
from pbem.engine.reader import Reader
from pbem.judge.hosted.pledges import is_closed
from pbem.judge.hosted.secrecy import is_hidden
from pbem.judge.orders.submission import GO, WAIT, OrderFile, Submission, keys_of, submit
from pbem.mail.read.claims import claims_in
from pbem.mail.read.letter import Letter
from pbem.mail.read.orders import NO_ORDERS, Author, Found, find_orders, to_remember
from pbem.mail.read.requests import CHECK, Request
from pbem.mail.read.responses import Response, response_in
from pbem.mail.subjects import Tag, code_in, subject
from pbem.notation.blocks import Header, Tail, same_key
from pbem.notation.durations import DAY
from pbem.notation.text import fold

_REPLIES_A_DAY = {"useful": 100, "other": 10}
"""For each commander. Mail that lacks his key or asks nothing may be a machine's, which would answer for ever."""
_USE_THE_KEY = "Reply to your latest report, or copy the first line of its form."


class _Reply(Struct):
    """What one commander is to be told."""

    seat: str
    outcome: Submission = field(default_factory=lambda: Submission(""))
    remarks: list[str] = []


class Answer:
    def __init__(self, office: Office, letter: Letter, unread: Unread, source: str) -> None:
        self._office, self._game, self._letter, self._unread = office, office.game, letter, unread
        self._result = Submission(source)
        self._replies: dict[str, _Reply] = {}
        self._own_words: list[str] = []
        claims = claims_in(letter)
        self._proofs = [tag for tag in claims.every if office.has_issued(tag) and self._is_in_force(tag)]
        self._proved = list(dict.fromkeys(map(office.seat_named, self._proofs)))
        """The commanders whose keys it has."""
        self._tag = claims.subject or next((tag for tag in self._proofs if tag in claims.quoted), None)

    def _is_in_force(self, tag: Tag) -> bool:
        return any(same_key(tag.key, key) for key in keys_of(self._game, self._office.seat_named(tag)))

    def give(self) -> Submission:
        found = self._read()
        response = response_in(self._letter) if self._game.terms else None
        if self._letter.machine and not (found.has_new_text or response):
            self._result.rejections.append(f"It is {self._letter.machine}, so it is neither obeyed nor answered.")
            return self._result
        for seat in self._proved:
            self._office.heard_from(seat)
        self._take_orders(found)
        tried = found.blocks or found.unsigned or (found.refusal and not found.only_quoted)
        if not response or tried or any(each.is_question for each in found.requests):
            self._refuse_the_rest(found)
        for index, reply in enumerate(self._replies.values()):
            self._answer(reply, found, [each for each in found.requests if each.is_question and not index])
        if response:
            self._respond(response)
        return self._result

    def _respond(self, response: Response) -> None:
        """Last of all, since consent makes a step."""
        seat = self._senders_seat()
        has_key = self._tag in self._proofs and self._tag is not None and self._office.seat_named(self._tag) == seat
        effect = act_on_response(self._office, seat, response, has_key)
        self._result.notes.append(effect.note)
        if effect.answer and not self._why_not_answered(seat, "other"):
            name = f"{self._game.number:04}-{seat}-noted-{self._unread.id[:8]}.eml"
            self._write(_Reply(seat, remarks=[effect.answer]), name, [], [])

    def _read(self) -> Found:
        office, game, letter, mark = self._office, self._game, self._letter, self._unread.id[:8]
        authors = [Author(Reader(game.rules, game.view(seat)), keys_of(game, seat)) for seat in self._proved]
        first_step = min((tag.step - 1 for tag in self._proofs), default=0)
        memory = memory_of(office, self._proved, first_step, mark)
        found = find_orders(letter, self._tag, authors, memory)
        if self._proved and not (found.blocks or found.unsigned or found.requests or found.refusal or letter.faults):
            self._own_words = own_words(letter, memory)
        for seat in self._proved:
            remember(office, seat, f"from {mark}", to_remember(letter, found))
        return found

    def _reply_to(self, seat: str) -> _Reply:
        return self._replies.setdefault(seat, _Reply(seat))

    def _senders_seat(self) -> str:
        """The one whose key it has; or else one of its sender's, by preference that of its subject."""
        seats = self._proved or self._office.seats_of(self._letter.sender)
        tagged = self._office.seat_named(self._tag) if self._tag else ""
        return tagged if tagged in seats else next(iter(seats), "")

    def _take_orders(self, found: Found) -> None:
        office, unread = self._office, self._unread
        for seat in self._proved:
            if blocks := [each for each in found.blocks if each.header and office.seat_named(each.header) == seat]:
                written = min(self._letter.date or float("inf"), office.arrival_order(unread.arrival))
                file = OrderFile("", b"", written, blocks, unread.id)
                too_late = office.timetable.too_late([seat], unread.arrival)
                self._reply_to(seat).outcome = submit(self._game, file, not found.is_trial, too_late)

    def _refuse_the_rest(self, found: Found) -> None:
        rejections, remarks = [], []
        for header in dict.fromkeys(found.unsigned):
            if header and header.game != fold(self._game.name) and found.blocks:
                remarks.append(f'The block for "{header.game[:40]}" is left to that game, which sends its own receipt.')
            else:
                rejections.append(self._without_the_key(header))
        if not (found.blocks or rejections):
            rejections += filter(None, [self._why_nothing_is_done(found)])
        if rejections or remarks or not self._replies:
            seat = self._senders_seat()
            reply = self._reply_to(seat if rejections or seat in self._replies else next(iter(self._replies), seat))
            reply.outcome.rejections += rejections
            reply.remarks += remarks

    def _without_the_key(self, given: Header | None) -> str:
        """Why a block is refused, in words that are safe to send to any player."""
        game = self._game
        if game.last.state.outcome:
            return "The game is over."
        if not given:
            return 'The first line of the block should read "orders GAME COMMANDER step N key KEY", as on the form.'
        if not self._office.seat_named(given):
            return f'These orders are for "{given.commander[:40]}" in "{given.game[:40]}", and this is {game.name}.'
        if given.step != game.number + 1:
            return f"These orders are for step {given.step}, but the next is {game.number + 1}. Use the latest form."
        return f"The key is wrong. {_USE_THE_KEY}" if given.key else f"Orders by mail need the key. {_USE_THE_KEY}"

    def _why_nothing_is_done(self, found: Found) -> str:
        """Of a message without a block. Empty if it asks for something that can be done."""
        words = {request.word for request in found.requests}
        if found.refusal and not (found.only_quoted and words - {CHECK}):
            return found.refusal
        if words & {GO, WAIT}:
            seat = self._senders_seat()
            key = self._game.view(seat).seal.key if seat in self._proved else ""
            is_current = self._tag and key and same_key(self._tag.key, key)
            return "" if is_current else '"go" and "wait" count only in a reply about this step.'
        if any(request.is_question for request in found.requests):
            return ""
        keyless = [] if self._proved else [f"It has no key that is in force. {_USE_THE_KEY}"]
        return " ".join([NO_ORDERS, *self._letter.faults[:3], *keyless])

    def _remarks(self, reply: _Reply, found: Found) -> list[str]:
        office, letter, seat = self._office, self._letter, reply.seat
        remarks = list(found.remarks)
        if reply.outcome.receipts or not reply.outcome.rejections or found.refusal:
            remarks += [f"Part of your message was not read. {fault}" for fault in letter.faults[:3]]
        if seat in self._proved:
            for text in found.unrun.overlooked:
                where = (
                    "begins with #, so all of it is a comment"
                    if text[0] == "#"
                    else "stands outside the block of orders"
                )
                remarks.append(f'"{text[:300]}" {where}, and was not run.')
            remarks += [] if code_in(letter.subject)[0] else awaited_answers(office, seat)
            if office.address(seat) and seat not in office.seats_of(letter.sender):
                remarks.append(f"This answers a message from {letter.sender or 'nobody'}, which had your key.")
        return remarks

    def _answer(self, reply: _Reply, found: Found, questions: list[Request]) -> None:
        outcome, seat, words = reply.outcome, reply.seat, {request.word for request in found.requests}
        is_proved, has_orders = seat in self._proved, bool(found.blocks or found.has_new_text)
        name = f"{self._game.number:04}-{seat}-{'receipt' if found.blocks else 'answer'}-{self._unread.id[:8]}.eml"
        is_useful = is_proved and bool(outcome.receipts or questions or words & {GO, WAIT})
        silence = self._why_not_answered(seat, "useful" if is_useful else "other")
        reply.remarks += self._remarks(reply, found)
        in_doubt = found.unrun.overlooked or any(
            each.tail is not Tail.NO for block in found.blocks for each in block.statements
        )
        timing = words & ({GO, WAIT} if outcome.sound and not in_doubt else {WAIT})
        if is_proved and CHECK not in words and (has_orders or timing) and not is_closed(self._game):
            told = set_hold(self._office, seat, timing, "" if silence else name, self._unread.arrival)
            reply.remarks += [told] if told else []
        self._result.receipts += outcome.receipts
        if outcome.rejections and is_hidden(self._game, seat or None):  # a refusal may quote his orders
            self._result.rejections.append(f"The answer to {seat} says why.")
        else:
            self._result.rejections += outcome.rejections
        if silence:
            self._result.notes.append(f"It is not answered: {silence}.")
            return
        if self._own_words and is_proved:
            reply.remarks += filter(None, [pass_on(self._office, seat, self._own_words, self._unread.id[:8])])
        self._write(reply, name, questions, found.unrun.passed_over if is_proved else [])
        if not outcome.receipts:
            self._result.notes.append(f"It is answered, to {seat}.")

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

    def _write(self, reply: _Reply, name: str, asked: list[Request], unrun: list[str]) -> None:
        office, view = self._office, self._game.view(reply.seat)
        questions, why_no_more = within_limits(asked, reply.seat in self._proved)
        files: dict[str, bytes] = {}
        answers = [section for each in questions for section in answer(office, view, each, files, self._unread.arrival)]
        remarks = [*reply.remarks, why_no_more] if why_no_more else reply.remarks
        outgoing = receipt_message(office, reply.seat, reply.outcome, remarks, [*answers, *passed_over(unrun)])
        outgoing.attachments, outgoing.answers = files, self._letter.message_id
        post(office, name, outgoing)
        steps = dict.fromkeys(reported_step(office, each) for each in questions if each.word == "report")
        for number in (each for each in steps if each <= self._game.number):
            again = report_message(office, reply.seat, number, asked_for=True, is_plain=reply.seat not in self._proved)
            again.answers = self._letter.message_id
            if number < self._game.number:  # so that a reply to it has the key that is in force
                again.subject = subject(view, f"the earlier report, of step {number}")
                again.key = view.seal.key if has_form(view) else ""
            post(office, name.replace(".eml", f"-report-{number}.eml"), again)
