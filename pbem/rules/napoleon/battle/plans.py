"""The battle plan (battle-plan). It is only ever given a field imagined from its own side's view.

Each step yields orders for some of a side's blocks, and plays them on that field as it goes.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from pbem.engine.refusals import Refusal
from pbem.rules.napoleon.battle.breaking import breaking_columns
from pbem.rules.napoleon.battle.manoeuvres import deploy, pretend
from pbem.rules.napoleon.battle.reinforcements import reinforce
from pbem.rules.napoleon.corrections import PLAN_FEEDS
from pbem.rules.napoleon.model.blocks import (
    COLUMNS,
    Arm,
    Block,
    Post,
    opponent,
    strength,
    strongest_first,
    town_by_town,
)
from pbem.rules.napoleon.model.events import Motive
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import Deed, Deploy, Fight, Reinforce, Retreat, spelled
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.model.standing_orders import may_reinforce, post_of, withdrawal_of
from pbem.rules.napoleon.retreat.refuges import refuge, retreats_open

_IN_DANGER = 4
"""A column with no more steps than this could fall in one battle turn."""


def deployment(field: Field, battle: Battle, blocks: Sequence[Block]) -> Iterator[Deploy]:
    """The plan's posts for these blocks: one in each column first, and then as standing orders ask."""

    def column(post: Post) -> list[Block]:
        return field.posted(battle.town, field.side, post)

    def put(block: Block, post: Post) -> Deploy:
        deploy(field, block, post)
        return Deploy(text=f"{block.name} deploy {post}", units=(block.id,), post=post)

    waiting = sorted(strongest_first(blocks), key=lambda block: (block.is_guns, block.is_cavalry))
    wishes = {block: post_of(field, block) for block in waiting}
    for post in COLUMNS:
        if not column(post) and waiting:
            spare = min(waiting, key=lambda block: (wishes[block] is not post, wishes[block] is not None))
            waiting.remove(spare)
            yield put(spare, post)
    for block in sorted(waiting, key=lambda block: wishes[block] is None):
        weakest = min(COLUMNS, key=lambda post: strength(column(post)))
        yield put(block, wishes[block] or (Post.RESERVE if block.is_cavalry else weakest))


class Resolve:
    """Judges whether the plan gives up one battle."""

    def __init__(self, field: Field, battle: Battle) -> None:
        self.field = field
        self.battle = battle

    @cached_property
    def _cannot_hold(self) -> bool:
        """Whether a column would still be breaking after all that the plan can do for it in this battle turn."""
        trial, town = self.field.as_seen(), self.battle.town
        battle = trial.battle_at(town)
        assert battle
        list(fighting(trial, battle, trial.at(town, trial.side)))
        return bool(breaking_columns(trial, battle, trial.side))

    def motive(self, block: Block) -> Motive | None:
        """Why the plan would take a block out of the battle, or keep it out; None if it would not, or cannot."""
        field, town, side = self.field, self.battle.town, self.field.side
        if not retreats_open(field, self.battle, side):
            return None
        wish, ours = withdrawal_of(field, block, town), len(field.at(town, side))
        helpers = [b for near in field.map.roads[town] for b in field.at(near, side) if not (b.retreated or b.post)]
        if wish.below is None and 2 * (ours + len(helpers)) <= len(field.foes(town, side)):
            return Motive.OUTNUMBERED
        if wish.below is not None and ours < wish.below:
            return Motive.BELOW
        return Motive.BREAKING if wish.when_breaking and self._cannot_hold else None


def retreats(field: Field, battle: Battle, blocks: Sequence[Block]) -> Iterator[Retreat]:
    """The plan's retreats. Guns, who suffer most in a rout, go first, and a column's last block goes last."""
    leaving = list(filter(Resolve(field, battle).motive, strongest_first(blocks)))
    if not leaving and _stuck(field, battle) and retreats_open(field, battle, field.side):
        leaving = strongest_first(blocks)
    gone: list[Block] = []

    def is_last(block: Block) -> bool:
        mates = field.posted(battle.town, block.side, block.post or Post.RESERVE)
        return block.post in COLUMNS and all(mate is block or mate in gone for mate in mates)

    for _ in range(field.tables.battle.retreats - battle.retreats):
        choices = [
            block for block in leaving if block not in gone and not (gone and is_last(block) and not is_last(gone[0]))
        ]
        if choices:
            gone.append(block := min(choices, key=lambda b: (is_last(b), bool(field.engaged_with(b)), not b.is_guns)))
            to = refuge(field, battle, block)
            yield Retreat(text=f"{block.name} retreat {to}", units=(block.id,), to=to)


def _stuck(field: Field, battle: Battle) -> bool:
    """Whether the attacker is bound to press on (lull), but has nothing to do it with."""
    able = (b for b in field.at(battle.town, field.side) if b.is_cavalry or (not b.is_guns and b.post in COLUMNS))
    return must_press(field, battle) and not any(able) and not _any_engaged(field, battle)


def _any_engaged(field: Field, battle: Battle) -> bool:
    return any(field.engaged_with(block) for block in field.at(battle.town, field.side))


