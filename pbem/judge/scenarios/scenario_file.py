"""A scenario as its owner wrote it: made ready for its rule set, and its faults traced back to their lines."""

import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from pbem.board.hexes import Grid
from pbem.board.hexmap import MapSpec
from pbem.engine.documents.decoder import exactly
from pbem.engine.documents.faults import Faults, outward, path_of
from pbem.engine.documents.keys import within
from pbem.engine.documents.toml import parse_toml
from pbem.engine.ruleset import AnyRules, Document
from pbem.engine.setup import numbered, opening_state
from pbem.engine.step import AnyState
from pbem.errors import PbemError
from pbem.judge.scenarios.catalogue import find, is_built_in, read_scenario, rules_of
from pbem.limits import ERRORS_LISTED, LARGEST_NUMBER, LONGEST_KEY, LONGEST_TEXT, UNITS
from pbem.notation.text import decode

UNIT_LIST = "file"
"""The key under `[units]` that names one."""
_FIRST_KEYS = ("title", "description", "version", "options", "sides", "turns", "start")
"""Added at the foot of a file, they fall into its last table."""
_LONG_TEXTS = ("map.grid", "orders", "standing")


class ScenarioFile:
    """`document` is whole: it has no grid, and names no other file."""

    def __init__(
        self, document: Document, source: str = "The scenario", text: str = "", version: int | None = None
    ) -> None:
        """A unit list is looked for beside `source`. `version` overrides any that the document names."""
        self.source, self._text = source, text
        self._faults = Faults()
        self._moved: dict[str, str] = {}
        """What the rule set calls a place, and what the owner does."""
        self._cells: dict[str, str] = {}
        """The row and column of each place that came from the unit list."""
        self._lines: dict[str, int] = {}
        self.rules = self._rules(document, version)
        self._count_units(document.get("units"))
        excesses: list[str] = []
        self.document: Document = _tamed(document, "", excesses)
        self._faults.unreadable(excesses)
        if isinstance(self.document.get("map"), dict):
            self._prepare_map()
        self._prepare_units()

    @classmethod
    def of(cls, data: bytes, source: str, version: int | None = None) -> "ScenarioFile":
        if source.lower().endswith(".csv"):
            raise PbemError(f"{source} is a unit list. Name the scenario whose [units] refer to it.")
        return cls(parse_toml(data, source), source, decode(data, source), version)

    @classmethod
    def named(cls, name: str, version: int | None = None) -> "ScenarioFile":
        """A built-in scenario, or else the file at that path."""
        if is_built_in(name):
            return cls(find(name, version), name, version=version)
        return cls.of(read_scenario(name), name, version)

    def opening(
        self,
        commands: Mapping[str, Sequence[str]] | None = None,
        switches: Mapping[str, bool] | None = None,
        of_game: bool = True,
    ) -> AnyState:
        """The state of step 0, or a refusal that lists every fault."""
        faults = deepcopy(self._faults)
        try:
            return opening_state(self.rules, self.document, commands, switches, faults=faults, of_game=of_game)
        except PbemError as error:
            if error.details:
                raise self._refusal(error.details, faults.lost) from None
            raise PbemError(f"{self.source}: {error.message}") from None

    def _rules(self, document: Document, version: int | None) -> AnyRules:
        try:
            latest = rules_of(document)
        except PbemError as error:
            raise self._refusal([f"rules: {error.message}"]) from None
        if version is not None:
            return rules_of(document, version)
        named = document.get("version", latest.version)
        if type(named) is not int:
            raise self._refusal(["version: should be a whole number"])
        try:
            return rules_of(document, named)
        except PbemError as error:
            raise self._refusal([f"version: {error.message}"]) from None

    def _count_units(self, units: object) -> None:
        if isinstance(units, dict) and len(units) > UNITS:
            raise PbemError(f"{self.source} has {len(units):,} units, which is over the limit of {UNITS:,}.")

    def _prepare_map(self) -> None:
        if "numbering" in self.document:
            if "numbering" in self.document["map"]:
                self._faults.add(["numbering: is also given under [map]. Keep one"])
            self.document, self._moved["map.numbering"] = numbered(self.document), "numbering"
        board = self.document["map"]
        if self.rules.on_hexes and ("grid" in board or "key" in board):
            from pbem.judge.scenarios.terrain_grid import lay_terrain

            self._moved |= lay_terrain(board, self._faults)

    def _prepare_units(self) -> None:
        units = self.document.get("units")
        if isinstance(units, str):
            self._faults.unreadable([f'units: should be a table. Write [units], and below it {UNIT_LIST} = "{units}"'])
        if isinstance(units, dict) and isinstance(units.get(UNIT_LIST), str):
            from pbem.judge.scenarios.unit_lists import UnitList

            name = units.pop(UNIT_LIST).replace("\\", "/")
            listed = UnitList(self.rules.unit_type, self.document, self._grid(), self._faults)
            try:
                listed.read(Path(self.source).parent / name)
            except PbemError as error:
                self._faults.add([f"units.{UNIT_LIST}: {error.message}"])
            self._cells = listed.cells
            self._count_units(units)

    def _grid(self) -> Grid | None:
        board = self.document.get("map")
        if not (self.rules.on_hexes and isinstance(board, dict)):
            return None
        spec = exactly({key: board[key] for key in ("size", "low", "numbering") if key in board}, MapSpec)
        return spec.grid() if spec else None

    def _refusal(self, faults: Sequence[str], lost: bool = False) -> PbemError:
        """Those that will be shown are put in the order of their lines."""
        from pbem.notation.toml_text import key_lines

        self._lines = self._lines or key_lines(self._text)
        located = sorted(map(self._located, faults[:ERRORS_LISTED]), key=lambda found: found[0])
        shown, rest = [text for _, text in located], faults[ERRORS_LISTED:]
        listed = [*shown, *rest] if rest else list(dict.fromkeys(shown))
        count = f"{len(listed):,} faults" if len(listed) > 1 else "a fault"
        unchecked = " (its hexes will be checked once the map's size and numbering can be read)" if lost else ""
        return PbemError(f"{self.source} has {count}{unchecked}:", listed)

    def _located(self, fault: str) -> tuple[tuple[int, int], str]:
        place = path_of(fault)
        cause = fault[len(place) :]
        if moved := next((each for each in outward(place) if each in self._moved), None):
            place = self._moved[moved] + place[len(moved) :]
        told = re.sub(r"(\[\d+\])+$", "", place) + cause
        if told[-1] not in ".?]":
            told += "."
        if place.partition(".")[2] in _FIRST_KEYS and re.match(": (unknown key|should be a table)", cause):
            told += " If it is the scenario's own, move it above the first [table]."
        for each in outward(place):
            if each in self._cells:
                row = re.findall(r", row (\d+)", self._cells[each])[-1]
                return (1, int(row)), self._cells[each] + (cause if each == self._cells[each] else f": {told}")
            if each in self._lines:
                line = self._lines[each] + self._lines_into_grid(place)
                return (0, line), f"{self.source}, line {line}: {told}"
        return (0, 0), f"{self.source}: {told}" if self._text else told

    def _lines_into_grid(self, place: str) -> int:
        """Blank lines are no rows, and the first row may share the line of the opening quotes."""
        if not (row := re.match(r"map\.grid, row (\d+)", place)):
            return 0
        first, *rest = self._text.split("\n")[self._lines["map.grid"] - 1 :]
        lines = [re.split("\"\"\"|'''", first)[-1], *rest]
        rows = [index for index, line in enumerate(lines) if line.strip()]
        return rows[int(row[1]) - 1] if lines[0] != first and int(row[1]) <= len(rows) else 0


def _tamed(value: Any, place: str, faults: list[str]) -> Any:
    """A copy in which whatever is far too large is cut down."""
    if isinstance(value, dict):
        sound = {key: each for key, each in value.items() if 0 < len(key) <= LONGEST_KEY and key.isprintable()}
        for key in (key for key in value if key not in sound):
            faults.append(
                f"{within(place, key[:LONGEST_KEY])}: a key should have 1 to {LONGEST_KEY} printable characters"
            )
        return {key: _tamed(each, within(place, key), faults) for key, each in sound.items()}
    if isinstance(value, list):
        return [_tamed(each, f"{place}[{index}]", faults) for index, each in enumerate(value)]
    if isinstance(value, int | float) and not -LARGEST_NUMBER <= value <= LARGEST_NUMBER:
        faults.append(f"{place}: the limit for any number is {LARGEST_NUMBER:,}")
        return 1
    if isinstance(value, str) and len(value) > LONGEST_TEXT and place not in _LONG_TEXTS:
        faults.append(f"{place}: the limit for any text is {LONGEST_TEXT:,} characters")
        return value[:LONGEST_KEY]
    return value
