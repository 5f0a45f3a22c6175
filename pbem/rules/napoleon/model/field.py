"""The theatre while a step runs: a position, its map, and the few ways to change it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace

from pbem.board.towns import TownMap
from pbem.engine.events import Audience
from pbem.engine.play import Play
from pbem.engine.seats import PUBLIC, Seat
from pbem.rules.common.undo import Restore, Undoable, restore_fields
from pbem.rules.napoleon.corrections import TRUE_CAUSES
from pbem.rules.napoleon.model import knowledge
from pbem.rules.napoleon.model.blocks import Army, Block, Fate, Post, Town, ids, opponent
from pbem.rules.napoleon.model.events import Bar, Eliminated
from pbem.rules.napoleon.model.position import Battle, Position

_town_map = lru_cache(maxsize=4)(TownMap)


def own_side(side: str) -> Audience:
    return Audience(sides=(side,))


def by_army(blocks: Iterable[Block], key: Callable[[Block], tuple[str, ...]]) -> list[tuple[Army, list[Block]]]:
    """Blocks in lots that the enemy can tell apart, in an order that shows nothing of what they are."""
    lots: dict[tuple[Army, tuple[str, ...]], list[Block]] = {}
    for block in blocks:
        lots.setdefault((block.army, key(block)), []).append(block)
    return [(army, lots[army, rest]) for army, rest in sorted(lots)]


class Field(Undoable[Block]):
    """A position with its map, for play."""

    def __init__(self, position: Position, play: Play) -> None:
        self.position = position
        self.play = play
        self.emit = play.emit
        self.setting = position.setting
        self.tables = position.setting.tables
        self.map = _town_map(tuple(self.setting.towns), tuple(self.setting.roads))
        self.blocks = {block.id: block for block in position.blocks}
        self.began = play.place
        """The place at which the step began."""
        self.in_play = {block.army for block in position.blocks if not block.fate}
        """The armies that had not been beaten when the step began."""
        self.ordered: set[tuple[str, Town]] = set()
        """Each commander and battle for which he has given this step's orders himself."""
        self.given_up: dict[Town, Post] = {}
        """In a rehearsal, the battles that the ordered retreats lose, each with the column that they empty."""

    @property
    def side(self) -> str:
        """Whose player turn, deployment or battle turn it is."""
        return self.play.place.side

    @property
    def explains_in_full(self) -> bool:
        """Whether a refusal may have its fullest cause. The cause of a lapse is stored, so that needs a correction."""
        is_check = self.play.reader is not PUBLIC  # a step, too, tries some orders without dice
        return is_check or self.play.applies(TRUE_CAUSES)

    def named(self, block_ids: Iterable[str]) -> list[Block]:
        return [self.blocks[block] for block in block_ids]

    def commander(self, block: Block) -> str:
        return self.play.commanders.get(block.id, "")

    def at(self, town: Town, side: str) -> list[Block]:
        return [block for block in self.position.blocks if block.at == town and block.side == side]

    def foes(self, town: Town, side: str) -> list[Block]:
        return self.at(town, opponent(side))

    def battle_at(self, town: Town | None) -> Battle | None:
        return next((battle for battle in self.position.battles if battle.town == town), None)

    def posted(self, town: Town, side: str, post: Post) -> list[Block]:
        """A side's blocks of one column, at home or forward; or those of its reserve."""
        return [block for block in self.at(town, side) if block.post is post]

    def engaged_with(self, block: Block) -> list[Block]:
        """The enemy blocks that stand on the same part of the battle board as this one."""
        if not (block.at and block.post) or block.post is Post.RESERVE:
            return []
        return [foe for foe in self.posted(block.at, opponent(block.side), block.post) if foe.forward != block.forward]

    def standing_order(self, block: Block, topic: str, town: Town | None = None) -> str | None:
        """The value of the standing order for a block: its own, else that for the town, else its formations'."""
        names = (block.name, town or block.at or "", *knowledge.groups_of(block))
        return self.play.standing_order(block.id, names, topic)

    def by_lot(self, blocks: Iterable[Block]) -> list[Block]:
        """Blocks shuffled by the sealed dice. Six dice each make ties too rare to matter."""
        return sorted(blocks, key=lambda _: [self.play.dice.roll("lot") for _ in range(6)])

    def eliminate(self, blocks: Sequence[Block], rule: str, barred: Mapping[Town, Bar] | None = None) -> None:
        """Take blocks out of play. If that is for want of a retreat, `barred` is what closes each town to them."""
        for army, lot in by_army(blocks, lambda block: (block.town,)):
            event = Eliminated(rule=rule, side=army.side, army=army, count=len(lot), town=lot[0].town, units=ids(lot))
            self.emit(replace(event, barred=dict(barred)) if barred and self.play.applies(TRUE_CAUSES) else event)
        for block in blocks:
            block.at, block.fate, block.strength = None, Fate.ELIMINATED, 0
            block.leave_battle()

    def as_seen(self) -> "Field":
        """The field as the acting side knows it, for its battle plans to work on."""
        known = knowledge.known_to(self.position, Seat(self.side, self.side))
        return Field(knowledge.imagine(known), self.play.muted())

    def checkpoint(self, units: Sequence[Block]) -> Restore:
        blocks = [(block, replace(block)) for block in units]
        battles = [(battle, battle.duplicate()) for battle in self.position.battles]

        def restore() -> None:
            for now, before in (*blocks, *battles):
                restore_fields(now, before)

        return restore
