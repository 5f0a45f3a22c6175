"""Sections as Markdown. The rules pages under docs/ are made with it, so they cannot drift from the judge."""

from collections.abc import Iterator, Sequence

from pbem.engine.prose import Part, Passage, Section, Table, Verbatim


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|").replace("*", r"\*") for cell in cells) + " |"


def _part(part: Part) -> Iterator[str]:
    match part:
        case Passage():
            yield " ".join([f"- **{part.text}**:", *part.details])
        case Table():
            headings = part.headings or [""] * len(part.rows[0])
            yield from [_row(headings), "|---" * len(headings) + "|", *map(_row, part.rows), ""]
        case Verbatim():
            yield from ["```", *part.lines, "```", ""]
        case _:
            yield from [part, ""]


def as_markdown(sections: Sequence[Section]) -> str:
    blocks = []
    for index, section in enumerate(sections):
        if section.title:
            blocks.append(f"{'##' if index else '#'} {section.title}")
        blocks.append("\n".join(line for part in section.parts for line in _part(part)).strip())
    return "\n\n".join(blocks) + "\n"
