"""Where the general's units can go. To be quick, it keeps one way to each hex in each formation."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.rules.la_bataille.formation.formations import CORNER_FACING
from pbem.rules.la_bataille.model.ground import MP
from pbem.rules.la_bataille.model.units import Formation
from pbem.rules.la_bataille.movement.routes import facing_toward
from pbem.rules.la_bataille.movement.stances import Deed, Stance
from pbem.rules.la_bataille.movement.steps import Mover

Ways = dict[Hex, list[Stance]]
"""By hex, the stances in which a unit can come there."""

_SHOT = 2 * MP
"""The detour that is worth making to escape one opportunity fire."""
_DEPLOYED_MOVE = 3 * MP
"""How far a line or skirmishers are thought to go without forming column."""


def _flood(mover: Mover, start: Stance, limit: int, wanted: Callable[[Stance, Hex], bool]) -> Iterator[Stance]:
    """The cheapest way to each hex, by steps that are `wanted`. None enters an enemy's hex."""
    order, cheapest = count(), {start.at: 0}
    frontier = [(0, next(order), start)] if start.spent <= limit else []
    while frontier:
        cost, _, stance = heappop(frontier)
        if cost > cheapest[stance.at]:
            continue
        yield stance
        for edge in mover.edges(stance).values():
            least = stance.spent + (edge.cost or 0)
            if least > limit or (edge.to in cheapest and least + _SHOT * stance.shots >= cheapest[edge.to]):
                continue
            if not wanted(stance, edge.to) or mover.hazards(edge.to).foes or mover.bar(stance, edge):
                continue
            step = mover.advance(stance, edge)
            cost = step.spent + _SHOT * step.shots
            if step.spent <= limit and cost < cheapest.get(edge.to, cost + 1):
                cheapest[edge.to] = cost
                heappush(frontier, (cost, next(order), step))


def ways_of(mover: Mover, start: Stance, by_road: bool, wanted: Callable[[Stance, Hex], bool]) -> Ways:
    """The ways that a unit can go as it stands, in column or limbered, and if `by_road` in road march."""
    rough = mover.ground.is_rough(start.at)
    mobile = Formation.LIMBERED if mover.unit.is_guns else Formation.GENERAL if rough else Formation.COLUMN
    formations = [start.formation, mobile]
    if by_road and mover.ground.has_road(start.at):
        formations.append(Formation.ROAD)
    ways: Ways = {}
    for formation in dict.fromkeys(formations):
        limit = min(mover.allowance, start.spent + _DEPLOYED_MOVE) if formation in CORNER_FACING else mover.allowance
        with suppress(Refusal):
            for stance in _flood(mover, mover.changes(start, formation)[0], limit, wanted):
                ways.setdefault(stance.at, []).append(stance)
    return ways or {start.at: [start]}


def aimed(mover: Mover, stance: Stance, formation: Formation, foe: Hex | None) -> list[Stance]:
    """The ways to take a formation where a stance is: as the change leaves the unit, and turned toward an enemy."""
    try:
        changed = mover.changes(stance, formation)
        if foe is None:
            return changed[:1]
        facing = facing_toward(mover, changed[0], foe)
        turned = min((mover.turn(each, facing) for each in changed), key=lambda each: each.spent)
    except Refusal:
        return []
    return [turned] if turned in changed else [turned, *changed]


def deployments(mover: Mover, way: Stance, formation: Formation, foe: Hex | None) -> Iterator[Stance]:
    """The ends of a way in a formation. Before a step into a zone it may deploy, where that draws no fire."""
    ends = aimed(mover, way, formation, foe)
    last = way.before
    if way.halted and way.deed is Deed.STEP and last and last.at and formation in CORNER_FACING:
        for ready in aimed(mover, last, formation, foe)[:1] if formation is not way.formation else ():
            edge = mover.edges(ready)[mover.field.grid.hexsides_toward(last.at, way.at)[0]]
            if not mover.bar(ready, edge):
                ends.append(mover.advance(ready, edge))
    for end in (end for end in ends if end.spent <= mover.allowance):
        yield end
        if not end.wing and mover.unit.is_infantry and mover.field.may_stand_in_two(mover.unit, end.formation):
            yield from mover.extensions(end)
