"""What Borodino adds to a position: Gibson's tables, and the charges of the player turn."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table import printed
from pbem.rules.common.odds_table.model import field, position, tables
from pbem.rules.common.odds_table.model.orders import NO_WISHES, Wishes
from pbem.rules.common.odds_table.model.tables import Figure, Figures, Odds, Result, chart_faults, factor_faults, ratio
from pbem.rules.common.odds_table.model.units import Positive, Unit
from pbem.rules.common.undo import Restore

CHARGES = "charges"
LONG_RANGE = "long-range"


class ChargeFigures(Figures, kw_only=True):
    factor: Figure
    weak: Positive
    square_weak: Positive
    square_strong: Positive
    round_up: list[str]
    canister: Odds


class CombinedTable(Figures, kw_only=True):
    columns: list[Result]
    rows: dict[Result, list[Result]]

    def result(self, first: Result, second: Result) -> Result:
        """The result of two combined (gibson-2.2).

        A result that the table lacks, as an owner's combat table may have, leaves the other as it is.
        """
        first, second = (Result.EX if each is Result.LOWER_EX else each for each in (first, second))
        if first in self.columns and second in self.rows:
            return self.rows[second][self.columns.index(first)]
        return first if first in self.columns else second


class LongRange(Figures, kw_only=True):
    range: Annotated[int, Meta(ge=1, le=30)]
    factor: Figure


class Tables(tables.Tables, kw_only=True):
    charges: ChargeFigures
    combined: CombinedTable
    long_range: LongRange

    readers: ClassVar[printed.Readers] = {
        **tables.Tables.readers,
        "charges.canister": printed.odds,
        "combined.columns": printed.result,
        "combined.rows": printed.result,
    }
    options: ClassVar[Mapping[str, str]] = {"charges": CHARGES, "combined": CHARGES, "long_range": LONG_RANGE}

    @property
    def canister_column(self) -> str:
        """The column on which charged guns throw. If the umpire has taken it away, it is the one for those odds."""
        return self.combat.column(*ratio(self.charges.canister).as_integer_ratio())

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        rows = {str(key): row for key, row in self.combined.rows.items()}
        yield from chart_faults("combined", self.combined.columns, rows, self.combined.columns)
        yield from factor_faults("charges.factor", self.charges.factor)
        yield from factor_faults("long_range.factor", self.long_range.factor)

    def option_faults(self, options: Collection[str], typed: Mapping[str, Any]) -> Iterator[str]:
        if CHARGES not in options or self.charges.canister in self.combat.columns:
            return
        if isinstance(typed.get("charges"), Mapping) and "canister" in typed["charges"]:
            yield f"tables.charges.canister: should be a column of the combat table, such as {self.combat.columns[0]}"
        else:
            yield (
                f"tables.combat.columns: charged guns throw on {self.charges.canister}. Add that column, name another "
                f'as tables.charges.canister, or leave out the option "{CHARGES}"'
            )


class Setting(position.Setting, kw_only=True):
    tables: Tables


class Charge(Figures, kw_only=True):
    """A charge that has been ridden, and is yet to be fought."""

    target: Hex
    chargers: tuple[str, ...] = ()
    """The ids of the chargers; none after the guns have thrown them back."""
    wishes: Wishes = NO_WISHES
    met: bool = False
    """Whether the defender has had his throw."""
    square: bool = False
    canister: Result | None = None


class Position(position.Position, kw_only=True):
    setting: Setting
    charges: list[Charge] = []


class Knowledge(position.Knowledge, frozen=True, kw_only=True):
    position: Position
    stacks: tuple[()] = ()
    """Nothing: no stack is hidden in Borodino, but its stored views have this key."""


class Field(field.Field):
    position: Position
    tables: Tables

    @property
    def gun_range(self) -> int:
        usual = self.tables.combat.gun_range
        return max(usual, self.tables.long_range.range) if LONG_RANGE in self.play.options else usual

    def charge_on(self, name: Hex) -> Charge | None:
        return next((charge for charge in self.position.charges if charge.target == name), None)

    def is_charging(self, unit: Unit) -> bool:
        return any(unit.id in charge.chargers for charge in self.position.charges)

    def end_player_turn(self) -> None:
        """Clear the marks of the player turn, and any charges that a sudden victory has left unfought."""
        super().end_player_turn()
        self.position.charges.clear()

    def checkpoint(self, units: Sequence[Unit]) -> Restore:
        restore_units, charges = super().checkpoint(units), list(map(copy, self.position.charges))

        def restore() -> None:
            restore_units()
            self.position.charges = charges

        return restore
