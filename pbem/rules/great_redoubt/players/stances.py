"""The best stance for one unit under a plan, when it is not to assault."""

from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from random import Random
from typing import NamedTuple

from pbem.board.hexes import Hex
from pbem.rules.common.hex.plans import Plan, Task
from pbem.rules.great_redoubt.model.units import Formation, Unit
from pbem.rules.great_redoubt.players.appraisal import Appraisal
from pbem.rules.great_redoubt.players.odds import Stance

_PULL = 0.35
"""What each movement factor nearer its goal is worth to a fresh unit."""
_PULL_TO_HOLD = 0.3
"""The same, where the goal is the side's own."""
_CAUTION = 0.38
"""The weight of a risk against a gain, in a plan of no daring."""
_DARING = 0.7
"""By what share the greatest daring lessens caution and strengthens the pull."""
_SPENT = 3
_FRESH = 8
"""A unit's goal draws it fully at the second morale, and not at all at the first."""
_NEAR_ENOUGH_TO_HOLD = 2
_NEAR_ENOUGH_FOR_GUNS = 2
"""In movement factors from the goal."""
_BESIDE_AN_OBJECTIVE = 0.03
"""The share of a threatened objective's worth that goes with barring one of the hexes beside it."""
_MUSKETRY = 1.0
_GUNFIRE = 3.5
"""The weights of the harm that a stance can do by fire. A battery can keep it up from afar."""
_MASKING = 0.9
"""The share of a battery's fire that is lost if its best target is masked. It may have another."""
_READINESS = {Formation.SQUARE: -0.25, Formation.LINE: -0.1, Formation.UNLIMBERED: -0.2}
"""What it costs to have to change formation before moving again."""
_HEXES_WEIGHED = 5
"""So many of the most promising hexes are weighed in full, and as many again by their promise with its danger."""
_WHIM = 0.05
"""The most that chance adds to a stance's worth, so that equal ones vary."""
_NO_WAY = 99


class Choice(NamedTuple):
    worth: float
    stance: Stance


class Stances:
    """Weighs stances for the units of one plan."""

    def __init__(self, appraisal: Appraisal, plan: Plan, goals: Mapping[str, Hex], stream: Random) -> None:
        self.appraisal, self.field = appraisal, appraisal.field
        self.plan, self.goals, self.stream = plan, goals, stream
        self.caution = _CAUTION * (1 - _DARING * plan.daring)
        self.beside_objectives = {
            near: _BESIDE_AN_OBJECTIVE * appraisal.stakes[name]
            for name in plan.hexes(Task.HOLD, Task.SCREEN)
            for near in self.field.grid.neighbours(name).values()
            if near in appraisal.threats.comers
        }

    def promise(self, unit: Unit, names: Iterable[Hex]) -> dict[Hex, float]:
        """What each of these hexes is worth to a unit for its place in the plan, before any fire or danger."""
        goal = self.goals[unit.id]
        costs, holding = self.field.ground.costs_to(goal), self.plan.tasks.get(goal) in (Task.HOLD, Task.SCREEN)
        freshness = min(max((unit.morale - _SPENT) / (_FRESH - _SPENT), 0), 1)
        zeal = max(freshness, self.plan.daring, float(unit.morale == unit.full))
        pull = zeal * (_PULL_TO_HOLD if holding else _PULL * (1 + _DARING * self.plan.daring))
        near_enough = _NEAR_ENOUGH_TO_HOLD if holding else _NEAR_ENOUGH_FOR_GUNS if unit.is_guns else 1
        promise = {}
        for name in names:
            to_go = costs.of(name)
            promise[name] = -pull * max(_NO_WAY if to_go is None else to_go, near_enough)
            promise[name] -= _MASKING * self.appraisal.masked.get(name, 0)
            if not unit.is_guns:
                promise[name] += self.beside_objectives.get(name, 0) + self.appraisal.spoils.get(name, 0)
        return promise

    def best_at(self, unit: Unit, name: Hex, stake: float = 0) -> Choice:
        """A unit's best stance in a hex, and its worth by fire and danger. It loses the `stake` if it is beaten."""
        appraisal, choices = self.appraisal, []
        for formation in appraisal.formations_at(unit, name):
            harm, target = appraisal.best_shot(unit, name, formation)
            stance = Stance(name, formation, appraisal.facing_at(name, target))
            worth = harm * (_GUNFIRE if unit.is_guns else _MUSKETRY) + _READINESS.get(formation, 0)
            if stake:
                worth -= stake * appraisal.threats.danger(unit, stance).beaten
            choices.append(Choice(worth - self.caution * appraisal.risk(unit, stance), stance))
        return max(choices, key=lambda choice: choice.worth)

    def best(self, unit: Unit, barred: Collection[Hex] = ()) -> Choice:
        """A unit's best stance within its reach, and outside the `barred` hexes if it can leave them."""
        field, threats = self.field, self.appraisal.threats
        promise = self.promise(unit, self.appraisal.reach(unit).costs)
        rough = {name: worth - self.caution * threats.rough_danger(name) for name, worth in promise.items()}
        names = [unit.hex]
        for ranking in (promise, rough):
            ranked = sorted(ranking, key=ranking.__getitem__, reverse=True)
            names += islice((name for name in ranked if field.has_room(unit, name)), _HEXES_WEIGHED)
        names += [name for name in promise if self._has_partner(unit, name) and field.has_room(unit, name)]
        choices = []
        for name in [name for name in dict.fromkeys(names) if name not in barred] or [unit.hex]:
            worth, stance = self.best_at(unit, name)
            choices.append(Choice(worth + promise[name] + self.stream.uniform(0, _WHIM), stance))
        return max(choices, key=lambda choice: choice.worth)

    def _has_partner(self, unit: Unit, name: Hex) -> bool:
        """Whether a threatened hex holds a brigade that could guard this battery, or a battery for this brigade."""
        if name not in self.appraisal.threats.comers:
            return False
        return any(other.is_guns != unit.is_guns for other in self.field.troops(name, unit.side))
