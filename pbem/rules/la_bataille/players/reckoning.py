"""What the general expects of a volley, an assault or a charge, by the game's own tables.

Every harm is priced in one coin, in which the point for a destroyed unit is 1. The sums are quick and rough.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from statistics import fmean
from typing import NamedTuple

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Ratio
from pbem.rules.la_bataille.formation.fronts import Aspect
from pbem.rules.la_bataille.melee.odds import ATTACKER, DEFENDER
from pbem.rules.la_bataille.model.dice import ROLLS
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.tables import Cover, ascending, ratio
from pbem.rules.la_bataille.model.units import Cohesion, Formation, Readiness, Unit, Weight
from pbem.rules.la_bataille.morale.checks import own_modifiers

TYPICAL_VOLLEY = 10
"""The fire that is expected of a battalion whose formation is not yet known."""
_INCREMENT = 0.15
_DISORDER = 0.35
_ROUT = 0.7
_ABSENCE = 0.8
"""What the loss of a unit costs besides its point."""
_TURNS_TO_TELL = 4
"""With fewer turns left than this, harm that scores no point matters less."""
_LEAST_WEAR = 0.3


@cache
def share(figure: Ratio) -> float:
    """A figure of the tables, such as "1/2", as a number."""
    return float(Fraction(figure))


@cache
def rolls_up_to(highest: int) -> int:
    """How many of the 36 rolls are no higher than this one."""
    return bisect_right(ROLLS, highest)


def chance(rolls: float) -> float:
    """The chance of so many of the 36 rolls."""
    return min(max(rolls / len(ROLLS), 0), 1)


class Fortunes(NamedTuple):
    """What one side may expect of a column of the melee chart."""

    beaten: float
    routed: float
    taken: float
    increments: float
    checks: float


class Party(NamedTuple):
    """One stack in a melee, with the prices of what may befall it."""

    strength: float
    increments: float
    nerve: float
    """How many of the 36 rolls pass its morale check."""
    prices: Fortunes

    def loss(self, fortunes: Fortunes) -> float:
        return sum(odds * price for odds, price in zip(fortunes, self.prices, strict=True))


class Onset(NamedTuple):
    """How a charge finds its target."""

    formation: Formation
    rough: bool
    distance: int
    side: Aspect


def _fortunes(results: Sequence[str], whose: int) -> Fortunes:
    letter = "AD"[whose]
    losses = [result.split("/")[whose] for result in results if "/" in result]
    counts = [results.count(letter + fate) for fate in "DRS"]
    counts += [sum(int(loss.rstrip("*")) for loss in losses), sum("*" in loss for loss in losses)]
    return Fortunes(*(count / len(ROLLS) for count in counts))


class Reckoner:
    """Prices harm to the units of one field, as they were when first asked about."""

    def __init__(self, field: Field) -> None:
        self.field, self.tables = field, field.tables
        self.turns_left = field.setting.turns - field.play.place.turn + 1
        self.wear = min(max(self.turns_left / _TURNS_TO_TELL, _LEAST_WEAR), 1)
        self.destruction = min(field.setting.victory.unit, 1) + _ABSENCE * self.wear
        fire, melee = self.tables.fire_chart, self.tables.melee_chart
        self._fire_odds = [float(ratio(odds)) for odds in fire.columns]
        self._fire_losses = [fmean(column) for column in zip(*fire.rows.values(), strict=True)]
        self._gun_losses = [fmean(loss // 2 for loss in column) for column in zip(*fire.rows.values(), strict=True)]
        self._melee_odds = [float(ratio(odds)) for odds in melee.columns]
        self._melee_fortunes = [
            (_fortunes(column, ATTACKER), _fortunes(column, DEFENDER))
            for column in zip(*melee.rows.values(), strict=True)
        ]
        pre_melee = self.tables.pre_melee.odds
        self._pre_melee_odds = [float(ratio(odds)) for odds in ascending(pre_melee)]
        self._pre_melee = [pre_melee[odds] for odds in ascending(pre_melee)]
        self.nerve = cache(self._nerve)
        self.increment = cache(self._increment)
        self.party = cache(self._party)
        self.defences = cache(field.ground.defences)

    def _nerve(self, unit: Unit) -> int:
        """How many of the 36 rolls pass a unit's morale check."""
        modifiers = own_modifiers(self.field, unit) if unit.at else ()
        return len(ROLLS) - rolls_up_to(unit.morale) + sum(modifier.value for modifier in modifiers)

    def rout(self, unit: Unit, formation: Formation) -> float:
        """The price of a unit's rout. Unlimbered guns are lost by it."""
        if formation is Formation.UNLIMBERED:
            return self.destruction
        already = {Cohesion.GOOD: 0, Cohesion.DISORDERED: _DISORDER / 2, Cohesion.ROUTED: _ROUT - _INCREMENT}
        return (_ROUT - already[unit.order]) * self.wear

    def failure(self, unit: Unit, formation: Formation) -> float:
        """The price of a failed morale check."""
        is_routed_by_it = unit.is_cavalry or unit.order is not Cohesion.GOOD
        return self.rout(unit, formation) if is_routed_by_it else _DISORDER * self.wear

    def _increment(self, unit: Unit) -> float:
        """The price of one of a unit's increments, which is the higher the fewer are left."""
        return max(_INCREMENT * self.wear, self.destruction / max(unit.increments, 1) ** 1.5 * 0.8)

    def strength(self, unit: Unit, formation: Formation) -> float:
        """A unit's melee value, with the multipliers that go by its own state."""
        figures = self.tables.melee
        states = (
            (unit.disordered, figures.disordered),
            (unit.routed, figures.routed),
            (formation is Formation.SKIRMISH, figures.skirmish),
            (formation is Formation.ROAD, figures.road),
            (formation is Formation.LIMBERED, figures.limbered),
            (unit.readiness is Readiness.TIRED, figures.tired),
            (unit.readiness is Readiness.EXHAUSTED, figures.exhausted),
        )
        left = unit.melee * unit.increments / max(unit.full, 1)
        return left * prod(share(figure) for applies, figure in states if applies)

    def _party(self, unit: Unit, formation: Formation) -> Party:
        """A unit by itself in a melee."""
        increment, failure, rout = self.increment(unit), self.failure(unit, formation), self.rout(unit, formation)
        beaten = rout if formation is Formation.UNLIMBERED else failure + increment
        checked = chance(len(ROLLS) - self.nerve(unit)) * failure
        prices = Fortunes(beaten, min(rout + increment, self.destruction), self.destruction, increment, checked)
        return Party(self.strength(unit, formation), unit.increments, self.nerve(unit), prices)

    @staticmethod
    def stacked(parties: Sequence[Party], stake: float = 0) -> Party:
        """The units of one hex as one party, the top unit first. `stake` is the price of losing the hex."""
        top = parties[0]
        beaten, routed, taken = (stake + sum(party.prices[fate] for party in parties) for fate in range(3))
        prices = Fortunes(beaten, routed, taken, top.prices.increments, sum(party.prices.checks for party in parties))
        return Party(sum(p.strength for p in parties), sum(p.increments for p in parties), top.nerve, prices)

    def melee(self, strength: float, attacker: Party, defender: Party) -> float:
        """What an attack of this strength gains by the roll on the melee chart."""
        column = max(bisect_right(self._melee_odds, strength / max(defender.strength, 0.01)) - 1, 0)
        ours, theirs = self._melee_fortunes[column]
        return defender.loss(theirs) - attacker.loss(ours)

    def assault(self, stacks: Sequence[Party], defender: Party, top: Unit, formation: Formation, side: Aspect) -> float:
        """What stacks of infantry gain by an assault whose best comes on that `side` of the defender (pre-melee)."""
        whole = self.stacked(stacks)
        if not top.is_infantry:
            return self.melee(whole.strength, whole, defender)
        figures = self.tables.pre_melee
        column = max(bisect_right(self._pre_melee_odds, whole.increments / max(defender.increments, 1)) - 1, 0)
        pairs = [self._pre_melee[column], {Aspect.FLANK: figures.flank, Aspect.REAR: figures.rear}.get(side, (0, 0))]
        if formation is Formation.LINE:
            pairs.append(figures.line)
        attack, defence = map(sum, zip(*pairs, strict=True))
        stands = 1 if formation is Formation.GENERAL else chance(defender.nerve + defence)
        chances = [chance(stack.nerve + attack + figures.hit[ATTACKER] / 3) for stack in stacks]
        gain = -sum((1 - closes) * stack.prices.beaten for closes, stack in zip(chances, stacks, strict=True))
        for closing in product((True, False), repeat=len(stacks)):
            if strength := sum(stack.strength for stack, closes in zip(stacks, closing, strict=True) if closes):
                likelihood = prod(odds if closes else 1 - odds for odds, closes in zip(chances, closing, strict=True))
                gain += likelihood * self.melee(strength, whole, defender)
        return (1 - stands) * defender.prices.beaten + stands * gain

    def multiplier(self, side: Aspect) -> float:
        """What an attack on that side of its target is multiplied by."""
        figures = self.tables.melee
        return share({Aspect.FLANK: figures.flank, Aspect.REAR: figures.rear}.get(side, 1))

    def charge(self, rider: Unit, top: Unit, defender: Party, onset: Onset) -> float:
        """What a charge gains, if it is to pull up before a carré."""
        figures, (formation, rough, distance, side) = self.tables.melee, onset
        if formation is Formation.CARRE:
            return 0
        strength = self.strength(rider, rider.formation) * self.multiplier(side)
        if rough:
            strength *= share(figures.cavalry_into_general)
        if distance > self.tables.charge.straight and (not top.is_cavalry or top.readiness is not Readiness.FRESH):
            strength *= (1 + share(figures.straight_charge)) / 2
        if top.is_cavalry and {rider.weight, top.weight} == {Weight.HEAVY, Weight.LIGHT}:
            advantage = share(figures.heavy_against_light)
            strength *= advantage if rider.weight is Weight.HEAVY else 1 / advantage
        fought = self.melee(strength, self.party(rider, Formation.COLUMN), defender)
        if top.is_cavalry or top.routed:
            return fought
        fought -= self.volley(self.firepower(top, formation, 1), rider, Formation.COLUMN, rider.origin)
        if self.field.premier and formation is Formation.SKIRMISH:
            return fought if rough else defender.prices.routed
        sees_it = side is Aspect.FRONT or not self.field.premier
        if top.is_infantry and top.order is Cohesion.GOOD and sees_it and not rough:
            forms, keeps_together = self._carre_chances(rider, top, distance)
            return (1 - keeps_together) * defender.prices.routed + (keeps_together - forms) * defender.prices.beaten
        stands = chance(defender.nerve + sum(self._stand_modifiers(rider, side)))
        return (1 - stands) * defender.prices.routed + stands * fought

    def _carre_chances(self, rider: Unit, top: Unit, distance: int) -> tuple[float, float]:
        """The chances that charged infantry forms carré, and that it at least does not rout (carre-roll)."""
        figures, premier = self.tables.carre_roll, self.field.premier
        rows = figures.distances | (premier.carre.get(top.nation, {}) if premier else {})
        forms, disorders = rows[min((key for key in rows if int(key) >= distance), default=max(rows))]
        haste = figures.lancers if rider.lancers else figures.light if rider.weight is Weight.LIGHT else 0
        haste += figures.militia if top.militia else 0
        return chance(rolls_up_to(forms) - haste), chance(rolls_up_to(disorders) - haste)

    def _stand_modifiers(self, rider: Unit, side: Aspect) -> Iterable[int]:
        figures = self.tables.stand
        circumstances = (
            (side is Aspect.FLANK, figures.flank),
            (side is Aspect.REAR, figures.rear),
            (rider.lancers, figures.lancers),
            (rider.weight is Weight.HEAVY, figures.heavy),
        )
        return (figure for applies, figure in circumstances if applies)

    def firepower(self, unit: Unit, formation: Formation, distance: int, hexes: int = 1) -> float:
        """The fire from one of a unit's hexes, in a formation and at a distance (fire-value)."""
        figures, increments = self.tables.fire, unit.increments / hexes
        if unit.routed or unit.is_cavalry or formation in (Formation.ROAD, Formation.LIMBERED):
            return 0
        if unit.is_guns:
            part = next((share(part) for limit, part in figures.gun_ranges if distance <= limit), 0)
            fire = unit.fire * unit.increments / max(unit.full, 1) * part
        elif formation is Formation.SKIRMISH and distance <= figures.skirmish_range:
            fire = min(increments, figures.skirmish_increments) * unit.multiple
            fire *= share(figures.skirmish_at_range) if distance > 1 else 1
        elif distance > 1:
            return 0
        elif formation is Formation.LINE:
            fire = min(increments, figures.line_increments) * unit.multiple
        elif formation is Formation.CARRE:
            fire = increments * unit.multiple * share(figures.carre)
        else:
            fire = unit.fire
        return fire * share(figures.disorder) if unit.disordered else fire

    def volley(self, fire: float, target: Unit, formation: Formation, name: Hex) -> float:
        """The harm that so much fire does to a unit in a formation and a hex."""
        if not fire:
            return 0
        column = max(bisect_right(self._fire_odds, fire / self._defence(target, formation, name)) - 1, 0)
        losses = self._gun_losses if formation is Formation.UNLIMBERED else self._fire_losses
        prices = self.party(target, formation).prices
        return losses[column] * (prices.increments + prices.checks / (2 if target.is_infantry else 1))

    def _defence(self, target: Unit, formation: Formation, name: Hex) -> int:
        row = self.defences(name)
        cover: Cover = formation.value
        if target.routed:
            cover = "rout"
        elif target.disordered and not target.is_guns:
            cover = "disorder"
        elif target.is_cavalry and formation is not Formation.ROAD:
            cover = "cavalry"
        return row.get(cover) or row.get("general") or row["column"]
