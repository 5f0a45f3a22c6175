"""The shapes in which a rule set hands its wording to a report, whatever the report's format."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct


class Passage(Struct, frozen=True):
    """A sentence, and the working behind it."""

    text: str
    details: Sequence[str] = ()
    quoted: str = ""
    """A person's own words, which a report must set off so that they cannot pass for the judge's."""
    consequence: bool = False
    """It follows from the passage before."""


class Table(Struct, frozen=True):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    """A row of one cell is a subheading."""


class Verbatim(Struct, frozen=True):
    """Lines that must not be wrapped."""

    lines: Sequence[str]


Part = str | Passage | Table | Verbatim


class Section(Struct, frozen=True):
    title: str
    parts: Sequence[Part]


def listing(items: Iterable[str], last: str = "and") -> str:
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def cell(value: object) -> str:
    if isinstance(value, list):
        return ("; " if value and isinstance(value[0], list) else ", ").join(map(cell, value))
    return str(value)


def grid(corner: str, rows: Mapping[str, Mapping[str, object]]) -> Table:
    columns = list(dict.fromkeys(key for row in rows.values() for key in row))
    lines = [(name, *(cell(row.get(key, "-")) for key in columns)) for name, row in rows.items()]
    return Table((corner, *columns), lines)


def figures(table: Mapping[str, Any], meaning: str = "value") -> Iterator[Table]:
    """One of a rule set's tables, under the names by which a scenario or the umpire can change its figures."""
    plain = []
    for key, value in table.items():
        if not isinstance(value, dict):
            plain.append((key, cell(value)))
        elif all(isinstance(each, dict) for each in value.values()):
            yield grid(key, value)
        else:
            plain += [(f"{key}.{inner}", cell(each)) for inner, each in value.items()]
    if plain:
        yield Table(("figure", meaning), plain)
