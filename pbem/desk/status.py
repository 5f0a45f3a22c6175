"""Where a game's mail stands, in words. Public facts only."""

import re
from collections.abc import Iterator

from pbem import clock
from pbem.desk.hosted.draws import awaited_replies
from pbem.desk.office import Office
from pbem.engine.canonical import digest
from pbem.engine.prose import counted, listing
from pbem.engine.reader import keyword
from pbem.judge.adjudication import waiting
from pbem.judge.hosted.pledges import is_closed, pledged_orders
from pbem.judge.hosted.proposals import open_proposals
from pbem.judge.settings.reader import COMPUTER
from pbem.notation.durations import DAY

_NOTICES_SHOWN_FOR = 14 * DAY


def protests(office: Office) -> dict[str, tuple[str, str]]:
    """The commander and text of each protest among the pending orders, by its mark."""
    lines = ((name, line.statement.text) for name, each in office.pending().items() for line in each.lines)
    found = ((name, text) for name, text in lines if keyword(text) == "protest")
    return {digest(repr((name, text)).encode())[:8]: (name, re.sub(r"^\W*\w+[ :]*", "", text)) for name, text in found}


def protesters(office: Office) -> list[str]:
    """Those whose protests hold the game."""
    if is_closed(office.game):
        return []
    heard = office.timetable.turn.protests
    return list(dict.fromkeys(name for mark, (name, _) in protests(office).items() if not heard.get(mark)))


def late(office: Office) -> list[str]:
    """Those whose orders, or whose replies to a pledge, are awaited. Only a concession makes it read the state."""
    if pledged := pledged_orders(office.game):
        return awaited_replies(pledged)
    pending = office.pending()
    if any(each.concedes for each in pending.values()):
        return waiting(office.game)
    ready = [name for name, each in pending.items() if each.is_ready]
    return [name for name in office.journal.turn.awaited if name not in ready]


def end_of_hold(office: Office) -> float:
    """When protests will have held this step for as long as they may."""
    now = clock.now()
    held = sum((each.end or now) - each.start for each in office.timetable.turn.holdups)
    return now + office.settings.protest_hold - held


def stop_lines(office: Office) -> list[str]:
    """Why the game stands still, if it does."""
    lines = []
    if office.timetable.is_suspended:
        lines.append(
            f"The {office.title} has suspended the game. No step is made, and no clock runs, until he resumes it."
        )
    if protesters(office):
        until = office.settings.calendar.spelled(end_of_hold(office))
        clocks = "" if office.timetable.strict else " No clock runs meanwhile."
        lines.append(f"A protest holds the game until the {office.title} answers, or until {until}.{clocks}")
    return lines


def deadline_lines(office: Office, commanders: list[str]) -> Iterator[str]:
    """With whatever stops a clock."""
    table, spelled = office.timetable, office.settings.calendar.spelled
    yield from (stops := stop_lines(office))
    for name, absences in office.journal.absences.items():
        if (end := max((each.end for each in absences), default=0)) > clock.now():
            yield f"{name} is away until {spelled(end)}."
    are_stopped = table.is_suspended or (stops and not table.strict)
    for name in commanders if office.settings.deadline and not are_stopped else ():
        due, overruled = table.due(name), table.overruled(name)
        if office.players[name] == COMPUTER:
            continue
        if due is None:
            unsent = "notice" if table.turn.pledge else "report"
            why = f"his {unsent} has not gone out" if office.address(name) else "he has no address"
            why = "his mail has bounced, and the umpire is not yet told" if name in table.turn.bounced else why
            yield f"The clock has not started for {name}: {why}."
        elif overruled and overruled > due:
            yield f"The deadline for {name} is {spelled(due)}, with grace until {spelled(overruled)}."
        else:
            yield f"The deadline for {name} is {spelled(due)}."


def hold_lines(office: Office) -> Iterator[str]:
    table = office.timetable
    for name in table.turn.holds:
        if (released := table.released(name)) is None:
            yield f'The orders of {name} are held until he writes "go".'
        elif released > clock.now():
            yield f"The orders of {name} are held until {office.settings.calendar.spelled(released)}."


def umpire_lines(office: Office) -> Iterator[str]:
    if names := protesters(office):
        yield f'A protest from {listing(names)} holds "pbem mail" until you announce, adjudicate, step in or extend.'
    for name, steps in office.journal.misses.items():
        yield f"{name} has missed {counted(len(steps), 'deadline')}, the last for step {steps[-1]}."
    for each in open_proposals(office.game):
        yield f'Proposal {each.proposal.code}, "{each.proposal.deed}", waits for a guest to reply "agree".'
    if queued := office.outbox.paths():
        yield f"Not yet gone out: {counted(len(queued), 'message')} in {office.outbox.folder}."
    for notice in office.journal.notices:
        if notice.at > clock.now() - _NOTICES_SHOWN_FOR:
            yield f"{office.settings.calendar.spelled(notice.at)}: {notice.text}"
