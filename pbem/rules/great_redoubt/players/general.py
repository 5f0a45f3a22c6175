"""The general's adviser: the purposeful player's tactics, bent to a plan."""

from collections.abc import Iterator, Sequence
from random import Random

from pbem.board.hexes import Hex
from pbem.engine import adviser
from pbem.engine.place import Place
from pbem.rules.common.drill.outlook import decisive_lead, lead_of, stakes_of
from pbem.rules.common.hex.plans import Force, Outlook, Plan, Postings, Task
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.knowledge import Knowledge
from pbem.rules.great_redoubt.model.orders import SET_UP
from pbem.rules.great_redoubt.model.position import Position
from pbem.rules.great_redoubt.model.units import SIDES, State, Unit, opponent
from pbem.rules.great_redoubt.movement.routes import Way
from pbem.rules.great_redoubt.players import purposeful
from pbem.rules.great_redoubt.turn.victory import score

_STEADINESS = {State.GOOD: 1.0, State.ROUTED: 0.5, State.CAPTURED: 0.2}


class Adviser(adviser.Adviser[Position, Knowledge, Field]):
    effort = 900
    habits = {"reaction": "on"}

    def candidates(self, stream: Random) -> Iterator[list[str]]:
        view, position = self.view, self.rules.imagine(self.view.known)
        if view.place.phase == SET_UP:
            yield purposeful.draft(view, self.rules.imagined_field(view), stream)
            return
        outlook = self._outlook(position, view.place)
        for number, plan in enumerate(outlook.plans(position.setting.victory.margin - self._lead(position), stream)):
            field = self.rules.imagined_field(view)
            mine = [unit for unit in field.named(view.reader.units) if not unit.fate]
            yield purposeful.battle_lines(view, _Tactician(field, mine, stream, plan, outlook.postings(plan)))
            if number == 1:
                yield purposeful.draft(view, self.rules.imagined_field(view), stream)

    def sample(self, stream: Random) -> Position:
        """Each hidden unit is as good as the typical unit of its arm, or as one of the commander's own."""
        position, known = super().sample(stream), self.view.known
        hidden = {seen.id for seen in known.sightings}
        for unit in (unit for unit in position.units if unit.id in hidden and unit.at):
            model = stream.choice([unit, *(each for each in known.units if each.arm is unit.arm)])
            unit.fire, unit.melee = model.fire, model.melee
        return position

    def worth(self, position: Position, place: Place) -> float:
        """The lead that the side is heading for: by points, objectives and the state of the troops."""
        terms, outlook = position.setting.victory, self._outlook(position, place)
        troops = [unit for unit in position.units if unit.at and not unit.is_leader]
        wear = sum(_power(unit) - unit.full if unit.side == self.side else unit.full - _power(unit) for unit in troops)
        lead = self._lead(position) + outlook.prospects() + wear * max(terms.unit, 1) * min(outlook.turns_left / 4, 0.8)
        return lead / decisive_lead(terms)

    def _lead(self, position: Position) -> int:
        return lead_of({side: score(position, side) for side in SIDES}, self.side)

    def _outlook(self, position: Position, place: Place) -> Outlook:
        present = [unit for unit in position.units if unit.at and unit.is_troops and not unit.routed]
        ours, theirs = (
            [Force(u.id, u.hex, _power(u), u.move * 3 // 4, u.is_infantry) for u in present if u.side == side]
            for side in (self.side, opponent(self.side))
        )
        setting = position.setting
        stakes = stakes_of(setting.victory, self.side)
        return Outlook(setting.map.grid(), stakes, ours, theirs, setting.turns - place.turn + 1)


def _power(unit: Unit) -> float:
    return unit.morale * _STEADINESS[unit.order]


class _Tactician(purposeful.Tactician):
    def __init__(self, field: Field, mine: Sequence[Unit], stream: Random, plan: Plan, postings: Postings) -> None:
        super().__init__(field, mine, stream)
        self.plan = plan
        self.postings = postings

    def share_out(self, troops: Sequence[Unit]) -> dict[Unit, Hex]:
        return {unit: self.postings.goals.get(unit.id, goal) for unit, goal in super().share_out(troops).items()}

    def is_spent(self, unit: Unit) -> bool:
        """Whether a unit is to be kept out of the fight. For the last throw, and to fill an empty post, none is."""
        goal = self.postings.goals.get(unit.id)
        at_a_post = unit.id in self.postings.garrisons and goal and not self.field.foes(goal, unit.side)
        return super().is_spent(unit) and not (at_a_post or self.plan.daring > 0.9)

    def worth(self, unit: Unit, way: Way) -> float:
        """The worth of ending a move so, with that of being in or beside the unit's goal."""
        worth, goal = super().worth(unit, way), self.postings.goals.get(unit.id)
        if not goal or unit.is_guns or self.is_spent(unit):
            return worth
        distance = self.grid.distance(way.at, goal)
        if not distance and (unit.id in self.postings.garrisons or self.plan.tasks[goal] is Task.TAKE):
            return worth + 4
        if self.plan.tasks[goal] is Task.SCREEN:
            return worth
        return worth + 1 if distance == 1 else worth - 0.4 * max(distance - 2, 0)

    def edge(self, attackers: Sequence[Unit], name: Hex) -> float:
        edge = super().edge(attackers, name)
        if self.plan.tasks.get(name) is Task.TAKE:
            return edge + 3 * self.plan.daring
        if any(self.plan.tasks.get(unit.hex) in (Task.HOLD, Task.SCREEN, Task.TAKE) for unit in attackers):
            return edge - 10  # a winner advances, and so would leave the objective
        return edge + 1.5 * self.plan.daring
