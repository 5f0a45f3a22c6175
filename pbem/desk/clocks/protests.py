"""A protest holds the game, and stops its clocks, until the umpire answers or the time for that has run out."""

from collections.abc import Collection

from pbem import clock
from pbem.desk import status
from pbem.desk.clocks.reminders import take_back_reminder
from pbem.desk.journal import Stop
from pbem.desk.office import Office
from pbem.engine.prose import Part, Passage, Verbatim, listing
from pbem.judge.hosted.pledges import is_closed
from pbem.notation.durations import DAY

GOES_ON = "The protest holds the game no longer."
_REMINDED_EVERY = 2 * DAY


def watch_protests(office: Office) -> None:
    """Tell of new protests, remind the umpire of old ones, and end a hold that has nothing left to wait for."""
    if is_closed(office.game):  # the host has pledged the step in spite of any protest
        return
    turn = office.journal.turn
    fresh = {mark: each for mark, each in status.protests(office).items() if mark not in turn.protests}
    if fresh:
        _hear(office, fresh)
    if not status.protesters(office):
        _end_hold(office, "The protest is taken back.")
    elif not office.timetable.is_held:  # as after an older pbem has heard it
        _begin_hold(office)
    elif status.end_of_hold(office) <= clock.now():
        _tell_umpire(office, "a protest has lapsed", ["You have not answered it in time, so the game goes on."])
        lift(office, status.protesters(office), "The umpire has not ruled in time. He still may.")
    elif clock.now() - turn.umpire_reminded >= min(_REMINDED_EVERY, office.settings.protest_hold / 2):
        _tell_umpire(office, "a protest still waits", [*_quoted(office), *_how_to_answer(office)])
    office.save()


def _hear(office: Office, fresh: dict[str, tuple[str, str]]) -> None:
    from pbem.desk.outgoing.letters import tell_players

    turn, names = office.journal.turn, list(dict.fromkeys(name for name, _ in fresh.values()))
    is_spent = status.end_of_hold(office) <= clock.now()
    turn.protests |= dict.fromkeys(fresh, is_spent)
    words: list[Part] = [Passage(f"{name} writes:", quoted=text) for name, text in fresh.values()]
    if is_spent:
        why = "It does not hold the game, since protests may hold this step no longer."
        _tell_umpire(office, "a protest", [*words, why])
        tell_players(office, names, office.new_mark("protest"), "your protest", [f"The umpire has your protest. {why}"])
    else:
        why = "The game is held until you answer."
        _begin_hold(office)
        _tell_umpire(office, "a protest", [*words, *_how_to_answer(office)])
    office.news += [f"{name} protests. {why}" for name in names]


def _begin_hold(office: Office) -> None:
    from pbem.desk.outgoing.letters import tell_players

    turn = office.journal.turn
    turn.protesters = list(dict.fromkeys([*turn.protesters, *status.protesters(office)]))
    if not office.timetable.is_held:
        turn.holdups.append(Stop(clock.now()))
        parts = [*status.stop_lines(office), "Orders are still taken. You will hear when the game goes on."]
        tell_players(office, office.players, office.new_mark("held"), "the game is held", parts)


def _quoted(office: Office) -> list[Part]:
    heard = office.journal.turn.protests
    open_ones = [each for mark, each in status.protests(office).items() if not heard.get(mark)]
    return [Passage(f"{name} wrote:", quoted=text) for name, text in open_ones]


def _how_to_answer(office: Office) -> list[Part]:
    until = office.settings.calendar.spelled(status.end_of_hold(office))
    answers = [f'announce {office.path} "YOUR RULING" --to {name}' for name in status.protesters(office)]
    return [
        f"The game is held until you answer, or until {until}. To answer, and let it go on:",
        Verbatim([f"  pbem {each}" for each in answers]),
        "Without --to, everyone reads your ruling. To adjudicate, step in or extend also ends the hold.",
    ]


def _tell_umpire(office: Office, topic: str, parts: list[Part]) -> None:
    from pbem.desk.outgoing.post import tell_umpire

    tell_umpire(office, office.new_mark("protest"), topic, parts)
    office.journal.turn.umpire_reminded = clock.now()


def lift(office: Office, commanders: Collection[str], why: str, told: Collection[str] = ()) -> bool:
    """Let these commanders' protests hold the game no longer. Returns whether it goes on for that.

    Everyone hears of it, but those who are `told` by the caller.
    """
    turn, lifted = office.journal.turn, [name for name in status.protesters(office) if name in commanders]
    turn.protests |= {mark: True for mark, (name, _) in status.protests(office).items() if name in lifted}
    if lifted:
        office.news.append(f"The protest of {listing(lifted)} no longer holds the game.")
    if not lifted or status.protesters(office):
        return False
    _end_hold(office, why, told)
    return True


def _end_hold(office: Office, why: str, told: Collection[str] = ()) -> None:
    turn = office.journal.turn
    if not office.timetable.is_held:
        return
    from pbem.desk.outgoing.letters import tell_players

    turn.holdups[-1].end, turn.protesters = clock.now(), []
    for name in list(turn.reminders):  # he may well have waited for the ruling
        take_back_reminder(office, name)
    others = [name for name in office.players if name not in told]
    tell_players(office, others, office.new_mark("released"), "the game goes on", [f"{why} {GOES_ON}"])
