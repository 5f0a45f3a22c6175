"""The purposeful player's moves. Every move is given a worth, roughly in enemy blocks, and the best are made."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from random import Random

from msgspec import Struct

from pbem.rules.napoleon.model.blocks import FRENCH, Block, Town, strength, strongest_first
from pbem.rules.napoleon.model.field import Field, by_army
from pbem.rules.napoleon.movement import moves, routes

_HIDDEN_BLOCK = 2.6
"""The strength that a hidden block is taken to have."""
_HELP = 0.35
"""What a block in an adjacent town is worth to a battle."""
_GOOD_ODDS = 1.3
_STRAGGLING = 0.7
"""The cost of a forced march, for each block."""
_RAIDERS = 3
_FAR = 20


class March(Struct, frozen=True):
    group: list[Block]
    path: routes.Path
    forced: int
    """How many of the group must force their march."""

    @property
    def town(self) -> Town:
        return self.path[-1]

    @property
    def power(self) -> float:
        return strength(self.group) - self.forced / 2


class Strategist:
    def __init__(self, field: Field, mine: Sequence[Block], stream: Random) -> None:
        self.field = field
        self.mine = mine
        self.random = stream
        self.side = field.side
        self.theirs = {town: len(field.foes(town, self.side)) for town in field.map.roads}
        self.hostile = [town for town, count in self.theirs.items() if count]
        self.nerve = stream.uniform(0.9, 1.15)
        if self.side == FRENCH:  # time is against them
            self.nerve += 0.5 * field.play.place.turn / field.setting.turns
        self.ours: dict[Town, list[Block]] = {}
        self.strengths: dict[Town, int] = {}
        self.goals: dict[Town, Town] = {}
        self.threat = cache(self._threat)
        self.distance = cache(self._distance)
        self.distance_to_enemy = cache(self._distance_to_enemy)
        self._afield: dict[Town, int] = {}
        """By town, the sum of its distances from all the side's blocks."""

    def lines(self) -> Iterator[str]:
        """The lines for the side's marches: one at a time, the best that is left, while any is worth making."""
        while True:
            self.ours = {town: self.field.at(town, self.side) for town in self.field.map.roads}
            self.strengths = {town: strength(blocks) for town, blocks in self.ours.items()}
            self._afield = {}
            self.goals = {town: self.goal(town) for town, blocks in self.ours.items() if blocks}
            options = [(self.worth(march), march) for march in self.marches()]
            worth, march = max(options, key=lambda option: option[0], default=(0, None))
            if worth <= 0 or not march:
                return
            for block in march.group:
                moves.go(block, march.path)
            names = ", ".join(block.name for block in march.group)
            yield f"{names} {'force' if march.forced else 'move'} {' '.join(march.path[1:])}"

    def marches(self) -> Iterator[March]:
        """The marches open to each town's blocks: all of them, forced or not; the horse alone; and a few raiders."""
        field = self.field
        for _, lot in by_army((block for block in self.mine if block.at and not block.trail), lambda b: (b.town,)):
            lot = strongest_first(lot)
            horse = [block for block in lot if routes.range_of(field, block) > 1]
            raiders = [block for block in horse if block.is_cavalry][-_RAIDERS:] if self.side == FRENCH else []
            ranges = {block: routes.range_of(field, block) for block in lot}
            for group, may_force in ((lot, True), (horse, False), (raiders, False)):
                slowest = min(group, key=ranges.__getitem__, default=None)
                for path in routes.reach(field, slowest, may_force).values() if slowest else ():
                    going = group[: self.room(path)]
                    forced = [block for block in going if ranges[block] < len(path) - 1]
                    enough = len(going) + len(self.ours[path[-1]]) >= moves.attackers_needed(field, path[-1])
                    if enough and all(block.strength > 1 for block in forced):
                        yield March(going, path, len(forced))

    def room(self, path: routes.Path) -> int:
        field = self.field
        return min(routes.road_limit(field, a, b, self.side) - routes.road_use(field, a, b) for a, b in pairwise(path))

    def held_by(self, town: Town, without: Sequence[Block] = ()) -> float:
        """The side's strength in a town, with the help that it could have from next door."""
        near = [other for other in self.field.map.roads[town] if not self.theirs[other]]
        here = self.strengths[town] - strength(block for block in without if block.at == town)
        helping = sum([self.strengths[other] for other in near]) - strength(b for b in without if b.at in near)
        return here + _HELP * helping

    def _threat(self, town: Town) -> float:
        return _HIDDEN_BLOCK * sum(self.theirs[near] for near in self.field.map.roads[town])

    def prize(self, town: Town) -> float:
        """What holding a supply town is worth. The Allies need guard only what the French are near."""
        if town not in self.field.setting.supply or (self.side != FRENCH and self.distance_to_enemy(town) > 2):
            return 0
        return self.supplies(town)

    def supplies(self, town: Town) -> float:
        return 3.0 * sum(army in self.field.in_play for army in self.field.setting.supply.get(town, ()))

    def worth(self, march: March) -> float:
        origin = march.path[0]
        abandoned = self.prize(origin) if len(self.ours[origin]) == len(march.group) else 0
        gain = self.worth_of_attack(march) if self.theirs[march.town] else self.worth_of_town(march)
        return gain - abandoned - _STRAGGLING * march.forced + self.random.uniform(0, 0.3)

    def worth_of_attack(self, march: March) -> float:
        town, defenders = march.town, self.theirs[march.town]
        if defenders <= self.field.tables.battle.overrun:
            safe = march.power * 1.5 > self.threat(town)
            spoils = 0 if self.ours[town] else defenders * (1.5 if safe else 0.3) + self.prize(town)
            return spoils + self.progress(march)
        if 2 * (len(march.group) + len(self.ours[town])) <= defenders:
            return -1
        odds = (march.power + self.held_by(town, march.group)) / (_HIDDEN_BLOCK * defenders + _HELP * self.threat(town))
        edge = min(odds * self.nerve - _GOOD_ODDS, 1)
        joining = len(march.group) if self.ours[town] else 0
        return (2 * defenders + self.prize(town)) * edge + (2 + joining if edge > 0 else 0)

    def worth_of_town(self, march: March) -> float:
        origin, town = march.path[0], march.town
        danger_here = max(self.threat(origin) - 1.2 * self.held_by(origin), 0)
        danger_there = max(self.threat(town) - 1.2 * (march.power + self.held_by(town, march.group)), 0)
        taken = 0 if self.ours[town] else self.prize(town)
        return taken + self.progress(march) + 0.04 * len(march.group) * (danger_here - danger_there)

    def _distance_to_enemy(self, town: Town) -> int:
        return min((self.distance(town, there) for there in self.hostile), default=_FAR)

    def _distance(self, a: Town, b: Town) -> int:
        found = self.field.map.distance(a, b)
        return _FAR if found is None else found

    def progress(self, march: March) -> float:
        """The worth of coming nearer to the goal and, for all but raiders, to the rest of the side."""
        origin, town, group = march.path[0], march.town, march.group

        def nearer(to: Town) -> int:
            return self.distance(origin, to) - self.distance(town, to)

        if self.side == FRENCH and len(group) <= _RAIDERS and all(block.is_cavalry for block in group):
            return self.raid(origin, town)
        others = sum(map(len, self.ours.values())) - len(group)
        closing = (self.afield(origin) - self.afield(town) - len(group) * nearer(origin)) / max(others, 1)
        return len(group) * (0.25 * nearer(self.goals[origin]) + 0.12 * closing)

    def afield(self, town: Town) -> int:
        if town not in self._afield:
            self._afield[town] = sum([len(lot) * self.distance(town, at) for at, lot in self.ours.items() if lot])
        return self._afield[town]

    def raid(self, origin: Town, town: Town) -> float:
        """The worth of nearing a supply town that nobody guards, and that no other raiders are nearer to."""
        horse = [t for t, blocks in self.ours.items() if blocks and t != origin and all(b.is_cavalry for b in blocks)]
        worths = [
            0.5 * self.supplies(goal) * (self.distance(origin, goal) - self.distance(town, goal))
            for goal in self.field.setting.supply
            if not (self.theirs[goal] or self.ours[goal])
            and all(self.distance(other, goal) > self.distance(origin, goal) for other in horse)
        ]
        return max(worths, default=0) - 0.3

    def goal(self, origin: Town) -> Town:
        """The supply town or enemy force that promises most for the distance.

        The French look for what they can take. The Allies gather on what is worth most, or has been lost.
        """
        army = strength(block for block in self.mine if self.distance(block.town, origin) <= 2)

        def promise(town: Town) -> float:
            if self.side != FRENCH:
                worth = self.supplies(town) * (2 if self.theirs[town] else 1) / (self.distance_to_enemy(town) + 2)
            elif self.ours[town] or army < _HIDDEN_BLOCK * self.theirs[town] + _HELP * self.threat(town):
                worth = 0
            else:
                worth = 2 * self.supplies(town) + self.theirs[town]
            return worth / (self.distance(origin, town) + 3)

        towns = sorted({*self.hostile, *self.field.setting.supply})
        return max(towns, key=promise, default=origin)
