"""The sequence of play (turn-sequence)."""

from collections.abc import Sequence

from pbem.engine.events import PhaseBegan
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Phase
from pbem.engine.place import Place
from pbem.rules.common.drill.marches import ends_march
from pbem.rules.common.drill.orders import (
    CHARGE,
    DEFENSIVE_FIRE,
    MELEE,
    MOVEMENT,
    OFFENSIVE_FIRE,
    Assault,
    MarchOrder,
    Move,
)
from pbem.rules.la_bataille.fire.phases import defensive_fire_phase, offensive_fire_phase, rehearse_unordered_fire
from pbem.rules.la_bataille.fire.volleys import bears
from pbem.rules.la_bataille.leaders import casualties
from pbem.rules.la_bataille.melee.assaults import melee_phase, reaches, rehearse_compulsory
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import SIDES, Marks
from pbem.rules.la_bataille.morale.levels import reckon_levels
from pbem.rules.la_bataille.morale.recovery import recovery_phase
from pbem.rules.la_bataille.movement.forced_marches import Force
from pbem.rules.la_bataille.movement.phase import movement_phase, rehearse_unordered
from pbem.rules.la_bataille.turn import arrivals, victory
from pbem.rules.la_bataille.turn.pile_ups import tidy

PHASES: tuple[Phase[Field], ...] = (
    Phase(CHARGE),
    Phase(MOVEMENT, run=movement_phase, rehearse=rehearse_unordered),
    Phase(DEFENSIVE_FIRE, run=defensive_fire_phase),
    Phase(OFFENSIVE_FIRE, run=offensive_fire_phase, rehearse=rehearse_unordered_fire),
    Phase(MELEE, run=melee_phase, rehearse=rehearse_compulsory),
    Phase("recovery", run=recovery_phase),
)
PHASE_NAMES = [each.name for each in PHASES]


def preview_orders(field: Field, orders: Sequence[UnitOrder]) -> None:
    """Note the orders that bear on earlier phases: they end a march, keep a leader out of a charge, or direct fire."""
    for order in orders:
        if isinstance(order, Move | MarchOrder):
            field.moving.update(order.units)
        if isinstance(order, Assault) and order.target:
            field.assaulting |= dict.fromkeys(order.units, order.target)
        for unit in field.named(order.units):
            if not isinstance(order, Force) and ends_march(field, unit, order, bears, reaches):
                unit.march = unit.follows = None


def next_place(field: Field) -> Place:
    """The place after the phase just run. Objectives change hands, and the game may end."""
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
        reckon_levels(field)
