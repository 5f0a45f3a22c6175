"""A game's calendar: its time zone, and the holidays on which the clock stops."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from msgspec import Struct

from pbem import limits
from pbem.errors import PbemError

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Calendar(Struct, frozen=True):
    """Moments are seconds since 1970."""

    zone: tzinfo = UTC
    holidays: frozenset[date | int] = frozenset()
    """Dates, and days of the week with Monday as 0."""

    def after(self, start: float, length: float) -> float:
        """When a clock that is started at `start`, and stops for holidays, has run for `length`."""
        while True:
            day = datetime.fromtimestamp(start, self.zone).date()
            midnight = max(datetime.combine(day + timedelta(days=1), time(), self.zone).timestamp(), start + 1)
            if self.holidays.isdisjoint((day, day.weekday())):
                if start + length <= midnight:
                    return start + length
                length -= midnight - start
            start = midnight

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
    if days.issuperset(range(len(_WEEKDAYS))):
        raise PbemError("Every day of the week is a holiday, so the clock would never run.")
    return days


def _days(entry: str) -> list[date | int]:
    if (name := entry.strip().lower().removesuffix("s")) in _WEEKDAYS:
        return [_WEEKDAYS.index(name)]
    start, _, end = entry.partition("..")
    try:
        first, last = date.fromisoformat(start.strip()), date.fromisoformat((end or start).strip())
    except ValueError:
        raise PbemError(f'"{entry}" should be like "2027-12-25", "2027-08-01..2027-08-15" or "Sunday".') from None
    if not 0 <= (last - first).days <= 366:
        raise PbemError(f'"{entry}" should run forwards, for a year at most.')
    return [first + timedelta(days=number) for number in range((last - first).days + 1)]
