"""The general's plans for a turn: the marches open to him, and the sets of them that the forecast likes best."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from msgspec import Struct

from pbem.rules.napoleon.model.blocks import COLUMNS, FRENCH, Army, Block, Town, opponent, strongest_first
from pbem.rules.napoleon.model.field import Field, by_army
from pbem.rules.napoleon.model.position import is_night
from pbem.rules.napoleon.movement import routes
from pbem.rules.napoleon.players.forces import Body, Hosts, Theatre, body_of, of_side, total_in
from pbem.rules.napoleon.players.forecast import Forecast
from pbem.rules.napoleon.players.odds import Attack

_LEADS = 3
"""How many of the best single marches are built on, and as many of the attacks."""
_SEQUELS = 3
"""How many of each town's best marches are tried beside another."""
_MOST_MARCHES = 4
"""In a plan."""
_WHIM = 0.02
"""The most that chance takes from the worth of a march. So equals are chosen by lot, and none is made for nothing."""
_RAIDERS = (1, 3)
"""The sizes of the parties of French horse that may ride off by themselves."""


class March(Struct, frozen=True):
    """Blocks of one army that go the same way: the body that sets out, and what is left of it on arrival."""

    group: tuple[Block, ...]
    path: routes.Path
    leaving: Body
    arriving: Body
    whim: float

    @property
    def source(self) -> tuple[Army, Town]:
        return self.group[0].army, self.path[0]

    @property
    def town(self) -> Town:
        return self.path[-1]

    @property
    def line(self) -> str:
        verb = "move" if self.arriving == self.leaving else "force"
        return f"{', '.join(block.name for block in self.group)} {verb} {' '.join(self.path[1:])}"


class Plan(Struct, frozen=True):
    """Marches, the position that they lead to before any battle, and its worth after the battles."""

    marches: tuple[March, ...]
    hosts: Hosts
    attacks: dict[Town, Attack]
    worth: float


