"""The sequence of play (turns, nap-deploy, nap-first, nap-sequence), and who is asked at each point of it."""

from pbem.engine.events import Audience
from pbem.engine.place import Place
from pbem.engine.ruleset import Phase
from pbem.rules.napoleon.battle import phases, rehearsals
from pbem.rules.napoleon.battle.manoeuvres import may_join
from pbem.rules.napoleon.campaign import set_up, supply
from pbem.rules.napoleon.model.blocks import ALLIED, FRENCH, Block, opponent
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import COMBAT, DEPLOYMENT, MOVEMENT, REINFORCEMENT, RETREAT, SET_UP, SUPPLY
from pbem.rules.napoleon.model.position import Position
from pbem.rules.napoleon.model.standing_orders import wants_asking
from pbem.rules.napoleon.movement import moves

PHASES: tuple[Phase[Field], ...] = (
    Phase(SET_UP, set_up.set_up_phase, set_up.rehearse_place, set_up.rehearse_rest),
    Phase(MOVEMENT, moves.movement_phase, moves.rehearse_move, moves.rehearse_attacks),
    Phase(DEPLOYMENT, phases.deployment_phase, rehearsals.rehearse_deploy, rehearsals.after_deployment),
    # These three are a battle turn. They repeat, for each side in turn, until no battle is left.
    Phase(RETREAT, phases.retreat_phase, rehearsals.rehearse_retreat, rehearsals.after_retreats),
    Phase(COMBAT, phases.combat_phase, rehearsals.rehearse_fight, rehearsals.after_combat),
    Phase(REINFORCEMENT, phases.reinforcement_phase, rehearsals.rehearse_reinforce, rehearsals.after_reinforcements),
    Phase(SUPPLY, supply.supply_phase),
)
PHASE_NAMES = [phase.name for phase in PHASES]


def opening(position: Position, turn: int) -> Place:
    """Whoever has yet to set up, the Allies first; else the movement of the player turn."""
    for side in (ALLIED, FRENCH):
        if any(block.unplaced and block.side == side for block in position.blocks):
            return Place(turn, side, SET_UP)
    return Place(turn, position.mover, MOVEMENT)


def _next(field: Field) -> Place:
    position, place = field.position, field.play.place
    turn, mover = place.turn, position.mover
    if place.phase == SET_UP:
        return opening(position, turn)
    if place.phase == SUPPLY:
        field.play.outcome = supply.outcome(field)
        if field.play.outcome:
            return place
        position.mover = opponent(mover)
        return opening(position, turn + 1)
    if not position.battles:
        return Place(turn, mover, SUPPLY)
    if place.phase == MOVEMENT:
        return Place(turn, opponent(mover), DEPLOYMENT)
    if place.phase == DEPLOYMENT:
        return Place(turn, mover, RETREAT if place.side == mover else DEPLOYMENT)
    if place.phase == REINFORCEMENT:
        return Place(turn, opponent(place.side), RETREAT)
    return Place(turn, place.side, PHASE_NAMES[PHASE_NAMES.index(place.phase) + 1])


def _needs_orders(field: Field, block: Block, phase: str) -> bool:
    if phase in (DEPLOYMENT, RETREAT):
        near = (
            b for b in field.position.battles if b.town == block.at or (phase == RETREAT and may_join(field, block, b))
        )
        return any(wants_asking(field, block, battle.town) for battle in near)
    return block.unplaced if phase == SET_UP else phase == MOVEMENT and bool(block.at)


def after(field: Field) -> Place:
    place = _next(field)
    if place.phase not in (COMBAT, REINFORCEMENT):
        field.ordered.clear()
    blocks = (b for b in field.position.blocks if b.side == place.side and _needs_orders(field, b, place.phase))
    field.position.asked = sorted({field.commander(block) for block in blocks})
    return place


def asks(position: Position, place: Place) -> Audience | None:
    if position.asked:
        return Audience(commanders=tuple(position.asked))
    return Audience(sides=(place.side,)) if place.phase in (SET_UP, MOVEMENT) else None
