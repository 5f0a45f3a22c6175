"""How the general fights a battle: as a race to empty a column, in which it masses against one and holds the others.

Like the battle plan, it plays each order on an imagined field as it gives it.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from pbem.engine.refusals import Refusal
from pbem.rules.napoleon.battle.manoeuvres import deeds_open, pretend
from pbem.rules.napoleon.battle.plans import must_press
from pbem.rules.napoleon.battle.reinforcements import reinforce
from pbem.rules.napoleon.model.blocks import (
    COLUMNS,
    FRENCH,
    Block,
    Post,
    opponent,
    strength,
    strongest_first,
    town_by_town,
)
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import Deed, spelled
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.retreat.refuges import refuge, retreats_open

Order = tuple[Block, str]
"""A block, and the words of its order."""

_WING = 0.28
"""The steps that a holding column is given, as a share of the enemy's in the battle."""
_HIS_RESERVE = 0.4
"""The share of the enemy's reserve that any one column may expect to meet."""
_RESERVE_FIRE = 1 / 3
"""The hits that a step of that reserve is supposed to score. It is likely to be cavalry."""
_CAUTION = 0.6
"""How much it matters that a column of its own may be emptied, beside that one of the enemy's may."""
_EDGE = 1.2
"""The odds at which it engages."""
_EDGE_OUTGUNNED = 0.8
"""The same, in a column where waiting costs more than it costs the enemy."""
_BETTER_USE, _LEAST_USE = 2.0, 0.02
"""An idle block changes column if it would add so many times as much to the race there, and so much more besides."""
_HOPELESS = 0.65
"""The odds below which it leaves a battle."""
_HOPELESS_IN_SUPPLY_TOWN = 0.5
_HELP = 0.5
"""What a block that could still reinforce counts for."""
_TINY = 0.01
"""What is divided by in place of nothing."""


def _troops(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if not block.is_guns]


def _guns(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if block.is_guns]


def _any_forward(blocks: Iterable[Block]) -> bool:
    return any(block.forward for block in blocks)


