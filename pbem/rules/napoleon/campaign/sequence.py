"""The sequence of play (turns, nap-deploy, nap-first, nap-sequence), and who is asked at each point of it."""

from collections.abc import Callable
from functools import cache, partial

from pbem.engine.events import Audience
from pbem.engine.phases import Phase
from pbem.engine.place import Place
from pbem.rules.napoleon.battle import phases, rehearsals
from pbem.rules.napoleon.battle.breaking import breaking_columns
from pbem.rules.napoleon.battle.reinforcements import may_join
from pbem.rules.napoleon.battle.squares import break_squares
from pbem.rules.napoleon.campaign import set_up, supply, victory
from pbem.rules.napoleon.model.blocks import ALLIED, FRENCH, Block, Town, opponent
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import COMBAT, DEPLOYMENT, MOVEMENT, REINFORCEMENT, RETREAT, SET_UP, SUPPLY
from pbem.rules.napoleon.model.position import Position
from pbem.rules.napoleon.model.standing_orders import wants_asking
from pbem.rules.napoleon.movement import moves

PHASES: tuple[Phase[Field], ...] = (
    Phase(SET_UP, run=set_up.set_up_phase, rehearse=set_up.rehearse_set_up),
    Phase(MOVEMENT, run=moves.movement_phase, rehearse=moves.rehearse_attacks),
    Phase(DEPLOYMENT, run=phases.deployment_phase, rehearse=rehearsals.after_deployment),
    # These three are a battle turn. They repeat, for each side in turn, until no battle is left.
    Phase(RETREAT, run=phases.retreat_phase, rehearse=rehearsals.after_retreats),
    Phase(COMBAT, run=phases.combat_phase, rehearse=rehearsals.after_combat),
    Phase(REINFORCEMENT, run=phases.reinforcement_phase, rehearse=rehearsals.after_reinforcements),
    Phase(SUPPLY, run=supply.supply_phase),
)
PHASE_NAMES = [phase.name for phase in PHASES]


def first_place(position: Position, turn: int) -> Place:
    """The place at which a turn begins: the set-up of a side that has yet to, the Allies first; else movement."""
    for side in (ALLIED, FRENCH):
        if any(block.unplaced and block.side == side for block in position.blocks):
            return Place(turn, side, SET_UP)
    return Place(turn, position.mover, MOVEMENT)


def _following(field: Field) -> Place:
    position, place = field.position, field.play.place
    turn, mover = place.turn, position.mover
    if place.phase == SET_UP:
        return first_place(position, turn)
    if place.phase == SUPPLY:
        field.play.outcome = victory.outcome(field)
        if field.play.outcome:
            return place
        position.mover = opponent(mover)
        return first_place(position, turn + 1)
    if not position.battles:
        return Place(turn, mover, SUPPLY)
    if place.phase == MOVEMENT:
        return Place(turn, opponent(mover), DEPLOYMENT)
    if place.phase == DEPLOYMENT:
        return Place(turn, mover, RETREAT if place.side == mover else DEPLOYMENT)
    if place.phase == REINFORCEMENT:
        return Place(turn, opponent(place.side), RETREAT)
    return Place(turn, place.side, PHASE_NAMES[PHASE_NAMES.index(place.phase) + 1])


def _needs_orders(field: Field, block: Block, phase: str, is_breaking: Callable[[Town], bool]) -> bool:
    if phase in (DEPLOYMENT, RETREAT):
        near = (
            b for b in field.position.battles if b.town == block.at or (phase == RETREAT and may_join(field, block, b))
        )
        return any(wants_asking(field, block, battle.town, partial(is_breaking, battle.town)) for battle in near)
    return block.unplaced if phase == SET_UP else phase == MOVEMENT and bool(block.at)


def next_place(field: Field) -> Place:
    """The place after the phase just run. It notes in the position who is to be asked there."""
    place = _following(field)
    if place.phase not in (COMBAT, REINFORCEMENT):
        field.ordered.clear()
    if place.phase == RETREAT:
        break_squares(field, place.side)

    @cache
    def is_breaking(town: Town) -> bool:
        battle = field.battle_at(town)
        return bool(battle and place.phase == RETREAT and breaking_columns(field, battle, place.side))

    blocks = (block for block in field.position.blocks if block.side == place.side)
    asked = {field.commander(block) for block in blocks if _needs_orders(field, block, place.phase, is_breaking)}
    field.position.asked = sorted(asked)
    return place


def awaited(position: Position, place: Place) -> Audience | None:
    if position.asked:
        return Audience(commanders=tuple(position.asked))
    return Audience(sides=(place.side,)) if place.phase in (SET_UP, MOVEMENT) else None
