"""The end of a player turn: supply, beaten armies and victory."""

from collections.abc import Iterable, Sequence

from pbem.engine.events import Outcome
from pbem.rules.napoleon.model.blocks import ALLIED, FRENCH, Army, Block, Fate, town_by_town
from pbem.rules.napoleon.model.events import Beaten, CutOff
from pbem.rules.napoleon.model.field import Field


def losses(blocks: Iterable[Block], army: Army) -> tuple[int, int]:
    """How many blocks an army has lost, and of how many."""
    members = [block for block in blocks if block.army is army]
    return sum(block.fate is Fate.ELIMINATED for block in members), len(members)


def is_beaten(blocks: Iterable[Block], army: Army) -> bool:
    lost, of = losses(blocks, army)
    return 2 * lost >= of


def _starving(field: Field, members: Sequence[Block]) -> Block:
    """By lot among equals: any fixed choice would tell the enemy which block stood in that town (fog)."""
    offered = [block for block in members if field.standing(block, "supply")] or members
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


def outcome(field: Field) -> Outcome | None:
    blocks = field.position.blocks
    fielded = {block.army for block in blocks}
    beaten = {army for army in fielded if is_beaten(blocks, army)}
    if Army.FRENCH in beaten:
        return Outcome(ALLIED, "beaten")
    if beaten and beaten == fielded - {Army.FRENCH}:
        return Outcome(FRENCH, "beaten")
    return Outcome(ALLIED, "time") if field.play.place.turn >= field.setting.turns else None
