"""A general's reading of the field before he moves: what is at stake, and what each stance would bring and risk."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from pbem.board.hexes import Hex
from pbem.board.sight import obstruction
from pbem.rules.common.drill.outlook import stakes_of
from pbem.rules.great_redoubt.combat.fire import sight_blocker
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Formation, State, Unit
from pbem.rules.great_redoubt.players.odds import FRONT, Nerve, Odds, Shot, Stance, stance_of
from pbem.rules.great_redoubt.players.reach import Reach, change_cost, reach_of, zones_against
from pbem.rules.great_redoubt.players.threats import Threats

_GREATEST_STAKE = 80
"""No objective is reckoned above so many points of morale, whatever the terms give for it."""
_STAKE_BEFORE_THE_END = 0.05
_STAKE_AT_THE_END = 0.7
"""Holding an objective brings the first share of its worth, and the second divided by the turns left."""
_LEAST_POINT = 0.01
"""Keeps the troops from being worth nothing, where nothing at all scores."""
_KEEPING_GUNS = 0.3
"""The share of a captured battery's worth that goes with standing guard over it."""
_GUARDING_GUNS = 0.5
"""The share of a battery's danger that a brigade in its hex saves. The battery might have limbered instead."""
_TARGETS_WEIGHED = 4
_DEFENSIVE_FIRE_ATTENTION = 0.7
"""How likely an enemy is to give his defensive fire to one of the units before him."""


