"""How blocks leave a battle: retreat, rout and the attrition of both (nap-retreat-1, rout, rout-attrition)."""

from collections.abc import Sequence

from pbem.engine.refusals import Refusal
from pbem.rules.napoleon.battle.squares import loosen
from pbem.rules.napoleon.model.blocks import COLUMNS, Block, Post, Town, ids, opponent
from pbem.rules.napoleon.model.events import Retreated, Routed, Won, Worn
from pbem.rules.napoleon.model.field import Field, by_army, own_side
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.retreat.refuges import bars, refuge


def attrition(field: Field, block: Block, chased: bool = False) -> int:
    """The steps that a block loses in getting away (rout-attrition). It is `chased` in an overrun by cavalry."""
    figures = field.tables.attrition
    if block.is_cavalry:
        return figures.cavalry if chased or any(foe.is_cavalry for foe in field.engaged_with(block)) else 0
    return figures.guns if block.is_guns else figures.infantry


def wear(field: Field, blocks: Sequence[Block], chased: bool = False) -> None:
    """Take their attrition from these blocks, and eliminate any that it destroys."""
    for block in blocks:
        if steps := min(attrition(field, block, chased), block.strength):
            block.strength -= steps
            side, left = block.side, block.strength
            field.emit(
                Worn(
                    rule="rout-attrition", audience=own_side(side), side=side, units=(block.id,), steps=steps, left=left
                )
            )
    field.eliminate([block for block in blocks if not block.strength], "rout-attrition")


def _leave(field: Field, battle: Battle, refuges: dict[Block, Town], rule: str) -> None:
    for army, lot in by_army(refuges, lambda block: (refuges[block],)):
        to, town = refuges[lot[0]], battle.town
        field.emit(Retreated(rule=rule, side=army.side, army=army, count=len(lot), town=town, to=to, units=ids(lot)))
    for block, town in refuges.items():
        block.at, block.retreated = town, True
        block.leave_battle()


def withdraw(field: Field, battle: Battle, refuges: dict[Block, Town]) -> None:
    """Carry out retreats made by choice (nap-retreat-1), and the rout that they may bring on (nap-retreat-4)."""
    wear(field, [block for block in refuges if field.engaged_with(block)])
    _leave(field, battle, {block: town for block, town in refuges.items() if block.at}, "nap-retreat-1")
    rout_if_broken(field, battle, field.side, "nap-retreat-4")


def flee(field: Field, battle: Battle, side: str) -> None:
    """End a battle by retreating all of a side, with no pursuit fire (nap-pursuit)."""
    blocks = field.at(battle.town, side)
    try:
        _leave(field, battle, {block: refuge(field, battle, block) for block in blocks}, "nap-retreat-2")
    except Refusal:
        field.eliminate(blocks, "nap-retreat-5", bars(field, battle, side))
    field.position.battles.remove(battle)
    field.emit(Won(rule="rout", town=battle.town, side=opponent(side)))
    for block in field.foes(battle.town, side):
        block.leave_battle()


def empty_column(field: Field, battle: Battle, side: str) -> Post | None:
    return next((column for column in COLUMNS if not field.posted(battle.town, side, column)), None)


def rout(field: Field, battle: Battle, side: str, rule: str, column: Post | None = None) -> None:
    field.emit(Routed(rule=rule, town=battle.town, side=side, column=column))
    wear(field, field.at(battle.town, side))
    flee(field, battle, side)


def rout_if_broken(field: Field, battle: Battle, side: str, rule: str = "rout") -> None:
    if column := empty_column(field, battle, side):
        rout(field, battle, side, rule, column)
    else:
        loosen(field, battle)
