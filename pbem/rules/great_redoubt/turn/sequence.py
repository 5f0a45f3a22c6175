"""The sequence of play (turn-sequence), and what the umpire sees to between its phases."""

from collections.abc import Collection, Sequence

from pbem.engine.events import PhaseBegan
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Phase
from pbem.engine.place import Place
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill import orders as drill
from pbem.rules.common.drill.marches import ends_march
from pbem.rules.great_redoubt.combat.captured_guns import carry_off, retake
from pbem.rules.great_redoubt.combat.fire import (
    bears,
    defensive_fire_phase,
    offensive_fire_phase,
    rehearse_unordered_fire,
)
from pbem.rules.great_redoubt.combat.leaders import refuge
from pbem.rules.great_redoubt.combat.melee import melee_phase, reaches
from pbem.rules.great_redoubt.combat.morale import rally_phase, rehearse_rally
from pbem.rules.great_redoubt.combat.reaction import reaction_phase
from pbem.rules.great_redoubt.command import obedience
from pbem.rules.great_redoubt.corrections import TRUE_CAUSES
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Gait, Removed
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import FLANK_ATTACK, FREE_SETUP
from pbem.rules.great_redoubt.model.orders import ENTRY, RALLY, REACTION, SET_UP
from pbem.rules.great_redoubt.model.units import FRENCH, RUSSIAN, Marks
from pbem.rules.great_redoubt.movement.phase import movement_phase, rehearse_unordered
from pbem.rules.great_redoubt.set_up.flank_march import come_up
from pbem.rules.great_redoubt.set_up.phase import rehearse_set_up, set_up_phase
from pbem.rules.great_redoubt.turn import victory
from pbem.rules.great_redoubt.turn.arrivals import entry_phase, rehearse_arrivals

PHASES: tuple[Phase[Field], ...] = (
    Phase(SET_UP, run=set_up_phase, rehearse=rehearse_set_up),
    Phase(ENTRY, run=entry_phase, rehearse=rehearse_arrivals),
    Phase(RALLY, run=rally_phase, rehearse=rehearse_rally),
    Phase(drill.MOVEMENT, run=movement_phase, rehearse=rehearse_unordered),
    Phase(REACTION, run=reaction_phase),
    Phase(drill.DEFENSIVE_FIRE, run=defensive_fire_phase),
    Phase(drill.OFFENSIVE_FIRE, run=offensive_fire_phase, rehearse=rehearse_unordered_fire),
    Phase(drill.MELEE, run=melee_phase),
)
PHASE_NAMES = [phase.name for phase in PHASES]


def first_place(options: Collection[str], turn: int) -> Place:
    """The place at which a game with these options begins."""
    if FREE_SETUP in options:
        return Place(turn, RUSSIAN, SET_UP)
    return Place(turn, FRENCH, SET_UP if FLANK_ATTACK in options else ENTRY)


def conflicting_orders(field: Field, orders: Sequence[UnitOrder]) -> dict[int, Refusal]:
    """By entry, the refusals of lines that do not belong in the set-up, a step with one order for each unit."""
    refused: dict[int, Refusal] = {}
    placed: set[tuple[str, str]] = set()
    for order in orders if field.play.place.phase == SET_UP else ():
        twice = [unit for unit in order.units if (unit, order.slot) in placed and unit not in order.unnamed]
        if order.phase != SET_UP or twice:
            refused[order.entry] = (
                no.ALREADY(unit=field.units[twice[0]].name, verb="set up") if twice else no.NOT_BEGUN()
            )
        else:
            placed |= {(unit, order.slot) for unit in order.units}
    return refused


def preview_orders(field: Field, orders: Sequence[UnitOrder]) -> None:
    """Note who is to move or assault, and end the march of any unit that is to attack from where it stands.

    A new move ends a march only when it is obeyed.
    """
    for order in orders:
        if isinstance(order, drill.Move | drill.MarchOrder | drill.Charge):
            field.to_move.update(order.units)
        if isinstance(order, drill.Assault) and order.target:
            field.assaulting |= dict.fromkeys(order.units, order.target)
        if isinstance(order, drill.Fire | drill.Assault):
            for unit in field.named(order.units):
                if unit.march and ends_march(field, unit, order, bears, reaches):
                    unit.march = None
                    field.halted_to_attack.append(unit)


def _tidy(field: Field) -> None:
    """See to what any phase may leave behind: retaken guns, overrun leaders, reaction markers and objectives."""
    for unit in field.position.units:
        if not unit.at:
            continue
        retake(field, unit)
        if unit.is_leader and field.foes(unit.at, unit.side):
            if name := refuge(field, unit, unit.at):
                field.displace(unit, [name], Gait.ESCORT, "leaders")
            else:
                overrun = field.play.applies(TRUE_CAUSES)
                field.emit(Removed(rule="leaders", unit=unit.id, fate=field.take_off(unit), overrun=overrun))
        if not field.setting.umpired and unit.is_cavalry:
            unit.reaction = field.standing_order(unit, "reaction") == "on"
    field.play.events += field.setting.victory.claim(field.holders)


def next_place(field: Field) -> Place:
    """The place after the phase just run. The game may end."""
    place, position = field.play.place, field.position
    _tidy(field)
    if place.phase == SET_UP:
        return Place(place.turn, FRENCH, SET_UP if place.side == RUSSIAN else ENTRY)
    if place.phase == RALLY:
        obedience.mark_command(field)
    if place.phase != PHASE_NAMES[-1]:
        return Place(place.turn, place.side, PHASE_NAMES[PHASE_NAMES.index(place.phase) + 1])
    for unit in position.units:
        unit.marks = Marks()
    field.play.outcome = victory.outcome(position, last=place.side == RUSSIAN and place.turn >= field.setting.turns)
    position.ended = field.play.outcome is not None
    if position.ended:
        return place
    if place.side == FRENCH:
        return Place(place.turn, RUSSIAN, ENTRY)
    _open_turn(field, place.turn + 1)
    return Place(place.turn + 1, FRENCH, ENTRY)


def _open_turn(field: Field, turn: int) -> None:
    field.emit(PhaseBegan(rule="turn-sequence", turn=turn, side="", phase="opening"))
    carry_off(field, turn)
    come_up(field, turn)