class Appraisal:
    """All that does not depend on the plan, so that the plans of one move can share it."""

    def __init__(self, field: Field, side: str, turns_left: int) -> None:
        self.field, self.side = field, side
        self.odds = Odds(field, turns_left)
        self.threats = Threats(field, side, self.odds)
        terms = field.setting.victory
        stakes = stakes_of(terms, side)
        self.point = max(terms.unit, _LEAST_POINT, *(stake.worth / _GREATEST_STAKE for stake in stakes))
        """The victory points that a point of morale is worth."""
        share = min(_STAKE_BEFORE_THE_END + _STAKE_AT_THE_END / max(turns_left, 0.5), 1)
        self.stakes = {stake.at: share * stake.worth / self.point for stake in stakes}
        """What it is worth, in morale, to hold each objective after this turn."""
        self.held = [stake.at for stake in stakes if stake.ours]
        self.spoils = {
            guns.at: self.odds.capture_worth(guns) * (1 if guns.side == side else _KEEPING_GUNS)
            for guns in field.position.units
            if guns.at and guns.order is State.CAPTURED
        }
        """The worth of standing on captured guns: to retake the side's own, or to keep the enemy from his."""
        self.masked: dict[Hex, float] = {}
        self._reaches: dict[Unit, Reach] = {}
        self.targets_from = cache(self._targets_from)
        self.fire_suffered = cache(self.threats.defensive_fire)

    def survey(self, movers: Sequence[Unit]) -> None:
        """Work out where these units could go, and where they would mask guns. Any other unit can only stay."""
        barred, stops = {foe.hex for foe in self.threats.foes}, zones_against(self.field, self.side)
        self.masked = self._lines_of_fire()
        self._reaches = {unit: reach_of(self.field, unit, barred, stops) for unit in movers}

    def reach(self, unit: Unit) -> Reach:
        return self._reaches.get(unit) or Reach({unit.hex: 0}, {})

    def formations_at(self, unit: Unit, name: Hex) -> Iterator[Formation]:
        """The formations in which a unit that has yet to move could end in a hex within its reach."""
        if unit not in self._reaches:
            yield unit.formation
        elif self.field.ground.is_close(name) and not unit.is_guns:
            yield Formation.ALL_AROUND
        else:
            marching = Formation.LIMBERED if unit.is_guns else Formation.COLUMN
            spare = unit.move - self._reaches[unit].costs[name]
            if spare < change_cost(self.field, unit):
                yield unit.formation if name == unit.at else marching
            elif unit.is_guns:
                yield from (Formation.UNLIMBERED, marching)
            else:
                yield from (Formation.LINE, marching)
                if unit.is_infantry and any(foe.unit.is_cavalry for foe in self.threats.assailants(name)):
                    yield Formation.SQUARE

    def facing_at(self, name: Hex, target: Hex | None) -> int:
        """The safest facing in a hex that has a target, if there is one, to its front."""
        if target is None:
            return self.threats.best_facing(name)
        return self.threats.best_facing(name, FRONT[self.field.grid.hexsides_toward(name, target)[0]])

    def _targets_from(self, name: Hex, distance: int) -> list[Unit]:
        """The nearest few enemies that fire from a hex would fall on, be they in sight or not."""
        near = (
            self.field.foes_within(name, self.side, distance)
            if distance > 1
            else self.field.foes_beside(name, self.side)
        )
        return [foe for foe in near if foe is self.field.foes(foe.hex, self.side)[0]][:_TARGETS_WEIGHED]

    def best_shot(self, unit: Unit, name: Hex, formation: Formation) -> tuple[float, Hex | None]:
        """The most harm that a unit's fire could do from a hex, and its target."""
        best: tuple[float, Hex | None] = (0, None)
        if unit.is_cavalry or formation is Formation.LIMBERED:
            return best
        stance = Stance(name, formation, unit.facing)
        for foe in self.targets_from(name, self.odds.figures.gun_ranges[-1] if unit.is_guns else 1):
            harm = self.odds.shot(int(self.odds.fire(unit, stance, stance_of(foe))), self.odds.nerve(foe)).harm
            if harm > best[0] and not sight_blocker(self.field, name, foe.hex):
                best = harm, foe.hex
        return best

    def _lines_of_fire(self) -> dict[Hex, float]:
        """For each hex where troops would mask the side's unlimbered guns, the harm that those could otherwise do."""
        grid, masked = self.field.grid, defaultdict[Hex, float](float)
        for guns in (unit for unit in self.field.on_map(self.side) if unit.formation is Formation.UNLIMBERED):
            harm, target = self.best_shot(guns, guns.hex, guns.formation)
            if target:
                for name in grid.within(guns.hex, grid.distance(guns.hex, target) - 1):
                    if obstruction(grid, guns.hex, target, name.__eq__):
                        masked[name] += harm
        return dict(masked)

    def _fired_on(self, unit: Unit, stance: Stance) -> Shot:
        """What defensive fire is likely to do to a unit that ends its move in a stance."""
        factors = _DEFENSIVE_FIRE_ATTENTION * self.fire_suffered(stance)
        return self.odds.shot(round(factors), Nerve(unit.morale, unit.full))

    def driven_off(self, unit: Unit, stance: Stance) -> float:
        """The chance that defensive fire makes a unit give way before it can attack."""
        return self._fired_on(unit, stance).dislodges

    def risk(self, unit: Unit, stance: Stance) -> float:
        """What a unit stands to lose by a stance before it next moves, or less if it saves a battery by it."""
        odds, danger = self.odds, self.threats.danger(unit, stance)
        fired_on = self._fired_on(unit, stance).harm
        others = [other for other in self.field.troops(stance.at, self.side) if other.is_guns != unit.is_guns]
        if unit.is_guns:
            loss = odds.capture_worth(unit) if stance.formation is Formation.UNLIMBERED else 0
            if others:  # the brigade takes the hits
                return loss * self.threats.danger(others[0], stance_of(others[0])).beaten
            return fired_on + danger.harm + loss * danger.beaten
        risk = fired_on + danger.harm
        for guns in (guns for guns in others if guns.formation is Formation.UNLIMBERED):
            alone = self.threats.danger(guns, stance_of(guns)).beaten
            risk -= _GUARDING_GUNS * odds.capture_worth(guns) * max(alone - danger.beaten, 0)
        return risk

    def chance_of_losing(self, name: Hex) -> float:
        """The chance that the enemy takes a hex in his next move."""
        if garrison := self.field.troops(name, self.side):
            return self.threats.danger(garrison[0], stance_of(garrison[0])).beaten
        return 1 if name in self.threats.comers else 0
