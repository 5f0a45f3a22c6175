"""What the enemy could do in his next move to a unit that stands in a hex."""

from collections.abc import Sequence
from functools import cache
from math import sqrt
from typing import NamedTuple

from pbem.board.facing import HEXSIDES
from pbem.board.hexes import Hex
from pbem.rules.great_redoubt.combat.fire import sight_blocker
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import RUSSIAN, Formation, Unit, opponent
from pbem.rules.great_redoubt.players.odds import FRONT, Nerve, Odds, Stance, stance_of
from pbem.rules.great_redoubt.players.reach import exits_on, reach_of

_JOINING = (1.0, 0.6, 0.35)
"""How likely the strongest of the enemies who could assault a hex is to take part, then the second and the third."""
_RALLIES = 0.5
"""How much a routed enemy is to be feared, against a steady one."""
_MOST_ASSAILANTS = 5
"""Only so many of the enemies who could come to a hex are weighed."""
_NEIGHBOURHOOD = 4
"""Friends up to so many hexes away draw off some of the enemy's attention."""
_GUNS_ATTENTION = 0.45
"""How likely a battery is to choose one of the targets in its range."""
_MUSKETS_ATTENTION = 0.5
"""How likely an enemy who comes up to assault is to come in line, and fire first."""
_ROUGH_DANGER_OF_A_BRIGADE = 0.8
_ROUGH_DANGER_OF_A_BATTERY = 0.2
_PRESSURE_OF_EACH_COMER = 0.2
_PRESSURE_OF_THE_NEAREST = 0.3
"""Against 1 for a hexside that infantry could come to, and 2 for cavalry."""


class Danger(NamedTuple):
    """What a unit must expect of the enemy's next move."""

    harm: float
    beaten: float
    """The chance that it loses a melee, and with that its hex and any unlimbered guns there."""


class _Assailant(NamedTuple):
    unit: Unit
    sides: list[tuple[int, Hex]]
    """The hexes from which it could assault, each with its hour as the defender sees it."""


