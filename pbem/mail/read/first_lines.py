"""Putting a block's first line back on one line of its own, if it was wrapped or has lost its line break."""

from pbem.mail.read.lines import Line
from pbem.mail.subjects import first_line_in


def with_whole_first_lines(lines: list[Line]) -> list[Line]:
    """The lines of a text, with each block's first line whole and alone."""
    last_end = max(
        (index for index, line in enumerate(lines) if line.text.lower() == "end" and not line.marked), default=0
    )
    mended: list[Line] = []
    for index, line in enumerate(lines):
        mended.append(line)
        if "orders" not in line.text[:20].lower():
            continue
        tag, rest = first_line_in(line.text)
        if not (tag and tag.key) and (following := lines[index + 1 : index + 2]):
            whole = f"{line.text} {following[0].text}"
            joined, left_over = first_line_in(whole)
            if joined and joined.key and not left_over:
                line.text, following[0].text = whole, ""
        elif tag and rest and not rest.startswith(";"):
            line.text, line.width = line.text.removesuffix(rest).rstrip(), 0
            # The form's own "end" may have come along. It counts unless he has typed another below.
            has_end = f" {rest.lower()}".endswith(" end")
            mended.append(Line(rest[:-3].strip() if has_end else rest, line.marked))
            if has_end and last_end <= index:
                mended.append(Line("end", line.marked))
    return mended
