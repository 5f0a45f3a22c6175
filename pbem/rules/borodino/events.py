"""What only Borodino's charges bring about."""

from pbem.board.hexes import Hex
from pbem.engine.events import Event, UnitEvent
from pbem.rules.common.odds_table.model.tables import Result


class Charged(UnitEvent, frozen=True, kw_only=True, tag="charge"):
    origin: Hex
    target: Hex


class Square(UnitEvent, frozen=True, kw_only=True, tag="square"):
    formed: bool
    needs: int
    roll: int | None
    """None if it did not try."""


class Canister(UnitEvent, frozen=True, kw_only=True, tag="canister"):
    odds: str
    roll: int
    result: Result


class Combined(Event, frozen=True, kw_only=True, tag="combined"):
    first: Result
    second: Result
    result: Result


EVENTS: tuple[type[Event], ...] = (Charged, Square, Canister, Combined)
