"""What the enemy could do in his next turn to a stack of the general's, as the others are deployed."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from pbem.board.hexes import Hex
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.odds_table.model.ground import Ground
from pbem.rules.common.odds_table.model.tables import MP, Result
from pbem.rules.common.odds_table.players.deployment import Deployment
from pbem.rules.common.odds_table.players.forecast import Forecast, number

_GUN_SHARE = 0.2
"""The part of the guns that could fire on a hex that are expected to."""
_MOST_ASSAILANTS = 3
"""The stacks that the enemy is expected to spare for one attack."""
_AN_EXCHANGE = 0.3
"""The part of a stack's strength that it is worth to the enemy to exchange it."""


class _Foe(NamedTuple):
    """An enemy stack."""

    strength: int
    at: Hex
    allowance: int
    arm: Arm


class Peril(NamedTuple):
    """What the enemy's likeliest attack on a hex would do."""

    loss: float
    """The part of the stack's strength that it would lose, on average."""
    ousting: float
    """The chance that the enemy would be able to advance into the hex."""


SAFE = Peril(0, 0)


def _points_left(ground: Ground, side: str, foes: Iterable[_Foe], stops: frozenset[Hex]) -> dict[Hex, int]:
    """Each hex that one of these stacks could pass through or end in, with the most points that any would have left."""
    frontier = [(-foe.allowance, foe.at, foe.arm) for foe in foes]
    left = {at: -negated for negated, at, _ in frontier}
    heapify(frontier)
    while frontier:
        negated, at, arm = heappop(frontier)
        if -negated == left[at]:
            for to, cost in ground.ways(at, arm, side).items():
                if -negated - cost > left.get(to, -1) and to not in stops:
                    left[to] = -negated - cost
                    heappush(frontier, (negated + cost, to, arm))
    return left


class Threats:
    """Made once for a turn. It knows of none if the enemy's next turn is a night, or will never come."""

    def __init__(self, forecast: Forecast) -> None:
        self.forecast = forecast
        self.field = field = forecast.field
        self.enemy = enemy = field.setting.opponent(field.side)
        his_turn = field.play.place.turn + (1 if field.setting.sides[0] == enemy else 0)
        hexes = sorted({unit.hex for unit in field.on_map(enemy) if unit.strength})
        self.foes = sorted(map(self._foe_at, hexes), reverse=True) if his_turn <= field.setting.turns else []
        self.comers: dict[Hex, list[_Foe]] = {}
        """By hex, the stacks that could come there if nothing stood in their way, the strongest first."""
        self.fire: dict[Hex, float] = {}
        """By hex, the strength of the guns that could move and bombard it."""
        for foe in self.foes:
            if foe.arm is Arm.ARTILLERY:
                self._add_fire(foe)
                continue
            for name in _points_left(field.ground, enemy, [foe], frozenset()):
                self.comers.setdefault(name, []).append(foe)
        self.is_night = his_turn in field.setting.nights
        self.within_reach = {near for name in self.comers for near in (name, *field.ground.touching(name))}
        self._open_ground = lru_cache(maxsize=4)(self._ground_short_of)
        self._gates = cache(self._gates_of)

    def _foe_at(self, name: Hex) -> _Foe:
        troops = self.field.troops(name)
        arm = next((unit.arm for unit in troops if not unit.is_guns), Arm.ARTILLERY)
        return _Foe(self.forecast.strength(name), name, MP * self.forecast.allowance(name), arm)

    def _add_fire(self, guns: _Foe) -> None:
        grid, march = self.field.grid, max(guns.allowance // MP - 1, 0)
        for name in grid.within(guns.at, march + self.field.gun_range):
            factor = self.forecast.range_factor(max(grid.distance(guns.at, name) - march, 2))
            self.fire[name] = self.fire.get(name, 0) + guns.strength * factor

    def open_ground(self, deployment: Deployment) -> Mapping[Hex, int]:
        """The hexes from which the enemy's troops could move on, each with the points that they could have left."""
        return self._open_ground(frozenset(deployment.zones.keys() & self.comers.keys()))

    def _ground_short_of(self, zones: frozenset[Hex]) -> dict[Hex, int]:
        return _points_left(self.field.ground, self.enemy, (f for f in self.foes if f.arm is not Arm.ARTILLERY), zones)

    def _gates_of(self, at: Hex) -> list[tuple[Hex, list[tuple[Hex, int]]]]:
        """The hexes from which the enemy might attack this one, each with the ways into it from outside its zone."""
        ground, around = self.field.ground, self.field.ground.touching(at)

        def ways_into(name: Hex) -> list[tuple[Hex, int]]:
            outside = (each for each in ground.touching(name) if each != at and each not in around)
            return [(each, cost) for each in outside if (cost := ground.ways(each, Arm.INFANTRY, self.enemy).get(name))]

        return [(name, ways_into(name)) for name in around if name in self.comers]

    def can_enter(self, at: Hex, open_ground: Mapping[Hex, int]) -> bool:
        """Whether the enemy could walk into a hex, if it were empty."""
        return at in self.comers and any(open_ground.get(near, 0) >= MP for near in self.field.ground.touching(at))

    def peril(
        self, at: Hex, strength: int, deployment: Deployment, open_ground: Mapping[Hex, int], friend: Hex = ""
    ) -> Peril:
        """The peril of a stack in a hex. `friend` is one more hex to be taken as held."""
        if self.is_night or not strength or (at not in self.within_reach and at not in self.fire):
            return SAFE
        ground = self.field.ground
        barred = (friend, *ground.touching(friend)) if friend else ()
        assailants: dict[_Foe, Hex] = {}
        for gate, ways in self._gates(at):
            if gate in deployment.stacks or gate == friend:
                continue
            if self.field.is_hostile(gate, self.field.side):
                assailants |= {foe: gate for foe in self.comers[gate] if foe.at == gate}
                continue
            is_open = any(open_ground.get(way, 0) >= cost and way not in barred for way, cost in ways)
            if is_open and (foe := next((foe for foe in self.comers[gate] if foe not in assailants), None)):
                assailants[foe] = gate
        close = sum(foe.strength for foe in sorted(assailants)[-_MOST_ASSAILANTS:])
        attack = round(close + _GUN_SHARE * self.fire.get(at, 0))
        if not attack:
            return SAFE
        chances = self.forecast.throw(attack, int(strength * number(ground.effects(at).defence)))
        killed, repulsed = chances.get(Result.DE, 0), chances.get(Result.DR, 0)
        exchanged = chances.get(Result.EX, 0)
        if not assailants:
            return Peril(killed + exchanged, 0)
        closed = {near for gate in assailants.values() for near in (gate, *ground.touching(gate))}
        trapped = repulsed if closed.issuperset(ground.ways(at, Arm.INFANTRY, self.field.side)) else 0
        return Peril(killed + _AN_EXCHANGE * exchanged + trapped, killed + repulsed + exchanged)
