"""Marches: orders that spread a formation around a goal, and last from turn to turn (march, choice-safe-march)."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pbem.board.hexes import Hex
from pbem.board.search import CostsTo
from pbem.rules.common.hex.caution import Caution, safety_advice
from pbem.rules.common.hex.marches import Goals, MarchEnd, along_goals
from pbem.rules.common.odds_table.model import diagnoses
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import March
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.routes import Mover, Trail


class Leg(NamedTuple):
    """This turn's part of a march."""

    trail: Trail
    rest: Goals | MarchEnd
    """The goals that remain, or else why the march is over."""
    leaving: bool = False
    """Whether the unit leaves the map at the end of the trail."""


def caution_of(field: Field, unit: Unit) -> Caution:
    """What a unit keeps out of if it marches safely: enemy zones, and the reach of the guns that it knows of."""
    zones, foes = field.zones(unit.side), field.on_map(field.setting.opponent(unit.side))
    batteries = [foe.hex for foe in foes if foe.is_guns and field.is_in_sight(foe.hex)]

    def under_fire(name: Hex) -> bool:
        in_range = (at for at in batteries if name and 2 <= field.grid.distance(at, name) <= field.gun_range)
        return any(not field.ground.screen(at, name) for at in in_range)

    return Caution(lambda name: name in zones or field.is_hostile(name, unit.side), under_fire)


class Marcher:
    """Plans one unit's march. It changes nothing on the field."""

    def __init__(self, mover: Mover) -> None:
        self.mover = mover
        self._costs = cache(self._costs_to)

    def leg(self, goals: Goals, exiting: bool) -> Leg:
        """This turn's part of a march by these goals. One that is `exiting` lasts until the unit has left the map."""
        mover = self.mover
        if exiting:
            trail, ahead = along_goals(mover.start, goals, lambda start, goal, _: self._toward(start, goal, True))
            if not (ahead or mover.is_halted(trail)) and trail.spent + mover.toll(trail) <= mover.allowance:
                return Leg(trail, MarchEnd.ARRIVED, leaving=True)
        trail, rest = self._on_the_map(goals)
        return Leg(trail, goals[-1:] if exiting and rest is MarchEnd.ARRIVED else rest)

    def _on_the_map(self, goals: Goals) -> tuple[Trail, Goals | MarchEnd]:
        mover = self.mover
        field, unit = mover.field, mover.unit
        trail, goals = along_goals(mover.start, goals, self._toward)
        if mover.is_halted(trail):
            targets = () if unit.is_guns else field.attacking.get(unit.id, ())
            closing = any(at in field.ground.touching(trail.at) for at in targets)
            return mover.last_stop(trail, out_of_contact=not closing), MarchEnd.CONTACT
        if not goals and (not mover.caution or mover.caution.is_safe(trail.at)):
            return trail, MarchEnd.ARRIVED
        trail = mover.last_stop(trail)
        if not goals or self._is_deterred(trail, goals[0]):
            return trail, MarchEnd.UNSAFE
        if len(goals) == 1 and self._is_as_near_as_it_gets(trail, goals[0]):
            return trail, self._why_short(goals[0])
        return trail, goals

    def _costs_to(self, goal: Hex) -> CostsTo:
        """The costs that guide the unit to a goal."""
        mover, caution = self.mover, self.mover.caution
        by_terrain = mover.field.ground.costs_to(goal, mover.unit)
        return caution.costs(by_terrain, mover.start.at) if caution and caution.is_safe(goal) else by_terrain

    def _nearest_stop(self, start: Trail, goal: Hex, passing: bool) -> Trail | None:
        """The stop from which the goal costs least. In `passing` it, the goal itself needs no room."""
        mover, costs = self.mover, self._costs(goal)
        stops = [
            (left, trail)
            for trail in mover.explore(start, mover.allowance)
            if trail.at and ((passing and trail.at == goal) or mover.can_stop(trail))
            if (left := costs.of(trail.at)) is not None
        ]
        return min(stops)[1] if stops else None

    def _toward(self, start: Trail, goal: Hex, passing: bool) -> Trail:
        """The best stop on the way to one goal. It raises a `Refusal` if the ground gives no way there."""
        field, unit = self.mover.field, self.mover.unit
        found = self._nearest_stop(start, goal, passing)
        setting_out = found is None and start is self.mover.start and unit.at
        if setting_out and not (self.mover.caution and self._costs(goal).of(unit.hex) is not None):
            raise diagnoses.no_route(field, unit, unit.at, goal)
        return found or start

    def _is_deterred(self, stop: Trail, goal: Hex) -> bool:
        """Whether the unit could get no nearer to a goal next turn, and only because it keeps out of harm."""
        mover = self.mover
        if not (mover.caution and stop.at):
            return False
        afresh = Trail(0, 0, stop.at)
        if (onward := self._nearest_stop(afresh, goal, passing=False)) and onward.path:
            return False
        bold = Marcher(Mover(mover.field, mover.unit))._nearest_stop(afresh, goal, passing=False)
        return bool(bold and bold.path)

    def _is_as_near_as_it_gets(self, trail: Trail, goal: Hex) -> bool:
        """Whether the unit is beside a full goal, or has stopped short of one that it had the points to reach."""
        field, unit = self.mover.field, self.mover.unit
        left = self._costs(goal).of(trail.at) if trail.at else None
        if left is None:
            return False
        crowded = field.grid.distance(trail.at, goal) <= 1 and not field.has_room(goal, unit)
        return crowded or trail.spent + left <= self.mover.allowance

    def _why_short(self, goal: Hex) -> MarchEnd:
        """Why a march that can get no nearer to its goal ends: friends fill that hex, or the enemy is in the way."""
        mover, field = self.mover, self.mover.field
        if goal in mover.zones:
            return MarchEnd.BLOCKED
        filled = not field.is_hostile(goal, mover.unit.side) and not field.has_room(goal, mover.unit)
        return MarchEnd.ARRIVED if filled or not field.explains else MarchEnd.BLOCKED


def advice_on(field: Field, company: Sequence[Unit], order: March) -> list[str]:
    """A receipt's suggestion of `safely`, if guns or leaders are to march toward the enemy with no other troops."""
    if order.safely or not order.lasting or not all(unit.is_guns or unit.is_leader for unit in company):
        return []
    distance, goal = field.grid.distance, order.goals[-1]
    foes = sorted({foe.hex for foe in field.on_map(field.setting.opponent(field.side))})
    if not (foe := min(foes, key=lambda name: distance(goal, name), default=None)):
        return []
    unordered = (unit for unit in company if unit.at and unit.id not in field.attacking)
    nearing = [unit.name for unit in unordered if distance(goal, foe) < distance(unit.hex, foe)]
    return [safety_advice(nearing)] if nearing else []


def headquarters(mover: Mover, troops: Sequence[Unit]) -> Hex:
    """The hex for a leader who marches with these troops: that of the one nearest to all the others."""
    distance = mover.field.grid.distance
    return min(troops, key=lambda unit: max(distance(unit.hex, other.hex) for other in troops)).hex
