"""Which battle a block is in, and whether it may act there now (board, nap-sequence)."""

from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import SIDES, Block
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import Battle


def battle_of(field: Field, block: Block) -> Battle:
    """The battle that a block is in, or a `Refusal`."""
    battle = field.battle_at(block.at)
    if block.at in field.given_up:
        raise no.GIVEN_UP(unit=block.name, town=block.town, column=field.given_up[block.town])
    if battle is None:
        raise no.LEFT_BATTLE(unit=block.name) if block.retreated else no.NOT_IN_BATTLE(unit=block.name)
    return battle


def joined_battle_of(field: Field, block: Block) -> Battle:
    """The battle that a block is in, if that has begun and the battle turn is its side's; or a `Refusal`."""
    battle = battle_of(field, block)
    must_be_its_turn(field, battle, block.side)
    return battle


def must_be_its_turn(field: Field, battle: Battle, side: str) -> None:
    """Refuse unless a battle has begun, and the battle turn is this side's."""
    has_begun = len(battle.deployed) == len(SIDES)
    if not has_begun and field.explains_in_full:
        raise no.NOT_BEGUN(town=battle.town)
    if not has_begun or side != field.side:
        raise no.NOT_YET(town=battle.town)
