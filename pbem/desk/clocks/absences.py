"""A player who is away. His clock stands meanwhile, within his allowance; for more, the umpire is asked."""

import math
import re
from collections.abc import Sequence

from pbem import clock
from pbem.desk.clocks.reminders import remind_afresh
from pbem.desk.journal import Absence
from pbem.desk.office import Office
from pbem.desk.outgoing.letters import tell_players
from pbem.desk.outgoing.post import tell_umpire
from pbem.engine.prose import Part, Verbatim
from pbem.errors import PbemError
from pbem.notation.dates import day_in
from pbem.notation.durations import DAY, HOUR, seconds, spelled

_LONGEST = 366 * DAY
_UNTIL = re.compile(r"(?:until|till|til|to) (.*)")


def _end_of(office: Office, words: str, start: float) -> float:
    """An absence until a day takes in that day."""
    calendar = office.settings.calendar
    if match := _UNTIL.fullmatch(words):
        day = day_in(match[1], calendar.day_of(start))
        if day < calendar.day_of(start):
            raise PbemError(f"{day.day} {day:%B %Y} is past.")
        length = (day - calendar.day_of(start)).days * DAY
        end = calendar.end_of(day) if length <= _LONGEST else start + length
    else:
        end = start + seconds(re.sub(r"^(for )?(an? )?", lambda m: "1 " if m[2] else "", words))
    if end - start > _LONGEST:
        raise PbemError("That is more than a year away.")
    return end


def _in_hours(length: float) -> str:
    return spelled(round(length / HOUR) * HOUR) if length >= HOUR / 2 else "none"


def go_away(office: Office, commander: str, words: str, start: float) -> list[Part]:
    """Act on his line "away ...", which takes the place of any absence that still runs. Returns his answer."""
    try:
        wanted = _end_of(office, words, start)
    except PbemError as error:
        return [f'{error.message} Nothing is changed. Write "away until 14 March" or "away 5 days".']
    deadline, spell = office.settings.deadline, office.settings.calendar.spelled
    earlier = office.journal.absences.get(commander, [])
    absences = [Absence(each.start, min(each.end, start), each.granted) for each in earlier if each.start < start]
    allowance = (0 if deadline.strict else deadline.away) if deadline else _LONGEST
    left = max(allowance - sum(each.end - each.start for each in absences if not each.granted), 0)
    end = min(wanted, start + left)
    office.journal.absences[commander] = [*absences, Absence(start, end)] if end > start else absences
    parts: list[Part] = [f"You are away until {spell(end)}." if end > start else "You count as present."]
    if deadline:
        stands = "Your clock stands until then. " if end > start else ""
        parts.append(f"{stands}Of your allowance for this game, {_in_hours(left - (end - start))} is left.")
    if end < wanted:
        parts.append(f"You asked for {_in_hours(wanted - end)} more than that allows, so the umpire is asked for it.")
        _ask_umpire(office, commander, wanted, end)
    if end > start or any(each.end > start for each in earlier):
        _spread_the_news(office, commander, end if end > start else None, told=[commander])
    if commander in office.journal.turn.awaited and (due := office.timetable.due(commander)):
        parts.append(f"Your deadline is {spell(due)}.")
    return parts


def _ask_umpire(office: Office, commander: str, wanted: float, end: float) -> None:
    more = f"{math.ceil((wanted - end) / HOUR)}h"
    text = (
        f"{commander} asks to be away until {office.settings.calendar.spelled(wanted)}, which is beyond his allowance."
    )
    command = f'pbem extend {office.path} --for {commander} --by {more} --reason "He is away."'
    parts: list[Part] = [text, "To grant the rest:", Verbatim([f"  {command}"])]
    tell_umpire(office, office.new_mark("away"), "an absence", parts)
    office.notice(f"{text} To grant the rest: {command}")


def grant(office: Office, commander: str, length: int, reason: list[Part]) -> None:
    """Stop his clock for so long, from the end of any absence that he has. It is outside his allowance."""
    absences = office.journal.absences.setdefault(commander, [])
    start = max([clock.now(), *(each.end for each in absences)])
    absences.append(Absence(start, start + length, granted=True))
    _spread_the_news(office, commander, start + length, reason=reason)


def _spread_the_news(
    office: Office, commander: str, end: float | None, told: Sequence[str] = (), reason: Sequence[Part] = ()
) -> None:
    remind_afresh(office)
    text = f"{commander} is back."
    if end:
        text = (
            f"{commander} is away until {office.settings.calendar.spelled(end)}, and the game waits for him meanwhile."
        )
    others = [name for name in office.players if name not in told]
    tell_players(office, others, office.new_mark("away"), "an absence", [text, *reason])
    office.news.append(text)
