"""Planning assaults: which brigades fall on which hex, and from where."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from pbem.board.hexes import Hex
from pbem.rules.great_redoubt.model.units import Formation, Unit
from pbem.rules.great_redoubt.players.appraisal import Appraisal
from pbem.rules.great_redoubt.players.odds import Nerve, Stance, stance_of
from pbem.rules.great_redoubt.players.stances import Stances

_RISK_AFTERWARDS = 0.75
"""How much of a hex's danger is left for an attacker, when the assault has shaken the enemy."""
_FIRE_BEFOREHAND = 0.75
"""How much an attacker's own fire adds. It may drive the target off, and is then better held."""
_GROUND_WON = 0.2
"""What winning a melee is worth in itself, in hits."""


class Approach(NamedTuple):
    """One way for a brigade to take part in an assault."""

    unit: Unit
    stance: Stance
    factors: float
    """Its factors, lessened by the chance that defensive fire drives it off."""
    cost: float
    """By how much the stance is worse than the best that the brigade could take otherwise."""


class Attack(NamedTuple):
    """A planned assault. The first approach leads it: that brigade takes the hits, and advances."""

    target: Hex
    approaches: list[Approach]
    gain: float

    @property
    def units(self) -> list[Unit]:
        return [way.unit for way in self.approaches]

    def leaves(self, ways: Iterable[Approach]) -> list[Approach]:
        """Those of these approaches whose brigades and hexes the assault does not use."""
        busy, filled = self.units, [way.stance.at for way in self.approaches]
        return [way for way in ways if way.unit not in busy and way.stance.at not in filled]


def assault_worth(appraisal: Appraisal, target: Hex, lead: Unit, origin: Hex, factors: float) -> float:
    """What an assault of so many factors is likely to gain, with any guns and objective that go with the hex."""
    odds, defenders = appraisal.odds, appraisal.field.foes(target, appraisal.side)
    sheltered, defence, prize = odds.is_sheltered(origin, target), 0.0, appraisal.stakes.get(target, 0)
    for foe in defenders:
        defence += odds.strike(foe, lead, Formation.COLUMN, sheltered) * (odds.routed if foe.routed else 1)
        if foe.formation is Formation.UNLIMBERED:
            prize += odds.capture_worth(foe)
    clash = odds.clash(int(factors), int(defence), Nerve(lead.morale, lead.full), odds.nerve(defenders[0]))
    return clash.gain + clash.wins * (prize + _GROUND_WON * odds.hit_worth)


class Assaults:
    """Chooses one plan's assaults, the most profitable first."""

    def __init__(self, stances: Stances, otherwise: Mapping[Unit, float]) -> None:
        """`otherwise` gives, for each brigade that may assault, the worth of its best stance if it does not."""
        self.stances, self.appraisal, self.field = stances, stances.appraisal, stances.field
        self.otherwise = otherwise
        self.comers: dict[Hex, list[Unit]] = {}
        for unit in otherwise:
            for name in self.appraisal.reach(unit).costs:
                self.comers.setdefault(name, []).append(unit)

    def choose(self) -> Iterator[Attack]:
        """The assaults. The caller moves the brigades of each before he asks for the next."""
        targets = dict.fromkeys(foe.hex for foe in self.appraisal.threats.foes)
        approaches = {target: list(self._approaches(target)) for target in targets}
        attacks = {target: self._best_attack(target, ways) for target, ways in approaches.items()}
        while worthwhile := [attack for attack in attacks.values() if attack.gain > 0]:
            chosen = max(worthwhile, key=lambda attack: attack.gain / sqrt(len(attack.approaches)))
            yield chosen
            del attacks[chosen.target]
            for target, attack in attacks.items():
                approaches[target] = chosen.leaves(approaches[target])
                if chosen.leaves(attack.approaches) != attack.approaches:
                    attacks[target] = self._best_attack(target, approaches[target])

    def _approaches(self, target: Hex) -> Iterator[Approach]:
        for _, name, _ in self.appraisal.threats.exits(target):
            for unit in self.comers.get(name, ()):
                if name == unit.at or self.field.has_room(unit, name):
                    formations = self.appraisal.formations_at(unit, name)
                    if formation := next((each for each in formations if each is not Formation.SQUARE), None):
                        yield self._approach(
                            unit, Stance(name, formation, self.appraisal.facing_at(name, target)), target
                        )

    def _approach(self, unit: Unit, stance: Stance, target: Hex) -> Approach:
        appraisal, odds = self.appraisal, self.appraisal.odds
        top = self.field.foes(target, unit.side)[0]
        factors = odds.assault(unit, stance.at, top, stance_of(top)) * (1 - appraisal.driven_off(unit, stance))
        worth = self.stances.promise(unit, [stance.at])[stance.at]
        worth += _FIRE_BEFOREHAND * odds.shot(int(odds.fire(unit, stance, stance_of(top))), odds.nerve(top)).harm
        worth -= self.stances.caution * _RISK_AFTERWARDS * appraisal.risk(unit, stance)
        return Approach(unit, stance, factors, self.otherwise[unit] - worth)

    def _best_attack(self, target: Hex, ways: Sequence[Approach]) -> Attack:
        """The best assault on a hex. It grows by the brigade that adds most, and is then cut back to its best size."""
        best = grown = Attack(target, [], 0)
        while ways:
            grown = max((self._joined(grown, way) for way in ways), key=lambda attack: attack.gain)
            best = max(best, grown, key=lambda attack: attack.gain)
            ways = grown.leaves(ways)
        return best

    def _joined(self, attack: Attack, way: Approach) -> Attack:
        """An assault with one more brigade. The freshest leads it, and of equals cavalry."""
        ways = sorted([*attack.approaches, way], key=lambda each: (-each.unit.morale, not each.unit.is_cavalry))
        factors, lead = sum(each.factors for each in ways), ways[0]
        worth = assault_worth(self.appraisal, attack.target, lead.unit, lead.stance.at, factors)
        return Attack(attack.target, ways, worth - sum(each.cost for each in ways))
