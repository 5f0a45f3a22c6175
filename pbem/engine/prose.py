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
    """Whether it follows from the passage before."""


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
    """Items joined as in "a, b and c"."""
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, as in "1 hex" or "3 hexes"."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def from_to(run: Sequence[int]) -> str:
    """A run of numbers by its ends, as in "3-5", or "3" if that is all of it."""
    return f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0])


def agreeing(verb: str, subjects: int) -> str:
    """A verb in the form that so many subjects take: "fires" for one, and "fire" for more."""
    return f"{verb}s" if subjects == 1 else verb


def paragraphs(text: str) -> list[str]:
    """The paragraphs of a text in which blank lines divide them."""
    return [paragraph for paragraph in text.split("\n\n") if paragraph.strip()]


def cell(value: object) -> str:
    """A figure, or a list of figures, as the text of one cell of a table."""
    if isinstance(value, list):
        return ("; " if value and isinstance(value[0], list) else ", ").join(map(cell, value))
    return str(value)


def grid(corner: str, rows: Mapping[str, Mapping[str, object]]) -> Table:
    """A table with a row for each outer key, and a column for each inner one."""
    columns = list(dict.fromkeys(key for row in rows.values() for key in row))
    lines = [(name, *(cell(row.get(key, "-")) for key in columns)) for name, row in rows.items()]
    return Table((corner, *columns), lines)


def figures(table: Mapping[str, Any], meaning: str = "value") -> Iterator[Table]:
    """One of a rule set's tables laid out, with the names by which a scenario or the umpire changes its figures."""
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
