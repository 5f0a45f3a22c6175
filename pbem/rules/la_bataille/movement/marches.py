"""Planning a march: each unit's own goal, and its way for this turn (march). Nothing here changes the field."""

from collections.abc import Sequence
from functools import cache, partial

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.marches import Marcher, caution_of, spread
from pbem.rules.common.drill.orders import March, Side
from pbem.rules.common.hex.caution import Caution
from pbem.rules.common.hex.marches import Goals, along_goals
from pbem.rules.la_bataille.fire.volleys import bears
from pbem.rules.la_bataille.formation.formations import CORNER_FACING, formations_of, squared
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import MP
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.routes import can_stop, cheapest, explore, squared_up
from pbem.rules.la_bataille.movement.stacking import fits
from pbem.rules.la_bataille.movement.stances import Deed, Stance
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.movement.zones import zone_holders

_DETOUR = 3 * MP
"""How much dearer than the best way by terrain a route may be, before all ways are searched."""


def _caution(field: Field, unit: Unit) -> Caution:
    return caution_of(field, unit, lambda name: zone_holders(field, name, unit.side), bears)


def own_marches(field: Field, units: Sequence[Unit], march: March) -> dict[Unit, March]:
    """Each unit's own part in a march of them all, which spreads them over the free hexes around its goal."""
    grid, goal, side = field.grid, march.goals[-1], field.side
    nearest = min((unit.origin for unit in units), key=lambda name: grid.distance(name, goal), default=goal)
    marching = set(units)
    cautions = {unit: _caution(field, unit) for unit in units if march.safely}

    def suits(unit: Unit, name: Hex) -> bool:
        return bool(field.ground.hex_cost(name, unit.arm)) and (not march.safely or cautions[unit].is_safe(name))

    return spread(
        field,
        units,
        march,
        heading=grid.bearing(march.goals[-2] if len(march.goals) > 1 else nearest, goal),
        abreast=(march.deploy or march.formation) in CORNER_FACING or bool(march.extend),
        suits=suits,
        is_free=lambda name: not field.foes(name, side) and marching.issuperset(field.troops(name, side)),
    )


def _adapted(unit: Unit, formation: str | None, moving: bool) -> Formation | None:
    """The formation that a march for a whole body means for one of its units. Guns unlimber where infantry deploys."""
    if formation in formations_of(unit) and formation and not unit.is_leader:
        return Formation(formation)
    if unit.is_guns and formation:
        return Formation.UNLIMBERED if not moving and formation != Formation.COLUMN else Formation.LIMBERED
    return None


class MarchPlanner(Marcher[Unit, Stance]):
    """Plans this turn's part of one unit's march."""

    def __init__(self, mover: Mover) -> None:
        super().__init__(mover.field, mover.unit, _caution(mover.field, mover.unit))
        self.mover = mover

    def travel(self, start: Stance, march: March) -> tuple[Stance, Goals]:
        def toward(end: Stance, goal: Hex, passing: bool) -> Stance | None:
            if end.at == goal:
                return end
            starts = [end] if end.path() and end is not start else self._setting_out(end, march)
            if found := self._nearest_stop(starts, goal, passing, self.caution_for(march)):
                return found
            if march.safely and self._nearest_stop(starts, goal, passing, None):
                return None  # it is the danger that stops it, so a change of formation would gain nothing
            has_formed = starts[0].spent > end.spent and can_stop(self.mover, starts[0])
            return cheapest(self.mover, starts) if has_formed else None

        return along_goals(start, march.goals, toward)

    def deployed(self, end: Stance, march: March) -> Stance | None:
        mover = self.mover
        formation = _adapted(mover.unit, march.deploy, moving=False)
        change = self._ways_to_change if march.extend else self._changed
        ways = change(end, formation, march.facing) or change(end, None, march.facing)
        ready = cheapest(mover, ways) if ways else end
        if not march.facing:
            ready = squared_up(mover, ready)
        if march.extend:
            ready = self._extended(ready, march.extend)
        if can_stop(mover, ready):
            return ready
        return None if ready.spent > mover.allowance and end.path() else end

    def _extended(self, stance: Stance, side: Side) -> Stance:
        """The stance with a wing on that side, unless the unit is too weak for one or has no room for it."""
        mover = self.mover
        try:
            long = mover.extend(stance, side)
        except Refusal:
            return stance
        return long if fits(mover.field, mover.unit, long.at, long.formation, wing=long.wing) else stance

    def _ways_to_change(self, stance: Stance, formation: Formation | None, facing: int | None) -> list[Stance]:
        """The ways to take a formation, or none if the ground or the unit's state forbids it."""
        try:
            to = formation or stance.formation
            return self.mover.changes(stance, to, squared(to, facing) if facing else None)
        except Refusal:
            return []

    def _changed(self, stance: Stance, formation: Formation | None, facing: int | None = None) -> list[Stance]:
        """The ways to take a formation, in which skirmishers that need two hexes extend to either side."""
        mover, ways = self.mover, self._ways_to_change(stance, formation, facing)
        return [thin for way in ways for thin in (mover.extensions(way) if mover.is_too_thick(way) else [way])]

    def _setting_out(self, start: Stance, march: March) -> list[Stance]:
        """The ways to take the formation for the march, which must be one that can move."""
        mobile = {Formation.UNLIMBERED: Formation.LIMBERED, Formation.CARRE: Formation.COLUMN}
        wanted = _adapted(self.mover.unit, march.formation, moving=True) or start.formation
        return self._changed(start, mobile.get(wanted, wanted)) or [start]

    def _nearest_stop(
        self, starts: Sequence[Stance], goal: Hex, passing: bool, caution: Caution | None
    ) -> Stance | None:
        """The stop nearest to a goal; None if none is nearer than the start. A goal in `passing` needs no room."""
        mover, field, unit = self.mover, self.mover.field, self.mover.unit
        costs = mover.ground.costs_to(goal, unit.arm, mover.on_road(starts[0].formation))
        if caution:
            costs = caution.costs(costs, starts[0].at)
        distance = costs.of(starts[0].at)
        if distance is None:
            raise no.NO_WAY(unit=unit.name, hex=goal)

        def is_rash(stance: Stance) -> bool:
            if caution is None or stance.before is None or stance.at == starts[0].at:
                return False
            return not caution.allows(stance.before.at, stance.at)

        in_contact = cache(partial(field.in_contact, unit))

        def goes_on(stance: Stance) -> bool:
            if stance.spent >= mover.allowance or is_rash(stance):
                return False
            return not (any(map(in_contact, stance.hexes)) and stance.deed is Deed.STEP)

        for detour in (_DETOUR, 2 * mover.allowance):
            best, least = None, (distance, 0, 0)
            for stance in explore(mover, starts, starts[0].spent + distance + detour, costs.of, goes_on):
                if stance.spent > mover.allowance or mover.hazards(stance.at).foes:
                    continue
                if caution and not all(map(caution.is_safe, stance.hexes)):
                    continue
                if stance.at == goal and (passing or can_stop(mover, stance)):
                    return stance
                demerit = costs.of(stance.at) or 0, stance.shots, stance.spent
                if demerit < least and can_stop(mover, stance):
                    best, least = stance, demerit
            if best:
                return best
        return None
