"""Sections as plain text, within the 72 columns that mail carries unwrapped."""

import textwrap
from collections.abc import Iterable, Iterator

from pbem.engine.prose import Part, Passage, Section, Table, Verbatim
from pbem.notation.text import printable

WIDTH = 72
_NARROWEST_LAST_COLUMN = 12


def wrapped(text: str, first: str = "", later: str | None = None) -> list[str]:
    later = first if later is None else later
    text = printable(text)
    if len(first) + len(text) <= WIDTH:
        return [(first + text).rstrip()]
    return textwrap.wrap(text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)


def _table(table: Table) -> Iterator[str]:
    rows = [[printable(cell) for cell in row] for row in ([table.headings] if table.headings else []) + [*table.rows]]
    full = [row for row in rows if len(row) > 1]
    widths = [max(map(len, column)) for column in zip(*full, strict=True)]
    gap = "  " if 2 * len(widths) + sum(widths) <= WIDTH or len(widths) <= 5 else " "
    for row in rows:
        if len(row) == 1:
            yield from wrapped(row[0], "", "    ")
            continue
        start = "  " + "".join(cell.ljust(width) + gap for cell, width in zip(row[:-1], widths, strict=False))
        if len(start) + min(len(row[-1]), _NARROWEST_LAST_COLUMN) <= WIDTH:
            yield from wrapped(row[-1], start, " " * len(start))
        else:
            yield from [start.rstrip()] if len(start.rstrip()) <= WIDTH else wrapped(start, "  ", "      ")
            yield from wrapped(row[-1], "      ") if row[-1] else ()


def _part(part: Part) -> Iterator[str]:
    match part:
        case Passage():
            indent = "    " if part.consequence else "  "
            yield from wrapped(part.text, indent, indent + "  ")
            for detail in part.details:
                yield from wrapped(detail, indent + "    ", indent + "      ")
            yield from wrapped(part.quoted, indent + "  | ") if part.quoted else ()
        case Table():
            yield from _table(part)
        case Verbatim():
            yield from part.lines
        case _:
            yield from wrapped(part)


def as_text(sections: Iterable[Section]) -> str:
    """Sections as text. A blank line sets off each paragraph and table, but not a passage."""
    lines: list[str] = []
    for section in sections:
        if lines:
            lines.append("")
        if section.title:
            lines += [*(title := wrapped(section.title)), "-" * max(map(len, title))]
        for index, part in enumerate(section.parts):
            follows = index == 0 or (isinstance(part, Passage) and not isinstance(section.parts[index - 1], Table))
            if not follows:
                lines.append("")
            lines += _part(part)
    return "\n".join(lines) + "\n"
