"""A move that has been made, but does not stand until stacking is counted."""

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.engine.events import Event
from pbem.rules.common.odds_table.model.orders import March, Move
from pbem.rules.common.odds_table.model.units import Unit


class Journey(Struct, frozen=True):
    """One unit's move in this phase, with all that is needed to take it back."""

    unit: Unit
    before: Unit
    """A copy of the unit as it set out."""
    order: Move | March
    path: tuple[Hex, ...]
    events: tuple[Event, ...]
    """The events that tell of it."""
