"""What the general in Borodino has beyond that of any odds-table game: it reckons with charges and long range."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from itertools import product

from pbem.board.hexes import Hex
from pbem.rules.borodino.position import CHARGES, Field
from pbem.rules.borodino.strengths import square_needs
from pbem.rules.common.odds_table.model.tables import FACES, Result
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.players import forecast, general
from pbem.rules.common.odds_table.players.forecast import Chances, Post, number


def _mixed(*cases: tuple[float, Chances]) -> Chances:
    """The chances over several cases, each given with its own chance."""
    total: dict[Result, float] = defaultdict(float)
    for weight, chances in cases:
        for result, chance in chances.items():
            total[result] += weight * chance
    return dict(total)


class Forecast(forecast.Forecast):
    field: Field

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._charge = cache(self._charge_on)

    def range_factor(self, distance: int) -> float:
        tables = self.field.tables
        return 1 if distance <= tables.combat.gun_range else number(tables.long_range.factor)

    def may_attack_on_the_move(self, unit: Unit, name: Hex) -> bool:
        field = self.field
        if CHARGES not in field.play.options or not unit.is_cavalry or not unit.at:
            return False
        return unit.at not in field.zones(unit.side) and field.grid.distance(unit.at, name) <= unit.move // 2

    def chances(self, targets: Sequence[Hex], party: Collection[Post]) -> Chances:
        name, chargers = targets[0], [post for post in party if post.on_the_move]
        if not chargers or len(targets) > 1:
            return super().chances(targets, party)
        supports = [post for post in party if not post.on_the_move]
        charge, support = (sum(self.force(p.unit, p.at, name) for p in posts) for posts in (chargers, supports))
        charge *= number(self.field.tables.charges.factor)
        return self._charge(name, round(charge), round(support), self.cover(name, party), self.shift(targets, party))

    def _charge_on(self, name: Hex, charge: int, support: int, cover: float, shift: int) -> Chances:
        """The chances of a charge and its support, on a defender who takes his throw (gibson-1.3 to gibson-2.4)."""
        defender, strength = self.field.troops(name)[0], self.strength(name)

        def throw(attack: int, factor: float = 1) -> Chances:
            return self.throw(attack, int(max(round(strength * factor), 1) * cover), shift) if attack else {}

        if defender.is_infantry:
            square = sum(face >= square_needs(self.field, defender) for face in FACES) / len(FACES)
            in_square = self._combined(throw(charge, 2), throw(support, 0.5))
            return _mixed((square, in_square), (1 - square, self._combined(throw(charge, 0.5), throw(support))))
        if not defender.is_guns:
            return self._combined(throw(charge), throw(support))
        canister = dict(self.on_column(self.field.tables.canister_column))
        stopped = canister.pop(Result.AR, 0)
        return _mixed((stopped, throw(support) or {Result.AR: 1}), (1, self._combined(canister, throw(charge))))

    def _combined(self, first: Chances, second: Chances) -> Chances:
        if not second:
            return first
        table = self.field.tables.combined
        return _mixed(*((first[a] * second[b], {table.result(a, b): 1}) for a, b in product(first, second)))


class Adviser(general.Adviser):
    forecast_type = Forecast