class Staff:
    """Plans the moves of the blocks in `mine`. Any others of the side are supposed to stay where they are."""

    def __init__(self, field: Field, theatre: Theatre, hosts: Hosts, mine: Sequence[Block], stream: Random) -> None:
        self.field = field
        self.theatre = theatre
        self.random = stream
        self.side = field.side
        self.forecast = Forecast(field, hosts, opponent(self.side), field.play.place.turn + 1)
        self.rest = Plan((), hosts, {}, self.forecast.worth(hosts))
        self.lots = {(army, lot[0].town): strongest_first(lot) for army, lot in by_army(mine, lambda b: (b.town,))}
        self.foes = Counter(block.at for block in field.position.blocks if block.at and block.side != self.side)
        self.friends = {block.at for block in field.position.blocks if block.side == self.side}

    def plans(self) -> list[Plan]:
        """The best plan for each choice of towns to attack that is worth a thought, the best first."""
        rest = self.rest
        singles = [self.extended(rest, march) for lot in self.lots.values() for march in self.marches(lot, rest)]
        singles.sort(key=lambda plan: -plan.worth)
        peaceful = [plan for plan in singles if not plan.attacks]
        best: dict[tuple[Town, ...], Plan] = {(): rest}
        for plan in (*peaceful[:_LEADS], *self.assaults(singles)):
            while True:
                sequels = [self.extended(plan, march) for march in self.sequels(plan, singles)]
                for found in (plan, *sequels):
                    targets = tuple(sorted(found.attacks))
                    if targets not in best or found.worth > best[targets].worth:
                        best[targets] = found
                better = max([plan, *sequels], key=lambda found: found.worth)
                if better is plan or len(better.marches) == _MOST_MARCHES:
                    break
                plan = better
        return sorted(best.values(), key=lambda plan: -plan.worth)

    def assaults(self, singles: Sequence[Plan]) -> list[Plan]:
        """The best first march, and the heaviest, against a few towns that the side could attack at fair odds."""
        ours, theirs = (of_side(self.rest.hosts, side) for side in (self.side, opponent(self.side)))
        first: dict[Town, Plan] = {}
        for plan in singles:
            for town in plan.attacks:
                is_overrun = self.foes[town] <= self.field.tables.battle.overrun
                if is_overrun or sum(host.strike(town) for host in ours) > total_in(theirs, town).power:
                    first.setdefault(town, plan)
        chosen = list(first.values())[:_LEADS]
        for town in list(first)[:_LEADS]:
            heaviest = max((p for p in singles if town in p.attacks), key=lambda p: p.marches[0].arriving.power)
            if heaviest is not first[town]:
                chosen.append(heaviest)
        return chosen

    def sequels(self, plan: Plan, singles: Sequence[Plan]) -> Iterator[March]:
        """Marches to try beside a plan's: each town's best, those that join or back it, and any by blocks it leaves."""
        gone = {block for march in plan.marches for block in march.group}
        sources = dict.fromkeys(march.source for march in plan.marches)
        groups = Counter(army for army, _ in sources)
        joining = {march.town for march in plan.marches}.union(*(self.theatre.roads[town] for town in plan.attacks))
        tried: Counter[tuple[Army, Town]] = Counter()
        marches = []
        for march in (single.marches[0] for single in singles):
            army, _ = source = march.source
            if source not in sources and groups[army] < self.field.tables.movement.groups[army]:
                tried[source] += 1
                if tried[source] <= _SEQUELS or march.town in joining:
                    marches.append(march)
        for source in sources:
            marches += self.marches([block for block in self.lots[source] if block not in gone], plan)
        return (march for march in marches if len(march.group) <= self.room(march.path, plan))

    def extended(self, plan: Plan, march: March) -> Plan:
        army, origin = march.source
        moved = plan.hosts[army].changed([(origin, march.leaving.gone), (march.town, march.arriving)])
        hosts, attacks, marches = {**plan.hosts, army: moved}, plan.attacks, (*plan.marches, march)
        if self.foes[march.town]:
            approaches = tuple(each.path[-2] for each in marches if each.town == march.town)
            attacks = attacks | {march.town: Attack(march.town, approaches)}
        worth = self.forecast.worth_after(hosts, list(attacks.values())) - sum(each.whim for each in marches)
        return Plan(marches, hosts, attacks, worth)

    def room(self, path: routes.Path, plan: Plan) -> int:
        """How many more blocks the roads of a path will take (nap-roads)."""
        rooms = []
        for a, b in pairwise(path):
            used = sum(len(m.group) for m in plan.marches for leg in pairwise(m.path) if leg in ((a, b), (b, a)))
            rooms.append(routes.road_limit(self.field, a, b, self.side) - used)
        return min(rooms)

    def paths(self, origin: Town, longest: int, plan: Plan) -> Iterator[tuple[routes.Path, int]]:
        """The widest of the shortest ways to each town worth going to, with the room on it."""
        found: dict[Town, tuple[routes.Path, int]] = {origin: ((origin,), 0)}
        frontier, is_dark = [origin], is_night(self.field.play.place.turn)
        for length in range(1, longest + 1):
            reached: dict[Town, tuple[routes.Path, int]] = {}
            for path in ((*found[town][0], near) for town in frontier for near in self.theatre.roads[town]):
                if path[-1] not in found and (room := self.room(path, plan)) > reached.get(path[-1], ((), 0))[1]:
                    reached[path[-1]] = path, room
            found |= reached
            frontier = [town for town in reached if not self.foes[town]]
            for town, way in reached.items():
                if self.foes[town]:
                    if not is_dark:
                        yield way
                elif length == 1 or self.leads_somewhere(way[0], plan):
                    yield way

    def leads_somewhere(self, path: routes.Path, plan: Plan) -> bool:
        """Whether a long march ends among friends, or makes straight for a supply town."""
        distance, (origin, *_, town) = self.theatre.distance, path
        if town in self.friends or any(town == march.town for march in plan.marches):
            return True
        gains = (distance(origin, depot) - distance(town, depot) for depot in self.field.setting.supply)
        return len(path) - 1 in gains

    def marches(self, lot: Sequence[Block], plan: Plan) -> Iterator[March]:
        """The marches open to blocks of one army in one town, beside those of a plan."""
        if not (lot and self.field.tables.movement.groups[lot[0].army]):
            return
        ranges = {block: routes.range_of(self.field, block) for block in lot}
        straggling = self.field.tables.movement.straggle / 6
        for path, room in self.paths(lot[0].town, max(ranges.values()) + 1, plan):
            length = len(path) - 1
            is_battle = self.foes[path[-1]] > self.field.tables.battle.overrun
            for group in dict.fromkeys(tuple(group[:room]) for group in self.groups(lot, ranges, length)):
                if len(group) >= (len(COLUMNS) if is_battle else 1):
                    leaving = arriving = body_of(group)
                    if forced := [block for block in group if ranges[block] < length]:
                        arriving = body_of(b for b in group if b not in forced).plus(body_of(forced, straggling))
                    yield March(group, path, leaving, arriving, self.random.uniform(0, _WHIM))

    def groups(self, lot: Sequence[Block], ranges: dict[Block, int], length: int) -> Iterator[list[Block]]:
        """Who might march so far: all who can, with or without forcing; all but a garrison; or a few raiders."""
        easily = [block for block in lot if ranges[block] >= length]
        able = easily + [block for block in lot if ranges[block] == length - 1 and block.strength > 1]
        able.sort(key=lambda block: -body_of([block]).power)
        yield easily
        yield able
        if lot[0].town in self.field.setting.supply:
            for garrison in (1, self.field.tables.battle.overrun + 1):
                yield able[: max(len(lot) - garrison, 0)]
        if self.side == FRENCH and length > 1:
            horse = [block for block in able if block.is_cavalry]
            yield from (horse[-size:] for size in _RAIDERS)
