"""What only Borodino's charges bring about."""

from pbem.board.hexes import Hex
from pbem.engine.events import Event, UnitEvent
from pbem.rules.common.odds_table.model import events as odds_table
from pbem.rules.common.odds_table.model.tables import Result


class Charged(UnitEvent, frozen=True, kw_only=True, tag="charge"):
    origin: Hex
    target: Hex


class Square(UnitEvent, frozen=True, kw_only=True, tag="square"):
    formed: bool
    needs: int
    roll: int | None
    """The die; None if it did not try."""


class SupportSeen(UnitEvent, frozen=True, kw_only=True, tag="support-seen"):
    """Why a unit under `square unsupported` does not try for a square. Only its owner is told."""

    supports: tuple[str, ...]


class Canister(UnitEvent, frozen=True, kw_only=True, tag="canister"):
    odds: str
    roll: int
    result: Result
    chargers: tuple[str, ...] = ()
    """The ids of the cavalry that it fires on. They are left out in version 1."""

    def involves(self) -> tuple[str, ...]:
        return self.unit, *self.chargers


class Combined(Event, frozen=True, kw_only=True, tag="combined"):
    first: Result
    second: Result
    result: Result
    units: tuple[str, ...] = ()
    """The ids of the attackers and defenders. They are left out in version 1."""

    def involves(self) -> tuple[str, ...]:
        return self.units


class Fought(odds_table.Fought, frozen=True, kw_only=True, tag="combat"):
    """Every attack in Borodino, which says whether it was a charge."""

    charge: bool = False
