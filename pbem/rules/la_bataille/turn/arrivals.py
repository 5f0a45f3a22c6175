"""Units that come on during the game (arrivals)."""

from pbem.board.hexes import Hex
from pbem.rules.common.hex.counters import ids
from pbem.rules.la_bataille.formation.formations import squared
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import Due
from pbem.rules.la_bataille.model.field import Field, own_side
from pbem.rules.la_bataille.model.units import SIDES, Formation, Unit
from pbem.rules.la_bataille.movement.routes import can_stop, explore
from pbem.rules.la_bataille.movement.stances import Stance
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.movement.zones import zone_holders

OFF_MAP = ""


def waiting(field: Field, side: str) -> list[Unit]:
    """The units that may come on this turn."""
    turn = field.play.place.turn
    return [u for u in field.position.units if u.side == side and u.expected and (u.arrives or 0) <= turn]


def announce(field: Field, turn: int) -> None:
    """Tell each side which of its units are due in a turn."""
    for side in SIDES:
        if due := [u for u in field.position.units if u.side == side and u.expected and u.arrives == turn]:
            field.emit(Due(rule="arrivals", audience=own_side(due[0]), units=ids(due)))


def _entered(mover: Mover, name: Hex) -> Stance | None:
    """The stance after coming on at a hex; None if the unit cannot come on there."""
    field, unit = mover.field, mover.unit
    inward = field.grid.hexsides_toward(name, field.grid.middle)[0]
    edge = field.ground.way_in(None, inward, name, unit.arm, mover.on_road(unit.formation))
    if edge.cost is None or field.foes(name, unit.side) or zone_holders(field, name, unit.side):
        return None
    if unit.formation is Formation.UNLIMBERED:
        return None
    return mover.step(Stance(OFF_MAP, squared(unit.formation, inward), unit.formation, 0, False), edge)


def enter(mover: Mover, chosen: Hex | None = None) -> Stance:
    """The unit's first step: onto the chosen hex, or else its entry or the nearest free edge hex."""
    field, unit = mover.field, mover.unit
    grid, spread = field.grid, field.tables.arrivals.spread
    assert unit.entry
    if chosen:
        near = grid.on_edge(chosen) and grid.distance(chosen, unit.entry) <= spread
        if near and (stance := _entered(mover, chosen)):
            return stance
        raise no.BAD_ENTRY(unit=unit.name, hex=chosen, spread=spread, entry=unit.entry)
    if stance := _entered(mover, unit.entry):
        return stance
    entry = unit.entry
    for name in sorted(filter(grid.on_edge, grid), key=lambda name: grid.distance(name, entry)):
        if stance := _entered(mover, name):
            return stance
    raise no.NO_ENTRY(unit=unit.name)


def nearest_room(mover: Mover, entered: Stance) -> Stance:
    """The stance in which an arrival with no other orders stops."""
    for stance in explore(mover, [entered], mover.allowance):
        if can_stop(mover, stance) and not mover.hazards(stance.at).foes:
            return stance
    raise no.NO_ENTRY(unit=mover.unit.name)
