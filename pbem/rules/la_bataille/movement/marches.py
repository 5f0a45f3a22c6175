"""Marches: orders that spread a formation around a goal, and last from turn to turn (march)."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.board.spread import share_out, slots
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.orders import March
from pbem.rules.la_bataille.formation.formations import CORNER_FACING, formations_of, squared
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import MP
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.routes import can_stop, cheapest, explore, squared_up
from pbem.rules.la_bataille.movement.steps import Deed, Mover, Stance

_DETOUR = 3 * MP
"""How much dearer than the best way by terrain a route may be, before all ways are searched."""


def _position(unit: Unit) -> Hex:
    return unit.at or unit.entry or ""


def spread(field: Field, units: Sequence[Unit], march: March) -> dict[str, March]:
    """Each unit's own march. A single unit goes to the goal itself."""
    grid, goal = field.grid, march.goals[-1]
    marches = {unit.id: march for unit in units}
    if len(units) < 2 or units[0].is_leader:
        return marches
    side, origins = units[0].side, [_position(unit) for unit in units]
    origin = march.goals[-2] if len(march.goals) > 1 else min(origins, key=lambda name: grid.distance(name, goal))
    foe = field.nearest_foe(goal, side)
    heading = march.facing or (grid.bearing(goal, foe) if foe else grid.bearing(origin, goal))
    abreast = (march.deploy or march.formation) in CORNER_FACING

    def is_free(name: Hex) -> bool:
        return not field.foes(name, side) and all(unit in units for unit in field.troops(name, side))

    free = list(filter(is_free, slots(grid, goal, len(units), heading if abreast else None)))
    for index, name in share_out(
        grid, origins, free, lambda i, name: field.ground.hex_cost(name, units[i].arm)
    ).items():
        marches[units[index].id] = replace(march, goals=(*march.goals[:-1], name))
    return marches


def adapted(unit: Unit, formation: str | None, moving: bool) -> Formation | None:
    """What a march for a whole formation means for one of its units: guns unlimber where infantry deploys."""
    if formation in formations_of(unit) and formation and not unit.is_leader:
        return Formation(formation)
    if unit.is_guns and formation:
        return Formation.UNLIMBERED if not moving and formation != Formation.COLUMN else Formation.LIMBERED
    return None


def _changed(mover: Mover, stance: Stance, formation: Formation | None, facing: int | None = None) -> list[Stance]:
    """The ways to take a formation, or none if the ground or the unit's state forbids it."""
    try:
        to = formation or stance.formation
        return mover.changes(stance, to, squared(to, facing) if facing else None)
    except Refusal:
        return []


def _setting_out(mover: Mover, start: Stance, march: March) -> list[Stance]:
    mobile = {Formation.UNLIMBERED: Formation.LIMBERED, Formation.CARRE: Formation.COLUMN}
    wanted = adapted(mover.unit, march.formation, moving=True) or start.formation
    return _changed(mover, start, mobile.get(wanted, wanted)) or [start]


def _toward(mover: Mover, starts: Sequence[Stance], goal: Hex, passing: bool) -> Stance | None:
    """The stop nearest to a goal. When only `passing` it, the goal itself needs no room."""
    field, unit = mover.field, mover.unit
    costs = mover.ground.costs_to(goal, unit.arm, mover.on_road(starts[0].formation))
    distance = costs.of(starts[0].at)
    if distance is None:
        raise no.NO_WAY(unit=unit.name, hex=goal)

    def goes_on(stance: Stance) -> bool:
        return stance.spent < mover.allowance and not (stance.deed is Deed.STEP and field.in_contact(unit, stance.at))

    for detour in (_DETOUR, 2 * mover.allowance):
        stops = []
        for stance in explore(mover, starts, starts[0].spent + distance + detour, costs.of, goes_on):
            if stance.spent > mover.allowance or mover.hazards(stance.at).foes:
                continue
            if stance.at == goal and (passing or can_stop(mover, stance)):
                return stance
            if (costs.of(stance.at) or 0) < distance and can_stop(mover, stance):
                stops.append(stance)
        if stops:
            return min(stops, key=lambda stop: (costs.of(stop.at), stop.shots, stop.spent))
    return None


def leg(mover: Mover, start: Stance, march: March) -> tuple[Stance, March | str]:
    """This turn's part of a march; then what is left of it, or why it has ended."""
    field, unit = mover.field, mover.unit
    end, goals = start, march.goals
    while goals:
        if end.at != goals[0]:
            starts = [end] if end.path() and end is not start else _setting_out(mover, end, march)
            found = _toward(mover, starts, goals[0], passing=len(goals) > 1)
            if found is None:
                if starts[0].spent > end.spent and can_stop(mover, starts[0]):
                    end = cheapest(mover, starts)
                elif not end.path():
                    return end, "blocked"
                break
            end = found
            if end.at != goals[0]:
                break
        goals = goals[1:]
    if not goals:
        deploy = adapted(unit, march.deploy, moving=False)
        ways = _changed(mover, end, deploy, march.facing) or _changed(mover, end, None, march.facing)
        ready = cheapest(mover, ways) if ways else end
        ready = ready if march.facing else squared_up(mover, ready)
        if can_stop(mover, ready) or ready.spent <= mover.allowance or not end.path():
            return (ready if can_stop(mover, ready) else end), "arrived"
        goals = march.goals[-1:]  # it deploys next turn
    return end, "contact" if field.in_contact(unit, end.at) else replace(march, goals=goals)
