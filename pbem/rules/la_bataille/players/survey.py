"""The general's measure of every place where a unit could end its move."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from pbem.board.hexes import Hex
from pbem.rules.common.drill.outlook import stakes_of
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import MP
from pbem.rules.la_bataille.model.units import SIDES, Formation, Readiness, Unit
from pbem.rules.la_bataille.movement.limbering import first_limbering
from pbem.rules.la_bataille.movement.routes import can_stop
from pbem.rules.la_bataille.movement.stances import Stance
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.players.dangers import FAR, Dangers
from pbem.rules.la_bataille.players.postings import Postings
from pbem.rules.la_bataille.players.reckoning import Reckoner
from pbem.rules.la_bataille.players.ways import Ways, deployments, ways_of
from pbem.rules.la_bataille.turn import arrivals

_A_POINT_NEARER = 0.035
"""The worth of each movement point less that lies between a unit and its goal."""
_EAGERNESS = {Arm.INFANTRY: 1.0, Arm.ARTILLERY: 1.0, Arm.CAVALRY: 0.5}
"""What that is multiplied by. Disorder halves it."""
_NEAR_ENOUGH = {Arm.INFANTRY: 2, Arm.ARTILLERY: 4, Arm.CAVALRY: 4}
"""In movement points from the goal."""
_SLOWNESS = {Formation.LINE: 1.5, Formation.CARRE: 1.0, Formation.SKIRMISH: 1.0, Formation.UNLIMBERED: 1.0}
"""The movement points that a formation will cost a unit which has farther to go."""
_FIRE = {Arm.INFANTRY: 1.35, Arm.ARTILLERY: 2.0, Arm.CAVALRY: 0.0}
"""What the harm of a unit's fire is multiplied by: one that has a target now will mostly have one next turn too."""
_ROAD_UNDER_THREAT = {Arm.INFANTRY: 0.1, Arm.ARTILLERY: 0.1, Arm.CAVALRY: 2.0}
"""The price of ending in road march within the reach of a charge, besides the harm that the tables give."""
_REST = 0.25
"""The worth of cavalry's being fresh again."""
_CAUTION = 0.9
"""What the harm that a unit may expect is multiplied by, at a daring of 0."""
_UNANSWERED = 0.3
"""The part of that harm which is left in the game's last move: the enemy's defensive fire."""
_CROWDING = 0.03
"""The price of sharing a hex with the same arm."""
_OUT_OF_TOUCH = 9
"""A unit that is farther than this from the enemy only goes toward its goal, and thinks of the road."""
_LEAST_SAY = 0.12
"""The part of an objective's worth that hangs on who holds it now, however many turns are left."""
_SHORT_LIST = 5
_FAVOURITES = 8
_DISAPPOINTMENT = 0.1
"""When a unit's favourite stances have lost this much of their worth, all its stances are weighed again."""
_NO_WAY = 99


