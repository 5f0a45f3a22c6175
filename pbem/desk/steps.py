"""When a step is made: unattended, once all is ready or the time is up; or at the umpire's word."""

from collections.abc import Sequence

from msgspec import Struct

from pbem import clock
from pbem.desk import status
from pbem.desk.clocks.reminders import remind
from pbem.desk.incoming.intake import hand_in, hand_in_inbox
from pbem.desk.office import Office
from pbem.desk.outgoing.upkeep import catch_up
from pbem.engine.prose import Part, Passage, Section
from pbem.judge.adjudication import must_be_next, obstacle, run_next_step, waiting
from pbem.judge.autoplay import move_for
from pbem.judge.orders.submission import OrderFile, Submission
from pbem.judge.settings.reader import COMPUTER, Missed


class Ruling(Struct, frozen=True):
    submissions: list[Submission]
    obstacle: str = ""
    """Why no step was run; empty if one was."""


def adjudicate_by_hand(office: Office, files: Sequence[OrderFile], force: bool, step: int) -> Ruling:
    """The umpire's word overrides holds and protests. Only the rules' own time limit runs a step unforced."""
    game = office.game
    must_be_next(game, step)
    if COMPUTER in office.players.values():
        _move_for_computers(office, waiting(game))
    submissions = hand_in_inbox(office, files) + [hand_in(office, file) for file in files]
    late = waiting(game) if office.timetable.strict else []
    if late and _may_overrule(office, late, clock.now()):
        _overrule(office, late)
    elif why := obstacle(game, submissions, force):
        return Ruling(submissions, why)
    run_next_step(game)
    return Ruling(submissions)


def run_due_steps(office: Office, now: float, all_is_read: bool) -> None:
    """`now` is when the mail was fetched. Unless `all_is_read`, orders may lie unread, and nobody is overruled."""
    while not office.journal.turn.over and not status.protesters(office):
        late = status.late(office)
        if _move_for_computers(office, late):
            late = status.late(office)
        remind(office, late, now)
        if not _are_released(office, now) or (late and not (all_is_read and _may_overrule(office, late, now))):
            return
        _overrule(office, late)
        run_next_step(office.game)
        office.news.append(f"Step {office.game.number} is written and signed.")
        catch_up(office)
        if office.journal.turn.over:
            office.news.append("The game is over.")


def _are_released(office: Office, now: float) -> bool:
    """A hold of no length has ended, though it began after the mail was fetched."""
    now = now if office.settings.hold else clock.now()
    return all((end := office.timetable.released(name)) is not None and end <= now for name in office.players)


def tell_of_protests(office: Office) -> None:
    heard = office.journal.turn.protests
    for mark, (name, text) in status.protests(office).items():
        if mark not in heard:
            from pbem.desk.outgoing.post import tell_umpire

            held = "The game is held until you adjudicate, step in or extend the deadline."
            words: list[Part] = [Passage(f"{name} writes:", quoted=text), held]
            tell_umpire(office, f"protest-{mark}", "a protest", [Section(f"A protest in {office.name}", words)])
            office.news.append(f"{name} protests. {held}")
            heard[mark] = False
    office.save()


def _move_for_computers(office: Office, late: list[str]) -> bool:
    """Move for those of these seats that the computer plays. Returns whether there are any."""
    seats = [name for name in late if office.players[name] == COMPUTER]
    for name in seats:
        move_for(office.game, name)
    return bool(seats)


def _may_overrule(office: Office, late: list[str], now: float) -> bool:
    """Whether the step may run without all of these."""
    return all((moment := office.timetable.overruled(name)) is not None and moment <= now for name in late)


def _overrule(office: Office, late: list[str]) -> None:
    """Prepare the step for those who missed the deadline. A move with errors runs without its bad lines."""
    deadline, pending, step = office.settings.deadline, office.pending(), office.game.number + 1
    stand_ins = []
    for name in late:
        if name in pending and pending[name].is_move:
            done = "the lines that had errors were dropped"
        elif deadline and deadline.missed is Missed.COMPUTER:
            done = "the computer moved"
            stand_ins.append(name)
        else:
            done = "the step ran on standing orders"
        office.journal.missed[name] = (step, f"You missed the deadline for step {step}, so {done}.")
        office.news.append(f"{name} missed the deadline for step {step}, so {done}.")
    office.save()
    for name in stand_ins:
        move_for(office.game, name, standing_in=True)
