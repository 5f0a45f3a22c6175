"""Lengths of time as people write them: "3 days", "1d 12h", "90 minutes"."""

import re

from pbem.errors import PbemError

MINUTE, HOUR, DAY = 60, 3600, 86400
_LONGEST = 3650 * DAY
_UNITS = {"week": 7 * DAY, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
_SHORT = {"w": "week", "d": "day", "h": "hour", "hr": "hour", "m": "minute", "min": "minute", "sec": "second"}
_TERM = r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([a-z]+)(?:,? and |,? ?)"


def seconds(text: str) -> int:
    words = " ".join(text.lower().split())
    if words == "0":
        return 0
    terms = [(float(number), unit.removesuffix("s") or "second") for number, unit in re.findall(_TERM, words)]
    if not terms or re.sub(_TERM, "", words) or any(_SHORT.get(unit, unit) not in _UNITS for _, unit in terms):
        raise PbemError(f'"{text}" is not a length of time. Write it as "3 days", "36 hours" or "30 minutes".')
    total = round(sum(number * _UNITS[_SHORT.get(unit, unit)] for number, unit in terms))
    if total > _LONGEST:
        raise PbemError(f'"{text}" is over ten years.')
    return total


def spelled(length: int) -> str:
    terms = []
    for unit in ("day", "hour", "minute", "second"):
        number, length = divmod(length, _UNITS[unit])
        if number:
            terms.append(f"1 {unit}" if number == 1 else f"{number} {unit}s")
    return " ".join(terms) or "0 minutes"
