"""What 1806 adds to a position: its counters, its tables, and a field with hidden stacks."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import Annotated

from msgspec import Meta, Struct

from pbem.board.hexes import Hex
from pbem.engine.documents.faults import not_among
from pbem.engine.events import Audience
from pbem.engine.play import Play
from pbem.rules.common.odds_table.model import field, position, tables, units
from pbem.rules.common.odds_table.model.tables import FACES, Figures, Odds, Shift, chart_faults
from pbem.rules.common.odds_table.model.units import Count

MUST_ADVANCE = "must-advance"
PARTIAL_LOSSES = "partial-losses"
ARTILLERY_TABLE = "artillery-table"
STEADY_GUNS = "steady-guns"
GRAND_BATTERIES = "grand-batteries"
IMPETUS = "impetus"

_Band = Annotated[
    str,
    Meta(
        pattern=r"^[0-9]{1,3}(-[0-9]{1,3}|\+)?$", description='a band of strengths in quotes, such as "8-11" or "24+"'
    ),
]
_Face = Annotated[int, Meta(ge=1, le=6)]


class Unit(units.Unit, kw_only=True):
    initiative: Annotated[int, Meta(ge=0, le=6)] = 6
    rating: Count = 0
    """How many officers a leader can put in command. One who has a rating is a commander."""
    in_command: bool = False
    revealed: bool = False
    shed: Count = 0
    """The strength that it gave up to reorganise."""
    reorganised: bool = False
    stand_in: bool = False
    """Whether it is only imagined, for a hidden stack."""


class Hit(StrEnum):
    NONE = "-"
    LIGHT = "L"
    HEAVY = "*"


class BombardTable(Figures, kw_only=True):
    columns: Annotated[list[_Band], Meta(min_length=1)]
    rows: dict[str, list[Hit]]

    @property
    def least(self) -> list[int]:
        """The strength at which each column begins."""
        return [int(band.rstrip("+").partition("-")[0]) for band in self.columns]

    def column(self, strength: int, shift: int) -> str | None:
        """The column for a strength; None if the shift takes it left of the first (theissen-shifts)."""
        index = sum(strength >= least for least in self.least) - 1 + shift
        return self.columns[min(index, len(self.columns) - 1)] if index >= 0 else None

    def result(self, column: str, die: int) -> Hit:
        return self.rows[str(die)][self.columns.index(column)]


class Shifts(Figures, kw_only=True):
    combined_arms: Shift
    bombarded: dict[str, Shift]
    massed: Shift
    massed_from: Count
    steady: Shift


class CommandFigures(Figures, kw_only=True):
    commander_range: Count
    officer_range: Count
    reorganise_distance: Count
    demoralised_initiative: Shift


class AdvanceFigures(Figures, kw_only=True):
    must_from: Odds
    must_on: list[_Face]
    impetus_nobody: list[_Face]
    impetus_must: list[_Face]


class Tables(tables.Tables, kw_only=True):
    bombard: BombardTable
    shifts: Shifts
    command: CommandFigures
    advance: AdvanceFigures

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        yield from chart_faults("bombard", self.bombard.columns, self.bombard.rows, [str(face) for face in FACES])
        if any(left >= right for left, right in pairwise(self.bombard.least)):
            yield "tables.bombard.columns: the strengths should rise from left to right"
        for kind in self.shifts.bombarded:
            yield from not_among(f"tables.shifts.bombarded.{kind}", kind, self.terrain)


class Setting(position.Setting, kw_only=True):
    tables: Tables


class Position(position.Position, kw_only=True):
    setting: Setting
    units: Sequence[Unit]


class Stack(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An enemy hex whose contents are hidden, but for the name and nation of its top leader."""

    at: Hex
    side: str
    leader: str = ""
    nation: str = ""

    @property
    def id(self) -> str:
        return f"stack-{self.at}"


class Knowledge(position.Knowledge, frozen=True, kw_only=True):
    position: Position
    stacks: list[Stack] = []


class Field(field.Field):
    position: Position
    tables: Tables

    def __init__(self, position: Position, play: Play) -> None:
        super().__init__(position, play)
        self._counters = {unit.id: unit for unit in position.units}
        self.shown: set[str] = set()
        """The units that this step's report has named to their enemy."""

    def counter(self, unit: units.Unit) -> Unit:
        """The same unit, with the fields that only this game has."""
        return self._counters[unit.id]

    def is_hidden(self, name: Hex) -> bool:
        """Whether a stand-in holds the hex."""
        return any(self.counter(unit).stand_in for unit in self.stack(name))

    def witnesses(self, unit: units.Unit) -> Audience | None:
        return None if self.counter(unit).revealed else Audience(sides=(unit.side,))

    def is_demoralised(self, unit: units.Unit) -> bool:
        """Whether its corps has lost half its strength (corps-morale)."""
        corps = [u for u in self.position.units if unit.command and (u.side, u.command) == (unit.side, unit.command)]
        full = sum(each.strength + each.shed for each in corps)
        lost = sum(each.shed for each in corps) + sum(each.strength for each in corps if each.fate is units.Fate.LOST)
        return 0 < full <= 2 * lost

    def end_player_turn(self) -> None:
        """Clear the marks of the player turn, and hide again the units that no enemy touches (hidden)."""
        super().end_player_turn()
        for unit in self.position.units:
            unit.in_command = False
            unit.revealed = unit.revealed and unit.at in self.zones(unit.side)
