"""Marches: orders that spread a formation around a goal, and last from turn to turn (march)."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.rules.common.hex.marches import Goals, MarchEnd, along_goals
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.routes import Mover, Trail


def nearest_stop(mover: Mover, start: Trail, goal: Hex, passing: bool) -> Trail | None:
    """The stop from which the goal costs least. In `passing` it, the goal itself needs no room."""
    costs = mover.field.ground.costs_to(goal, mover.unit)
    stops = [
        (left, trail)
        for trail in mover.explore(start, mover.allowance)
        if trail.at and ((passing and trail.at == goal) or mover.can_stop(trail))
        if (left := costs.of(trail.at)) is not None
    ]
    return min(stops)[1] if stops else None


def leg(mover: Mover, goals: Goals) -> tuple[Trail, Goals | MarchEnd]:
    """This turn's part of a march, and the goals that remain or else why it is over."""
    field, unit = mover.field, mover.unit

    def toward(trail: Trail, goal: Hex, passing: bool) -> Trail:
        found = nearest_stop(mover, trail, goal, passing)
        if found is None and trail is mover.start and unit.at:
            raise no.NO_ROUTE(unit=unit.name, hex=goal)
        return found or trail

    trail, goals = along_goals(mover.start, goals, toward)
    if mover.is_halted(trail):
        targets = () if unit.is_guns else field.attacking.get(unit.id, ())
        closing = any(at in field.ground.touching(trail.at) for at in targets)
        return mover.last_stop(trail, out_of_contact=not closing), MarchEnd.CONTACT
    if not goals:
        return trail, MarchEnd.ARRIVED
    trail = mover.last_stop(trail)
    if len(goals) == 1 and _is_as_near_as_it_gets(mover, trail, goals[0]):
        return trail, MarchEnd.BLOCKED if goals[0] in mover.zones else MarchEnd.ARRIVED
    return trail, goals


def _is_as_near_as_it_gets(mover: Mover, trail: Trail, goal: Hex) -> bool:
    """Whether the unit is beside a full goal, or has stopped short of one that it had the points to reach."""
    field, unit = mover.field, mover.unit
    left = field.ground.costs_to(goal, unit).of(trail.at) if trail.at else None
    if left is None:
        return False
    crowded = field.grid.distance(trail.at, goal) <= 1 and not field.has_room(goal, unit)
    return crowded or trail.spent + left <= mover.allowance


def headquarters(mover: Mover, troops: Sequence[Unit]) -> Hex:
    """The hex for a leader who marches with these troops: that of the one nearest to all the others."""
    distance = mover.field.grid.distance
    return min(troops, key=lambda unit: max(distance(unit.hex, other.hex) for other in troops)).hex
