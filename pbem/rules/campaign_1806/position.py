"""What 1806 adds to a position: its counters, its tables, and a field with hidden stacks."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, ClassVar

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.documents.faults import not_among
from pbem.engine.events import Audience
from pbem.engine.play import Play
from pbem.engine.refusals import Refusal
from pbem.rules.campaign_1806.corrections import REBUILT_LOSSES
from pbem.rules.campaign_1806.refusals import CORPS_DEMORALISED
from pbem.rules.common.odds_table import printed
from pbem.rules.common.odds_table.model import field, position, tables, units
from pbem.rules.common.odds_table.model.position import Tally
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


def _printed_hit(text: str) -> str | None:
    """A result of the bombardment table in standard spelling; None if it is none."""
    if printed.result(text) == Hit.NONE:
        return Hit.NONE.value
    return {"l": Hit.LIGHT.value, "*": Hit.HEAVY.value}.get(printed.squeezed(text))


def _printed_band(text: str) -> str | None:
    """A band of strengths such as "8 to 11" or "24 or more" in standard spelling; None if it is none."""
    band = re.sub(r"(ormore|andup|andover)$", "+", re.sub(r"to|-+", "-", printed.squeezed(text)))
    return band if re.fullmatch(r"[0-9]+(-[0-9]+|\+)?", band) else None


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

    readers: ClassVar[printed.Readers] = {
        **tables.Tables.readers,
        "bombard.columns": _printed_band,
        "bombard.rows": _printed_hit,
        "advance.must_from": printed.odds,
    }
    options: ClassVar[Mapping[str, str]] = {"bombard": ARTILLERY_TABLE}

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

    def returned(self) -> dict[str, int]:
        """By side, the strength that has come back into play by reorganising. The tally of losses includes it."""
        strengths: Counter[str] = Counter()
        for unit in self.units:
            if unit.reorganised:
                strengths[unit.side] += unit.strength
        return dict(strengths)


def net_score(battle: Position, returned: Mapping[str, int]) -> dict[str, Tally]:
    """Each side's score, with the strength that has returned taken off its losses."""
    return {side: replace(each, lost=max(each.lost - returned.get(side, 0), 0)) for side, each in battle.score.items()}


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
    returned: dict[str, int] | UnsetType = UNSET
    """By side, the strength that has reorganised, if any has and victory takes account of it."""


class Field(field.Field):
    position: Position
    tables: Tables

    def __init__(self, position: Position, play: Play) -> None:
        super().__init__(position, play)
        self._counters = {unit.id: unit for unit in position.units}
        self.shown: set[str] = set()
        """The units that this step's report has named to their enemy."""
        self.grand_battery: Hex | None = None
        """The target of this turn's one battery of several corps, once it is known (theissen-grand)."""

    def counter(self, unit: units.Unit) -> Unit:
        """The same unit, with the fields that only this game has."""
        return self._counters[unit.id]

    def is_hidden(self, name: Hex) -> bool:
        """Whether a stand-in holds the hex."""
        return any(self.counter(unit).stand_in for unit in self.stack(name))

    def is_in_sight(self, name: Hex) -> bool:
        return all(self.counter(unit).revealed for unit in self.stack(name))

    def advance_fault(self, unit: units.Unit) -> Refusal | None:
        return CORPS_DEMORALISED(unit=unit.name, corps=unit.command) if self.is_demoralised(unit) else None

    def victory_score(self) -> Mapping[str, Tally]:
        """Each side's score, without the losses that have reorganised (reorganisation)."""
        return net_score(self.position, self.position.returned() if self.play.applies(REBUILT_LOSSES) else {})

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
