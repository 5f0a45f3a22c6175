"""Deriving mail from finished steps. It can be broken off anywhere and done again, so a crash cannot lose any."""

from pbem import clock
from pbem.desk.clocks.holds import kept_move
from pbem.desk.hosted.notices import write_notices, write_proposals
from pbem.desk.journal import Hold, Thread, Turn
from pbem.desk.notifications import queue_steps
from pbem.desk.office import Office
from pbem.desk.outgoing.audience import write_announcements, write_to_observers
from pbem.engine.acts import Intervention, Replace
from pbem.engine.canonical import digest
from pbem.engine.step import awaited
from pbem.mail.transport.outbox import notice_name, report_name


def catch_up(office: Office) -> None:
    office.open_journal()
    journal, settings = office.journal, office.settings
    if journal.turn.step != office.game.number:
        _begin_turn(office)
    note_departures(office)
    holidays = sorted(map(str, settings.calendar.holidays))
    mentioned = (settings.account.address, settings.deadline, settings.hold, str(settings.calendar.zone), holidays)
    mark = digest(repr(mentioned).encode())[:16]
    for name in office.players:
        _follow_address(office, name)
        _write_reports(office, name, again=mark != journal.settings)
    journal.settings = mark
    write_notices(office)
    write_proposals(office)
    write_announcements(office)
    write_to_observers(office)
    queue_steps(office)
    office.save()


def note_departures(office: Office) -> None:
    posted = office.journal.turn.posted
    posted |= {name: clock.now() for name, at in posted.items() if at is None and not office.outbox.has(name)}
    office.save()


def _begin_turn(office: Office) -> None:
    for reminder in office.journal.turn.reminders.values():
        office.outbox.withdraw(reminder)
    game, state = office.game, office.game.last.state
    for name in office.journal.turn.protesters:
        office.add_preface(name, game.number, f"The {office.title} has had your protest, and has let the game go on.")
    holds = office.journal.turn.holds
    office.journal.turn = Turn(game.number, clock.now(), awaited(game.rules, state), bool(state.outcome))
    if isinstance(act := game.last.act, Intervention):
        _hold_kept_moves(office, holds)
    if isinstance(act, Replace):
        _forget_the_player(office, act.commander)


def _hold_kept_moves(office: Office, before: dict[str, Hold]) -> None:
    """A move that is pending as a turn begins has outlived an intervention. Its owner may want to think again."""
    number = office.game.number
    for name in filter(office.address, office.pending()):
        to_deadline = name in before and before[name].to_deadline
        office.journal.turn.holds[name] = Hold(clock.now(), report_name(number, name), to_deadline)
        office.add_preface(name, number, kept_move(office, to_deadline))


def _forget_the_player(office: Office, commander: str) -> None:
    """If the seat has gone to another, he starts with a whole allowance and no missed deadline."""
    if office.journal.threads[commander].address != office.address(commander):
        office.journal.absences.pop(commander, None)
        office.journal.misses.pop(commander, None)


def _follow_address(office: Office, commander: str) -> None:
    """What is still queued for an address that has left the game is never sent."""
    old, new, turn = office.journal.threads[commander].address, office.address(commander), office.journal.turn
    if old == new:
        return
    for message in office.outbox.queued():
        if message.seat == commander and message.header("To") != new:
            office.outbox.withdraw(message.path.name)
    turn.bounced.pop(commander, None)
    turn.posted.pop(report_name(turn.step, commander), None)
    turn.posted.pop(turn.reminders.pop(commander, ""), None)
    turn.posted.pop(notice_name(turn.step, commander), None)
    turn.proposals = [name for name in turn.proposals if not name.startswith(f"{turn.step:04}-{commander}-")]
    if old:
        from pbem.desk.outgoing.farewells import write_farewell

        write_farewell(office, commander, old)
    office.heard_from(commander)
    office.journal.threads[commander] = Thread(new)


def _write_reports(office: Office, commander: str, again: bool) -> None:
    """`again` also renews the latest if it is still queued, since it mentions settings that have changed."""
    thread, last = office.journal.threads[commander], office.game.number
    if not thread.address:
        return
    if thread.reported is None or thread.reported > last:
        thread.reported, thread.welcomed, thread.ids = last - 1, last, []
    elif again and thread.reported == last and office.outbox.has(report_name(last, commander)):
        thread.reported, thread.ids = last - 1, thread.ids[:-1]
    for number in range(thread.reported + 1, last + 1):
        # These bring in pictures and HTML, which a game with nothing to send must not wait for.
        from pbem.desk.outgoing.post import post
        from pbem.desk.outgoing.reports import report_message

        name = report_name(number, commander)
        ids = [*thread.ids, post(office, name, report_message(office, commander, number))]
        thread.reported, thread.ids = number, ids[:1] + ids[1:][-2:]
        if number == last:
            office.watch(name)
            office.tell_deadline(commander)
        office.save()
