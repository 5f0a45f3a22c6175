"""Marches: orders that spread a formation around a goal, and last from turn to turn (march)."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from pbem.board.facing import is_hexside, turned
from pbem.board.hexes import Hex
from pbem.board.spread import share_out, slots
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.orders import March
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Formation, Unit
from pbem.rules.great_redoubt.movement.routes import Planner, Way

ARRIVED, CONTACT, BLOCKED = "it has arrived", "it is in contact", "it can get no nearer"


def spread(field: Field, units: Sequence[Unit], march: March) -> dict[Unit, March]:
    grid, goal = field.grid, march.goals[-1]
    if len(units) < 2 or units[0].is_leader:
        return dict.fromkeys(units, march)
    foe = field.nearest_foe(goal, units[0].side)
    heading = march.facing or grid.bearing(goal, foe or units[0].hex)
    hexes = slots(grid, goal, len(units), heading if (march.deploy or march.formation) == Formation.LINE else None)

    def suits(index: int, name: Hex) -> bool:
        unit = units[index]
        return field.has_room(unit, name) or field.rival(unit, name) in units

    given = share_out(grid, [unit.hex for unit in units], hexes, suits)
    return {unit: replace(march, goals=(*march.goals[:-1], given.get(i, goal))) for i, unit in enumerate(units)}


def _formed(planner: Planner, way: Way, formation: str | None) -> Way:
    """In that formation, unless the ground or its arm forbids it."""
    with suppress(Refusal):
        return planner.form(way, Formation(formation)) if formation else way
    return way


def _toward(planner: Planner, start: Way, goal: Hex, passing: bool) -> Way | None:
    """The stop nearest to a goal. When only `passing` it, the goal itself needs no room."""
    field, unit = planner.field, planner.unit
    costs = field.ground.costs_to(goal)
    best, nearest = None, costs.of(start.at)
    for way in planner.explore([start], unit.move, lambda way: way is start or not field.in_contact(unit, way.at)):
        left = costs.of(way.at)
        if left is None or nearest is None or left >= nearest:
            continue
        if not left and (passing or planner.can_stop(way)):
            return way
        if planner.can_stop(way):
            best, nearest = way, left
    return best


def leg(planner: Planner, march: March) -> tuple[Way, March | str]:
    """This turn's part of a march; then what is left of it, or why it has ended."""
    field, unit, way = planner.field, planner.unit, planner.start
    goals = march.goals[1:] if way.at == march.goals[0] else march.goals
    if goals:
        wanted = march.formation or way.formation
        mobile = Formation.COLUMN if wanted == Formation.SQUARE else wanted
        way = _formed(planner, way, Formation.LIMBERED if unit.is_guns else mobile)
    while goals and (onward := _toward(planner, way, goals[0], passing=len(goals) > 1)):
        way = onward
        if way.at != goals[0]:
            break
        goals = goals[1:]
    while way.before and not planner.can_stop(way):
        way = way.before
    if goals and way is planner.start:
        return way, BLOCKED
    if not goals:
        guns = Formation.LIMBERED if march.deploy in (Formation.COLUMN, Formation.LIMBERED) else Formation.UNLIMBERED
        ready = _formed(planner, way, guns if unit.is_guns and march.deploy else march.deploy)
        if planner.can_stop(ready) or not way.path:
            ready = ready if planner.can_stop(ready) else way
            if march.facing:
                return planner.face(
                    ready, march.facing if is_hexside(march.facing) else turned(march.facing, -1)
                ), ARRIVED
            return planner.facing_toward(ready, field.nearest_foe(ready.at, unit.side)), ARRIVED
        goals = march.goals[-1:]  # it deploys next turn
    return way, CONTACT if field.in_contact(unit, way.at) else replace(march, goals=goals)
