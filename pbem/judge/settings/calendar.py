"""A game's calendar: its time zone, and the holidays on which the clock stops."""

import math
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import count

from msgspec import Struct

from pbem import limits
from pbem.errors import PbemError
from pbem.notation.dates import WEEKDAYS


class Calendar(Struct, frozen=True):
    """Moments are seconds since 1970."""

    zone: tzinfo = UTC
    holidays: frozenset[date | int] = frozenset()
    """Dates, and days of the week with Monday as 0."""

    def after(self, start: float, length: float, stops: Sequence[tuple[float, float]] = ()) -> float:
        """When a clock that is started at `start` has run for `length`.

        It stands on holidays, and from the start to the end of each of `stops`. One without an end gives infinity.
        """
        while start < math.inf:
            if ends := [end for begin, end in stops if begin <= start < end]:
                start = max(ends)
                continue
            day = self.day_of(start)
            until = min([max(self.end_of(day), start + 1), *(begin for begin, _ in stops if begin > start)])
            if not self._is_holiday(day):
                if start + length <= until:
                    return start + length
                length -= until - start
            start = until
        return start

    def next_at(self, hour: time, moment: float) -> float:
        """The first time from `moment` on that the clock shows this hour, on a day that is no holiday."""
        days = (self.day_of(moment) + timedelta(days=number) for number in count())
        times = (datetime.combine(day, hour, self.zone).timestamp() for day in days if not self._is_holiday(day))
        return next(each for each in times if each >= moment)

    def day_of(self, moment: float) -> date:
        return datetime.fromtimestamp(moment, self.zone).date()

    def end_of(self, day: date) -> float:
        return datetime.combine(day + timedelta(days=1), time(), self.zone).timestamp()

    def _is_holiday(self, day: date) -> bool:
        return not self.holidays.isdisjoint((day, day.weekday()))

    def spelled(self, moment: float) -> str:
        return datetime.fromtimestamp(moment, self.zone).strftime("%a %d %b %Y, %H:%M %Z")


def zone_named(name: str) -> tzinfo:
    if name.upper() == "UTC":
        return UTC
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise PbemError(f'"{name}" is not a known time zone. Write it as "Europe/Paris" or "UTC".') from None


def holidays_in(entries: Sequence[object]) -> frozenset[date | int]:
    if len(entries) > limits.HOLIDAYS:
        raise PbemError(f"The list is over the limit of {limits.HOLIDAYS:,} entries.")
    days = frozenset(day for entry in entries for day in _days(str(entry)))
    if days.issuperset(range(len(WEEKDAYS))):
        raise PbemError("Every day of the week is a holiday, so the clock would never run.")
    return days


def _days(entry: str) -> list[date | int]:
    if (name := entry.strip().lower().removesuffix("s")) in WEEKDAYS:
        return [WEEKDAYS.index(name)]
    start, _, end = entry.partition("..")
    try:
        first, last = date.fromisoformat(start.strip()), date.fromisoformat((end or start).strip())
    except ValueError:
        raise PbemError(f'"{entry}" should be like "2027-12-25", "2027-08-01..2027-08-15" or "Sunday".') from None
    if not 0 <= (last - first).days <= 366:
        raise PbemError(f'"{entry}" should run forwards, for a year at most.')
    return [first + timedelta(days=number) for number in range((last - first).days + 1)]
