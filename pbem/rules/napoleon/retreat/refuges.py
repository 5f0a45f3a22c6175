"""The towns that a block may retreat to (nap-retreat-2, nap-retreat-5)."""

from pbem.engine.prose import listing
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import Block, Town
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.model.standing_orders import withdrawal_of


def _why_not(field: Field, battle: Battle, side: str, town: Town) -> str:
    """Why a side cannot retreat from a battle to a town; empty if it can (nap-retreat-2)."""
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
    """The towns that a side may retreat to, the default first."""

    def merit(town: Town) -> tuple[int, int]:
        near = sum(len(field.foes(other, side)) for other in field.map.roads[town] if other != battle.town)
        return -len(field.at(town, side)), near

    return sorted((t for t in field.map.neighbours(battle.town) if not _why_not(field, battle, side, t)), key=merit)


def refuge(field: Field, battle: Battle, block: Block, ordered: Town | None = None) -> Town:
    """The town that a block retreats to: the one ordered, else by its standing order, else the default."""
    open_towns = retreats_open(field, battle, block.side)
    if ordered and (why := _why_not(field, battle, block.side, ordered)):
        mend = f"It may go to {listing(open_towns, 'or')}." if open_towns else "It has no retreat (nap-retreat-5)."
        raise no.BAD_RETREAT(unit=block.name, to=ordered, why=why, mend=mend)
    if not open_towns:
        raise no.NO_RETREAT(unit=block.name, town=battle.town)
    wishes = withdrawal_of(field, block, battle.town).towns
    return ordered or next((town for town in wishes if town in open_towns), open_towns[0])
