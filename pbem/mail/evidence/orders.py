"""Holding the orders that ran for a player against those in the mail that he sent. It is read as the judge reads it."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from pbem.engine.check import Checker
from pbem.engine.reader import Reader
from pbem.engine.views import AnyView
from pbem.judge.orders.merge import is_aside
from pbem.judge.orders.pending import Pending
from pbem.judge.orders.submission import standing_after
from pbem.judge.proof.hosts_conduct import intervention_in
from pbem.judge.proof.verifier import Broken, Proof
from pbem.mail.evidence.saved import Saved
from pbem.mail.read.orders import Author, find_orders, to_remember
from pbem.mail.read.quotations import Kind, Memory, squeezed
from pbem.mail.subjects import NOT_TAKEN, PLEDGE, code_in
from pbem.notation.blocks import Block, Statement
from pbem.reports.report import report_text

Lines = tuple[str, ...]


class _Sent(Struct, frozen=True):
    """A message with orders."""

    saved: Saved
    blocks: list[Block]

    @property
    def written(self) -> float:
        return self.saved.letter.date or 0


def _accepted(checker: Checker, texts: Iterable[str]) -> Lines:
    """The sound lines, as this pbem spells them, so that one that an earlier release has stored compares alike."""
    return checker.check(tuple(Statement(number, text) for number, text in enumerate(texts, start=1))).sheet().lines


def _lines(checker: Checker, pending: Pending) -> Lines:
    return _accepted(checker, (each.text for each in pending.statements))


class OrdersAudit:
    """Of one commander, whose saved `mail` it is."""

    def __init__(self, proof: Proof, commander: str, mail: Sequence[Saved]) -> None:
        self._proof, self._name = proof, commander
        self._judges = [each for each in mail if each.is_the_judges]
        self._own = sorted((each for each in mail if each.is_own), key=lambda each: each.letter.date or 0)
        self.has_orders = False
        """Whether any have been found in his mail."""
        self._asides: dict[str, _Sent] = {}
        """By line, what he has sent since he last was awaited."""
        self._asides_run: set[str] = set()
        self._kept: list[_Sent] = []
        """His messages whose move has stayed pending through an intervention."""

    def unproved(self) -> list[tuple[int, str]]:
        """By step, what the mail leaves unproved. What it disproves is raised as `Broken`."""
        return [(step, why) for step in sorted(self._proof.seals) for why in self._step(step)]

    def _step(self, step: int) -> Iterator[str]:
        before, after = (self._proof.view(self._name, number) for number in (step - 1, step))
        terms = self._proof.seals[step].dice.terms
        if not (before and after and terms and self._name in terms.guests):
            self._asides, self._asides_run, self._kept = {}, set(), []
            return
        checker = Checker(*before)
        sent, ran = self._sent_for(checker), _accepted(checker, after[1].orders.get(self._name, ()))
        self.has_orders |= bool(sent)
        is_awaited, moves = self._name in before[1].awaited, [*self._kept, *sent]
        is_interrupted = bool(intervention_in(after[1]))
        self._kept = []
        if is_awaited and is_interrupted and not after[1].carried:  # what he sent beside the move has run now
            self._kept = [_Sent(each.saved, [b for b in each.blocks if not is_aside(b)]) for each in moves]
        if is_awaited and not is_interrupted:
            yield from self._move(checker, moves, ran)
        else:
            yield from self._beside_a_move(checker, sent, ran, after[1])

    def _sent_for(self, checker: Checker) -> list[_Sent]:
        view, found = checker.view, []
        own = [each for each in self._own if each.tag.step == view.seal.step + 1]
        if not own:
            return []
        author = Author(Reader(checker.rules, view), [view.seal.key])
        told = [squeezed([report_text(checker.rules, view)]), *(each.text for each in self._judges)]
        texts = [(Kind.SENT, text) for text in told]
        for saved in own:
            orders = find_orders(saved.letter, saved.tag, [author], Memory.of(texts))
            texts += to_remember(saved.letter, orders)
            if orders.blocks and not orders.is_trial:
                found.append(_Sent(saved, orders.blocks))
        return found

    def _closed_at(self, step: int) -> float | None:
        """When he first heard that the step takes no more orders: by its pledge, or by its report."""
        times = [
            each.received or each.letter.date
            for each in self._judges
            if each.tag.step > step or (each.tag.step == step and code_in(each.letter.subject)[0] == PLEDGE)
        ]
        return min(filter(None, times), default=None)

    def _was_refused(self, sent: _Sent) -> bool:
        answers = (each.letter for each in self._judges if sent.saved.letter.message_id in each.letter.references)
        return any(each.subject.endswith(NOT_TAKEN) for each in answers)

    def _is_late(self, sent: _Sent, closed: float | None) -> bool:
        return closed is not None and (sent.written > closed or (sent.written == closed and self._was_refused(sent)))

    def _move(self, checker: Checker, sent: Sequence[_Sent], ran: Lines) -> Iterator[str]:
        step, name = checker.view.seal.step + 1, self._name
        closed, pending, in_time = self._closed_at(step), Pending(), Pending()
        outcomes: list[tuple[_Sent, Lines]] = []
        matched = None if ran else -1.0  # when the last message was written that leaves just the orders that ran
        for each in sent:
            pending = standing_after(checker, pending, each.blocks)
            in_time = in_time if self._is_late(each, closed) else pending
            outcomes.append((each, _lines(checker, pending)))
            # By itself too, since one before it may have been lost, or have the same date.
            if ran == outcomes[-1][1] or ran == _lines(checker, standing_after(checker, Pending(), each.blocks)):
                matched = each.written
        if matched is None and not in_time.is_move and set(_lines(checker, in_time)) <= set(ran):
            yield f"a move ran for {name} that is in none of his messages. That is right only if he missed the deadline"
        elif matched is None:
            why = f"holds other orders than those that ran for {name}. If he sent more, name those messages too"
            raise Broken(step, str(sent[-1].saved.path), why)
        for each, lines in outcomes:
            if matched is None or each.written <= matched or lines == ran or self._is_late(each, closed):
                continue
            if not (closed in (None, each.written) or self._was_refused(each)):
                why = f"holds orders of {name} that did not run, and no answer is given that refuses them"
                raise Broken(step, str(each.saved.path), why)
            yield f"the orders in {each.saved.path} did not run, and may have been in time"

    def _beside_a_move(self, checker: Checker, sent: Sequence[_Sent], ran: Lines, after: AnyView) -> Iterator[str]:
        """While he is not awaited his older keys hold, so a line may run at a later step than its message names."""
        for each in sent:
            self._asides |= dict.fromkeys(_lines(checker, standing_after(checker, Pending(), each.blocks)), each)
        if strange := [line for line in ran if line not in self._asides]:
            yield f'"{strange[0][:80]}" ran for {self._name}, and is in none of his messages'
        self._asides_run.update(ran)
        if intervention_in(after):  # which returns pending lines on the next form
            self._asides_run.update(self._asides)
        if self._name in after.awaited:
            closed = self._closed_at(after.seal.step)
            for line, each in self._asides.items():
                if line not in self._asides_run and not self._is_late(each, closed) and not self._was_refused(each):
                    yield f'"{line[:80]}", in {each.saved.path}, never ran'
            self._asides, self._asides_run = {}, set()