class Threats:
    """The enemy as he stands. The side's own units may be moved about on the field between questions."""

    def __init__(self, field: Field, side: str, odds: Odds) -> None:
        self.field, self.side, self.odds = field, side, odds
        self.foes = field.on_map(opponent(side))
        self.friends = [unit.hex for unit in field.on_map(side) if not unit.is_guns]
        self.exits = exits_on(field.ground)
        answering = [] if side == RUSSIAN and odds.turns_left <= 1 else self.foes  # the Russians move last
        self.batteries = [foe for foe in answering if foe.formation is Formation.UNLIMBERED]
        self.comers: dict[Hex, list[Unit]] = {}
        """For each hex, the enemy brigades that could come to it."""
        held = {unit.hex for unit in field.on_map(side)}
        for foe in (foe for foe in answering if not foe.is_guns):
            for name in reach_of(field, foe, (), held).costs:
                self.comers.setdefault(name, []).append(foe)
        self.assailants = cache(self._assailants)
        self.attention = cache(self._attention)
        self.cannonade = cache(self._cannonade)
        self.pressure = cache(self._pressure)
        self.rough_danger = cache(self._rough_danger)
        self._dangers: dict[tuple[object, ...], Danger] = {}

    def _assailants(self, name: Hex) -> list[_Assailant]:
        """The enemy brigades that could assault a hex, the most dangerous first."""
        sides: dict[Unit, list[tuple[int, Hex]]] = {}
        for hour, near, _ in self.exits(name):
            for foe in self.comers.get(near, ()):
                sides.setdefault(foe, []).append((hour, near))
        ranked = sorted(sides, key=lambda foe: (foe.routed, not foe.is_cavalry, -len(sides[foe])))
        return [_Assailant(foe, sides[foe]) for foe in ranked]

    def _attention(self, name: Hex) -> float:
        """How likely a unit in a hex is to be chosen for an assault, from among its neighbours."""
        distance = self.field.grid.distance
        friends = sum(distance(name, friend) <= _NEIGHBOURHOOD for friend in self.friends)
        return min((len(self.assailants(name)) + 1) / (friends + 2), 1)

    def _cannonade(self, name: Hex) -> list[Unit]:
        """The enemy batteries that could fire at a hex without moving, if no troops stood between."""
        field, farthest = self.field, self.odds.figures.gun_ranges[-1]
        in_range = (guns for guns in self.batteries if field.grid.distance(guns.hex, name) <= farthest)
        return [guns for guns in in_range if not sight_blocker(field, guns.hex, name, sides=())]

    def _rough_danger(self, name: Hex) -> float:
        """A quick guess at the harm that awaits any unit in a hex, to tell which hexes deserve a closer look."""
        comers = self.comers.get(name, ())
        return _ROUGH_DANGER_OF_A_BRIGADE * sqrt(len(comers)) + _ROUGH_DANGER_OF_A_BATTERY * len(self.cannonade(name))

    def _pressure(self, name: Hex) -> dict[int, float]:
        """For each hexside of a hex, a rough measure of what could come against it."""
        pressure = dict.fromkeys(HEXSIDES, 0.0)
        for hour, near, _ in self.exits(name):
            if comers := self.comers.get(near):
                horse = any(foe.is_cavalry for foe in comers)
                pressure[hour] = (2 if horse else 1) + _PRESSURE_OF_EACH_COMER * len(comers)
                pressure[hour] += len(self.field.foes(near, self.side))
        if nearest := self.field.nearest_foe(name, self.side):
            pressure[self.field.grid.hexsides_toward(name, nearest)[0]] += _PRESSURE_OF_THE_NEAREST
        return pressure

    def best_facing(self, name: Hex, choices: Sequence[int] = HEXSIDES) -> int:
        """The facing in a hex that shows a front to the most of the enemy, and its middle to the worst."""
        pressure = self.pressure(name)
        return max(choices, key=lambda facing: (sum(pressure[hour] for hour in FRONT[facing]), pressure[facing]))

    def danger(self, unit: Unit, stance: Stance) -> Danger:
        """What a unit must expect in a stance, with its friends where they now stand."""
        name, troops = stance.at, self.field.troops
        around = self.exits(name) if self.assailants(name) else ()
        shut = tuple(
            near for _, near, _ in around if any(not (u is unit or u.is_guns) for u in troops(near, self.side))
        )
        key = (unit.arm, unit.melee, unit.morale, unit.full, stance, shut)
        if key not in self._dangers:
            self._dangers[key] = self._danger(unit, stance, shut)
        return self._dangers[key]

    def _danger(self, unit: Unit, stance: Stance, shut: Sequence[Hex]) -> Danger:
        odds, nerve = self.odds, Nerve(unit.morale, unit.full)
        fire = _GUNS_ATTENTION * sum(odds.fire(guns, stance_of(guns), stance) for guns in self.cannonade(stance.at))
        blows = self._blows(unit, stance, shut)
        if not blows:
            return Danger(odds.shot(round(fire), nerve).harm, 0)
        attention, attack = self.attention(stance.at), 0.0
        for joining, (factors, foe, near) in zip(_JOINING, blows, strict=False):
            attack += joining * factors
            fire += _MUSKETS_ATTENTION * attention * joining * odds.fire(foe, Stance(near, Formation.LINE, 12), stance)
        _, lead, origin = blows[0]
        defence = odds.strike(unit, lead, Formation.COLUMN, odds.is_sheltered(origin, stance.at))
        clash = odds.clash(round(attack), int(defence), Nerve(lead.morale, lead.full), nerve)
        return Danger(odds.shot(round(fire), nerve).harm + attention * max(clash.gain, 0), attention * clash.wins)

    def _blows(self, unit: Unit, stance: Stance, shut: Sequence[Hex]) -> list[tuple[float, Unit, Hex]]:
        """The assaults that could fall on a unit together, the heaviest first: factors, enemy, and his hex."""
        taken, blows = set(shut), []
        for foe, sides in self.assailants(stance.at)[:_MOST_ASSAILANTS]:
            ways = [(self.odds.assault(foe, near, unit, stance), near) for _, near in sides if near not in taken]
            if ways:
                factors, near = max(ways)
                taken.add(near)
                blows.append((factors * _RALLIES if foe.routed else factors, foe, near))
        return sorted(blows, key=lambda blow: -blow[0])

    def defensive_fire(self, stance: Stance) -> float:
        """The factors that could be fired at a unit in this very turn, for ending its move in a stance."""
        factors = 0.0
        for foe in self.field.foes_beside(stance.at, self.side):
            his, hour = stance_of(foe), self.field.grid.hexsides_toward(foe.hex, stance.at)[0]
            if not foe.routed and foe.formation is not Formation.LIMBERED and his.fronts(hour):
                factors += self.odds.fire(foe, his, stance)
        return factors
