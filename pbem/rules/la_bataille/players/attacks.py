"""The general's charges and assaults: which are worth making, and who comes from where."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from pbem.board.hexes import Hex
from pbem.engine.refusals import passes
from pbem.rules.la_bataille.charge.routes import Charger, must_be_fit
from pbem.rules.la_bataille.formation.fronts import Aspect, aspect
from pbem.rules.la_bataille.melee.assaults import reaches
from pbem.rules.la_bataille.model.units import Cohesion, Formation, Unit
from pbem.rules.la_bataille.movement.execution import pretend
from pbem.rules.la_bataille.movement.routes import can_stop
from pbem.rules.la_bataille.movement.stances import Stance
from pbem.rules.la_bataille.players.reckoning import TYPICAL_VOLLEY, Onset, Party, share
from pbem.rules.la_bataille.players.survey import Chooser, Survey
from pbem.rules.la_bataille.players.ways import aimed

_WORTH_A_CHARGE = 0.1
_A_HEX_FARTHER = 0.005
_ROUTES_TRIED = 3
"""For so many of a regiment's best targets is a route sought."""
_TURNS_IN_A_CHARGE = 3
"""The movement points that a charge is thought to lose on the way."""
_FIT_TO_ASSAULT = (Formation.COLUMN, Formation.LINE, Formation.GENERAL)
_WORTH_AN_ASSAULT = 0.08
_FORGONE = 0.65
"""The part of what a battalion forgoes that counts against an assault. One that succeeds ends much of the danger."""
_SALLY = 2
"""A side whose task is to delay assaults only an enemy who is so near an objective."""
_MOST_ATTACKERS = 6
_MOST_STACKS = 4
_A_LEADER = 2
"""What a leader is expected to add to the check of an assault's first stack."""


class Assault(NamedTuple):
    gain: float
    target: Hex
    attackers: list[tuple[Unit, Stance]]


def _defenders(survey: Survey, name: Hex, stake: float) -> tuple[Unit, Party]:
    """The top enemy in a hex, and his whole stack as a party."""
    foes, reckoner = survey.field.foes(name, survey.field.side), survey.reckoner
    return foes[0], reckoner.stacked([reckoner.party(foe, foe.formation) for foe in foes], stake)


def _attacker(survey: Survey, unit: Unit, formation: Formation, origin: Hex, target: Hex) -> Party:
    """A battalion as it would assault a hex from another."""
    field, alone = survey.field, survey.reckoner.party(unit, formation)
    top = field.foes(target, field.side)[0]
    side = aspect(field.grid, top, origin)
    strength = alone.strength * survey.reckoner.multiplier(side) * share(field.ground.effects(target).melee)
    if top.in_carre:
        strength *= share(field.tables.melee.infantry_against_carre)
    elif formation is Formation.LINE:
        alone = alone._replace(increments=min(alone.increments, field.tables.pre_melee.line_increments))
    return alone._replace(strength=strength)


def _gain(survey: Survey, target: Hex, stacks: Mapping[Hex, Sequence[Party]]) -> float:
    """What an assault gains that comes from these hexes."""
    reckoner, stake = survey.reckoner, survey.stakes.get(target, 0)
    top, defenders = _defenders(survey, target, stake)
    if top.formation is Formation.SKIRMISH:  # they will retire
        return stake
    parties = [reckoner.stacked(stack) for stack in stacks.values()]
    parties[0] = parties[0]._replace(nerve=parties[0].nerve + _A_LEADER)
    if top.in_carre:  # unless it breaks they are all disordered, and so have little more to lose
        repulse = sum(party.prices.beaten for party in parties)
        parties = [party._replace(prices=party.prices._replace(beaten=0)) for party in parties]
        carre = reckoner.stacked([defenders], repulse)
        return reckoner.assault(parties, carre, top, top.formation, Aspect.FRONT) - repulse
    shown = {aspect(survey.field.grid, top, name) for name in stacks}
    side = next(each for each in (Aspect.FLANK, Aspect.REAR, Aspect.FRONT) if each in shown)
    return reckoner.assault(parties, defenders, top, top.formation, side)


