"""A player who tries to win: it concentrates, strikes where it is the stronger, and fights for the supply towns.

It leaves its battles to the battle plan, and if asked gives the plan's orders itself.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from pbem.engine.events import Event
from pbem.engine.play import Play
from pbem.engine.refusals import Refusal
from pbem.engine.views import View
from pbem.rules.napoleon import movement, plans, setting_up
from pbem.rules.napoleon.blocks import FRENCH, Block, Town, strength, strongest_first
from pbem.rules.napoleon.field import Field, by_army
from pbem.rules.napoleon.hidden import Knowledge, imagine
from pbem.rules.napoleon.orders import DEPLOYMENT, MOVEMENT, SET_UP, Move

_HIDDEN_BLOCK = 2.6
"""The strength that a hidden block is taken to have."""
_HELP = 0.6
"""What a block in an adjacent town is worth to a battle."""
_GOOD_ODDS = 1.2
_FAR = 20


def draft(view: View[Knowledge, Event], stream: Random) -> list[str]:
    field = Field(imagine(view.known), Play.imagined(view))
    mine = [block for block in field.named(view.reader.units) if not block.fate]
    lines = ["standing all battle auto"] * (not any(entry.topic == "battle" for entry in view.standing))
    if view.place.phase == SET_UP:
        return [*lines, *_set_up(field, mine, stream)]
    if view.place.phase == MOVEMENT:
        return [*lines, *_Strategist(field, mine, stream).lines()]
    return [*lines, *_battles(field, mine)]


def _set_up(field: Field, mine: Sequence[Block], stream: Random) -> Iterator[str]:
    for army, lot in by_army((block for block in mine if block.unplaced), lambda _: ()):
        towns = setting_up.free_places(field, army)[: len(lot)]
        stream.shuffle(lot)
        for town in sorted(set(towns)):
            yield f"{', '.join(b.name for b, there in zip(lot, towns, strict=False) if there == town)} place {town}"


def _battles(field: Field, mine: Sequence[Block]) -> Iterator[str]:
    for battle in field.position.battles:
        there = [block for block in mine if block.at == battle.town]
        if field.play.place.phase == DEPLOYMENT:
            yield from (order.text for order in plans.deployment(field, battle, there))
        elif not list(plans.retreats(field, battle, there)):  # with no orders for it, the plan gives up the battle
            near = [block for block in mine if block.at in field.map.roads[battle.town]]
            yield from (order.text for order in plans.fighting(field, battle, there))
            yield from (order.text for order in plans.reinforcements(field, battle, near))


class _Strategist:
    def __init__(self, field: Field, mine: Sequence[Block], stream: Random) -> None:
        self.field = field
        self.mine = mine
        self.random = stream
        self.side = field.side
        self.theirs = {town: len(field.foes(town, self.side)) for town in field.map.roads}
        self.nerve = stream.uniform(0.9, 1.15)

    def lines(self) -> Iterator[str]:
        """One group at a time, the best move left, while any is worth making."""
        while options := [(self.worth(group, town), town, group) for group, town in self.options()]:
            worth, town, group = max(options, key=lambda option: option[0])
            if worth <= 0:
                return
            for block in group:
                movement.go(block, (block.town, town))
            yield f"{', '.join(block.name for block in group)} move {town}"

    def options(self) -> Iterator[tuple[list[Block], Town]]:
        field = self.field
        for _, lot in by_army((block for block in self.mine if block.at and not block.trail), lambda b: (b.town,)):
            origin = lot[0].town
            for town in field.map.neighbours(origin):
                with suppress(Refusal):
                    movement.route(field, lot[0], Move(towns=(town,)))
                    room = movement.road_limit(field, origin, town, self.side) - movement.road_use(field, origin, town)
                    group = strongest_first(lot)[:room]
                    if len(group) + len(field.at(town, self.side)) >= movement.attackers_needed(field, town):
                        yield group, town

    def ours(self, town: Town, without: Sequence[Block] = ()) -> float:
        """The side's strength in a town, with the help that it could have from next door."""
        near = [t for t in self.field.map.roads[town] if not self.theirs[t]]
        here, *others = (strength(b for b in self.field.at(t, self.side) if b not in without) for t in (town, *near))
        return here + _HELP * sum(others)

    def threat(self, town: Town) -> float:
        return _HIDDEN_BLOCK * sum(self.theirs[near] for near in self.field.map.roads[town])

    def prize(self, town: Town) -> float:
        """What holding a supply town is worth, in blocks."""
        return 3.0 * sum(army in self.field.in_play for army in self.field.setting.supply.get(town, ()))

    def worth(self, group: Sequence[Block], town: Town) -> float:
        field, origin, power = self.field, group[0].town, strength(group)
        stays = len(field.at(origin, self.side)) - len(group)
        exposed = self.side == FRENCH or self.distance_to_enemy(origin) <= 2
        worth = self.random.uniform(0, 0.3) - self.prize(origin) * (not stays) * exposed
        if defenders := self.theirs[town]:
            if defenders <= field.tables.battle.overrun:
                gain = defenders * (not field.at(town, self.side)) * (1.5 if power * 1.5 > self.threat(town) else 0.3)
                return worth + gain + self.prize(town) + self.progress(group, town)
            odds = (power + self.ours(town, group)) / (_HIDDEN_BLOCK * defenders + _HELP * self.threat(town))
            late = self.side == FRENCH and field.play.place.turn * 3 > field.setting.turns * 2
            edge = min(odds * self.nerve + 0.3 * late - _GOOD_ODDS, 1)
            return (
                worth
                + (2 * defenders + self.prize(town)) * edge
                + 2 * (edge > 0)
                - 9 * (len(group) * 2 < defenders and not field.at(town, self.side))
            )
        danger_here = max(self.threat(origin) - 1.2 * self.ours(origin), 0)
        danger_there = max(self.threat(town) - 1.2 * (power + self.ours(town, group)), 0)
        taken = (
            self.prize(town)
            * (not field.at(town, self.side))
            * (self.side == FRENCH or self.distance_to_enemy(town) <= 2)
        )
        return worth + taken + self.progress(group, town) + 0.04 * len(group) * (danger_here - danger_there)

    def distance_to_enemy(self, town: Town) -> int:
        return min((self.distance(town, there) for there, count in self.theirs.items() if count), default=_FAR)

    def distance(self, a: Town, b: Town) -> int:
        found = self.field.map.distance(a, b)
        return _FAR if found is None else found

    def progress(self, group: Sequence[Block], town: Town) -> float:
        """For coming nearer to the goal, and to the rest of the side."""
        origin, goal = group[0].town, self.goal(group)
        others = [b for b in self.field.position.blocks if b.at and b.side == self.side and b not in group]
        closing = sum(self.distance(origin, b.town) - self.distance(town, b.town) for b in others) / max(len(others), 1)
        return len(group) * (0.25 * (self.distance(origin, goal) - self.distance(town, goal)) + 0.12 * closing)

    def goal(self, group: Sequence[Block]) -> Town:
        """The supply town or enemy force that promises most for the distance.

        The French look for what they can take. The Allies gather on what is worth most, or has been lost.
        """
        field, origin = self.field, group[0].town
        army = strength(block for block in self.mine if self.distance(block.town, origin) <= 2)

        def promise(town: Town) -> float:
            if self.side != FRENCH:
                worth = self.prize(town) * (2 if self.theirs[town] else 1) / (self.distance_to_enemy(town) + 2)
            elif field.at(town, FRENCH) or army < _HIDDEN_BLOCK * self.theirs[town] + _HELP * self.threat(town):
                worth = 0
            else:
                worth = 2 * self.prize(town) + self.theirs[town]
            return worth / (self.distance(origin, town) + 3)

        towns = sorted(town for town, count in self.theirs.items() if count or town in field.setting.supply)
        return max(towns, key=promise, default=origin)