class Tactician:
    """Gives the acting side's orders for one battle. `hidden` is the strength that a hidden block is taken to have."""

    def __init__(self, field: Field, battle: Battle, hidden: float) -> None:
        self.field = field
        self.battle = battle
        self.hidden = hidden
        self.side = field.side
        self.enemy = opponent(self.side)
        self.deeds: dict[Block, list[Deed]] = {}

    def ours(self, post: Post) -> list[Block]:
        return strongest_first(self.field.posted(self.battle.town, self.side, post))

    def theirs(self, post: Post) -> list[Block]:
        return self.field.posted(self.battle.town, self.enemy, post)

    def deployment(self) -> Iterator[Order]:
        """Guns and a little infantry hold two columns, the other infantry masses in the third, and cavalry waits."""
        field, town = self.field, self.battle.town
        main, *wings = sorted((Post.CENTRE, Post.LEFT, Post.RIGHT), key=lambda post: len(self.theirs(post)))
        waiting = sorted(strongest_first(field.at(town, self.side)), key=lambda b: (b.is_guns, b.is_cavalry))
        for block, post in zip(waiting, (*wings, main), strict=False):
            block.post = post
            yield block, f"deploy {post}"
        enough = _WING * self.hidden * len(field.foes(town, self.side))
        for block in _guns(waiting[len(COLUMNS) :]) + _troops(waiting[len(COLUMNS) :]):
            wing = min(wings, key=lambda post: strength(self.ours(post)))
            if block.is_cavalry:
                block.post = Post.RESERVE
            else:
                block.post = wing if block.is_guns or strength(self.ours(wing)) < enough else main
            yield block, f"deploy {block.post}"

    def battle_turn(self) -> Iterator[Order]:
        is_leaving = self.is_lost()
        if is_leaving:
            yield from self.retreats()
            if all(map(self.ours, COLUMNS)):
                self.cover_retreat()
        else:
            self.fight()
        for block, deeds in self.deeds.items():
            yield block, spelled(deeds)
        if not is_leaving:
            yield from self.reinforcements()

    def do(self, block: Block, deed: Deed) -> None:
        """Give a block a deed, if it can do it."""
        with suppress(Refusal):
            pretend(self.field, block, deed)
            self.deeds.setdefault(block, []).append(deed)

    # Coming and going

    def helpers(self, side: str) -> list[Block]:
        """A side's blocks next door that could yet join the battle."""
        near = (block for town in self.field.map.neighbours(self.battle.town) for block in self.field.at(town, side))
        return [block for block in near if not (block.retreated or block.post)]

    def is_lost(self) -> bool:
        """Whether it can and should leave: the odds are hopeless, or it must press an attack and has only guns."""
        field, town = self.field, self.battle.town
        if not retreats_open(field, self.battle, self.side):
            return False
        blocks = field.at(town, self.side)
        if must_press(field, self.battle) and not _troops(blocks):
            return True
        ours = strength(blocks) + _HELP * strength(self.helpers(self.side))
        unseen = len(self.theirs(Post.RESERVE)) + _HELP * len(self.helpers(self.enemy))
        theirs = sum(strength(self.theirs(post)) for post in COLUMNS) + self.hidden * unseen
        return ours < theirs * (_HOPELESS_IN_SUPPLY_TOWN if town in field.setting.supply else _HOPELESS)

    def retreats(self) -> Iterator[Order]:
        """First those who can leave unhurt and whom a rout would cost most, and last a column's only block."""
        field, battle = self.field, self.battle
        staying = strongest_first(field.at(battle.town, self.side))
        room = field.tables.battle.retreats - battle.retreats
        can_all_leave = len(staying) <= room

        def lateness(block: Block) -> tuple[bool, bool, bool, int]:
            is_alone = any(self.ours(post) == [block] for post in COLUMNS)
            return is_alone and not can_all_leave, bool(field.engaged_with(block)), not block.is_guns, block.strength

        for _ in range(min(room, len(staying))):
            block = min(staying, key=lateness)
            staying.remove(block)
            town = refuge(field, battle, block)
            block.at, block.retreated = town, True
            block.leave_battle()
            yield block, f"retreat {town}"

    def cover_retreat(self) -> None:
        """Each column leaves its strongest block in the fight. The others break off, which costs nothing."""
        for post in COLUMNS:
            for block in self.ours(post)[1:]:
                if self.field.engaged_with(block):
                    self.do(block, Deed.WITHDRAW)
        self.open_fire()

    def reinforcements(self) -> Iterator[Order]:
        """From each town next door, the block that fights best. A garrison leaves only to fight for a supply town."""
        field, town = self.field, self.battle.town
        garrison = 1 if self.side == FRENCH else field.tables.battle.overrun + 1
        for block in sorted(town_by_town(self.helpers(self.side)), key=lambda block: -self.fire([block])):
            is_garrison = block.at in field.setting.supply and len(field.at(block.town, self.side)) <= garrison
            if town in field.setting.supply or not is_garrison:
                with suppress(Refusal):
                    reinforce(field, block, town)
                    yield block, f"reinforce {town}"

    # Weighing a column

    def fire(self, blocks: Iterable[Block]) -> float:
        """The hits that these blocks score in a battle turn of close fighting, on average."""
        hits, total = self.field.tables.hits, 0.0
        for block in blocks:
            if block.is_cavalry:
                needs = (hits.cavalry[0] + (hits.cavalry if block.blooded else hits.cavalry_first)[0]) / 2
            else:
                needs = (hits.guns_engaged if block.is_guns else hits.infantry)[0]
            total += block.strength * (7 - needs) / 6
        return total

    def his_reserve(self) -> float:
        """The steps of the enemy's reserve that a column may expect to meet."""
        return _HIS_RESERVE * self.hidden * len(self.theirs(Post.RESERVE))

    def race(self, ours: Sequence[Block], theirs: Sequence[Block]) -> float:
        """How much sooner the enemy's part of a column may be emptied than ours. It grows fast as either end nears."""
        reserve, assailing, assailed = self.his_reserve(), _any_forward(ours), _any_forward(theirs)
        our_fire = self.fire(ours if assailed else _troops(ours))
        their_fire = self.fire(theirs if assailing else _troops(theirs)) + _RESERVE_FIRE * reserve
        turns_to_close = 0.5 if assailing or assailed else 1.5
        our_end = turns_to_close + strength(ours) / max(their_fire, _TINY)
        their_end = turns_to_close + (strength(theirs) + reserve) / max(our_fire, _TINY)
        return 1 / their_end**2 - _CAUTION / our_end**2

    def use_of(self, block: Block, post: Post) -> float:
        """What a block adds to the race in a column."""
        others, theirs = [other for other in self.ours(post) if other is not block], self.theirs(post)
        return self.race([*others, block], theirs) - self.race(others, theirs)

    def best_column(self, block: Block) -> Post:
        return max(COLUMNS, key=lambda post: self.use_of(block, post))

    def edge(self, post: Post) -> float:
        """The odds of its troops in the enemy's column, as steps times fire, once he has fired first."""
        troops, theirs, reserve = _troops(self.ours(post)), self.theirs(post), self.his_reserve()
        surviving = max(1 - self.fire(theirs) / max(strength(troops), _TINY), 0)
        his_weight = (strength(theirs) + reserve) * (self.fire(theirs) + _RESERVE_FIRE * reserve)
        return surviving**2 * strength(troops) * self.fire(troops) / max(his_weight, _TINY)

    def is_worth_engaging(self, post: Post) -> bool:
        ours, theirs = self.ours(post), self.theirs(post)
        is_outgunned = strength(_guns(theirs)) > strength(_guns(ours))
        return _any_forward(ours) or self.edge(post) > (_EDGE_OUTGUNNED if is_outgunned else _EDGE)

    # Fighting

    def fight(self) -> None:
        """Fire first, before an advance masks the guns. Then the reserve comes up, and then each column decides."""
        self.open_fire()
        for block in self.ours(Post.RESERVE):
            self.bring_up(block)
        for post in sorted(COLUMNS, key=self.edge, reverse=True):
            if self.is_worth_engaging(post) or must_press(self.field, self.battle):
                for block in self.ours(post):
                    self.do(block, Deed.ENGAGE)
        for post in COLUMNS:
            for block in self.ours(post):
                if block not in self.deeds and len(self.ours(post)) > 1:
                    self.send_elsewhere(block, post)

    def open_fire(self) -> None:
        """All fire who can, but infantry that is being ridden down forms square."""
        for post in COLUMNS:
            for block in self.ours(post):
                foes = self.field.engaged_with(block)
                horse = strength(foe for foe in foes if foe.is_cavalry)
                if horse > strength(foes) - horse + strength(self.ours(post)) / 2:
                    self.do(block, Deed.SQUARE)
                self.do(block, Deed.FIRE)

    def bring_up(self, block: Block) -> None:
        """Send a block from the reserve to a column. Guns go where they will not be masked."""
        if not block.is_guns:
            self.do(block, Deed(self.best_column(block)))
        elif posts := [Post(deed) for deed in deeds_open(self.field, block)]:
            self.do(block, Deed(min(posts, key=lambda p: (_any_forward(self.ours(p)), strength(self.ours(p))))))

    def send_elsewhere(self, block: Block, post: Post) -> None:
        """Take an idle block back to the reserve, if another column has a much better use for it."""
        best = self.best_column(block)
        if self.use_of(block, best) > _BETTER_USE * self.use_of(block, post) + _LEAST_USE:
            self.do(block, Deed.WITHDRAW)
            self.do(block, Deed(best))
