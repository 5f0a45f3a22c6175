"""The general's adviser: one move for each degree of daring, and what a position is worth."""

from collections.abc import Iterator
from math import copysign
from random import Random

from msgspec.structs import replace

from pbem.engine import adviser
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.rules.common.drill.outlook import decisive_lead, lead_of, stakes_of
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.hex.plans import Force, Outlook
from pbem.rules.la_bataille.model.events import Displaced, Fought, Gait, PulledUp
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.knowledge import TYPICAL, Knowledge
from pbem.rules.la_bataille.model.position import Position
from pbem.rules.la_bataille.model.units import SIDES, Cohesion, Readiness, Unit, opponent
from pbem.rules.la_bataille.players.commander import Commander
from pbem.rules.la_bataille.players.dangers import Dangers
from pbem.rules.la_bataille.players.postings import LAST_CHANCE, Staff, is_much_stronger, is_weaker
from pbem.rules.la_bataille.players.reckoning import Reckoner, rolls_up_to
from pbem.rules.la_bataille.players.survey import Survey
from pbem.rules.la_bataille.turn import arrivals
from pbem.rules.la_bataille.turn.victory import score

_STEADINESS = {Cohesion.GOOD: 1.0, Cohesion.DISORDERED: 0.65, Cohesion.ROUTED: 0.3}
_POWER = {Arm.INFANTRY: 1.0, Arm.CAVALRY: 0.45, Arm.ARTILLERY: 1.5}
"""What a unit's melee value counts for in the fight for an objective."""
_A_ROLL = 0.035
"""What each more of the 36 rolls that passes its morale check adds to a unit's power."""
_STANDING_ORDERS = ("standing all square charged", "standing all retire on", "standing all opportunity on")
_DARING = 0.3
_SECOND_THOUGHTS = 0.7
"""By about how much the daring of the other candidates differs from what the score calls for."""
_CONTACT = 8
"""While the armies are farther apart than this there is nothing for playouts to tell."""
_LEAST_PLAYOUTS = 4


class Adviser(adviser.Adviser[Position, Knowledge, Field]):
    """A playout is of the side's own turn alone. What the enemy can do in answer is reckoned in `worth`."""

    effort = 140
    playouts_a_candidate = 4
    trust = 0.04
    habits = {"square": "charged"}

    def playouts(self) -> int:
        """None out of contact, a few however large the battle, and twice as many in the last turn."""
        known = self.view.known
        grid = known.setting.map.grid()
        ours, theirs = ({unit.at for unit in units if unit.at} for units in (known.units, known.sightings))
        if all(grid.distance(own, other) > _CONTACT for own in ours for other in theirs):
            return 0
        playouts = max(super().playouts(), _LEAST_PLAYOUTS)
        return 2 * playouts if self.view.place.turn >= known.setting.turns else playouts

    def is_answered(self, place: Place) -> bool:
        return place.side != self.side

    def candidates(self, stream: Random) -> Iterator[list[str]]:
        """The move that the score calls for; then one that goes farther that way, and one that leans the other."""
        view, field = self.view, self.rules.imagined_field(self.view)
        self._mark_the_blown(field)
        due = arrivals.waiting(field, self.side)
        units = [unit for unit in field.named(view.reader.units) if unit.at or unit in due]
        survey, outlook = Survey(field), self._outlook(field.position, view.place)
        if survey.is_last_move:  # what is held can no longer be lost
            outlook = replace(outlook, stakes=[stake for stake in outlook.stakes if not stake.ours])
        wanting = field.setting.victory.margin - self._lead(field.position)
        called_for = _daring(outlook, wanting)
        change = copysign(_SECOND_THOUGHTS, called_for) * stream.uniform(0.7, 1)
        standing = [] if view.standing else list(_STANDING_ORDERS)
        for daring in (called_for, called_for + change, called_for - change):
            postings = Staff(outlook, wanting, daring).postings()
            yield standing + Commander(survey, units, postings, daring).lines()

    def _mark_the_blown(self, field: Field) -> None:
        """Mark the enemy's cavalry that the last report shows to have tired itself (readiness)."""
        for event in self.view.events:
            blown: dict[str, Readiness] = {}
            if isinstance(event, PulledUp):
                blown = {event.unit: Readiness.TIRED}
            elif isinstance(event, Fought):
                blown = dict.fromkeys(event.units, Readiness.EXHAUSTED)
            elif isinstance(event, Displaced) and event.gait is Gait.PURSUE:
                blown = {event.unit: Readiness.EXHAUSTED}
            for unit in field.named(blown):
                if unit.is_cavalry and unit.side != self.side:
                    unit.readiness = blown[unit.id]

    def sample(self, stream: Random) -> Position:
        """Each enemy is as good as the typical unit of its arm, or as one of the commander's own."""
        position, own = super().sample(stream), self.view.known.units
        for unit in (unit for unit in position.units if unit.side != self.side):
            model = stream.choice([unit, *(each for each in own if each.arm is unit.arm)])
            unit.fire, unit.melee, unit.morale = model.fire, model.melee, model.morale
        return position

    def worth(self, position: Position, place: Place) -> float:
        """The lead that the side is heading for: by points, objectives, the state of the troops and their danger."""
        terms = position.setting.victory
        if not self.is_answered(place):  # the game is over
            return self._lead(position) / decisive_lead(terms)
        troops = [unit for unit in position.units if unit.is_troops and not unit.expected]
        wear = sum(_condition(unit) - 1 if unit.side == self.side else 1 - _condition(unit) for unit in troops)
        reckoner = Reckoner(Field(position, Play.imagined(self.view)))
        battalions = wear * reckoner.wear - Dangers(reckoner).to_the_army()
        lead = self._lead(position) + self._outlook(position, place).prospects() + battalions * max(terms.unit, 1)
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


def _daring(outlook: Outlook, wanting: int) -> float:
    """The daring that the score and the odds call for. A side that is behind and the weaker bides its time."""
    can_wait = is_weaker(outlook) and outlook.turns_left > LAST_CHANCE
    return _DARING if is_much_stronger(outlook) or (wanting > 0 and not can_wait) else -_DARING


def _condition(unit: Unit) -> float:
    """The part of its worth that a unit has left."""
    return 0 if unit.fate else _STEADINESS[unit.order] * unit.increments / max(unit.full, 1)


def _force(unit: Unit) -> Force:
    typical = TYPICAL[Arm.INFANTRY]
    nerve = 1 + _A_ROLL * (rolls_up_to(typical["morale"]) - rolls_up_to(unit.morale))
    power = _condition(unit) * _POWER[unit.arm] * nerve * unit.melee / typical["melee"]
    return Force(unit.id, unit.origin, power, unit.move * 3 // 4, holds_ground=unit.is_infantry)
