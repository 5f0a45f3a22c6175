"""The general's adviser: the purposeful player's tactics, bent to a plan."""

from collections.abc import Iterator, Sequence
from random import Random

from pbem.board.hexes import Hex
from pbem.engine import adviser
from pbem.engine.events import Event
from pbem.engine.place import Place
from pbem.engine.views import View
from pbem.rules.common.drill.outlook import decisive_lead, lead_of, stakes_of
from pbem.rules.common.hex.plans import Force, Outlook, Plan, Postings, Task
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.knowledge import Knowledge
from pbem.rules.la_bataille.model.position import Position
from pbem.rules.la_bataille.model.units import SIDES, Cohesion, Formation, Unit, opponent
from pbem.rules.la_bataille.movement.stances import Stance
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.players import purposeful
from pbem.rules.la_bataille.players.judgement import Judgement
from pbem.rules.la_bataille.turn.victory import score

_STEADINESS = {Cohesion.GOOD: 1.0, Cohesion.DISORDERED: 0.75, Cohesion.ROUTED: 0.35}
_ROAD_IS_SAFE = 16
"""Enemy cavalry that is farther off than this cannot charge a road column in its next turn."""


class Adviser(adviser.Adviser[Position, Knowledge, Field]):
    effort = 600
    habits = {"square": "charged"}

    def candidates(self, stream: Random) -> Iterator[list[str]]:
        view, position = self.view, self.rules.imagine(self.view.known)
        outlook = self._outlook(position, view.place)
        for number, plan in enumerate(outlook.plans(position.setting.victory.margin - self._lead(position), stream)):
            tactician = _Tactician(view, self.rules.imagined_field(view), stream, plan, outlook.postings(plan))
            yield list(tactician.lines())
            if number == 1:
                yield purposeful.draft(view, self.rules.imagined_field(view), stream)

    def sample(self, stream: Random) -> Position:
        """Each enemy is as good as the typical unit of its arm, or as one of the commander's own."""
        position, own = super().sample(stream), self.view.known.units
        for unit in (unit for unit in position.units if unit.side != self.side):
            model = stream.choice([unit, *(each for each in own if each.arm is unit.arm)])
            unit.fire, unit.melee, unit.morale = model.fire, model.melee, model.morale
        return position

    def worth(self, position: Position, place: Place) -> float:
        """The lead that the side is heading for: by points, objectives and the state of the troops."""
        terms, outlook = position.setting.victory, self._outlook(position, place)
        troops = [unit for unit in position.units if unit.is_troops and unit.at]
        wear = sum(_condition(unit) - 1 if unit.side == self.side else 1 - _condition(unit) for unit in troops)
        lead = self._lead(position) + outlook.prospects() + wear * max(terms.unit, 1) * min(outlook.turns_left / 2, 1)
        return lead / decisive_lead(terms)

    def _lead(self, position: Position) -> int:
        return lead_of({side: score(position.setting.victory, position.units, side) for side in SIDES}, self.side)

    def _outlook(self, position: Position, place: Place) -> Outlook:
        present = [u for u in position.units if u.is_troops and not u.fate and (u.at or (u.arrives or 0) <= place.turn)]
        ours, theirs = (
            [_force(unit) for unit in present if unit.side == side and unit.origin and not unit.routed]
            for side in (self.side, opponent(self.side))
        )
        setting = position.setting
        stakes = stakes_of(setting.victory, self.side)
        return Outlook(setting.map.grid(), stakes, ours, theirs, setting.turns - place.turn + 1)


def _condition(unit: Unit) -> float:
    """The part of its worth that a unit has left."""
    return _STEADINESS[unit.order] * unit.increments / max(unit.full, 1)


def _force(unit: Unit) -> Force:
    power = _condition(unit) * (1 if unit.is_infantry else 0.6)
    return Force(unit.id, unit.origin, power, unit.move * 2 // 3, holds_ground=unit.is_infantry)


class _Judgement(Judgement):
    """Weighs a stance by what the plan asks of the unit as well."""

    def __init__(self, field: Field, units: Sequence[Unit], stream: Random, plan: Plan, postings: Postings) -> None:
        super().__init__(field, units, stream)
        self.plan = plan
        self.garrisons = {unit for unit in units if unit.id in postings.garrisons}
        self.goals |= {unit: postings.goals[unit.id] for unit in units if unit.id in postings.goals}

    def _task(self, unit: Unit) -> Task | None:
        return self.plan.tasks.get(self.goals[unit])

    def station(self, unit: Unit) -> Hex:
        goal = self.goals[unit]
        is_open = self._task(unit) is Task.TAKE and not self.field.foes(goal, unit.side) and self.plan.daring > 0.5
        return goal if is_open or unit in self.garrisons else super().station(unit)

    def promise(self, unit: Unit, end: Stance) -> float:
        if end.at == self.goals[unit] and unit.is_infantry:
            return -1
        return super().promise(unit, end)

    def stance(self, unit: Unit, end: Stance) -> float:
        worth, to_go = super().stance(unit, end), self.still_to_go(unit, end.at)
        if unit in self.garrisons:
            return worth + (1 if end.at == self.goals[unit] else -0.1 * to_go)
        if not unit.is_infantry or unit.disordered:
            return worth
        if self._task(unit) is Task.TAKE:
            return worth - 0.05 * (1 + self.plan.daring) * to_go
        return worth - 0.04 * max(to_go - 2, 0) if self._task(unit) is Task.HOLD else worth

    def assault(self, attackers: Sequence[Unit], name: Hex) -> float:
        if not self.garrisons.isdisjoint(attackers) and self.plan.tasks.get(name) is not Task.TAKE:
            return super().assault(attackers, name) - 0.4
        eagerness = 0.4 if self.plan.tasks.get(name) is Task.TAKE else 0.1
        return super().assault(attackers, name) + eagerness * self.plan.daring

    def charge(self, unit: Unit, end: Stance, name: Hex) -> float:
        return super().charge(unit, end, name) + 0.15 * self.plan.daring


class _Tactician(purposeful.Tactician):
    def __init__(
        self, view: View[Knowledge, Event], field: Field, stream: Random, plan: Plan, postings: Postings
    ) -> None:
        super().__init__(view, field, stream)
        self.judgement = _Judgement(field, self.units, stream, plan, postings)

    def toward(self, mover: Mover, start: Stance, goal: Hex, formation: Formation | None = None) -> Stance:
        """The end of a march, which cavalry makes in column if it was on the road and enemy horse is near."""
        on_the_road = mover.unit.is_cavalry and start.formation is Formation.ROAD
        if on_the_road and self.judgement.menaced(super().toward(mover, start, goal).at or goal, _ROAD_IS_SAFE):
            formation = Formation.COLUMN
        return super().toward(mover, start, goal, formation)
