"""Reminding the late, and giving them more time."""

from pbem import clock
from pbem.desk import status
from pbem.desk.office import Office
from pbem.desk.outgoing.upkeep import catch_up
from pbem.engine.check import check
from pbem.engine.prose import Part, Section
from pbem.errors import PbemError
from pbem.judge.hosted.pledges import open_pledge
from pbem.judge.settings.reader import Missed
from pbem.notation.durations import spelled


def _write(office: Office, commander: str, name: str, topic: str, parts: list[Part]) -> None:
    from pbem.desk.hosted.messages import notice_message
    from pbem.desk.outgoing import wording
    from pbem.desk.outgoing.post import post
    from pbem.mail.subjects import subject
    from pbem.mail.write.message import Outgoing

    if (pledged := open_pledge(office.game)) and pledged.sheets:
        post(office, name, notice_message(office, commander, pledged.pledge, parts))
        return
    view = office.game.view(commander)
    sections = [Section(f"{office.name}: {topic}", parts), *wording.form_section(office.game.rules, view)]
    post(office, name, Outgoing.of(commander, subject(view, topic), sections, view.seal.key))


def remind(office: Office, late: list[str], now: float) -> None:
    turn = office.journal.turn
    for name in [name for name, file in turn.reminders.items() if name not in late and office.outbox.has(file)]:
        del turn.posted[file := turn.reminders.pop(name)]
        office.save()  # first, since a reminder that is missing from the outbox counts as sent
        office.outbox.withdraw(file)
    for name in late:
        moment = office.timetable.reminder_due(name)
        if name not in turn.reminders and moment is not None and moment <= now:
            file = f"{turn.step:04}-{name}-{'pledge-' if turn.pledge else ''}reminder" + (
                f"-{turn.extension}.eml" if turn.extension else ".eml"
            )
            _write(office, name, file, "reminder", _reminder(office, name))
            turn.reminders[name] = file
            office.watch(file)
            office.save()
            office.news.append(f"Reminded {name}.")


def _reminder(office: Office, commander: str) -> list[Part]:
    from pbem.desk.outgoing.wording import IF_NO_REPLY, if_missed

    settings, due = office.settings, office.timetable.due(commander)
    assert settings.deadline and due is not None
    moment = max(due, settings.calendar.after(clock.now(), settings.deadline.grace))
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


def extend(office: Office, length: int) -> None:
    """Move this step's deadline, tell the players, and lift any protest's hold."""
    office.game.must_be_running()
    protesters = status.protesters(office)
    if not (office.settings.deadline or protesters):
        raise PbemError(f"{office.name} has no deadline to move. Give it a length under [deadline] in game.toml.")
    catch_up(office)
    turn = office.journal.turn
    turn.protests = dict.fromkeys(status.protests(office), True)
    office.news += [f"The protest of {name} no longer holds the game." for name in protesters]
    turn.extension += length
    for file in turn.bounced.values():  # he has heard of the bounce, by whatever way
        turn.posted[file] = turn.posted.get(file) or clock.now()
    # A player may well have waited for the ruling, so he is reminded afresh.
    stale = [turn.reminders.pop(name) for name in list(turn.reminders) if protesters]
    for name in filter(office.address, turn.awaited if office.settings.deadline and length else ()):
        due, reminder = office.timetable.due(name), office.timetable.reminder_due(name)
        if name in turn.reminders and reminder and reminder > clock.now():
            stale.append(turn.reminders.pop(name))
        office.tell_deadline(name, due)
        text = f"The umpire moves the deadline for step {turn.step + 1} by {spelled(length)}"
        text += f", to {office.settings.calendar.spelled(due)}." if due else "."
        _write(office, name, f"{turn.step:04}-{name}-extension-{turn.extension}.eml", "more time", [text])
    office.save()
    for file in stale:
        office.outbox.withdraw(file)