class Survey:
    """What all the plans for a turn have in common: the odds, the dangers, and the ways that each unit can go."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.reckoner = Reckoner(field)
        self.dangers = Dangers(self.reckoner)
        terms = field.setting.victory
        say = max(1 / max(self.reckoner.turns_left, 1), _LEAST_SAY) / max(terms.unit, 1)
        self.stakes = {stake.at: stake.worth * say for stake in stakes_of(terms, field.side)}
        """By objective, the worth of holding it at the end of this turn."""
        self.held = {stake.at for stake in stakes_of(terms, field.side) if stake.ours}
        self.is_last_move = self.reckoner.turns_left <= 1 and field.side == SIDES[-1]
        self.mover = cache(partial(Mover, field))
        self.start = cache(self._start)
        self.favourites: dict[tuple[Unit, Hex, bool], list[tuple[float, Stance]]] = {}
        """For a unit, its goal and whether it is the garrison: its best stances when last all were weighed."""
        self.to_go = cache(self._to_go)
        self._ways: dict[tuple[Unit, Hex | None], Ways] = {}

    def _start(self, unit: Unit) -> Stance:
        return arrivals.enter(self.mover(unit)) if unit.expected else self.mover(unit).start()

    def is_out_of_touch(self, unit: Unit) -> bool:
        return self.dangers.gap(self.start(unit).at) > _OUT_OF_TOUCH

    def _to_go(self, unit: Unit, name: Hex, goal: Hex) -> float:
        """The movement points from a hex to a goal, by road if the unit is out of touch or has no other way."""
        ground = self.field.ground
        if ground.hex_cost(goal, unit.arm) is None:
            return self.field.grid.distance(name, goal)
        across = ground.costs_to(goal, unit.arm, False).of(name)
        if across is not None and not self.is_out_of_touch(unit):
            return across / MP
        by_road = ground.costs_to(goal, unit.arm, True).of(name)
        if by_road is None:
            return _NO_WAY + self.field.grid.distance(name, goal)
        return (by_road + 2 * ground.change_cost(unit.arm) if across is None else (across + 2 * by_road) / 3) / MP

    def ways(self, unit: Unit, goal: Hex) -> Ways:
        """Where a unit can go. One that is out of touch is not thought to go away from its goal."""
        start, out_of_touch = self.start(unit), self.is_out_of_touch(unit)
        key = unit, goal if out_of_touch else None

        def wanted(stance: Stance, name: Hex) -> bool:
            return not out_of_touch or self.to_go(unit, name, goal) < self.to_go(unit, stance.at, goal) + 0.5

        if key not in self._ways:
            is_cut_off = self.field.ground.costs_to(goal, unit.arm, False).of(start.at) is None
            self._ways[key] = ways_of(self.mover(unit), start, out_of_touch or is_cut_off, wanted)
        return self._ways[key]


class Chooser:
    """Weighs stances for one plan. `daring` runs from -1, to shun every risk, to 1."""

    def __init__(self, survey: Survey, postings: Postings, daring: float) -> None:
        self.survey, self.field, self.dangers = survey, survey.field, survey.dangers
        self.postings = postings
        self.caution = _CAUTION * (1 - daring / 2) * (_UNANSWERED if survey.is_last_move else 1)
        self._pull = cache(self._pull_on)

    def goal(self, unit: Unit) -> Hex:
        """Where the plan sends a unit. With no objective to go to, it makes for the enemy."""
        here = self.survey.start(unit).at
        return self.postings.goals.get(unit.id) or self.field.nearest_foe(here, unit.side) or here

    def is_garrison(self, unit: Unit) -> bool:
        return self.postings.garrisons.get(self.goal(unit)) == unit.id

    def ways(self, unit: Unit) -> Ways:
        return self.survey.ways(unit, self.goal(unit))

    def _pull_on(self, unit: Unit) -> tuple[float, float]:
        """The worth of each movement point toward a unit's goal, and how near it need come."""
        survey, goal = self.survey, self.goal(unit)
        is_wanted = goal in survey.stakes and goal not in survey.held
        if self.is_garrison(unit) or (is_wanted and not self.field.occupied(goal) and self.dangers.gap(goal) > 2):
            return 2 * _A_POINT_NEARER, 0
        near_enough = _NEAR_ENOUGH[unit.arm] + (self.field.ground.hex_cost(goal, unit.arm) or MP) / MP - 1
        if unit.disordered or not unit.is_infantry:
            return _A_POINT_NEARER * _EAGERNESS[unit.arm] / (2 if unit.disordered else 1), near_enough
        turns = 1 + survey.to_go(unit, survey.start(unit).at, goal) / max(unit.move, 1)
        haste = min(turns / max(survey.reckoner.turns_left, 1), 1)
        return _A_POINT_NEARER * (1 + haste * (2 if is_wanted else 1)), near_enough - (1 if is_wanted else 0)

    def _prize(self, unit: Unit, name: Hex) -> float:
        """The worth of standing in a hex, if it is an objective that would otherwise be the enemy's or lie open."""
        survey = self.survey
        if name not in survey.stakes:
            return 0
        if garrison := self.postings.garrisons.get(name):
            return survey.stakes[name] + survey.reckoner.destruction if garrison == unit.id else 0
        is_taken = any(other is not unit and not other.routed for other in self.field.troops(name, unit.side))
        return 0 if is_taken or name in survey.held else survey.stakes[name]

    def worth(self, unit: Unit, end: Stance) -> float:
        """The worth of ending a move so: the ground gained and the harm done, less the harm to be expected."""
        survey, dangers = self.survey, self.dangers
        pull, near_enough = self._pull(unit)
        to_go = max(survey.to_go(unit, end.at, self.goal(unit)) - near_enough, 0)
        worth = self._prize(unit, end.at) - pull * (to_go + min(to_go, 1) * _SLOWNESS.get(end.formation, 0))
        worth += _FIRE[unit.arm] * dangers.fire_from(unit, end) - self.caution * dangers.of(unit, end)
        if end.formation is Formation.ROAD:
            worth += pull if to_go > unit.move / 2 and dangers.gap(end.at) > _OUT_OF_TOUCH else -2 * pull
            worth -= _ROAD_UNDER_THREAT[unit.arm] if dangers.is_in_a_charges_reach(end.at) else 0
        if end.formation is Formation.SKIRMISH and end.at in survey.stakes:
            worth -= survey.stakes[end.at]  # they would retire from it
        if unit.readiness is not Readiness.FRESH and end.spent * 2 <= survey.mover(unit).allowance:
            worth += _REST if not end.spent or unit.readiness is Readiness.TIRED else _REST / 3
        if any(other is not unit and other.arm is unit.arm for other in self.field.troops(end.at, unit.side)):
            worth -= _CROWDING
        if self.field.premier and first_limbering(end):
            worth -= 2 * pull  # the roll may fail
        return worth - end.spent * pull / 60  # of equals, the shorter move

    def _short_list(self, unit: Unit) -> list[Hex]:
        """The hexes that are worth a closer look."""
        survey, dangers, goal = self.survey, self.dangers, self.goal(unit)
        pull, near_enough = self._pull(unit)

        def promise(name: Hex) -> float:
            way = ways[name][-1]
            is_rough = self.field.ground.is_rough(name)
            formation = Formation.LIMBERED if unit.is_guns else Formation.GENERAL if is_rough else Formation.COLUMN
            danger = dangers.in_general(unit, name, formation) if dangers.gap(name) < FAR else 0
            to_go = max(survey.to_go(unit, name, goal) - near_enough, 0)
            crowding = _CROWDING if self.field.occupied(name) else 0
            return self._prize(unit, name) - pull * to_go - self.caution * danger - crowding - way.spent * pull / 8

        ways, mover = self.ways(unit), survey.mover(unit)
        roomy = [name for name in ways if not self.field.occupied(name) or any(can_stop(mover, w) for w in ways[name])]
        ranked = sorted(roomy, key=promise, reverse=True)
        chosen = [survey.start(unit).at, *ranked[:_SHORT_LIST]]
        if unit.is_infantry and not unit.disordered:
            chosen += [name for name in ranked if dangers.gap(name) == 1][:_SHORT_LIST]
            chosen += [name for name in ranked if dangers.gap(name) == 2][:2]
        elif unit.is_guns:
            leeway = mover.allowance - self.field.ground.change_cost(unit.arm)
            chosen += [name for name in ranked if ways[name][-1].spent <= leeway][: 2 * _SHORT_LIST]
        elif unit.readiness is not Readiness.FRESH:
            chosen += [name for name in ranked if ways[name][-1].spent * 2 <= mover.allowance][:3]
        if unit.formation is Formation.ROAD or survey.is_out_of_touch(unit):
            chosen += [name for name in ranked if any(w.formation is not Formation.ROAD for w in ways[name])][:3]
        return [name for name in dict.fromkeys(chosen) if name in ways]

    def _formations(self, unit: Unit, way: Stance) -> list[Formation]:
        """The formations in which a way might end."""
        gap = self.dangers.gap(way.at)
        if unit.is_guns:
            return [way.formation, Formation.LIMBERED, Formation.UNLIMBERED]
        formations = [way.formation, Formation.GENERAL if self.field.ground.is_rough(way.at) else Formation.COLUMN]
        if unit.is_infantry and gap <= _OUT_OF_TOUCH:
            formations += [Formation.LINE, Formation.SKIRMISH]
            formations += [Formation.CARRE] if self.dangers.is_in_a_charges_reach(way.at) else []
        return formations

    def _stances(self, unit: Unit) -> Iterator[Stance]:
        mover, seen = self.survey.mover(unit), set()
        for name in self._short_list(unit):
            foe = self.dangers.nearest_foe(name)
            for way in self.ways(unit)[name]:
                for formation in dict.fromkeys(self._formations(unit, way)):
                    for end in deployments(mover, way, formation, foe):
                        key = end.at, end.facing, end.formation, end.wing, end.shots
                        if key not in seen and can_stop(mover, end) and mover.joined(end) is end:
                            seen.add(key)
                            yield end

    def best(self, unit: Unit, barred: Hex | None = None) -> Stance | None:
        """The best stance for a unit that does not assault; None if it has no room anywhere but a `barred` hex."""
        key, mover = (unit, self.goal(unit), self.is_garrison(unit)), self.survey.mover(unit)
        favourites = self.survey.favourites.get(key, [])
        still_open = [end for _, end in favourites if barred not in end.hexes and can_stop(mover, end)]
        if ranked := self._ranked(unit, still_open):
            worth, end = ranked[0]
            if worth > favourites[0][0] - _DISAPPOINTMENT:
                return end
        ranked = self._ranked(unit, (end for end in self._stances(unit) if barred not in end.hexes))
        self.survey.favourites[key] = ranked[:_FAVOURITES]
        return ranked[0][1] if ranked else None

    def _ranked(self, unit: Unit, stances: Iterable[Stance]) -> list[tuple[float, Stance]]:
        """These stances after their worth, the best first."""
        return sorted(((self.worth(unit, end), end) for end in stances), key=lambda each: -each[0])
