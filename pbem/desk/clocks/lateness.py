"""Those who miss a deadline: it is counted, the umpire is told, and the step is prepared without them."""

from pbem.desk.notifications import queue_lateness
from pbem.desk.office import Office
from pbem.engine.prose import Part, Verbatim, counted
from pbem.judge.autoplay import move_for
from pbem.judge.settings.reader import Missed


def is_overdue(office: Office, commander: str, now: float) -> bool:
    """Whether the step may run without him. A host cannot bring that on by shortening the deadline."""
    if (moment := office.timetable.overruled(commander)) is None or moment > now:
        return False
    return commander not in office.guests or office.timetable.has_missed(commander, now)


def note_missed(office: Office, commander: str) -> None:
    """Once for each step."""
    journal, step = office.journal, office.game.number + 1
    if step in journal.misses.get(commander, ()):
        return
    from pbem.desk.outgoing.post import tell_umpire

    journal.misses.setdefault(commander, []).append(step)
    if commander not in journal.absent:
        journal.absent.append(commander)
    times = counted(len(journal.misses[commander]), "deadline")
    parts: list[Part] = [
        f"{commander} has missed the deadline for step {step}. He has missed {times} in this game.",
        'If he has dropped out, give his seat to another player, or to "computer":',
        Verbatim(
            [f'  pbem replace {office.path} {commander} NEW-ADDRESS --keep-orders --reason "He has dropped out."']
        ),
    ]
    topic = f"{commander} has missed a deadline"
    if commander not in office.seats_of(office.umpires_address):
        tell_umpire(office, f"missed-{commander}", topic, parts)
    queue_lateness(office, commander)
    office.save()


def overrule(office: Office, late: list[str]) -> None:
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
        note_missed(office, name)
        office.add_preface(name, step, f"You missed the deadline for step {step}, so {done}.")
        office.news.append(f"{name} missed the deadline for step {step}, so {done}.")
    office.save()
    for name in stand_ins:
        move_for(office.game, name, office.settings.style, standing_in=True)
