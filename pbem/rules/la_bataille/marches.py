"""Marches: orders that spread a formation around a goal, and last from turn to turn (march)."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.board.facing import turned
from pbem.board.hexes import Hex, crow_flight
from pbem.engine.refusals import Refusal
from pbem.rules.la_bataille import refusals as no
from pbem.rules.la_bataille.facing import CORNER_FACING, formations_of, squared
from pbem.rules.la_bataille.field import Field
from pbem.rules.la_bataille.ground import MP
from pbem.rules.la_bataille.movement import Deed, Mover, Stance
from pbem.rules.la_bataille.routes import can_stop, cheapest, explore, squared_up
from pbem.rules.la_bataille.units import Formation, March, Unit

_DETOUR = 3 * MP
"""How much dearer than the best way by terrain a route may be, before all ways are searched."""


def _position(unit: Unit) -> Hex:
    return unit.at or unit.entry or ""


def spread(field: Field, units: Sequence[Unit], march: March) -> dict[str, March]:
    """Each unit's own march. One unit goes to the goal itself; leaders go to it in any case."""
    grid, goal = field.grid, march.goals[-1]
    troops = [unit for unit in units if not unit.is_leader]
    marches = {unit.id: march for unit in units}
    if len(troops) < 2:
        return marches
    nearest = min(troops, key=lambda unit: grid.distance(_position(unit), goal))
    origin = march.goals[-2] if len(march.goals) > 1 else _position(nearest)
    foe = field.nearest_foe(goal, nearest.side)
    heading = march.facing or (grid.bearing(goal, foe) if foe else grid.bearing(origin, goal))
    abreast = (march.deploy or march.formation) in CORNER_FACING

    def is_free(name: Hex) -> bool:
        return not field.foes(name, nearest.side) and all(u in troops for u in field.troops(name, nearest.side))

    slots = [name for name in _slots(field, goal, heading, len(troops), abreast) if is_free(name)]
    pairs = sorted(
        (crow_flight(grid.point(_position(unit)), grid.point(name)), rank, index)
        for rank, name in enumerate(slots[: len(troops)])
        for index, unit in enumerate(troops)
    )
    spare = [(0, rank, index) for rank in range(len(troops), len(slots)) for index in range(len(troops))]
    taken: set[int] = set()
    placed: set[int] = set()
    for _, rank, index in pairs + spare:
        unit = troops[index]
        if rank not in taken and index not in placed and field.ground.hex_cost(slots[rank], unit.arm):
            taken.add(rank)
            placed.add(index)
            marches[unit.id] = replace(march, goals=(*march.goals[:-1], slots[rank]))
    return marches


def _slots(field: Field, goal: Hex, heading: int, wanted: int, abreast: bool) -> list[Hex]:
    grid = field.grid
    rank = [goal]
    if abreast:
        # Across a corner runs a straight row of hexes; across a hexside, a zigzag.
        swings = (3, 3) if heading % 2 else (4, 2)
        ends: dict[int, Hex | None] = {1: goal, -1: goal}
        for step in range(wanted):
            for way, end in ends.items():
                ends[way] = grid.neighbours(end).get(turned(heading, way * swings[step % 2])) if end else None
            rank += [end for end in ends.values() if end]
    radius = 2 + int(wanted**0.5)
    return list(dict.fromkeys(rank + grid.within(goal, radius)))


def adapted(unit: Unit, formation: Formation | None, moving: bool) -> Formation | None:
    """What an order for a whole formation means for one of its units."""
    if formation in formations_of(unit) and not unit.is_leader:
        return formation
    if unit.is_guns and formation:
        return Formation.UNLIMBERED if not moving and formation is not Formation.COLUMN else Formation.LIMBERED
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


def in_contact(field: Field, unit: Unit, name: Hex) -> bool:
    return not unit.is_leader and any(not foe.routed for foe in field.foes_beside(name, unit.side))


def _toward(mover: Mover, starts: Sequence[Stance], goal: Hex, passing: bool) -> Stance | None:
    """The stop nearest to a goal. When only `passing` it, the goal itself needs no room."""
    field, unit = mover.field, mover.unit
    costs = mover.ground.costs_to(goal, unit.arm, mover.on_road(starts[0].formation))
    distance = costs.of(starts[0].at)
    if distance is None:
        raise no.NO_WAY(unit=unit.name, hex=goal)

    def goes_on(stance: Stance) -> bool:
        return stance.spent < mover.allowance and not (stance.deed is Deed.STEP and in_contact(field, unit, stance.at))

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
    return end, "contact" if in_contact(field, unit, end.at) else replace(march, goals=goals)
