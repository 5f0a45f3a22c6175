"""A scenario's units, from a CSV file. Each cell becomes what its owner would have typed under `[units]`."""

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from enum import Enum
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from msgspec import Struct

from pbem.board.hexes import Grid
from pbem.board.hexmap import HEX_FIELDS
from pbem.engine.documents.decoder import bare, fields_of
from pbem.engine.documents.faults import Faults
from pbem.engine.ruleset import Document
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.limits import COLUMNS_OF_A_LIST, LONGEST_KEY, SCENARIO_BYTES, UNITS
from pbem.notation import spreadsheets
from pbem.notation.text import fold, plain, suggestion

_NAME, _KEY, _SIDE = "name", "id", "side"
_IGNORED = ("note", "notes", "remark", "remarks", "comment", "comments")
_IN_SMALL_LETTERS = (_SIDE, "nation")
_GROUPS = ("command", "army")
_SUMS = ("total", "totals", "sum", "grand total")
_USUAL_WORDS = {"hex": "at", "position": "at", "town": "at", "type": "arm", "movement": "move", "turn": "arrives"}


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in chain(value, value.values()) if isinstance(value, dict) else value:
            yield from _texts(each)


def _neighbours(path: Path) -> list[str]:
    try:
        return [each.name for each in islice(path.parent.iterdir(), 1000)]
    except (OSError, ValueError):
        return []


