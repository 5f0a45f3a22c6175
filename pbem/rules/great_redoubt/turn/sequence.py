"""The sequence of play (turn-sequence), and what the umpire sees to between its phases."""

from collections.abc import Collection, Sequence

from pbem.engine.events import Audience, PhaseBegan
from pbem.engine.orders import UnitOrder
from pbem.engine.place import Place
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import Phase, Unordered
from pbem.rules.common.drill import orders as drill
from pbem.rules.great_redoubt.combat import fire, melee, morale
from pbem.rules.great_redoubt.command import obedience
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Captured, FlankReady, Gait
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import FLANK_ATTACK, FREE_SETUP
from pbem.rules.great_redoubt.model.orders import ENTRY, RALLY, REACTION, SET_UP
from pbem.rules.great_redoubt.model.units import FRENCH, RUSSIAN, Marks, State
from pbem.rules.great_redoubt.movement import moves
from pbem.rules.great_redoubt.set_up import phase
from pbem.rules.great_redoubt.turn import arrivals, victory


def _rehearse_rally(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    """Orders for a routed unit are checked as if it rallied, since it may."""
    routed = [unit for unit in field.named(field.play.reader.units) if unit.at and unit.routed]
    for unit in routed:
        unit.order = State.GOOD
    obedience.mark_command(field)
    return Unordered([f"{unit.name} is routed, and obeys no order unless it rallies." for unit in routed])


PHASES: tuple[Phase[Field], ...] = (
    Phase(SET_UP, phase.set_up_phase, phase.rehearse_set_up, phase.rehearse_rest),
    Phase(ENTRY, arrivals.entry_phase, arrivals.rehearse_entry, arrivals.rehearse_arrivals),
    Phase(RALLY, morale.rally_phase, None, _rehearse_rally),
    Phase(drill.MOVEMENT, moves.movement_phase, moves.rehearse_move, moves.rehearse_unordered),
    Phase(REACTION, melee.reaction_phase),
    Phase(drill.DEFENSIVE_FIRE, fire.defensive_fire_phase),
    Phase(drill.OFFENSIVE_FIRE, fire.offensive_fire_phase, fire.rehearse_fire),
    Phase(drill.MELEE, melee.melee_phase, melee.rehearse_assault),
)
PHASE_NAMES = [phase.name for phase in PHASES]


def opening(options: Collection[str], turn: int) -> Place:
    if FREE_SETUP in options:
        return Place(turn, RUSSIAN, SET_UP)
    return Place(turn, FRENCH, SET_UP if FLANK_ATTACK in options else ENTRY)


def conflicts(field: Field, orders: Sequence[UnitOrder]) -> dict[int, Refusal]:
    """The set-up is a step of its own, with one order for each unit."""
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


def brief(field: Field, orders: Sequence[UnitOrder]) -> None:
    """A new move ends a march only if it is obeyed; an order for a later phase ends it in any case."""
    for order in orders:
        if isinstance(order, drill.Assault) and order.target:
            field.assaulting |= dict.fromkeys(order.units, order.target)
        for unit in order.units if order.phase in (drill.OFFENSIVE_FIRE, drill.MELEE) else ():
            if field.units[unit].march and drill.ends_march(order, unit):
                field.units[unit].march = None


def _tidy(field: Field) -> None:
    for unit in field.position.units:
        if not unit.at:
            continue
        if unit.order is State.CAPTURED and any(not friend.routed for friend in field.troops(unit.at, unit.side)):
            unit.order, unit.due = State.GOOD, None
            field.emit(Captured(rule="captured-guns", unit=unit.id, retaken=True))
        if unit.is_leader and field.foes(unit.at, unit.side):
            if name := morale.refuge(field, unit, unit.at):
                field.displace(unit, [name], Gait.ESCORT, "leaders")
            else:
                field.remove(unit, "leaders")
        if not field.setting.umpired and unit.is_cavalry:
            unit.reaction = field.standing(unit, "reaction") == "on"
    field.play.events += field.setting.victory.claim(field.holders)


def after(field: Field) -> Place:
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
    for guns in field.position.units:
        if guns.order is State.CAPTURED and guns.at and (guns.due or 0) <= turn:
            field.remove(guns, "gr-captured")
    flank = field.position.flank
    if flank and not flank.ready and (flank.turn or 0) <= turn:
        flank.ready = True
        audience = Audience(sides=(FRENCH,)) if field.setting.umpired else None
        field.emit(
            FlankReady(rule="gr-flank-turn", audience=audience, hexes=tuple(field.tables.flank.hexes[flank.plan]))
        )
