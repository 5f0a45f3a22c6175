"""Facing as a clock hour: 12 is north, even hours are hexsides and odd hours corners."""

HEXSIDES = (12, 2, 4, 6, 8, 10)
COMPASS = {"n": 12, "ne": 2, "se": 4, "s": 6, "sw": 8, "nw": 10}


def turned(hour: int, by: int) -> int:
    """The facing after a turn of so many hours clockwise."""
    return (hour + by - 1) % 12 + 1


def hours_apart(a: int, b: int) -> int:
    """The smaller angle between two facings, 0 to 6, in steps of 30 degrees."""
    gap = (a - b) % 12
    return gap if gap <= 6 else 12 - gap


def is_hexside(hour: int) -> bool:
    return hour % 2 == 0
