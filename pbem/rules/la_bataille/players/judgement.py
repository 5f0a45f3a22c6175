"""The purposeful player's rules of thumb. Worth is counted in rough fractions of a battalion."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from random import Random

from pbem.board.hexes import Hex
from pbem.rules.la_bataille.charge.carre import hindrance
from pbem.rules.la_bataille.charge.routes import is_straight
from pbem.rules.la_bataille.fire.volleys import aim, bears, range_of
from pbem.rules.la_bataille.formation.fronts import Aspect, aspect
from pbem.rules.la_bataille.melee.assaults import reaches
from pbem.rules.la_bataille.melee.odds import ATTACKER, DEFENDER, melee_column, pre_melee_modifiers
from pbem.rules.la_bataille.model.dice import ROLLS
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import MP
from pbem.rules.la_bataille.model.units import Cohesion, Formation, Unit, opponent
from pbem.rules.la_bataille.movement.limbering import first_limbering
from pbem.rules.la_bataille.movement.stances import Stance

_AN_INCREMENT = 0.2
_A_HEX_NEARER = 0.05
_FAR = 99


class Judgement:
    """Weighs hexes, stances and attacks for one commander's units, on the field as he imagines it."""

    def __init__(self, field: Field, units: Sequence[Unit], stream: Random) -> None:
        self.field = field
        self.grid = field.grid
        self.units = units
        self.random = stream
        self.foes = field.on_map(opponent(field.side))
        self.steady_foes = sorted({name for foe in self.foes if not foe.routed for name in foe.hexes})
        self.objectives = {each.at: each for each in field.setting.victory.objectives.values()}
        self.gap = cache(self._gap)
        self._foes_from = cache(self._rank_foes)
        self.goals = self._share_out()

    def _gap(self, name: Hex) -> int:
        """The distance from a hex to the nearest unrouted enemy."""
        return min((self.grid.distance(name, foe) for foe in self.steady_foes), default=_FAR)

    def nearest_foes(self, unit: Unit, most: int, within: int = _FAR, at: Hex | None = None) -> list[Hex]:
        return [name for distance, _, name in self._foes_from(at or unit.origin)[:most] if distance <= within]

    def _rank_foes(self, here: Hex) -> list[tuple[int, bool, Hex]]:
        return sorted({(self.grid.distance(here, name), foe.routed, name) for foe in self.foes for name in foe.hexes})

    def menaced(self, name: Hex, within: int = 2) -> bool:
        """Whether enemy cavalry is within so many hexes."""
        riders = (foe for foe in self.foes if foe.is_cavalry and not foe.routed)
        return any(self.grid.distance(name, foe.hex) <= within for foe in riders)

    def stake(self, name: Hex) -> float:
        """The worth of holding a hex, if it is an objective."""
        return min(self.objectives[name].points, 5) / 10 if name in self.objectives else 0

    def _share_out(self) -> dict[Unit, Hex]:
        """Each unit's goal: the objective that most needs it, being valuable, near, contested and not yet crowded."""
        grid, sent = self.grid, dict.fromkeys(self.objectives, 0)

        def need(unit: Unit, name: Hex) -> float:
            objective = self.objectives[name]
            wanted = sum(grid.distance(name, foe) <= 7 for foe in self.steady_foes)
            if objective.holder != unit.side:
                wanted += 2
            elif self.gap(name) <= 14:
                wanted += 1
            crowding = max(sent[name] + 1 - wanted, 0)
            distaste = 1 + 2 * crowding + (0 if wanted else 9)
            return (objective.points + 3) / (grid.distance(unit.origin, name) + 6) / distaste

        goals = {}
        for unit in sorted(self.units, key=lambda u: min((grid.distance(u.origin, o) for o in sent), default=0)):
            if sent:
                goals[unit] = max(sorted(sent), key=lambda name: need(unit, name))
                if unit.is_infantry and not unit.routed:
                    sent[goals[unit]] += 1
            else:
                goals[unit] = (self.nearest_foes(unit, 1) or [unit.origin])[0]
        return goals

    def still_to_go(self, unit: Unit, name: Hex) -> float:
        cost = self.field.ground.costs_to(self.goals[unit], unit.arm, False).of(name) if name else None
        return _FAR if cost is None else cost / MP

    def urgency(self, unit: Unit) -> float:
        return self.grid.distance(unit.origin, self.goals[unit])

    def post_for(self, leader: Unit) -> Hex:
        """The hex for a leader: with troops of his own that are near the fight, the shaken first."""
        here = leader.origin
        troops = [u for u in self.units if u.at and not u.is_leader and not self.field.inside_carre(u)]

        def demerit(unit: Unit) -> float:
            led = any(other is not leader for other in self.field.leaders(unit.hex, unit.side))
            drawbacks = [
                (unit.command != leader.command, 8),
                (led, 6),
                (unit.is_guns, 3),
                (unit.routed, 4),
                (self.gap(unit.hex) <= 1, 3 * leader.rank),  # the senior keep out of the musketry
            ]
            apart = sum(weight for applies, weight in drawbacks if applies)
            total = apart + self.gap(unit.hex) + self.grid.distance(here, unit.hex) / 3
            return total - 3 if unit.disordered else total

        return min(troops, key=demerit).hex if troops else here

    def station(self, unit: Unit) -> Hex:
        """The hex for cavalry: an objective that lies open, or else open ground a charge away from the enemy."""
        field, goal, here = self.field, self.goals[unit], unit.origin
        if goal in self.objectives and self.objectives[goal].holder != unit.side and self.gap(goal) > 2:
            return goal
        spots = [
            name
            for name in self.grid.within(goal, 7)
            if not field.ground.is_rough(name) and (name == here or not field.occupied(name))
        ]

        def demerit(name: Hex) -> float:
            return (
                2 * abs(min(self.gap(name), 9) - 5)
                + self.grid.distance(name, here) / 3
                + self.grid.distance(name, goal) / 2
            )

        return min(spots, key=demerit, default=here)

    @contextmanager
    def _supposing(self, unit: Unit, end: Stance) -> Iterator[None]:
        """Put a unit as a planned move would leave it, for the length of the block."""
        with self.field.always_undone([unit]):
            self.field.put(unit, end.at, end.wing)
            unit.facing, unit.formation = end.facing, end.formation
            yield

    def _melee(self, attackers: Sequence[Unit], name: Hex) -> float:
        """How much likelier the chart is to drive off the defender than the attacker."""
        field = self.field
        odds = melee_column(field, attackers, field.foes(name, field.side))
        results = [field.tables.melee_chart.cell(odds, roll) for roll in ROLLS]
        won, lost = (sum(result.startswith(side) for result in results) for side in "DA")
        return (won - lost) / len(ROLLS)

    def _holds(self, unit: Unit, modifier: int) -> float:
        """The chance that a unit passes a morale check."""
        modifier -= {Cohesion.DISORDERED: 3, Cohesion.ROUTED: 6}.get(unit.order, 0)
        if unit.increments * 2 <= unit.full:
            modifier -= 6
        return min(max(sum(roll > unit.morale for roll in ROLLS) + modifier, 0), len(ROLLS)) / len(ROLLS)

    def assault(self, attackers: Sequence[Unit], name: Hex) -> float:
        """The worth of an assault by these units on a hex."""
        field = self.field
        defenders = field.foes(name, field.side)
        theirs = ours = 1.0
        if defenders[0].is_infantry:
            attack, defence = (
                sum(modifier.value for modifier in pre_melee_modifiers(field, attackers, defenders, whose))
                for whose in (ATTACKER, DEFENDER)
            )
            ours = self._holds(attackers[0], attack)
            theirs = 1.0 if defenders[0].formation is Formation.GENERAL else self._holds(defenders[0], defence)
        return 1 - theirs + theirs * (ours * self._melee(attackers, name) - (1 - ours)) + self.stake(name) / 2

    def charge(self, unit: Unit, end: Stance, name: Hex) -> float:
        """The worth of a charge on a hex that ends in this stance."""
        top = self.field.foes(name, unit.side)[0]
        with self._supposing(unit, end):
            unit.marks.straight = is_straight(self.field, end.path()) and not top.is_cavalry
            worth = self._melee([unit], name)
            taken_unawares = self.field.premier and hindrance(self.field, name, unit)
        if top.is_infantry and top.order is Cohesion.GOOD and not (self.field.ground.is_rough(name) or taken_unawares):
            forms = (0.4, 0.5, 0.7, 0.8)[min(self.grid.distance(unit.hex, name), 4) - 1]
            if unit.lancers:
                forms -= 0.25
            worth = (1 - forms) - 0.3 * forms
        elif not top.is_cavalry and not top.routed:
            worth += (1 - worth) * (1 - self._holds(top, 0))
        supports = sum(not foe.routed for foe in self.field.foes_beside(end.at, unit.side)) - 1
        return worth - 0.1 * (end.shots + supports) + self.random.uniform(-0.15, 0.2)

    def promise(self, unit: Unit, end: Stance) -> float:
        """A cheap first measure of where a move ends: the lower, the better."""
        wanted = 3 if unit.is_guns else 4 if unit.disordered else 1
        return self.still_to_go(unit, end.at) / 2 + abs(self.gap(end.at) - wanted) + 2 * end.shots + end.spent / 8

    def _losses(self, firer: Unit, name: Hex) -> float:
        """Roughly the increments that a unit's fire would cost the enemy in a hex."""
        field = self.field
        shot = aim(field, [firer], field.foes(name, firer.side)[0], name) if bears(field, firer, name) else None
        return min(float(shot.attack) / shot.defence / 3, 2) if shot else 0

    def stance(self, unit: Unit, end: Stance) -> float:
        """The worth of ending a move so: what it could do, less what it would suffer, and how far it has come."""
        field = self.field
        with self._supposing(unit, end):
            near = self.nearest_foes(unit, 4, within=range_of(field, unit))
            given = max((self._losses(unit, name) for name in near), default=0)
            beside = field.foes_touching(unit) + field.foes(end.at, unit.side)
            taken = sum(max(self._losses(foe, name) for name in end.hexes) for foe in beside)
            exposed = sum(
                aspect(self.grid, unit, name) is not Aspect.FRONT for name in self.nearest_foes(unit, 2, within=3)
            )
            assaults = [
                self._with_friends(unit, name) for name in near if not unit.disordered and reaches(field, unit, name)
            ]
        worth = _AN_INCREMENT * ((3 if unit.is_guns else 1.5) * given - taken - end.shots * 0.6) - 0.12 * exposed
        worth += max([0, *assaults]) * 0.6 if not field.foes(end.at, unit.side) else min(assaults, default=-1) - 0.3
        held = 2 * self.stake(end.at) if unit.is_infantry else 0
        worth += held + (0.04 if field.ground.is_rough(end.at) else 0)
        if unit.is_guns or unit.disordered:
            if end.path() or unit.disordered:
                worth -= 0.35 * max(3 - self.gap(end.at), 0)
        elif end.formation not in (Formation.CARRE, Formation.GENERAL) and self.menaced(end.at) and not beside:
            worth -= 0.2
        worth += {Formation.LINE: 0.04, Formation.ROAD: -0.15}.get(end.formation, 0)
        if end.wing and end.formation is Formation.LINE:
            worth += 0.04  # it covers more ground
        if field.premier and first_limbering(end):
            worth -= 0.1  # the roll may fail
        pull = _A_HEX_NEARER / (3 if unit.is_guns or unit.disordered else 1)
        return worth - pull * self.still_to_go(unit, end.at) + self.random.uniform(0, 0.03)

    def _with_friends(self, unit: Unit, name: Hex) -> float:
        friends = [u for u in self.field.foes_beside(name, opponent(unit.side)) if u is not unit and u.is_infantry]
        return self.assault(
            [unit, *(u for u in friends if u.order is Cohesion.GOOD and reaches(self.field, u, name))], name
        )
