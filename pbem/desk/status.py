"""Where a game's mail stands, in words. Public facts only."""

from collections.abc import Iterator

from pbem import clock
from pbem.desk.hosted.draws import awaited_replies
from pbem.desk.office import Office
from pbem.engine.canonical import digest
from pbem.engine.prose import counted, listing
from pbem.engine.reader import keyword
from pbem.judge.adjudication import waiting
from pbem.judge.hosted.pledges import is_closed, open_pledge
from pbem.judge.hosted.proposals import open_proposals
from pbem.judge.settings.reader import COMPUTER
from pbem.notation.durations import DAY

_NOTICES_SHOWN_FOR = 14 * DAY


def protests(office: Office) -> dict[str, tuple[str, str]]:
    """The commander and text of each protest among the pending orders, by its mark."""
    lines = ((name, line.statement.text) for name, each in office.pending().items() for line in each.lines)
    return {digest(repr(each).encode())[:8]: each for each in lines if keyword(each[1]) == "protest"}


def protesters(office: Office) -> list[str]:
    """Those whose protests hold the game."""
    if is_closed(office.game):
        return []
    heard = office.timetable.turn.protests
    return list(dict.fromkeys(name for mark, (name, _) in protests(office).items() if not heard.get(mark)))


def late(office: Office) -> list[str]:
    """Those whose orders, or whose replies to a pledge, are awaited. Only a concession makes it read the state."""
    if (pledged := open_pledge(office.game)) and pledged.sheets:
        return awaited_replies(pledged)
    pending = office.pending()
    if any(each.concedes for each in pending.values()):
        return waiting(office.game)
    ready = [name for name, each in pending.items() if each.is_ready]
    return [name for name in office.journal.turn.awaited if name not in ready]


def deadline_lines(office: Office, commanders: list[str]) -> Iterator[str]:
    table, spelled = office.timetable, office.settings.calendar.spelled
    for name in commanders if office.settings.deadline else ():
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
        yield f'A protest from {listing(names)} holds "pbem mail" until you adjudicate, step in or extend.'
    for each in open_proposals(office.game):
        yield f'Proposal {each.proposal.code}, "{each.proposal.deed}", waits for a guest to reply "agree".'
    if queued := office.outbox.paths():
        yield f"Not yet gone out: {counted(len(queued), 'message')} in {office.outbox.folder}."
    for notice in office.journal.notices:
        if notice.at > clock.now() - _NOTICES_SHOWN_FOR:
            yield f"{office.settings.calendar.spelled(notice.at)}: {notice.text}"
