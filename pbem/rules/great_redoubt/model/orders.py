"""The orders that The Great Redoubt adds to those of drill."""

from pbem.board.hexes import Hex
from pbem.engine import place
from pbem.engine.orders import UnitOrder
from pbem.rules.common.drill import orders as drill
from pbem.rules.great_redoubt.model.tables import FlankPlan

SET_UP = place.SET_UP
ENTRY = "entry"
RALLY = "rally"
REACTION = "reaction"


class Placement(UnitOrder, frozen=True, kw_only=True, tag="place"):
    """An order to set units up at a hex."""

    phase: str = SET_UP
    at: Hex
    formation: str | None = None
    facing: drill.Hour | None = None


class Flank(UnitOrder, frozen=True, kw_only=True, tag="flank"):
    """An order to send units round the flank."""

    phase: str = SET_UP
    plan: FlankPlan


class Wing(UnitOrder, frozen=True, kw_only=True, tag="wing"):
    """An order that names a leader to the northern wing."""

    phase: str = SET_UP

    @property
    def slot(self) -> str:
        return "wing"


class Arrive(UnitOrder, frozen=True, kw_only=True, tag="enter"):
    """An order to come onto the map."""

    phase: str = ENTRY
    at: Hex | None = None
