"""What a unit may do and suffer where it ends its move, until its side's next turn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from pbem.board.facing import hours_apart
from pbem.board.hexes import Hex
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.fire.sight import blocked_at
from pbem.rules.la_bataille.fire.volleys import range_of
from pbem.rules.la_bataille.formation.fronts import Aspect, arcs, faces
from pbem.rules.la_bataille.model.knowledge import TYPICAL
from pbem.rules.la_bataille.model.units import Cohesion, Formation, Readiness, Unit, opponent
from pbem.rules.la_bataille.movement.stances import Stance
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.players.reckoning import TYPICAL_VOLLEY, Onset, Reckoner

FAR = 20
"""An enemy who is as far off as this is not minded."""
_BATTALION = TYPICAL[Arm.INFANTRY]["melee"]
_PRESENCE = (1, 1, 1, 0.95, 0.8, 0.6, 0.4, 0.15)
"""By distance, how much a battalion counts toward the fight for a hex."""
_LARGEST_ASSAULT = 3.5
"""In battalions."""
_CONCENTRATION = 1.5
_ASSAULTED = 0.6
"""The chance that the enemy makes an assault that would pay."""
_CHARGED = 0.33
"""The chance that nearby cavalry makes a charge that would pay."""
_SHELTER = 5
"""So many battalions near a hex halve the danger of a charge on it."""
_FULL_CHARGE = 6
"""Beyond this distance, turns and bad ground make a charge ever less likely."""
_OPEN_FLANK = 0.2
"""The chance that an assault finds a flank hex that no friend covers."""
_VOLLEYS = 1.7
"""How often neighbours fire at each other in a turn. It would be twice, if both stayed."""
_GUNS_ATTENTION = 0.4
"""The chance that a distant battery picks this target."""


class Dangers:
    """The enemy's reach over the map, and the side's own support, kept up to date as its units are placed."""

    def __init__(self, reckoner: Reckoner) -> None:
        self.reckoner = reckoner
        self.field = field = reckoner.field
        self.grid, self.side = field.grid, field.side
        self.foes = field.on_map(opponent(field.side))
        steady = [foe for foe in self.foes if not foe.routed]
        self._riders = [foe for foe in steady if foe.is_cavalry and foe.readiness is Readiness.FRESH]
        self._batteries = [foe for foe in steady if foe.formation is Formation.UNLIMBERED]
        self._nearest = self._nearest_of([name for foe in steady for name in foe.hexes])
        self._around = cache(self._presence_around)
        self._hostile: defaultdict[Hex, float] = defaultdict(float)
        for foe in steady:
            for name, battalions in self._presence_of(foe).items():
                self._hostile[name] += battalions
        self._counted: dict[Unit, dict[Hex, float]] = {}
        self._friendly: defaultdict[Hex, float] = defaultdict(float)
        self._assaulted = cache(self._assault_on)
        self._chargers = cache(self._riders_near)
        self._charged = cache(self._charge_by)
        self._shelled = cache(self._guns_on)
        self.foes_near = cache(self._foes_near)
        self.is_in_a_charges_reach = cache(self._is_in_a_charges_reach)

    def _nearest_of(self, hexes: Sequence[Hex]) -> dict[Hex, tuple[int, Hex]]:
        """For each hex that is not far from these, the distance to the nearest, and which that is."""
        nearest, frontier = {name: (0, name) for name in hexes}, list(hexes)
        for here in frontier:
            distance, source = nearest[here]
            for there in self.grid.neighbours(here).values() if distance < FAR else ():
                if there not in nearest:
                    nearest[there] = distance + 1, source
                    frontier.append(there)
        return nearest

    def gap(self, name: Hex) -> int:
        """The distance from a hex to the nearest unrouted enemy."""
        return self._nearest[name][0] if name in self._nearest else FAR

    def nearest_foe(self, name: Hex) -> Hex | None:
        return self._nearest[name][1] if name in self._nearest else None

    def _foes_near(self, name: Hex, radius: int) -> list[tuple[int, Hex]]:
        """The enemy's hexes within a radius, the nearest first, each after its distance."""
        hexes = {(self.grid.distance(name, there), there) for foe in self.foes for there in foe.hexes}
        return sorted(each for each in hexes if each[0] <= radius)

    def _presence_around(self, name: Hex) -> dict[Hex, float]:
        near = self.grid.within(name, len(_PRESENCE) - 1)
        return {there: _PRESENCE[self.grid.distance(name, there)] for there in near}

    def _presence_of(self, unit: Unit) -> dict[Hex, float]:
        """By hex, the battalions that a unit counts as in a fight there. Only infantry in good order counts."""
        if not (unit.at and unit.is_infantry and unit.order is Cohesion.GOOD):
            return {}
        size = self.reckoner.strength(unit, Formation.COLUMN) / _BATTALION
        return {name: size * presence for name, presence in self._around(unit.at).items()}

    def muster(self) -> None:
        """Count all the side's units afresh as support, where they now stand."""
        self._counted.clear()
        self._friendly.clear()
        for unit in self.field.on_map(self.side):
            self.count(unit)

    def count(self, unit: Unit) -> None:
        """Count one of the side's units as support where it now stands, and no longer where it stood."""
        for name, battalions in self._counted.get(unit, {}).items():
            self._friendly[name] -= battalions
        self._counted[unit] = self._presence_of(unit)
        for name, battalions in self._counted[unit].items():
            self._friendly[name] += battalions

    def _support(self, unit: Unit, name: Hex) -> float:
        """The friendly battalions near a hex, other than this unit."""
        own = self._counted[unit].get(name, 0) if unit in self._counted else 0
        return max(self._friendly.get(name, 0) - own, 0)

    def aspect(self, unit: Unit, end: Stance, other: Hex) -> Aspect:
        """Which side a unit would show to a hex."""
        own = min(end.hexes, key=lambda name: self.grid.distance(name, other)) if end.wing else end.at
        off = min(hours_apart(end.facing, hour) for hour in self.grid.hexsides_toward(own, other))
        front, flank = arcs(unit.arm, unit.weight, end.formation)
        return Aspect.FRONT if off <= front else Aspect.FLANK if off <= flank else Aspect.REAR

    def _is_in_a_charges_reach(self, name: Hex) -> bool:
        """Whether any enemy cavalry, rested or not, is near enough to charge a hex."""
        riders = (foe for foe in self.foes if foe.is_cavalry and not foe.routed)
        return any(self.grid.distance(rider.hex, name) <= self._charge_reach(rider) for rider in riders)

    def _charge_reach(self, rider: Unit) -> int:
        return rider.move + self.field.tables.charge.bonus + 1

    def in_general(self, unit: Unit, name: Hex, formation: Formation) -> float:
        """The harm that a unit may expect in a hex, before its facing and its neighbours are known."""
        attackers = self._attackers(unit, name)
        harm = self._assaulted(unit, formation, attackers, Aspect.FRONT) if attackers else 0
        return harm + self._charge_on(unit, formation, name)

    def of(self, unit: Unit, end: Stance) -> float:
        """The harm that a unit may expect from fire, assault and charge, if it ends its move so."""
        if self.gap(end.at) >= FAR:
            return 0
        formation, flanked = end.formation, self._chance_of_flanking(unit, end)
        friends = (friend for friend in self.field.troops(end.at, self.side) if friend is not unit)
        escort = next((friend for friend in friends if friend.is_infantry), None) if unit.is_guns else None
        if escort:  # guns share the fate of their infantry
            return 2 * self.in_general(escort, end.at, escort.formation)
        attackers, harm = self._attackers(unit, end.at), self._fire_on(unit, end)
        for side, likelihood in ((Aspect.FRONT, 1 - flanked), (Aspect.FLANK, flanked)):
            if likelihood:
                harm += likelihood * self._assaulted(unit, formation, attackers, side)
        return harm + self._charge_on(unit, formation, end.at, end)

    def to_the_army(self) -> float:
        """The harm that the side's unrouted troops may expect as they stand."""
        self.muster()
        troops = (unit for unit in self.field.on_map(self.side) if not (unit.routed or self.field.inside_carre(unit)))
        return sum(self.of(unit, Mover(self.field, unit).start()) for unit in troops)

    def _attackers(self, unit: Unit, name: Hex) -> float:
        """The battalions that may assault a hex, to the nearest quarter. Friends near it draw off their share."""
        hostile = self._hostile.get(name, 0)
        if not hostile:
            return 0
        attackers = min(hostile, _CONCENTRATION * hostile / (1 + self._support(unit, name)) ** 0.6, _LARGEST_ASSAULT)
        return round(4 * attackers) / 4

    def _chance_of_flanking(self, unit: Unit, end: Stance) -> float:
        foe = self.nearest_foe(end.at)
        if foe is None or end.formation is Formation.CARRE:
            return 0
        near = [name for _, name in self.foes_near(end.at, 2)] or [foe]
        turned = sum(self.aspect(unit, end, name) is not Aspect.FRONT for name in near)
        front, flank = arcs(unit.arm, unit.weight, end.formation)
        around = self.grid.neighbours(end.at).items()
        flanks = (name for hour, name in around if front < hours_apart(end.facing, hour) <= flank)
        gaps = sum(not self.field.troops(name, self.side) or name == unit.at for name in flanks)
        return min(_OPEN_FLANK * gaps + turned / len(near), 1)

    def _assault_on(self, unit: Unit, formation: Formation, attackers: float, side: Aspect) -> float:
        """The harm from an assault by so many battalions. The enemy makes none that would not pay."""
        reckoner = self.reckoner
        model = next((foe for foe in self.foes if foe.is_infantry and foe.order is Cohesion.GOOD), None)
        if not (attackers and model):
            return 0
        number, one = max(attackers, 1), reckoner.party(model, Formation.COLUMN)
        stack = one._replace(
            strength=number * _BATTALION * (1 + reckoner.multiplier(side)) / 2,
            increments=number * model.full,
            prices=one.prices._replace(beaten=one.prices.beaten * number / 2),
        )
        gain = reckoner.assault([stack], reckoner.party(unit, formation), unit, formation, side)
        if formation is Formation.SKIRMISH or unit.is_cavalry:  # they may retire
            gain /= 4
        return _ASSAULTED * min(attackers, 1) * max(gain, 0)

    def _riders_near(self, name: Hex) -> list[tuple[Unit, int, float]]:
        """The two fresh regiments likeliest to charge a hex, each with its run and the chance that it does."""
        found = []
        for rider in self._riders:
            distance = self.grid.distance(rider.hex, name)
            likelihood = 1 - max(distance - _FULL_CHARGE, 0) / max(self._charge_reach(rider) - _FULL_CHARGE, 1)
            if likelihood > 0:
                found.append((rider, min(distance, _FULL_CHARGE), _CHARGED * likelihood))
        return sorted(found, key=lambda each: self.grid.distance(each[0].hex, name))[:2]

    def _charge_by(self, rider: Unit, unit: Unit, onset: Onset) -> float:
        return max(self.reckoner.charge(rider, unit, self.reckoner.party(unit, onset.formation), onset), 0)

    def _charge_on(self, unit: Unit, formation: Formation, name: Hex, end: Stance | None = None) -> float:
        """The harm from the worst charge that could reach a hex. Without a stance, the unit is thought to face it."""
        worst = 0.0
        for rider, distance, likelihood in self._chargers(name):
            rough = self.field.ground.is_rough(name)
            front, flank = (
                self._charged(rider, unit, Onset(formation, rough, distance, side))
                for side in (Aspect.FRONT, Aspect.FLANK)
            )
            is_turned = end and rider.at != name and self.aspect(unit, end, rider.hex) is not Aspect.FRONT
            worst = max(worst, likelihood * (flank if is_turned else front + _OPEN_FLANK * (flank - front)))
        return worst / (1 + self._support(unit, name) / _SHELTER)  # friends hinder and distract the cavalry

    def _guns_on(self, name: Hex) -> list[float]:
        """The fire of each distant battery that has a hex in range and in front."""
        distances = ((guns, self.grid.distance(guns.hex, name)) for guns in self._batteries)
        return [
            self.reckoner.firepower(guns, guns.formation, distance)
            for guns, distance in distances
            if 1 < distance <= range_of(self.field, guns) and faces(self.grid, guns, name)
        ]

    def _fire_on(self, unit: Unit, end: Stance) -> float:
        reckoner, field = self.reckoner, self.field

        def harm(fire: float, formation: Formation = end.formation) -> float:
            return reckoner.volley(fire, unit, formation, end.at)

        total = _GUNS_ATTENTION * sum(map(harm, self._shelled(end.at)))
        in_contact = [name for name in end.hexes if self.gap(name) == 1]
        for foe in dict.fromkeys(foe for name in in_contact for foe in field.foes_beside(name, self.side)):
            volleys = _VOLLEYS if any(faces(self.grid, foe, name) for name in end.hexes) else _VOLLEYS / 4
            others = sum(friend is not unit for friend in field.foes_touching(foe))
            total += volleys * harm(reckoner.firepower(foe, foe.formation, 1)) / (1 + others)
        total += min(self._attackers(unit, end.at), 1) * harm(TYPICAL_VOLLEY) / 2
        return total + end.shots * harm(TYPICAL_VOLLEY, Formation.COLUMN)

    def fire_from(self, unit: Unit, end: Stance) -> float:
        """The harm that a unit may expect to do by fire, if it ends its move so."""
        if not unit.is_guns and self.gap(end.at) > self.field.tables.fire.skirmish_range + 1:
            return 0
        friends = (friend for friend in self.field.troops(end.at, self.side) if friend is not unit)
        if unit.is_cavalry or (unit.is_infantry and any(friend.is_infantry for friend in friends)):
            return 0
        return sum(max(self._volleys(unit, end, own), default=0) for own in end.hexes)

    def _volleys(self, unit: Unit, end: Stance, own: Hex) -> Iterator[float]:
        """The harm that one hex of a unit could do to each of the nearest targets that it can see."""
        reckoner, figures = self.reckoner, self.field.tables.fire
        if not reckoner.firepower(unit, end.formation, 1):
            return
        reach = range_of(self.field, unit) if unit.is_guns else figures.skirmish_range
        for distance, name in self.foes_near(own, reach)[:6] if self.gap(own) <= reach else ():
            fire = reckoner.firepower(unit, end.formation, distance, len(end.hexes))
            in_front = fire and distance and self.aspect(unit, end, name) is Aspect.FRONT
            if in_front and (distance == 1 or not blocked_at(self.field, own, name)):
                top = self.field.foes(name, self.side)[0]
                yield (_VOLLEYS if distance == 1 else 1) * reckoner.volley(fire, top, top.formation, name)
