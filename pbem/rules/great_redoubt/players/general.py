"""The general's adviser: a whole move for each plan, and the worth of the position that a move leaves."""

from collections.abc import Iterator
from random import Random
from statistics import fmean

from pbem.board.hexes import Hex
from pbem.engine import adviser
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.rules.common.drill.orders import MOVEMENT
from pbem.rules.common.drill.outlook import decisive_lead, lead_of, stakes_of
from pbem.rules.common.hex.plans import Force, Outlook, Plan
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.knowledge import Knowledge
from pbem.rules.great_redoubt.model.orders import ENTRY, RALLY, SET_UP
from pbem.rules.great_redoubt.model.position import Position
from pbem.rules.great_redoubt.model.units import SIDES, State, Unit, opponent
from pbem.rules.great_redoubt.players import purposeful
from pbem.rules.great_redoubt.players.appraisal import Appraisal
from pbem.rules.great_redoubt.players.odds import stance_of
from pbem.rules.great_redoubt.players.staff import Staff
from pbem.rules.great_redoubt.players.stances import Stances
from pbem.rules.great_redoubt.turn.sequence import PHASE_NAMES
from pbem.rules.great_redoubt.turn.victory import score

_MORALE_OF_THE_ROUTED = 0.45
"""The share of its morale that a routed unit is supposed to have left, where losses are secret."""
_DANGER = 0.6
"""How much of what threatens each unit is expected to befall it, since the enemy cannot do everything."""


class Adviser(adviser.Adviser[Position, Knowledge, Field]):
    effort = 600
    playouts_a_candidate = 4
    trust = 0.02
    habits = {"reaction": "on"}

    def candidates(self, stream: Random) -> Iterator[list[str]]:
        view = self.view
        field = Field(self._supposed_position(), Play.imagined(view))
        if view.place.phase == SET_UP:
            yield purposeful.draft(view, field, stream)
            return
        phases = PHASE_NAMES[PHASE_NAMES.index(view.place.phase) :]
        mine = [unit for unit in field.named(view.reader.units) if not unit.fate]
        opening = [*purposeful.standing_orders(view), *(purposeful.entries(field, mine) if ENTRY in phases else ())]
        able = [unit for unit in mine if unit.is_leader or not unit.routed or RALLY in phases]
        troops = [unit for unit in able if unit.at and unit.is_troops]
        outlook = self._outlook(field, view.place)
        appraisal = Appraisal(field, self.side, outlook.turns_left)
        appraisal.survey(troops if MOVEMENT in phases else ())
        for plan in outlook.plans(field.setting.victory.margin - self._lead(field.position), stream):
            stances = Stances(appraisal, plan, _goals(field, troops, outlook, plan), stream)
            with field.always_undone(troops):
                lines = Staff(stances, able).lines(phases)
            yield [*opening, *lines]

    def _supposed_position(self) -> Position:
        """The position, with each unit whose losses are secret as worn as the commander's own are on average."""
        known = self.view.known
        position, secret = self.rules.imagine(known), {seen.id for seen in known.sightings if seen.losses is None}
        steady = [unit for unit in known.units if unit.at and unit.full and unit.order is State.GOOD]
        left = fmean(unit.morale / unit.full for unit in steady) if steady else 1
        for unit in (unit for unit in position.units if unit.id in secret and unit.full):
            unit.morale = max(round(unit.full * (min(left, _MORALE_OF_THE_ROUTED) if unit.routed else left)), 1)
        return position

    def sample(self, stream: Random) -> Position:
        """Each hidden unit is as good as the typical unit of its arm, or as one of the commander's own."""
        position, known = self._supposed_position(), self.view.known
        hidden = {seen.id for seen in known.sightings}
        for unit in (unit for unit in position.units if unit.id in hidden and unit.at):
            model = stream.choice([unit, *(each for each in known.units if each.arm is unit.arm)])
            unit.fire, unit.melee = model.fire, model.melee
        return position

    def is_answered(self, place: Place) -> bool:
        """A playout ends with the side's own move. `worth` reckons with the enemy's answer."""
        return place.side != self.side or place.turn > self.view.place.turn

    def worth(self, position: Position, place: Place) -> float:
        """The lead that the side is heading for: by points, objectives, the troops' state and what threatens them."""
        terms, lead = position.setting.victory, self._lead(position)
        if position.ended:
            return lead / decisive_lead(terms)
        field = Field(position, Play.imagined(self.view))
        outlook = self._outlook(field, place)
        appraisal = Appraisal(field, self.side, outlook.turns_left)
        odds, troops = appraisal.odds, 0.0
        for unit in (unit for unit in position.units if unit.at and not unit.is_leader):
            beyond_points = odds.present_worth(unit) - unit.full * terms.unit / appraisal.point
            troops += beyond_points if unit.side == self.side else -beyond_points
        for unit in field.on_map(self.side):
            troops -= _DANGER * appraisal.risk(unit, stance_of(unit))
        troops -= sum(appraisal.stakes[name] * appraisal.chance_of_losing(name) for name in appraisal.held)
        return (lead + outlook.prospects() + troops * appraisal.point) / decisive_lead(terms)

    def _lead(self, position: Position) -> int:
        return lead_of({side: score(position, side) for side in SIDES}, self.side)

    def _outlook(self, field: Field, place: Place) -> Outlook:
        ours, theirs = (
            [Force(u.id, u.hex, u.morale, u.move * 3 // 4, u.is_infantry) for u in field.on_map(side) if not u.routed]
            for side in (self.side, opponent(self.side))
        )
        setting = field.setting
        return Outlook(field.grid, stakes_of(setting.victory, self.side), ours, theirs, setting.turns - place.turn + 1)


def _goals(field: Field, troops: list[Unit], outlook: Outlook, plan: Plan) -> dict[str, Hex]:
    """Where each unit is bound: for its posting or, if the plan has none for it, for the nearest enemy."""
    posted = outlook.postings(plan).goals
    return {unit.id: posted.get(unit.id) or field.nearest_foe(unit.hex, unit.side) or unit.hex for unit in troops}
