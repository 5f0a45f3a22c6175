"""The towns that a block may retreat to (nap-retreat-2, nap-retreat-5)."""

from collections.abc import Mapping

from pbem.engine.prose import listing
from pbem.rules.napoleon.corrections import LOST_APPROACH
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import Block, Town
from pbem.rules.napoleon.model.events import Bar
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.model.standing_orders import withdrawal_of

_WHY_BARRED = {
    Bar.NO_ROAD: "no road joins it to {battle}",
    Bar.BATTLE: "there is a battle there",
    Bar.ENEMY: "the enemy holds it",
    Bar.NO_APPROACH: "the attack neither came nor was reinforced from there",
    Bar.APPROACH: "the attacker came from there",
}
_STORED_WHY = _WHY_BARRED | {Bar.NO_APPROACH: "you did not attack or reinforce from there"}
"""The words that a lapse stores. To reword one would be a correction."""


def _bar(field: Field, battle: Battle, side: str, town: Town) -> Bar | None:
    """What keeps a side from retreating from a battle to a town; None if nothing does (nap-retreat-2)."""
    if town not in field.map.roads[battle.town]:
        return Bar.NO_ROAD
    if field.battle_at(town):
        return Bar.BATTLE
    if field.foes(town, side):
        return Bar.ENEMY
    if side == battle.attacker:
        return None if town in battle.approaches else Bar.NO_APPROACH
    is_retaken = bool(field.at(town, side)) and field.play.applies(LOST_APPROACH)
    return Bar.APPROACH if town in battle.approaches and not is_retaken else None


def bars(field: Field, battle: Battle, side: str) -> dict[Town, Bar]:
    """The towns next to a battle that are closed to a side's retreat, each with what closes it."""
    return {town: bar for town in field.map.neighbours(battle.town) if (bar := _bar(field, battle, side, town))}


def spelled_bars(barred: Mapping[Town, Bar]) -> list[str]:
    """Each closed town with its reason, as in "Namur: the enemy holds it"."""
    return [f"{town}: {_WHY_BARRED[bar]}" for town, bar in barred.items()]


def retreats_open(field: Field, battle: Battle, side: str) -> list[Town]:
    """The towns that a side may retreat to, the default first."""

    def merit(town: Town) -> tuple[int, int]:
        near = sum(len(field.foes(other, side)) for other in field.map.roads[town] if other != battle.town)
        return -len(field.at(town, side)), near

    return sorted((t for t in field.map.neighbours(battle.town) if not _bar(field, battle, side, t)), key=merit)


def refuge(field: Field, battle: Battle, block: Block, ordered: Town | None = None) -> Town:
    """The town that a block retreats to: the one ordered, else by its standing order, else the default."""
    open_towns = retreats_open(field, battle, block.side)
    if ordered and (bar := _bar(field, battle, block.side, ordered)):
        why = _STORED_WHY[bar].format(battle=battle.town)
        mend = f"It may go to {listing(open_towns, 'or')}." if open_towns else "It has no retreat (nap-retreat-5)."
        raise no.BAD_RETREAT(unit=block.name, to=ordered, why=why, mend=mend)
    if not open_towns and field.explains_in_full:
        why = "; ".join(spelled_bars(bars(field, battle, block.side))) or "no road leaves it"
        raise no.SHUT_IN(unit=block.name, town=battle.town, why=why)
    if not open_towns:
        raise no.NO_RETREAT(unit=block.name, town=battle.town)
    wishes = withdrawal_of(field, block, battle.town).towns
    return ordered or next((town for town in wishes if town in open_towns), open_towns[0])
