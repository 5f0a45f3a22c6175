"""Marches: orders that spread a formation around a goal, and last from turn to turn (march)."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from pbem.board.facing import is_hexside, turned
from pbem.board.hexes import Hex
from pbem.engine.events import only
from pbem.engine.prose import listing
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.marches import (
    Marcher,
    Remainder,
    advice_on,
    attach_leaders,
    caution_of,
    follow,
    foremost_first,
    spread,
)
from pbem.rules.common.drill.orders import Follow, March, MarchOrder
from pbem.rules.common.drill.paths import last_stop
from pbem.rules.common.hex.caution import Caution
from pbem.rules.common.hex.marches import Goals, MarchEnd, along_goals, unfinished_note
from pbem.rules.great_redoubt.combat.fire import bears
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import MarchEnded
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Formation, State, Unit
from pbem.rules.great_redoubt.movement.moves import carry_out, units_that_obey
from pbem.rules.great_redoubt.movement.routes import Planner, Way

_ENDS = {
    MarchEnd.ARRIVED: "it has arrived",
    MarchEnd.CONTACT: "it is in contact",
    MarchEnd.BLOCKED: "it can get no nearer",
    MarchEnd.UNSAFE: "it can get no nearer without entering an enemy zone or the fire of his guns",
}
"""Why a march ends, in the words that its event stores. To reword one would be a correction."""


def _caution(field: Field, unit: Unit) -> Caution:
    return caution_of(field, unit, lambda name: field.in_zone(name, unit.side), bears)


class MarchPlanner(Marcher[Unit, Way]):
    """Plans this turn's part of one unit's march."""

    def __init__(self, field: Field, unit: Unit) -> None:
        super().__init__(field, unit, _caution(field, unit))
        self.planner = Planner(field, unit)

    def plan(self, march: March) -> tuple[Way, Remainder]:
        """The `leg` of a march from where the unit stands."""
        return self.leg(self.planner.start, march)

    def travel(self, start: Way, march: March) -> tuple[Way, Goals]:
        goals = march.goals[1:] if start.at == march.goals[0] else march.goals
        if not goals:
            return start, goals
        wanted = Formation.LIMBERED if self.planner.unit.is_guns else march.formation or start.formation
        formed = self._formed(start, Formation.COLUMN if wanted == Formation.SQUARE else wanted)
        end, goals = along_goals(formed, goals, partial(self._nearest_stop, caution=self.caution_for(march)))
        if march.safely and end is formed and self._nearest_stop(formed, goals[0], False, None):
            return start, goals  # it is the danger that stops it, so a change of formation would gain nothing
        return last_stop(end, self.planner.can_stop), goals

    def deployed(self, end: Way, march: March) -> Way | None:
        planner, formation = self.planner, march.deploy
        if formation and planner.unit.is_guns:
            formation = (
                Formation.LIMBERED if formation in (Formation.COLUMN, Formation.LIMBERED) else Formation.UNLIMBERED
            )
        ready = self._formed(end, formation)
        if not planner.can_stop(ready):
            if end.path:
                return None
            ready = end
        if march.facing:
            return planner.face(ready, march.facing if is_hexside(march.facing) else turned(march.facing, -1))
        return planner.facing_toward(ready, planner.field.nearest_foe(ready.at, planner.unit.side))

    def _formed(self, way: Way, formation: str | None) -> Way:
        """The way in that formation, unless the ground or the unit's arm forbids it."""
        with suppress(Refusal):
            return self.planner.form(way, Formation(formation)) if formation else way
        return way

    def _nearest_stop(self, start: Way, goal: Hex, passing: bool, caution: Caution | None) -> Way | None:
        """The stop nearest to a goal; None if none is nearer than the start. A goal in `passing` needs no room."""
        planner, field, unit = self.planner, self.planner.field, self.planner.unit
        costs = field.ground.costs_to(goal)
        if caution:
            costs = caution.costs(costs, start.at)

        def goes_on(way: Way) -> bool:
            if way is start or way.before is None:
                return True
            return not field.in_contact(unit, way.at) and (not caution or caution.allows(way.before.at, way.at))

        best, nearest = None, costs.of(start.at)
        if nearest is None:
            return None
        for way in planner.explore([start], unit.move, goes_on):
            left = costs.of(way.at) if costs.at_least(way.at) < nearest else None
            if left is None or left >= nearest or (caution and not caution.is_safe(way.at)):
                continue
            if not left and (passing or planner.can_stop(way)):
                return way
            if planner.can_stop(way):
                best, nearest = way, left
        return best