class UnitList:
    """It adds to the document's units. A fault that is no unit's has its row and column for a place."""

    def __init__(self, unit: type[Struct], document: Document, grid: Grid | None, faults: Faults) -> None:
        self._types = {name: bare(field.type) for name, field in fields_of(unit).items()}
        self._units: Document = document["units"]
        self._grid, self._faults = grid, faults
        self._towns = {} if grid else {fold(text): text for text in _texts(document.get("map"))}
        self._groups = {fold(text): text for text in _texts(document.get("formations"))}
        self._source = ""
        self.cells: dict[str, str] = {}
        """The row, and any column, of each place."""

    def read(self, path: Path) -> None:
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises if the name is too long)
            hint = suggestion(path.name, _neighbours(path))
            raise PbemError(f"there is no file {path}. {hint or 'Its name counts from the folder of the scenario.'}")
        self._source = str(path)
        sheet = spreadsheets.read_spreadsheet(read_file(path, SCENARIO_BYTES), self._source, _NAME, self._types)
        rows = list(islice(sheet.rows, UNITS + 1))
        if len(rows) > UNITS:
            raise PbemError(f"{path} is over the limit of {UNITS:,} units.")
        if any(any(cells[COLUMNS_OF_A_LIST:]) for _, cells in [(0, sheet.headings), *rows]):
            raise PbemError(f"{path} is over the limit of {COLUMNS_OF_A_LIST} columns.")
        if not rows:
            raise PbemError(f"{path} has headings, but no units below them.")
        columns = self._columns(sheet)
        for number, cells in rows:
            self._row(number, columns, cells[:COLUMNS_OF_A_LIST])

    def _place(self, row: int, column: int | None = None) -> str:
        return f"{self._source}, row {row}" + (
            "" if column is None else f", column {spreadsheets.column_letters(column)}"
        )

    def _refuse(self, row: int, column: int | None, cause: str) -> None:
        place = self._place(row, column)
        self.cells[place] = place
        self._faults.add([f"{place}: {cause}"])

    def _columns(self, sheet: spreadsheets.Spreadsheet) -> list[str | None]:
        """The field of each column: None if it has no heading, and empty if it is not read."""
        columns: list[str | None] = []
        for index, heading in enumerate(sheet.headings[:COLUMNS_OF_A_LIST]):
            key = spreadsheets.as_key(heading)
            if key in self._types and key not in columns:
                columns.append(key)
                continue
            columns.append("" if key else None)
            if key in self._types:
                self._refuse(sheet.heading_row, index, f'there are two columns "{heading}". Remove one.')
            elif key and key not in _IGNORED and not key.startswith("#"):
                free = [
                    field for field in self._types if field not in (*columns, *map(spreadsheets.as_key, sheet.headings))
                ]
                meant = get_close_matches(_USUAL_WORDS.get(key, key), free, n=1)
                hint = f"Did you mean {meant[0]}? " if meant else ""
                own = "Begin the heading with # to keep a column for yourself."
                self._refuse(sheet.heading_row, index, f'"{heading}" is no unit field. {hint}{own}')
                if meant and meant[0] in HEX_FIELDS:  # or every unit would be said to lack its hex
                    columns[-1] = meant[0]
        return columns

    def _row(self, number: int, columns: list[str | None], cells: list[str]) -> None:
        given: dict[str, str] = {}
        for index, (field, cell) in enumerate(zip_longest(columns, cells)):
            if cell and field:
                given[field] = cell[: 2 * LONGEST_KEY]
            elif cell and field is None:
                self._refuse(number, index, f'"{cell}" has no heading above it. Add one, or empty the cell.')
        if not given:
            return
        if fault := self._why_no_unit(given, columns):
            self._refuse(number, columns.index(_NAME), fault)
            return
        key = self._free_key(given)
        place = f"units.{key}"
        self.cells[place] = self._place(number, columns.index(_NAME))
        self.cells |= {f"{place}.{field}": self._place(number, index) for index, field in enumerate(columns) if field}
        self._units[key] = row = {}
        has_side = _SIDE in given or (self._grid is None and "army" in given)  # on a map of towns, an army tells it
        if _SIDE in columns and not has_side:
            self._faults.unreadable([f"{place}.{_SIDE}: is empty. Give the side in every row"])
        for field, cell in given.items():
            if spreadsheets.is_error(cell) or (field != _KEY and self._is_date(field, cell)):
                self._faults.unreadable([f"{place}.{field}: {_spoilt(cell)}"])
            elif field != _KEY:
                row[field] = self._value(field, cell)

    def _why_no_unit(self, given: dict[str, str], columns: list[str | None]) -> str:
        name, remark = given.get(_NAME, ""), "If the row is no unit, delete it or begin it with #."
        if not name:
            return f"the name is missing. {remark}"
        if (
            spreadsheets.is_date(name)
            or spreadsheets.is_error(name)
            or re.fullmatch(r"[1-5]\d{4}", spreadsheets.digits_of(name))
        ):
            return _spoilt(name)
        if fold(name).rstrip(":") in _SUMS:
            return f'"{name}" looks like a row of sums. {remark}'
        if len(given) == 1 and sum(map(bool, columns)) > 1:
            return f'"{name}" has nothing but a name. {remark}'
        return ""

    def _is_date(self, field: str, cell: str) -> bool:
        """A field that may be a list is printed like 5-3-2."""
        printed = len(self._types[field]) > 1 and re.fullmatch(r"(?!0\d)\d{1,3}(-(?!0\d)\d{1,3}){2}", plain(cell))
        return not printed and spreadsheets.is_date(cell)

    def _free_key(self, given: dict[str, str]) -> str:
        """Both sides may use a name. If one side does so twice, the rule set will say so."""
        key = given.get(_KEY, given[_NAME])
        key = f"{key}-{fold(given.get(_SIDE, ''))}".rstrip("-") if key in self._units else key
        return f"{key}-{len(self._units)}" if key in self._units else key

    def _value(self, field: str, cell: str) -> Any:
        """What does not suit its field is left as text, for the rule set to refuse."""
        types = self._types[field]
        if bool in types:
            return cell if (truth := spreadsheets.truth_of(cell)) is None else truth
        if int in types:
            return int(digits) if re.fullmatch(r"-?[0-9]{1,9}", digits := spreadsheets.digits_of(cell)) else plain(cell)
        if any(isinstance(each, type) and issubclass(each, Enum) for each in types):
            return fold(cell).replace(" ", "-")
        if field in HEX_FIELDS and self._grid:
            corners = (spreadsheets.digits_of(corner.strip()) for corner in plain(cell).split(".."))
            return "..".join(self._grid.likely(each) or (fold(each) if each.isalpha() else each) for each in corners)
        if field in HEX_FIELDS:
            return self._towns.get(fold(cell).replace(" ", "-"), cell)
        if field in _GROUPS:
            return self._groups.setdefault(fold(cell), cell)
        return fold(cell) if field in _IN_SMALL_LETTERS else cell


def _spoilt(cell: str) -> str:
    if spreadsheets.is_error(cell):
        return f'"{cell}" is a spreadsheet\'s error. Type the value again.'
    return (
        f'"{cell}" looks like a date, which a spreadsheet makes of such as 1/92. '
        "Format the column as text, and type it again."
    )
