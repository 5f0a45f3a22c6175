"""When a step is made: unattended, once all is ready or the time is up; or at the umpire's word."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from pbem import clock
from pbem.desk import status
from pbem.desk.clocks.lateness import is_overdue, note_missed, overrule
from pbem.desk.clocks.reminders import remind
from pbem.desk.hosted.draws import NoRelay, make_step, must_reach
from pbem.desk.incoming.intake import hand_in, hand_in_inbox
from pbem.desk.office import Office
from pbem.desk.outgoing.upkeep import catch_up
from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.judge.adjudication import must_be_next, obstacle, waiting
from pbem.judge.autoplay import move_for
from pbem.judge.hosted.pledges import is_closed
from pbem.judge.orders.submission import OrderFile, Submission
from pbem.judge.settings.reader import COMPUTER


class Ruling(Struct, frozen=True):
    submissions: list[Submission]
    obstacle: str = ""
    """Why no step was run; empty if one was."""
    details: Sequence[str] = ()


def adjudicate_by_hand(office: Office, files: Sequence[OrderFile], force: bool, step: int) -> Ruling:
    """The umpire's word overrides holds and protests. Only the rules' own time limit runs a step unforced."""
    game = office.game
    if not (game.terms and game.last.state.outcome and files):  # which may hold consent to a rewind
        must_be_next(game, step)
    if COMPUTER in office.players.values():
        _move_for_computers(office, waiting(game))
    submissions = hand_in_inbox(office, files) + [hand_in(office, file) for file in files]
    if game.number == step:  # a guest's consent has made it
        return Ruling(submissions)
    game.must_be_running()
    why = "" if is_closed(game) else _close_orders(office, submissions, force)
    try:
        return Ruling(submissions, why or make_step(office))
    except NoRelay as error:
        return Ruling(submissions, error.message, error.details)


def _close_orders(office: Office, submissions: Sequence[Submission], force: bool) -> str:
    """Why the step's orders are not all in yet. Nothing if they are, or if the late may be done without."""
    game, now = office.game, clock.now()
    late = waiting(game)
    if late and office.timetable.strict and all(is_overdue(office, name, now) for name in late):
        overrule(office, late)
        return ""
    if why := obstacle(game, submissions, force):
        return why
    guests = [name for name in late if name in office.guests]
    if early := [name for name in guests if not is_overdue(office, name, now)]:
        return f"In a hosted game, --force cannot overrule {listing(early)} before a deadline that he was told of."
    for name, hold in office.timetable.turn.holds.items():
        end = office.timetable.released(name)
        if name in office.guests and hold.to_deadline and (end is None or end > now):
            return f'{name} has written "wait", so his orders are held until he writes "go", or the deadline comes.'
    for name in (name for name in late if is_overdue(office, name, now)):
        note_missed(office, name)
    return ""


def autoplay_hosted(office: Office, seats: Collection[str], style: str) -> Iterator[int]:
    """Yields each step made, until one waits. The computer moves only for the host, and for its own seats."""
    game = office.game
    assert game.terms
    own = {game.terms.host, *(name for name in office.players if office.players[name] == COMPUTER)} - {*office.guests}
    names = {game.seat(name).name for name in seats} or own
    if others := names - own:
        raise PbemError(
            f"You host {game.name}, so the computer may not move for {listing(sorted(others))} at your word."
        )
    while not game.last.state.outcome:
        for name in (name for name in waiting(game) if name in names):
            move_for(game, name, style)
        if (not is_closed(game) and _close_orders(office, [], force=False)) or make_step(office):
            return
        catch_up(office)
        yield game.number


def run_due_steps(office: Office, now: float, all_is_read: bool) -> None:
    """`now` is when the mail was fetched. Unless `all_is_read`, orders may lie unread, and nobody is overruled."""
    while not (office.journal.turn.over or status.protesters(office) or office.timetable.is_suspended):
        if is_closed(office.game):
            _chase(office, status.late(office), now, all_is_read)
        elif not _are_orders_due(office, now, all_is_read):
            return
        if make_step(office):
            return
        office.news.append(f"Step {office.game.number} is written and signed.")
        catch_up(office)
        if office.journal.turn.over:
            office.news.append("The game is over.")


def _are_orders_due(office: Office, now: float, all_is_read: bool) -> bool:
    """Whether the pending orders may run now. If so, defaults have been found for the late."""
    late = status.late(office)
    if _move_for_computers(office, late):
        late = status.late(office)
    if _chase(office, late, now, all_is_read) != late or not _are_released(office, now):
        return False
    overrule(office, late)
    return True


def _chase(office: Office, late: list[str], now: float, all_is_read: bool) -> list[str]:
    """Remind the late, and note who of them is overdue. Returns those."""
    remind(office, late, now)
    overdue = [name for name in late if all_is_read and is_overdue(office, name, now)]
    for name in overdue:
        note_missed(office, name)
    return overdue


def _are_released(office: Office, now: float) -> bool:
    """A hold of no length has ended, though it began after the mail was fetched."""
    now = now if office.settings.hold else clock.now()
    return all((end := office.timetable.released(name)) is not None and end <= now for name in office.players)


def _move_for_computers(office: Office, late: list[str]) -> bool:
    """Move for those of these seats that the computer plays. Returns whether there are any."""
    seats = [name for name in late if office.players[name] == COMPUTER]
    for name in seats:
        must_reach(office, [name] if name in office.guests else [])
        move_for(office.game, name, office.settings.style)
    return bool(seats)