def best_charge(survey: Survey, unit: Unit, barred: Collection[Hex]) -> Hex | None:
    """The hex that a regiment should charge, if any but the `barred` is worth it."""
    field, reckoner, dangers = survey.field, survey.reckoner, survey.dangers
    if not passes(must_be_fit, field, unit):
        return None

    def gain(name: Hex, origin: Hex) -> float:
        is_rough = field.ground.is_rough(name)
        top, defenders = _defenders(survey, name, survey.stakes.get(name, 0) / (4 if is_rough else 1))
        side = aspect(field.grid, top, origin)
        pulls_up = top.is_infantry and top.order is Cohesion.GOOD and not is_rough
        # Blown cavalry is about as weak as cavalry in road march.
        aftermath = dangers.in_general(unit, name, Formation.ROAD) / (2 if pulls_up else 1)
        onset = Onset(top.formation, is_rough, field.grid.distance(unit.hex, name), side)
        return reckoner.charge(unit, top, defenders, onset) - aftermath

    near = dangers.foes_near(unit.hex, unit.move + field.tables.charge.bonus - _TURNS_IN_A_CHARGE)
    hopes = {name: gain(name, unit.hex) - distance * _A_HEX_FARTHER for distance, name in near if name not in barred}
    best, least = None, _WORTH_A_CHARGE * reckoner.wear
    for name in sorted(hopes, key=lambda name: -hopes[name])[:_ROUTES_TRIED]:
        if hopes[name] > least and (end := Charger(field, unit, name).possible()):
            worth = gain(name, end.at) - end.shots * reckoner.volley(TYPICAL_VOLLEY, unit, Formation.COLUMN, end.at)
            if worth > least:
                best, least = name, worth
    return best


