"""Marches: orders that spread a formation around a goal, and last from turn to turn (march)."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.events import MarchEnd
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.routes import Mover, Trail


def nearest_stop(mover: Mover, start: Trail, goal: Hex, passing: bool = False) -> Trail | None:
    """The stop from which the goal costs least. In `passing` it, the goal itself needs no room."""
    costs = mover.field.ground.costs_to(goal, mover.unit)
    stops = [
        (left, trail)
        for trail in mover.explore(start, mover.allowance)
        if trail.at and ((passing and trail.at == goal) or mover.can_stop(trail))
        if (left := costs.of(trail.at)) is not None
    ]
    return min(stops)[1] if stops else None


def leg(mover: Mover, goals: tuple[Hex, ...]) -> tuple[Trail, tuple[Hex, ...] | MarchEnd]:
    """This turn's part of a march; then what is left of it, or why it has ended."""
    field, unit, trail = mover.field, mover.unit, mover.start
    while goals:
        found = nearest_stop(mover, trail, goals[0], passing=len(goals) > 1)
        if found is None and trail is mover.start and unit.at:
            raise no.NO_ROUTE(unit=unit.name, hex=goals[0])
        trail = found or trail
        if trail.at != goals[0]:
            break
        goals = goals[1:]
    if mover.is_halted(trail):
        closing = not unit.is_guns and any(
            at in field.ground.touching(trail.at) for at in field.attacking.get(unit.id, ())
        )
        return mover.last_stop(trail, out_of_contact=not closing), MarchEnd.CONTACT
    if not goals:
        return trail, MarchEnd.ARRIVED
    trail = mover.last_stop(trail)
    left = field.ground.costs_to(goals[0], unit).of(trail.at) if trail.at else None
    crowded = trail.at and field.grid.distance(trail.at, goals[0]) <= 1 and not field.has_room(goals[0], unit)
    if left is not None and len(goals) == 1 and (crowded or trail.spent + left <= mover.allowance):
        return trail, MarchEnd.BLOCKED if goals[0] in mover.zones else MarchEnd.ARRIVED
    return trail, goals


def headquarters(mover: Mover, troops: Sequence[Unit]) -> Hex:
    """Where a leader who marches with troops goes: to the one that is nearest to all the others."""
    distance = mover.field.grid.distance
    return min(troops, key=lambda unit: max(distance(unit.hex, other.hex) for other in troops)).hex
