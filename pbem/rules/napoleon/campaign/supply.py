"""The end of a player turn: supply, and beaten armies (nap-supply)."""

from collections.abc import Sequence

from pbem.rules.napoleon.campaign.victory import is_beaten, losses
from pbem.rules.napoleon.model.blocks import ALLIED, FRENCH, Army, Block, Fate, town_by_town
from pbem.rules.napoleon.model.events import Beaten, CutOff
from pbem.rules.napoleon.model.field import Field


def _starving(field: Field, members: Sequence[Block]) -> Block:
    """The block that an army loses for want of supply: the weakest, of those offered if any are.

    It is drawn by lot among equals, since any fixed choice would tell the enemy which block stood in that town (fog).
    """
    offered = [block for block in members if field.standing_order(block, "supply")] or members
    least = min(block.strength for block in offered)
    return field.by_lot(town_by_town(block for block in offered if block.strength == least))[0]


def supply_phase(field: Field, _: Sequence[object]) -> None:
    blocks = field.position.blocks
    taken = [town for town in sorted(field.setting.supply) if field.side == ALLIED and field.at(town, FRENCH)]
    for town in taken:
        for army in field.setting.supply[town]:
            if members := [block for block in blocks if block.army is army and block.at]:
                field.emit(CutOff(rule="nap-supply", town=town, army=army))
                field.eliminate([_starving(field, members)], "nap-supply")
    for army in Army:
        if is_beaten(blocks, army) and army in field.in_play:
            lost_blocks, of = losses(blocks, army)
            field.emit(Beaten(rule="victory", army=army, lost=lost_blocks, of=of))
            for block in (block for block in blocks if block.army is army and block.at):
                block.at, block.fate = None, Fate.WITHDRAWN
    for block in blocks:
        block.trail, block.fought_at, block.retreated = (), None, False
