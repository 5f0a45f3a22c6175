"""What a fire or a melee is likely to bring, for a player who weighs thousands of them in a move.

The factors are those of `combat/hits.py`, as plain numbers. Worth is counted in points of morale.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from pbem.board.facing import HEXSIDES, hours_apart
from pbem.board.hexes import Hex
from pbem.rules.great_redoubt.combat.hits import CRAMPED
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import ALL_ROUND, Formation, State, Unit

FRONT = {facing: tuple(hour for hour in HEXSIDES if hours_apart(facing, hour) <= 2) for facing in HEXSIDES}
"""For each facing, the three forward hexsides."""

_FACES = range(1, 7)
_OVER = [sum(a + b > needed for a in _FACES for b in _FACES) / 36 for needed in range(13)]
"""The chance that two dice show more than each number."""
_LONG_RUN = 4
"""With so many turns left, a hit has its full worth. At the very end only a unit's loss counts."""
_RETIREMENT = 0.3
_ROUT = 1.8
"""What giving way costs a unit, in hits."""
_SHARE_AT_LAST_HIT = 0.42
"""How much of a unit's points are as good as lost by the time that its morale is all but gone."""
_NOT_RETAKEN = 0.8
"""The chance that captured guns stay so."""


class Stance(NamedTuple):
    """Where and how a unit stands."""

    at: Hex
    formation: Formation
    facing: int

    def fronts(self, hour: int) -> bool:
        return self.formation in ALL_ROUND or hour in FRONT[self.facing]


def stance_of(unit: Unit) -> Stance:
    return Stance(unit.hex, unit.formation, unit.facing)


class Nerve(NamedTuple):
    """What decides how a unit takes hits."""

    morale: int
    full: int
    bonus: int = 0


class Shot(NamedTuple):
    """The likely result of a fire."""

    harm: float
    dislodges: float
    """The chance that the target retires, routs or is lost."""


class Clash(NamedTuple):
    """The likely result of a melee, for the attacker."""

    gain: float
    """The harm done, less that suffered."""
    wins: float


def _chance_over(needed: int) -> float:
    return _OVER[min(max(needed, 0), len(_OVER) - 1)]


class Odds:
    """The combat tables of one game, with so many turns left."""

    def __init__(self, field: Field, turns_left: int) -> None:
        self.field = field
        self.turns_left = turns_left
        self.hit_worth = min(max(turns_left - 0.5, 0) / _LONG_RUN, 1)
        self.figures = figures = field.tables.combat
        self.flank, self.cover = float(Fraction(figures.flank)), float(Fraction(figures.cover))
        self.cramped, self.dense = float(Fraction(figures.cramped_fire)), float(Fraction(figures.dense_target))
        self.routed = float(Fraction(figures.routed))
        self.against_infantry = float(Fraction(figures.cavalry_against_infantry))
        self.against_square = float(Fraction(figures.cavalry_against_square))
        self.is_sheltered = cache(lambda name, origin: bool(field.ground.shelters(name, origin)))
        self.hits = cache(self._hits)
        self.shot = cache(self._shot)
        self.clash = cache(self._clash)

    def nerve(self, unit: Unit) -> Nerve:
        """A unit's nerve where it stands, with any leader who is there."""
        bonus = max((leader.bonus for leader in self.field.leaders(unit.hex, unit.side)), default=0)
        return Nerve(unit.morale, unit.full, bonus)

    def worth(self, morale: int, full: int) -> float:
        """What the loss of a unit would cost its side."""
        return self.hit_worth * morale + full * (1 - _SHARE_AT_LAST_HIT * self.hit_worth)

    def capture_worth(self, guns: Unit) -> float:
        """What the capture of a battery costs its side. It scores only if a die's turns pass before the end."""
        scored = min(max(self.turns_left - 1, 0) / len(_FACES), 1)
        return _NOT_RETAKEN * self.worth(guns.morale, guns.full) * max(scored, self.hit_worth)

    def present_worth(self, unit: Unit) -> float:
        """What a unit on the map is worth to its side, in the state that it is in."""
        worth = self.worth(unit.morale, unit.full)
        if unit.order is State.CAPTURED:
            return worth - self.capture_worth(unit)
        return worth - _ROUT * self.hit_worth if unit.routed else worth

    def fire_value(self, unit: Unit, distance: int) -> int:
        """A unit's fire at a distance, before anything modifies it; 0 if that is out of range."""
        if isinstance(unit.fire, int):
            return unit.fire if distance == 1 and not unit.is_cavalry else 0
        return next(
            (fire for fire, most in zip(unit.fire, self.figures.gun_ranges, strict=True) if distance <= most), 0
        )

    def fire(self, unit: Unit, stance: Stance, target: Stance) -> float:
        """The factors of a unit's fire from a stance, supposing that it bears."""
        grid = self.field.grid
        factors = float(self.fire_value(unit, grid.distance(stance.at, target.at)))
        if not factors:
            return 0
        if stance.formation in CRAMPED:
            factors *= self.cramped
        if target.formation in CRAMPED or not any(map(target.fronts, grid.hexsides_toward(target.at, stance.at))):
            factors *= self.dense
        return factors * self.cover if self.is_sheltered(target.at, stance.at) else factors

    def strike(self, unit: Unit, target: Unit, formation: Formation, sheltered: bool) -> float:
        """The factors of a unit's strike in melee at a target in some formation, by their arms alone."""
        if unit.is_cavalry and formation is Formation.SQUARE:
            return unit.melee * self.against_square
        if unit.is_cavalry and target.is_infantry and not sheltered:
            return unit.melee * self.against_infantry
        return unit.melee

    def assault(self, unit: Unit, origin: Hex, target: Unit, stance: Stance) -> float:
        """The factors of a unit's assault from a hex, on a target in a stance."""
        sheltered = self.is_sheltered(stance.at, origin)
        factors = self.strike(unit, target, stance.formation, sheltered)
        if not stance.fronts(self.field.grid.hexsides_toward(stance.at, origin)[0]):
            factors *= self.flank
        return factors * self.cover if sheltered else factors

    def _hits(self, factors: int) -> list[tuple[int, float]]:
        """Each number of hits that so many factors can give, with its chance."""
        counts = Counter((factors + die - 1) // self.figures.factors_a_hit for die in _FACES)
        return [(hits, count / len(_FACES)) for hits, count in counts.items()]

    def _struck(self, nerve: Nerve, hits: int) -> Shot:
        """The likely result of so many hits."""
        if not hits:
            return Shot(0, 0)
        if hits >= nerve.morale:
            return Shot(self.worth(nerve.morale, nerve.full), 1)
        needed = nerve.morale - hits + nerve.bonus
        fails, routs = _chance_over(needed), _chance_over(needed + self.field.tables.morale.retire_margin)
        return Shot(self.hit_worth * (hits + _RETIREMENT * (fails - routs) + _ROUT * routs), fails)

    def _shot(self, factors: int, target: Nerve) -> Shot:
        results = [(self._struck(target, hits), chance) for hits, chance in self.hits(factors)]
        return Shot(
            sum(result.harm * chance for result, chance in results),
            sum(result.dislodges * chance for result, chance in results),
        )

    def _clash(self, attack: int, defence: int, attacker: Nerve, defender: Nerve) -> Clash:
        wins = sum(p * q for dealt, p in self.hits(attack) for taken, q in self.hits(defence) if dealt > taken)
        return Clash(self.shot(attack, defender).harm - self.shot(defence, attacker).harm, wins)
