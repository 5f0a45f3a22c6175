"""The shapes in which a rule set hands its wording to a report, whatever the report's format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Passage:
    """A sentence, and the working behind it."""

    text: str
    details: Sequence[str] = ()
    quoted: str = ""
    """A person's own words, which a report must set off so that they cannot pass for the judge's."""
    consequence: bool = False
    """It follows from the passage before."""


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    """A row of one cell is a subheading."""


@dataclass(frozen=True)
class Verbatim:
    """Lines that must not be wrapped."""

    lines: Sequence[str]


Part = str | Passage | Table | Verbatim


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


def listing(items: Iterable[str], last: str = "and") -> str:
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