def _own_marches(field: Field, units: Sequence[Unit], march: March) -> dict[Unit, March]:
    """Each unit's own part in a march of them all, which spreads them over the hexes around its goal."""
    if not units:
        return {}
    marching = set(units)
    cautions = {unit: _caution(field, unit) for unit in units if march.safely}

    def suits(unit: Unit, name: Hex) -> bool:
        has_room = field.has_room(unit, name) or field.rival(unit, name) in marching
        return has_room and (not march.safely or cautions[unit].is_safe(name))

    return spread(
        field,
        units,
        march,
        heading=field.grid.bearing(march.goals[-1], units[0].hex),
        abreast=(march.deploy or march.formation) == Formation.LINE,
        suits=suits,
    )


def _march_on(field: Field, unit: Unit, march: March, lasting: bool) -> str:
    """Make this turn's part of a unit's march, and return what a receipt says of it."""
    way, rest = MarchPlanner(field, unit).plan(march)
    unit.marks.done.append("move")
    unit.march = rest if lasting and isinstance(rest, March) else None
    note = carry_out(field, unit, way)
    if isinstance(rest, March):
        return f"{note} {unfinished_note(rest.goals, lasting)}"
    return f"{note} {_end_march(field, unit, march, rest)}" if lasting else note


def _particulars(field: Field, unit: Unit, march: March, why: MarchEnd) -> str:
    """Who or what has ended a march, as words to follow its reason; empty if that says it all."""
    if why is MarchEnd.CONTACT:
        return f" with {listing(foe.name for foe in field.foes_beside(unit.hex, unit.side) if not foe.routed)}"
    if why is not MarchEnd.BLOCKED:
        return ""
    goal = next((name for name in march.goals if name != unit.at), unit.hex)
    if field.ground.costs_to(goal).of(unit.hex) is None:
        return f", since no ford or bridge leads to {goal}"
    if holder := next(iter(field.foes(goal, unit.side)), None) or field.rival(unit, goal):
        return f", since {holder.name} is at {goal}"
    return f", since each hex nearer to {goal} is closed to it, or costs more than it has"


def _end_march(field: Field, unit: Unit, march: March, why: MarchEnd) -> str:
    """End a unit's march, and return what a receipt says of that."""
    unit.march = None
    particulars = _particulars(field, unit, march, why) if field.explains_in_full else ""
    audience = only(field.play.commanders[unit.id])
    field.emit(MarchEnded(rule="march", audience=audience, unit=unit.id, why=_ENDS[why], particulars=particulars))
    return f"{_ENDS[why].capitalize()}{particulars}."


def obey_march(field: Field, order: MarchOrder) -> list[str]:
    """Set an order's units on their march, and return the notes for a receipt."""
    able, notes = units_that_obey(field, order)
    units, following = attach_leaders(field, able)
    notes += following
    advice = advice_on(field, units, order)
    for unit, march in foremost_first(field.grid, _own_marches(field, units, order.march)):
        unit.follows = None
        notes.append(_march_on(field, unit, march, order.lasting))
    return notes + advice


def obey_follow(field: Field, order: Follow) -> list[str]:
    """Attach an order's leaders to their unit, and return the notes for a receipt."""
    escort = field.units[order.escort]

    def must_suit(unit: Unit) -> None:
        if not unit.is_leader or escort.is_leader:
            raise no.CANNOT_FOLLOW()

    leaders, notes = units_that_obey(field, order, must_suit)
    notes += [follow(field, leader, [escort]) for leader in leaders]
    return [f"{escort.name} is out of play, so there is nobody to follow."] if escort.fate else notes


def go_on_marching(field: Field, units: Sequence[Unit]) -> list[str]:
    """Go on with the marches of those of these units that have had no order, and return the notes for a receipt."""
    notes = []
    marching = {unit: unit.march for unit in units if unit.march and _is_idle(unit)}
    for unit, march in foremost_first(field.grid, marching):
        if field.in_contact(unit, unit.hex):
            notes.append(f"{unit.name} stays. {_end_march(field, unit, march, MarchEnd.CONTACT)}")
        else:
            notes.append(_march_on(field, unit, march, lasting=True))
    return notes


def followers(units: Sequence[Unit]) -> list[Unit]:
    """The leaders among these units who have had no order, and keep with some unit."""
    return [unit for unit in units if unit.follows and _is_idle(unit)]


def rejoin(field: Field, leaders: Sequence[Unit]) -> list[str]:
    """Have these leaders ride toward the units that they follow, and return the notes for a receipt."""
    notes = []
    for leader in leaders:
        escort = field.units[leader.follows or ""]
        if escort.fate:
            leader.follows = None
        elif escort.at and escort.at != leader.at:
            way, _ = MarchPlanner(field, leader).plan(March(goals=(escort.at,)))
            notes.append(carry_out(field, leader, way))
    return notes


def _is_idle(unit: Unit) -> bool:
    return bool(unit.at) and unit.order is State.GOOD and not unit.marks.done
