"""The sequence of play (turn-sequence)."""

from collections.abc import Sequence

from pbem.engine.events import PhaseBegan
from pbem.engine.orders import UnitOrder
from pbem.engine.place import Place
from pbem.engine.ruleset import Phase
from pbem.rules.common.drill import orders as phase
from pbem.rules.common.drill.orders import Assault, MarchOrder, Move, ends_march
from pbem.rules.la_bataille.charge import charges
from pbem.rules.la_bataille.fire import phases
from pbem.rules.la_bataille.leaders import casualties
from pbem.rules.la_bataille.melee import assaults
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import SIDES, Marks
from pbem.rules.la_bataille.morale import recovery
from pbem.rules.la_bataille.movement import moves
from pbem.rules.la_bataille.turn import arrivals, victory
from pbem.rules.la_bataille.turn.pile_ups import tidy

PHASES: tuple[Phase[Field], ...] = (
    Phase(phase.CHARGE, charges.charge_phase, charges.rehearse_charge),
    Phase(phase.MOVEMENT, moves.movement_phase, moves.rehearse_move, moves.rehearse_unordered),
    Phase(phase.DEFENSIVE_FIRE, phases.defensive_fire_phase),
    Phase(phase.OFFENSIVE_FIRE, phases.offensive_fire_phase, phases.rehearse_fire),
    Phase(phase.MELEE, assaults.melee_phase, assaults.rehearse_assault, assaults.rehearse_compulsory),
    Phase("recovery", recovery.recovery_phase),
)
PHASE_NAMES = [each.name for each in PHASES]


def brief(field: Field, orders: Sequence[UnitOrder]) -> None:
    """Some orders bear on earlier phases: they end a march, keep a leader out of a charge, or direct fire."""
    for order in orders:
        if isinstance(order, Move | MarchOrder):
            field.moving.update(order.units)
        if isinstance(order, Assault) and order.target:
            field.assaulting |= dict.fromkeys(order.units, order.target)
        for unit in field.named(unit for unit in order.units if ends_march(order, unit)):
            unit.march = unit.follows = None


def after(field: Field) -> Place:
    place = field.play.place
    tidy(field)
    field.play.events += field.setting.victory.claim(field.holders)
    if place.phase != PHASE_NAMES[-1]:
        return Place(place.turn, place.side, PHASE_NAMES[PHASE_NAMES.index(place.phase) + 1])
    for unit in field.position.units:
        unit.marks = Marks()
    field.play.outcome = victory.outcome(field, last=place.side == SIDES[-1] and place.turn >= field.setting.turns)
    if field.play.outcome:
        return place
    if place.side != SIDES[-1]:
        return Place(place.turn, SIDES[-1], PHASE_NAMES[0])
    _open_turn(field, place.turn + 1)
    return Place(place.turn + 1, SIDES[0], PHASE_NAMES[0])


def _open_turn(field: Field, turn: int) -> None:
    field.emit(PhaseBegan(rule="turn-sequence", turn=turn, side="", phase="opening"))
    arrivals.announce(field, turn)
    casualties.bring_back_wounded(field, turn)
    if field.setting.minutes(turn) % 60 == 0:
        recovery.reckon_levels(field)
