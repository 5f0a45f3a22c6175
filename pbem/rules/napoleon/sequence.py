"""The sequence of play (turns, nap-deploy, nap-first, nap-sequence), and who is asked at each point of it."""

from pbem.engine.events import Audience
from pbem.engine.place import Place
from pbem.engine.ruleset import Phase
from pbem.rules.napoleon import battle_turn, campaign, movement, rehearsing, setting_up
from pbem.rules.napoleon.battle import may_join
from pbem.rules.napoleon.blocks import ALLIED, FRENCH, Block, opponent
from pbem.rules.napoleon.field import Field
from pbem.rules.napoleon.orders import COMBAT, DEPLOYMENT, MOVEMENT, REINFORCEMENT, RETREAT, SET_UP, SUPPLY
from pbem.rules.napoleon.position import Position
from pbem.rules.napoleon.standing import wants_asking

PHASES: tuple[Phase[Field], ...] = (
    Phase(SET_UP, setting_up.set_up_phase, setting_up.rehearse_place, setting_up.rehearse_rest),
    Phase(MOVEMENT, movement.movement_phase, movement.rehearse_move, movement.rehearse_attacks),
    Phase(DEPLOYMENT, battle_turn.deployment_phase, rehearsing.rehearse_deploy, rehearsing.after_deployment),
    # These three are a battle turn. They repeat, for each side in turn, until no battle is left.
    Phase(RETREAT, battle_turn.retreat_phase, rehearsing.rehearse_retreat, rehearsing.after_retreats),
    Phase(COMBAT, battle_turn.combat_phase, rehearsing.rehearse_fight, rehearsing.after_combat),
    Phase(
        REINFORCEMENT, battle_turn.reinforcement_phase, rehearsing.rehearse_reinforce, rehearsing.after_reinforcements
    ),
    Phase(SUPPLY, campaign.supply_phase),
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
        field.play.outcome = campaign.outcome(field)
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
