"""Reminding the late."""

from pbem import clock
from pbem.desk.office import Office
from pbem.engine.check import check
from pbem.engine.prose import Part
from pbem.judge.settings.reader import Missed


def take_back_reminder(office: Office, commander: str) -> None:
    """It no longer counts, and is not sent if it is still queued."""
    if file := office.journal.turn.reminders.pop(commander, ""):
        office.journal.turn.posted.pop(file, None)
        office.save()  # first, since a reminder that is missing from the outbox counts as sent
        office.outbox.withdraw(file)


def remind(office: Office, late: list[str], now: float) -> None:
    turn = office.journal.turn
    for name in [name for name, file in turn.reminders.items() if name not in late and office.outbox.has(file)]:
        take_back_reminder(office, name)
    for name in late:
        moment = office.timetable.reminder_due(name)
        if name not in turn.reminders and moment is not None and moment <= now:
            from pbem.desk.outgoing.letters import write_to

            file = f"{turn.step:04}-{name}-{office.new_mark('reminder')}.eml"
            write_to(office, name, file, "reminder", _reminder(office, name))
            turn.reminders[name] = file
            office.watch(file)
            office.save()
            office.news.append(f"Reminded {name}.")


def remind_afresh(office: Office) -> None:
    """After deadlines have moved: a reminder that has come too early will come again."""
    for name in list(office.journal.turn.reminders):
        if (office.timetable.reminder_due(name) or 0) > clock.now():
            take_back_reminder(office, name)


def _reminder(office: Office, commander: str) -> list[Part]:
    from pbem.desk.outgoing.wording import IF_NO_REPLY, if_missed

    settings, due = office.settings, office.timetable.due(commander)
    assert settings.deadline and due is not None
    moment = max(due, office.timetable.after(commander, clock.now(), settings.deadline.grace) or due)
    office.tell_deadline(commander, moment)
    end = settings.calendar.spelled(moment)
    if office.journal.turn.pledge:
        return [f"Your reply to this pledge has not come. Send it by {end}. {IF_NO_REPLY}"]
    step, pending = office.game.number + 1, office.pending().get(commander)
    if pending and (pending.is_move or not pending.sound):
        return [f"Your orders for step {step} have errors. Mend them by {end}, or the bad lines will be dropped."]
    text = f"Your orders for step {step} have not come. Reply with them by {end}; after that, {if_missed(settings)}."
    if settings.deadline.missed is Missed.COMPUTER:
        return [text]
    asides = [line.statement for line in pending.lines] if pending else []
    return [text, *check(office.game.rules, office.game.view(commander), asides).warnings]
