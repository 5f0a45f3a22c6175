"""The general's quick estimate of an attack. It is for choosing among thousands; `Odds` has the exact figures."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.tables import FACES, Result
from pbem.rules.common.odds_table.model.units import Unit, strength_of

Chances = Mapping[Result, float]


class Post(NamedTuple):
    """A unit's part in an attack."""

    unit: Unit
    at: Hex
    on_the_move: bool = False
    """Whether its move and its attack are one order, as in a charge."""


@cache
def number(figure: int | str) -> float:
    """The value of a table's figure, which may be a fraction in quotes."""
    return float(Fraction(figure))


class Forecast:
    """Estimates attacks by the side that is to move. A rule set's subclass adds its own tables."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.throw = cache(self._throw)
        self.force = cache(self._force)
        self.strength = cache(self._strength)
        self._wall = cache(self._wall_between)

    def _strength(self, name: Hex) -> int:
        """The strength of the enemy in a hex, or a guess at it."""
        return strength_of(self.field.troops(name))

    def allowance(self, name: Hex) -> int:
        """The movement points of the enemy in a hex, or a guess at them."""
        return min(unit.move for unit in self.field.troops(name))

    def may_attack_on_the_move(self, unit: Unit, name: Hex) -> bool:
        return False

    def is_close(self, post: Post, name: Hex) -> bool:
        """Whether an attacker touches the target, and so shares in the result."""
        return post.at in self.field.ground.touching(name)

    def range_factor(self, distance: int) -> float:
        """What the strength of guns is multiplied by at a distance that is within their range."""
        return 1

    def chances(self, targets: Sequence[Hex], party: Collection[Post]) -> Chances:
        """The chance of each result of an attack on these hexes."""
        attack = sum(self.force(post.unit, post.at, targets[0]) for post in party)
        defence = sum(self.strength(name) * self.cover(name, party) for name in targets)
        return self.throw(round(attack), int(defence), self.shift(targets, party))

    def shift(self, targets: Sequence[Hex], party: Collection[Post]) -> int:
        """The columns by which an attack is shifted."""
        terms, score, side = self.field.setting.demoralisation, self.field.position.score, self.field.side
        if not terms:
            return 0
        attacking = terms.attack if score[side].demoralised else 0
        return attacking + (terms.defence if score[self.field.setting.opponent(side)].demoralised else 0)

    def cover(self, name: Hex, party: Iterable[Post]) -> float:
        """What the defence of a hex is multiplied by, against these attackers."""
        walls = (self._wall(post.at, name) for post in party)
        return max(number(self.field.ground.effects(name).defence), min(walls, default=1))

    def _wall_between(self, at: Hex, name: Hex) -> float:
        """What the defence of a hex is multiplied by, for the hexside that an attack from another comes through."""
        field, defender = self.field, self.field.setting.opponent(self.field.side)
        outside = (field.grid.neighbours(name).get(hour) for hour in field.grid.hexsides_toward(name, at))
        sides = (side for each in outside if each for side in field.ground.crossed(each, name).values())
        return max((number(side.defence) for side in sides if defender in (side.shelters or [defender])), default=1)

    def _force(self, unit: Unit, at: Hex, name: Hex) -> float:
        """What a unit counts for, if it attacks one hex from another."""
        if (distance := self.field.grid.distance(at, name)) > 1:
            factor = self.range_factor(distance)
        else:
            factor = min((number(side.attack) for side in self.field.ground.crossed(at, name).values()), default=1)
        return max(int(unit.strength * factor), 1)

    def _throw(self, attack: int, defence: int, shift: int = 0) -> Chances:
        """The chance of each result of one die, for these strengths."""
        return self.on_column(self.field.tables.combat.column(attack, defence, shift))

    def on_column(self, column: str) -> Chances:
        counts = Counter(self.field.tables.combat.result(column, face) for face in FACES)
        return {result: count / len(FACES) for result, count in counts.items()}