class AssaultPlanner:
    """Finds the assaults that gain more than their battalions would by doing anything else."""

    def __init__(self, chooser: Chooser, otherwise: Mapping[Unit, float], daring: float) -> None:
        """`otherwise` is the worth of the best other move of each battalion that may assault."""
        self.chooser, self.survey, self.field = chooser, chooser.survey, chooser.field
        self.otherwise = dict(otherwise)
        self.least = _WORTH_AN_ASSAULT * (1 - 2 * daring) * self.survey.reckoner.wear

    def assaults(self, barred: Collection[Hex]) -> Iterator[Assault]:
        """The assaults, the best first. Each must be carried out on the field before the next is asked for."""
        grid, dangers = self.field.grid, self.survey.dangers
        fronts = {name for unit in self.otherwise for name in self.chooser.ways(unit) if dangers.gap(name) == 1}
        around = {name for front in fronts for name in grid.neighbours(front).values()}
        targets = [name for name in sorted(around) if name not in barred and self.field.foes(name, self.field.side)]
        if self.chooser.postings.delaying:
            stakes = self.survey.stakes
            targets = [name for name in targets if any(grid.distance(name, at) <= _SALLY for at in stakes)]
        struck: set[Unit] = set()
        for first_thought in sorted(filter(None, map(self._plan, targets)), key=lambda assault: -assault.gain):
            foes = self.field.foes(first_thought.target, self.field.side)
            if struck.isdisjoint(foes) and (assault := self._plan(first_thought.target)):
                struck.update(foes)
                for unit, _ in assault.attackers:
                    del self.otherwise[unit]
                yield assault

    def _approaches(self, target: Hex) -> Iterator[tuple[Unit, Stance]]:
        """Each way in which a battalion can come to assault a hex."""
        for name, unit in product(self.field.grid.neighbours(target).values(), self.otherwise):
            for way in self.chooser.ways(unit).get(name, ()):
                end = self._closing(unit, way, target) if way.formation in _FIT_TO_ASSAULT else None
                if end and can_stop(self.survey.mover(unit), end):
                    yield unit, end

    def _closing(self, unit: Unit, way: Stance, target: Hex) -> Stance | None:
        """The stance after a unit beside the target has faced it, or entered it if it is a carré; None if it cannot."""
        field, mover = self.field, self.survey.mover(unit)
        edge = mover.edges(way)[field.grid.hexsides_toward(way.at, target)[0]]
        if field.foes(target, field.side)[0].in_carre:
            return None if mover.bar(way, edge) else mover.advance(way, edge)
        if edge.barrier:
            return None
        if self.survey.dangers.aspect(unit, way, target) is Aspect.FRONT:
            return way
        return next(iter(aimed(mover, way, way.formation, target)), None)

    def _plan(self, target: Hex) -> Assault | None:
        """The best assault on a hex, if any is worth making. The most useful battalions are added one by one."""
        field, survey = self.field, self.survey
        top, defenders = _defenders(survey, target, survey.stakes.get(target, 0))
        approaches = list(self._approaches(target))
        sides = {end.at: aspect(field.grid, top, end.at) for _, end in approaches}
        costs = {(unit, end): self._cost(unit, end) for unit, end in approaches}

        def party(unit: Unit, end: Stance) -> Party:
            return _attacker(survey, unit, end.formation, end.at, target)

        def merit(approach: tuple[Unit, Stance]) -> float:
            """A rank for those who could come: the strong, the steady and those on a flank first."""
            own = party(*approach)
            flanking = 0.5 if sides[approach[1].at] is Aspect.FLANK else 0
            return own.strength / max(defenders.strength, 1) / 2 + own.nerve / 60 + flanking - 2 * costs[approach]

        best, attackers, stacks = None, list[tuple[Unit, Stance]](), dict[Hex, list[Party]]()
        with field.always_undone(list(dict.fromkeys(unit for unit, _ in approaches))):
            for unit, end in sorted(approaches, key=merit, reverse=True):
                has_come = any(unit is each for each, _ in attackers)
                is_one_too_many = end.at not in stacks and len(stacks) == _MOST_STACKS
                if has_come or is_one_too_many or not can_stop(survey.mover(unit), end):
                    continue
                pretend(field, unit, end)
                attackers.append((unit, end))
                stacks.setdefault(end.at, []).append(party(unit, end))
                gain = _gain(survey, target, stacks) - sum(costs[each] for each in attackers)
                if gain > (best.gain if best else self.least):
                    best = Assault(gain, target, attackers.copy())
                if len(attackers) == _MOST_ATTACKERS:
                    break
        return best

    def _cost(self, unit: Unit, end: Stance) -> float:
        """What a battalion forgoes by coming up for an assault."""
        outside = end.before if end.before and self.field.foes(end.at, unit.side) else end
        return max(self.otherwise[unit] - self.chooser.worth(unit, outside), 0) * _FORGONE


def assaults_in_place(survey: Survey, units: Sequence[Unit]) -> dict[Hex, list[Unit]]:
    """By target, the assaults that are worth making when the turn is taken up after its movement."""
    field, reckoner, assaults = survey.field, survey.reckoner, {}
    idle = [u for u in units if u.is_infantry and u.at and u.order is Cohesion.GOOD and u.at not in survey.stakes]
    for target in sorted({name for unit in idle for foe in field.foes_touching(unit) for name in foe.hexes}):
        if able := [unit for unit in idle if unit.at != target and reaches(field, unit, target)]:
            stacks: dict[Hex, list[Party]] = {}
            for unit in able:
                stacks.setdefault(unit.hex, []).append(_attacker(survey, unit, unit.formation, unit.hex, target))
            if _gain(survey, target, stacks) > _WORTH_AN_ASSAULT * reckoner.wear:
                assaults[target] = able
                idle = [unit for unit in idle if unit not in able]
    return assaults
