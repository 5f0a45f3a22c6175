"""The map as the general thinks of it: not blocks, but a body of troops in each town, and how soon it can be where."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from pbem.board.search import CostsTo
from pbem.rules.napoleon.model.blocks import ALLIED, FRENCH, Arm, Army, Block, Town, opponent
from pbem.rules.napoleon.model.field import Field

HORIZON = 7
"""For how many of an army's moves its marches are foreseen."""
FAR = 30
"""The distance of a town to which no road leads."""
_POWER = {Arm.INFANTRY: 1.0, Arm.CAVALRY: 1.4, Arm.ARTILLERY: 0.9, Arm.HORSE_ARTILLERY: 0.9}
"""What a step of each arm is worth in battle."""
_HASTE = 1.25
"""By how much a forced march now and then quickens a long journey."""
_FORCED = 0.8
"""The share of its power with which a body attacks after a forced march."""
_COMMITMENT = {FRENCH: 0.85, ALLIED: 0.82}
"""The share of a body that can be counted on, for each town that it is away: it may be wanted elsewhere."""
_HELPERS = 2.5
"""How many blocks of a town next door join a battle in time to matter."""
_MOST_HELP = 0.8
"""The most of its power that a body lends to a battle next door."""
_BARRED = 2
"""What it adds to a journey, in towns, to fight through a body of the enemy."""
_SHARED_ROAD = 0.75
"""The share of a body's journey that takes a move of its own, before it falls in with others."""


class Body(NamedTuple):
    """The blocks of one army in one town: how many, and the power of the slow and of the mounted."""

    blocks: float = 0
    foot: float = 0
    horse: float = 0

    @property
    def power(self) -> float:
        return self.foot + self.horse

    @property
    def help(self) -> float:
        """The power that it lends to a battle next door."""
        return self.power * min(_HELPERS / self.blocks, _MOST_HELP)

    @property
    def gone(self) -> "Body":
        """What is added to a town when this body leaves it."""
        return self.times(-1, -1)

    def plus(self, other: "Body") -> "Body":
        return Body(self.blocks + other.blocks, self.foot + other.foot, self.horse + other.horse)

    def times(self, blocks: float, power: float) -> "Body":
        return Body(self.blocks * blocks, self.foot * power, self.horse * power)


def body_of(blocks: Iterable[Block], straggling: float = 0) -> Body:
    """These blocks as one body, each less `straggling` steps."""
    body = Body()
    for block in blocks:
        power = _POWER[block.arm] * (block.strength - straggling)
        is_mounted = block.arm in (Arm.CAVALRY, Arm.HORSE_ARTILLERY)
        body = body.plus(Body(1, 0, power) if is_mounted else Body(1, power, 0))
    return body


