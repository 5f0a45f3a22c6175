"""Which battle a block is in, and whether it may act there now (board, nap-sequence)."""

from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import SIDES, Block
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import Battle


def battle_of(field: Field, block: Block) -> Battle:
    """The battle that a block is in, or a `Refusal`."""
    battle = field.battle_at(block.at)
    if battle is None:
        raise no.RETREATING(unit=block.name) if block.retreated else no.NOT_IN_BATTLE(unit=block.name)
    return battle


def joined_battle_of(field: Field, block: Block) -> Battle:
    """The battle that a block is in, if that has begun and the battle turn is its side's; or a `Refusal`."""
    battle = battle_of(field, block)
    if len(battle.deployed) < len(SIDES) or block.side != field.side:
        raise no.NOT_YET(town=battle.town)
    return battle
