"""Days and hours as people write them. One that could be read in two ways is refused."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from pbem.errors import PbemError
from pbem.notation.text import fold

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY_AND_MONTH = ("%d %B", "%B %d", "%d %b", "%b %d", "%d %m", "%m %d")
_WITH_YEAR = (*(f"{each} {year}" for each in _DAY_AND_MONTH for year in ("%Y", "%y")), "%Y %m %d")
_HOURS = ("%H:%M", "%H:%M:%S", "%H.%M", "%Hh%M", "%Hh", "%H", "%I%p", "%I:%M%p")
_LONGEST = 60


def _read(text: str, form: str) -> Iterator[datetime]:
    with suppress(ValueError):
        yield datetime.strptime(text, form)


def _readings(words: str, today: date) -> set[date]:
    """A day without a year is the next such, unless it has only just gone by."""
    found = {each.date() for form in _WITH_YEAR for each in _read(words, form)}
    for form in _DAY_AND_MONTH:
        years = range(today.year - 1, today.year + 2)
        days = (each.date() for year in years for each in _read(f"{words} {year}", f"{form} %Y"))
        found.update([day for day in days if day > today - timedelta(days=30)][:1])
    return found


def day_in(text: str, today: date) -> date:
    words = re.findall(r"[a-z]+|[0-9]+", re.sub(r"(?<=[0-9])(st|nd|rd|th)\b", "", fold(text[:_LONGEST])))
    words = ["sep" if word == "sept" else word for word in words if word not in ("the", "of")]
    if words == ["tomorrow"]:
        return today + timedelta(days=1)
    named = [
        number for number, name in enumerate(WEEKDAYS) if words and len(words[0]) > 2 and name.startswith(words[0])
    ]
    if named and not words[1:]:
        return today + timedelta(days=(named[0] - today.weekday() - 1) % 7 + 1)
    days = sorted(_readings(" ".join(words[1:] if named else words), today))
    if not days:
        raise PbemError(f'"{text[:_LONGEST]}" is not a date. Write it as "14 March" or "2027-03-14".')
    if days[1:]:
        either = " or ".join(f"{day.day} {day:%B %Y}" for day in days)
        raise PbemError(f'"{text}" could be {either}. Write the name of the month.')
    if named and days[0].weekday() != named[0]:
        raise PbemError(f'"{text}" contradicts itself: {days[0].day} {days[0]:%B %Y} is a {days[0]:%A}.')
    return days[0]


def hour_in(value: object) -> time:
    text = fold(str(value))[:_LONGEST].replace(" ", "")
    readings = [each for form in _HOURS for each in _read(text, form)]
    if not readings:
        raise PbemError(f'"{value}" is not a time of day. Write it as "20:00".')
    return readings[0].time()
