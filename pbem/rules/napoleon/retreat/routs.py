"""How attacks begin, and how blocks leave them: overrun, retreat and rout."""

from collections.abc import Sequence

from pbem.engine.prose import listing
from pbem.engine.refusals import Refusal
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import COLUMNS, Block, Post, Town, ids, opponent
from pbem.rules.napoleon.model.events import Attacked, Retreated, Routed, Won, Worn
from pbem.rules.napoleon.model.field import Field, by_army, own_side
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.model.standing_orders import withdrawal_of


def begin_attacks(field: Field) -> None:
    """Every attack is marked before any overrun, so that nobody retreats into another."""
    side, position = field.side, field.position
    towns = sorted({block.at for block in position.blocks if block.at and block.trail and field.foes(block.at, side)})
    for town in towns:
        approaches = sorted({block.trail[-2] for block in field.at(town, side) if len(block.trail) > 1})
        position.battles.append(Battle(town=town, attacker=side, approaches=approaches))
    for battle in list(position.battles):
        attackers, defenders = field.at(battle.town, side), field.foes(battle.town, side)
        overrun = len(defenders) <= field.tables.battle.overrun
        field.emit(
            Attacked(
                rule="nap-overrun" if overrun else "nap-stand",
                town=battle.town,
                side=side,
                attackers=len(attackers),
                defenders=len(defenders),
                approaches=tuple(battle.approaches),
                overrun=overrun,
            )
        )
        if overrun:
            _wear(field, defenders, chased=any(block.is_cavalry for block in attackers))
            _flee(field, battle, battle.defender)
        else:
            for block in attackers + defenders:
                block.fought_at = battle.town


def _why_not(field: Field, battle: Battle, side: str, town: Town) -> str:
    """nap-retreat-2"""
    if town not in field.map.roads[battle.town]:
        return f"no road joins it to {battle.town}"
    if field.battle_at(town):
        return "there is a battle there"
    if field.foes(town, side):
        return "the enemy holds it"
    if side == battle.attacker:
        return "" if town in battle.approaches else "you did not attack or reinforce from there"
    return "the attacker came from there" if town in battle.approaches else ""


def retreats_open(field: Field, battle: Battle, side: str) -> list[Town]:
    """The legal towns, the default first."""

    def merit(town: Town) -> tuple[int, int]:
        near = sum(len(field.foes(other, side)) for other in field.map.roads[town] if other != battle.town)
        return -len(field.at(town, side)), near

    return sorted((t for t in field.map.neighbours(battle.town) if not _why_not(field, battle, side, t)), key=merit)


def refuge(field: Field, battle: Battle, block: Block, ordered: Town | None = None) -> Town:
    open_towns = retreats_open(field, battle, block.side)
    if ordered and (why := _why_not(field, battle, block.side, ordered)):
        mend = f"It may go to {listing(open_towns, 'or')}." if open_towns else "It has no retreat (nap-retreat-5)."
        raise no.BAD_RETREAT(unit=block.name, to=ordered, why=why, mend=mend)
    if not open_towns:
        raise no.NO_RETREAT(unit=block.name, town=battle.town)
    wishes = withdrawal_of(field, block, battle.town).towns
    return ordered or next((town for town in wishes if town in open_towns), open_towns[0])


def attrition(field: Field, block: Block, chased: bool = False) -> int:
    """rout-attrition. `chased` is for an overrun by a force with cavalry."""
    figures = field.tables.attrition
    if block.is_cavalry:
        return figures.cavalry * (chased or any(foe.is_cavalry for foe in field.engaged_with(block)))
    return figures.guns if block.is_guns else figures.infantry


def _wear(field: Field, blocks: Sequence[Block], chased: bool = False) -> None:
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
    """A retreat by choice (nap-retreat-1), and the rout that it may bring on (nap-retreat-4)."""
    _wear(field, [block for block in refuges if field.engaged_with(block)])
    _leave(field, battle, {block: town for block, town in refuges.items() if block.at}, "nap-retreat-1")
    rout_if_broken(field, battle, field.side, "nap-retreat-4")


def _flee(field: Field, battle: Battle, side: str) -> None:
    """All of a side retreats, with no pursuit fire (nap-pursuit), and the battle is over."""
    blocks = field.at(battle.town, side)
    try:
        _leave(field, battle, {block: refuge(field, battle, block) for block in blocks}, "nap-retreat-2")
    except Refusal:
        field.eliminate(blocks, "nap-retreat-5")
    field.position.battles.remove(battle)
    field.emit(Won(rule="rout", town=battle.town, side=opponent(side)))
    for block in field.foes(battle.town, side):
        block.leave_battle()


def empty_column(field: Field, battle: Battle, side: str) -> Post | None:
    return next((column for column in COLUMNS if not field.posted(battle.town, side, column)), None)


def rout(field: Field, battle: Battle, side: str, rule: str, column: Post | None = None) -> None:
    field.emit(Routed(rule=rule, town=battle.town, side=side, column=column))
    _wear(field, field.at(battle.town, side))
    _flee(field, battle, side)


def rout_if_broken(field: Field, battle: Battle, side: str, rule: str = "rout") -> None:
    if column := empty_column(field, battle, side):
        rout(field, battle, side, rule, column)
    else:
        loosen(field, battle)


def loosen(field: Field, battle: Battle) -> None:
    """Blocks that are no longer engaged leave square, and may form it again (nap-square)."""
    for block in field.position.blocks:
        if block.at == battle.town and not field.engaged_with(block):
            block.square = block.stood = False
