"""Blocks that join a battle from the next town (nap-reinforce)."""

from contextlib import suppress

from pbem.engine.prose import listing
from pbem.engine.refusals import Refusal
from pbem.rules.napoleon.battle.membership import must_be_its_turn
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import Block, Post, Town
from pbem.rules.napoleon.model.events import Reinforced
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import Battle


def battle_to_reinforce(field: Field, block: Block, town: Town | None, if_won: bool = False) -> Battle:
    """The battle that a block would join: in this town, or else the only one next to it; or a `Refusal`.

    With `if_won`, any battle that the block is in is supposed to have been won.
    """
    if not block.at:
        raise no.GONE(unit=block.name)
    if block.retreated:
        raise no.RETREATED(unit=block.name)
    if field.battle_at(block.at) and (not if_won or town == block.at):
        raise no.BUSY(unit=block.name)
    if town and not field.battle_at(town) and field.explains_in_full:
        raise no.NO_BATTLE_THERE(unit=block.name, town=town)
    near = [b for b in field.position.battles if b.town in field.map.roads[block.at] and town in (None, b.town)]
    if not near:
        raise no.NO_BATTLE_NEAR(unit=block.name, battle=f"a battle at {town}" if town else "any battle")
    if len(near) > 1:
        raise no.WHICH_BATTLE(unit=block.name, towns=listing((battle.town for battle in near), "or"))
    return near[0]


def may_join(field: Field, block: Block, battle: Battle) -> bool:
    """Whether a block could reinforce this battle in the present round."""
    with suppress(Refusal):
        battle_to_reinforce(field, block, battle.town)
        return block.side == battle.attacker or battle.round > 1
    return False


def claim_road(field: Field, block: Block, battle: Battle) -> None:
    """Use up for a block the one reinforcement that its town may send to a battle in this battle turn."""
    origin = block.town
    must_be_its_turn(field, battle, block.side)
    if block.side == battle.defender and battle.round == 1:
        raise no.FIRST_TURN(town=battle.town)
    if origin in battle.drawn_on:
        raise no.ONE_A_TOWN(origin=origin, town=battle.town)
    battle.drawn_on.append(origin)


def reinforce(field: Field, block: Block, town: Town | None) -> Battle:
    """Bring a block up into a battle's reserve, and return that battle."""
    battle, origin = battle_to_reinforce(field, block, town), block.town
    claim_road(field, block, battle)
    battle.stirred = True
    if block.side == battle.attacker:
        battle.approaches = sorted({*battle.approaches, origin})
    block.at, block.fought_at, block.post = battle.town, battle.town, Post.RESERVE
    side, army = block.side, block.army
    field.emit(
        Reinforced(
            rule="nap-reinforce", side=side, army=army, count=1, town=battle.town, origin=origin, units=(block.id,)
        )
    )
    return battle
