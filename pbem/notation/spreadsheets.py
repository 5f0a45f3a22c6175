"""A table as a spreadsheet saves it: which rows matter, and what it has done to the cells."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from decimal import Decimal

from msgspec import Struct

from pbem.errors import PbemError
from pbem.notation.text import decode, fold, plain, printable

_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 50
_LONGEST_HEADINGS = 20_000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_YES = ("true", "yes", "y", "x", "1", "vrai", "oui", "wahr", "ja", "waar", "vero", "verdadero", "si")
_NO = ("false", "no", "n", "0", "faux", "non", "falsch", "nein", "onwaar", "nee", "falso")
_MONTH = (
    "(?:jan(?:uary?|v|vier)?|feb(?:ruary?)?|fevr?(?:ier)?|mar(?:ch|s|z)?|mrz|mrt|apr(?:il)?|avr(?:il)?|ma[iy]|mei"
    "|jun[ei]?|juin|jul[iy]?|juil(?:let)?|aug(?:ust)?|aout|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?"
    r"|de[cz](?:ember)?|ene|abr|ago|dic|gen|mag|giu|lug|ott)\.?"
)
_DATE = re.compile(
    rf"(?:\d\d?[-./ ]+{_MONTH}(?:[-./ ]+\d{{2,4}})?|{_MONTH}[-./ ]+\d{{2,4}}|{_MONTH} \d\d?(?:,? \d{{4}})?"
    r"|\d{4}([-./])\d\d?(?:\1\d\d?)?|\d\d?([-./])\d\d?\2(?:19|20)?\d\d|\d\d?[-./](?:19|20)\d\d|0\d[-./]\d\d\.?)"
    r"(?:[ t]\d\d?:\d\d.*)?"
)


class Spreadsheet(Struct, frozen=True):
    heading_row: int
    headings: list[str]
    rows: Iterator[tuple[int, list[str]]]
    """Each row, with the number that a spreadsheet shows beside it. Empty rows and remarks (#) are left out."""


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def as_key(heading: str) -> str:
    return re.sub(r"[ -]+", "_", fold(heading[:100]))


def _tidy(cell: str) -> str:
    """A cell without the marks by which a spreadsheet keeps it as text, as in `="0505"` and `'0505`."""
    cell = printable(cell)
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.removeprefix("'")


def read_spreadsheet(data: bytes, source: str, required: str, known: Collection[str]) -> Spreadsheet:
    """A CSV file's rows. Its headings are the first row that has `required` and the most of `known`."""
    if data.startswith(_WORKBOOKS):
        raise PbemError(f"{source} is a workbook. Save the sheet as CSV, and name that file.")
    lines = decode(data, source).split("\n")
    told = re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.I)
    lines, delimiters = (lines[1:], told[1]) if told and told[1] in _DELIMITERS else (lines, _DELIMITERS)
    choices = []
    for index, line in enumerate(lines[:_MOST_TITLE_ROWS]):
        for delimiter in delimiters if required in line.lower() else ():
            cells = next(csv.reader([line[:_LONGEST_HEADINGS]], delimiter=delimiter, skipinitialspace=True))
            keys = {as_key(_tidy(cell)) for cell in cells}
            if required in keys:
                choices.append((-len(keys.intersection(known)), index, delimiter))
    if not choices:
        raise PbemError(f'{source} has no row of headings. One of them must be "{required}".')
    _, index, delimiter = min(choices)
    rows = _rows("\n".join(lines[index:]), delimiter, index, source)
    number, headings = next(rows)
    return Spreadsheet(number, headings, (row for row in rows if row[1] != headings and not _is_remark(row[1])))


def _is_remark(cells: list[str]) -> bool:
    first = next(filter(None, cells))
    return first.startswith("#") and not is_error(first)


def _rows(text: str, delimiter: str, number: int, source: str) -> Iterator[tuple[int, list[str]]]:
    try:
        for cells in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True):
            number += 1
            if any(cells) and any(cells := [cell and _tidy(cell) for cell in cells]):
                yield number, cells
    except csv.Error:
        raise PbemError(f"{source}, row {number + 1}: a quotation mark is not closed, or text follows it.") from None


def is_date(cell: str) -> bool:
    """Whether a cell is a date, as a spreadsheet makes of a name such as 1/92."""
    return bool(_DATE.fullmatch(fold(cell[:100])))


def is_error(cell: str) -> bool:
    return bool(re.fullmatch(r"#(N/[AV]|[A-Z/0]{3,}[!?]|##+)", cell))


def digits_of(cell: str) -> str:
    """A whole number without a spreadsheet's decimals or exponent. 4.000 may be thousands, so it stays."""
    text = plain(cell)
    if re.fullmatch(r"[0-9](?:[.,][0-9]{1,15})?[Ee]\+0?[0-8]", text):
        text = f"{Decimal(text.replace(',', '.')).normalize():f}"
    whole = re.fullmatch(r"\+?(-?[0-9]{1,9})(?:[.,]0{1,2}|[.,]0{4,})?", text)
    return whole[1] if whole else cell


def truth_of(cell: str) -> bool | None:
    word = fold(digits_of(cell))
    return True if word in _YES else False if word in _NO else None


def write_spreadsheet(rows: list[list[str]]) -> bytes:
    """Rows as CSV that a spreadsheet knows for UTF-8, and in which it takes no name for a date."""
    text = io.StringIO()
    risky = re.compile(r"\d+([-/]\d+)+")
    csv.writer(text).writerows([f'="{cell}"' if risky.fullmatch(cell) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")