class Theatre:
    """What does not change while the general thinks: the roads, and how fast they are travelled."""

    def __init__(self, field: Field) -> None:
        self.roads = field.map.roads
        self.figures = field.tables.movement
        self.paces = (self.figures.towns[Arm.INFANTRY], self.figures.towns[Arm.CAVALRY])
        self._map = field.map
        self._overrun = field.tables.battle.overrun
        self.distance = cache(self._distance)
        self.width = cache(self._width)
        self.detours = cache(self._detours)
        counts = Counter((block.side, block.at) for block in field.position.blocks)
        self._held = {place for place, count in counts.items() if count > self._overrun}

    def is_overrun(self, body: Body) -> bool:
        """Whether a body is too small to stand an attack (nap-overrun)."""
        return round(body.blocks) <= self._overrun

    def _detours(self, side: str, goal: Town) -> dict[Town, int]:
        """How far each town is from a goal for one side, which must go round the enemy's bodies or fight through."""

        def steps(town: Town) -> Iterable[tuple[Town, int]]:
            is_barred = town != goal and (opponent(side), town) in self._held
            return ((near, 1 + _BARRED if is_barred else 1) for near in self.roads[town])

        costs = CostsTo(goal, steps)
        return {town: FAR if (cost := costs.of(town)) is None else cost for town in self.roads}

    def _distance(self, a: Town, b: Town) -> int:
        found = self._map.distance(a, b)
        return FAR if found is None else found

    def _width(self, origin: Town, target: Town) -> int:
        """How many blocks could come into an attack from a town, by all the shortest ways (nap-roads)."""
        nearer = self.distance(target, origin) - 1
        last_roads = (road for town, road in self.roads[target].items() if self.distance(town, origin) == nearer)
        limits = ((self.figures.major if road.major else self.figures.minor, road.river) for road in last_roads)
        return sum(limit // 2 if river else limit for limit, river in limits)


class Host:
    """An army's bodies by town. It never changes, so what is worked out about it is kept."""

    def __init__(self, theatre: Theatre, army: Army, bodies: Mapping[Town, Body]) -> None:
        self.theatre = theatre
        self.army = army
        self.bodies = bodies
        self.blocks = sum(body.blocks for body in bodies.values())
        self.power = sum(body.power for body in bodies.values())
        self._groups = theatre.figures.groups.get(army, 0)
        self._musters: dict[Town, list[float]] = {}
        self._strikes: dict[Town, float] = {}

    def changed(self, changes: Iterable[tuple[Town, Body]]) -> "Host":
        """The army with these bodies added to their towns. A negative body is taken away."""
        bodies = dict(self.bodies)
        for town, change in changes:
            bodies[town] = bodies[town].plus(change) if town in bodies else change
            if bodies[town].blocks < 0.01:
                del bodies[town]
        return Host(self.theatre, self.army, bodies)

    def help_for(self, town: Town) -> float:
        """The power that would come up from next door to a battle in a town."""
        return sum(self.bodies[near].help for near in self.theatre.roads[town] if near in self.bodies)

    def strike(self, town: Town) -> float:
        """The most power with which it could attack a town in one move, with the help from next door."""
        if town not in self._strikes:
            gains = []
            for origin, body in self.bodies.items():
                distance, power = self.theatre.distance(origin, town), 0.0
                for pace, part in zip(self.theatre.paces, (body.foot, body.horse), strict=True):
                    if distance <= pace + 1:
                        power += part if distance <= pace else _FORCED * part
                if power:
                    power = min(power, body.power * self.theatre.width(origin, town) / body.blocks)
                    gains.append(max(power - body.help, 0) if distance == 1 else power)
            self._strikes[town] = sum(sorted(gains, reverse=True)[: self._groups]) + self.help_for(town)
        return self._strikes[town]

    def _queue(self, distances: Mapping[Town, int]) -> list[tuple[int, Body]]:
        """Its bodies that have a way to go, each with its distance: the soonest there, then the best for the march."""
        foot_pace, horse_pace = self.theatre.paces

        def turns(journey: tuple[int, Body]) -> float:
            distance, body = journey
            return distance / (foot_pace if body.foot > body.horse else horse_pace)

        journeys = [(distances[town], body) for town, body in self.bodies.items() if distances[town]]
        journeys.sort(key=lambda journey: journey[0] / journey[1].power)
        soonest = min(journeys, key=turns, default=None)
        return sorted(journeys, key=lambda journey: journey is not soonest) if self._groups else []

    def muster(self, town: Town) -> list[float]:
        """The power that it could have in a town after no move, after one, and so on to the horizon.

        Only so many groups move in a turn, so bodies queue.
        """
        if town in self._musters:
            return self._musters[town]
        arriving = [0.0] * (HORIZON + 2)
        arriving[0] = self.bodies.get(town, Body()).power
        foot_pace, horse_pace = self.theatre.paces
        moves_spent = 0.0
        for distance, body in self._queue(self.theatre.detours(self.army.side, town)):
            share = _COMMITMENT[self.army.side] ** distance
            if distance == 1 and town in self.bodies:
                arriving[0] += body.help
                share *= 1 - body.help / body.power
            slowest = foot_pace if body.foot > body.horse / 2 else horse_pace
            moves_spent += _SHARED_ROAD * distance / slowest / self._groups
            wait = max(moves_spent - distance / slowest / _HASTE, 0)
            for pace, part in ((foot_pace, body.foot), (horse_pace, body.horse)):
                due = max(distance / pace / _HASTE + wait, ceil(distance / (pace + 1)))
                if due <= HORIZON:
                    move, late = int(due), due % 1
                    arriving[move] += share * part * (1 - late)
                    arriving[move + 1] += share * part * late
        self._musters[town] = list(accumulate(arriving))
        return self._musters[town]


Hosts = dict[Army, Host]
"""A position: each army that is on the map."""


def of_side(hosts: Hosts, side: str) -> list[Host]:
    return [host for army, host in hosts.items() if army.side == side]


def total_in(side: Sequence[Host], town: Town) -> Body:
    """The blocks of all these armies in a town, as one body."""
    total = Body()
    for host in side:
        if town in host.bodies:
            total = total.plus(host.bodies[town])
    return total


def hosts_of(theatre: Theatre, bodies: Iterable[tuple[Army, Town, Body]]) -> Hosts:
    by_army: defaultdict[Army, list[tuple[Town, Body]]] = defaultdict(list)
    for army, town, body in bodies:
        by_army[army].append((town, body))
    return {army: Host(theatre, army, {}).changed(by_army[army]) for army in sorted(by_army)}
