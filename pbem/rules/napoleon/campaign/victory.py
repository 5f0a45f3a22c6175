"""Beaten armies and the end of the game (victory)."""

from collections.abc import Iterable

from pbem.engine.events import Outcome
from pbem.rules.napoleon.model.blocks import ALLIED, FRENCH, Army, Block, Fate
from pbem.rules.napoleon.model.field import Field


def losses(blocks: Iterable[Block], army: Army) -> tuple[int, int]:
    """How many blocks an army has lost, and of how many."""
    members = [block for block in blocks if block.army is army]
    return sum(block.fate is Fate.ELIMINATED for block in members), len(members)


def is_beaten(blocks: Iterable[Block], army: Army) -> bool:
    lost, of = losses(blocks, army)
    return 2 * lost >= of


def outcome(field: Field) -> Outcome | None:
    """How the game ends at the end of a player turn, if it does."""
    blocks = field.position.blocks
    fielded = {block.army for block in blocks}
    beaten = {army for army in fielded if is_beaten(blocks, army)}
    if Army.FRENCH in beaten:
        return Outcome(ALLIED, "beaten")
    if beaten and beaten == fielded - {Army.FRENCH}:
        return Outcome(FRENCH, "beaten")
    return Outcome(ALLIED, "time") if field.play.place.turn >= field.setting.turns else None
