"""How long a dispatch takes between two commanders (courier)."""

from collections.abc import Collection
from fractions import Fraction
from math import ceil

from pbem.board.hexes import Hex
from pbem.engine.place import Place
from pbem.engine.seats import Seat
from pbem.rules.common.drill.command import chain_of_command
from pbem.rules.great_redoubt.model.ground import ground_of
from pbem.rules.great_redoubt.model.options import COMMAND_CONTROL
from pbem.rules.great_redoubt.model.orders import SET_UP
from pbem.rules.great_redoubt.model.position import Position
from pbem.rules.great_redoubt.model.units import FRENCH


def _headquarters(position: Position, seat: Seat) -> Hex | None:
    """The hex of a commander's senior leader; failing him, of his troops; failing those, where he would enter."""
    his = set(seat.units)
    own = [unit for unit in position.units if unit.id in his]
    senior = sorted(own, key=lambda u: (not u.is_leader, len(chain_of_command(position.formations, u.command))))
    entries = position.setting.tables.flank.hexes[position.flank.plan] if position.flank and seat.side == FRENCH else []
    return next((unit.at for unit in senior if unit.at), next(iter(entries), None))


def courier_delay(position: Position, place: Place, options: Collection[str], sender: Seat, recipient: Seat) -> int:
    """The turns that a courier takes. None is needed to the enemy, or while the armies are being set up."""
    if COMMAND_CONTROL not in options or sender.side != recipient.side or place.phase == SET_UP:
        return 0
    grid = ground_of(position.setting).grid
    start, end = _headquarters(position, sender), _headquarters(position, recipient)
    distance = grid.distance(start, end) if start and end and start in grid and end in grid else 0
    return max(ceil(Fraction(distance, position.setting.tables.command.courier)), 1)