def must_press(field: Field, battle: Battle) -> bool:
    """Whether the acting side is an attacker who must engage or retreat after a quiet round (lull)."""
    return field.side == battle.attacker and battle.lull > 0 and not battle.pressed


class _Tactician:
    """Chooses the plan's deeds for one battle turn."""

    def __init__(self, field: Field, battle: Battle) -> None:
        self.field = field
        self.battle = battle
        self.side = field.side

    def ours(self, post: Post) -> list[Block]:
        return self.field.posted(self.battle.town, self.side, post)

    def theirs(self, post: Post) -> list[Block]:
        return self.field.posted(self.battle.town, opponent(self.side), post)

    def margin(self, post: Post) -> int:
        return strength(self.ours(post)) - strength(self.theirs(post))

    def assailed(self, post: Post) -> bool:
        return any(foe.forward for foe in self.theirs(post))

    def column_to_feed(self) -> Post | None:
        """The column that is likeliest to be emptied, if any is breaking."""
        if not self.field.play.applies(PLAN_FEEDS):
            return None
        return next(iter(breaking_columns(self.field, self.battle, self.side)), None)

    def is_needed_elsewhere(self, block: Block, post: Post) -> bool:
        """Whether a block in a quiet column should go back to the reserve, to feed another column that is breaking."""
        others = strength(self.ours(post)) - block.strength
        has_reserve = any(not other.is_guns for other in self.ours(Post.RESERVE))
        if others <= _IN_DANGER or has_reserve or block.moves or must_press(self.field, self.battle):
            return False
        return self.column_to_feed() not in (None, post)

    def column_for_reserve(self) -> Post:
        if breaking := self.column_to_feed():
            return breaking
        failing = [p for p in COLUMNS if strength(self.ours(p)) <= _IN_DANGER and self.margin(p) <= 0]
        if failing := failing or [post for post in COLUMNS if self.assailed(post) and self.margin(post) < 0]:
            return min(failing, key=lambda post: (strength(self.ours(post)), self.margin(post)))
        return min(COLUMNS, key=lambda post: (strength(self.theirs(post)), -self.margin(post)))

    def worth_engaging(self, post: Post) -> bool:
        """Whether to engage in a column: friends are in already, or it is the stronger, or waiting would cost more."""
        ours, theirs = self.ours(post), self.theirs(post)
        troops = strength(block for block in ours if not block.is_guns)
        outgunned = strength(b for b in theirs if b.is_guns) > strength(b for b in ours if b.is_guns)
        best = post is max(COLUMNS, key=self.margin) and self.side == self.battle.attacker
        eager = troops >= strength(theirs) + (0 if best or outgunned else 3)
        return eager or any(block.forward for block in ours) or must_press(self.field, self.battle)

    def deeds(self, block: Block) -> list[Deed]:
        field, post = self.field, block.post or Post.RESERVE
        if engaged := field.engaged_with(block):
            fresh = block.arm is Arm.INFANTRY and not (block.stood or block.square or block.forward)
            return [Deed.SQUARE if fresh and all(foe.is_cavalry for foe in engaged) else Deed.FIRE]
        if post is not Post.RESERVE:
            if block.is_guns:
                return [Deed.FIRE]
            if self.is_needed_elsewhere(block, post):
                return [Deed.WITHDRAW, Deed(self.column_for_reserve())] if block.is_cavalry else [Deed.WITHDRAW]
            return [Deed.ENGAGE] if self.worth_engaging(post) else []
        to = self.column_for_reserve()
        if block.is_guns and self.assailed(to):
            to = min(COLUMNS, key=self.assailed)
        return [Deed(to)]

    def orders(self, blocks: Sequence[Block]) -> Iterator[Fight]:
        """The orders for these blocks.

        Fire comes before any advance masks the guns, and the reserve before a column decides.
        """
        field = self.field

        def turn(block: Block) -> tuple[int, int]:
            if field.engaged_with(block) or (block.is_guns and block.post in COLUMNS):
                return 0, 0
            return (2, -self.margin(block.post)) if block.post in COLUMNS and block.post else (1, 0)

        done: dict[Block, list[Deed]] = {}
        ordered = sorted(strongest_first(blocks), key=turn)
        charging = [block for block in ordered if block.is_cavalry and block.post is Post.RESERVE]
        for block in ordered + charging:
            with suppress(Refusal):
                for deed in self.deeds(block):
                    pretend(field, block, deed)
                    done.setdefault(block, []).append(deed)
        for block, deeds in done.items():
            yield Fight(text=f"{block.name} {spelled(deeds)}", units=(block.id,), deeds=tuple(deeds))


def fighting(field: Field, battle: Battle, blocks: Sequence[Block]) -> Iterator[Fight]:
    return _Tactician(field, battle).orders(blocks)


def reinforcements(field: Field, battle: Battle, blocks: Sequence[Block]) -> Iterator[Reinforce]:
    resolve = Resolve(field, battle)
    for block in town_by_town(blocks):
        if may_reinforce(field, block, battle.town) and not resolve.motive(block):
            with suppress(Refusal):
                reinforce(field, block, battle.town)
                yield Reinforce(text=f"{block.name} reinforce {battle.town}", units=(block.id,), town=battle.town)
