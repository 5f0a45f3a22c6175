"""What the general works out once in a turn, and uses for every plan."""

from collections.abc import Mapping
from functools import cache

from pbem.board.hexes import Hex
from pbem.engine.refusals import passes
from pbem.rules.common.hex.plans import Outlook, Stake
from pbem.rules.common.odds_table.model.units import Unit, strength_of
from pbem.rules.common.odds_table.movement.routes import Mover, Trail
from pbem.rules.common.odds_table.players.deployment import Deployment
from pbem.rules.common.odds_table.players.forecast import Forecast
from pbem.rules.common.odds_table.players.staff import Staff
from pbem.rules.common.odds_table.players.threats import Threats

_FEAR = 0.35
"""How likely the enemy is to make any one attack that is open to him."""
_PRIZE = 2
"""How many times an objective's worth it counts for in the last turn."""


def _prize_of(stake: Stake, turns_left: int) -> float:
    """It grows as the time runs out. To take an objective early is worth least, as it must then be held for long."""
    return _PRIZE * stake.worth / (turns_left if stake.ours else turns_left**2)


class Survey:
    """Its field stays as the turn began."""

    def __init__(self, staff: Staff, forecast: Forecast, outlook: Outlook) -> None:
        self.staff, self.field, self.forecast, self.outlook = staff, staff.field, forecast, outlook
        self.threats = Threats(forecast)
        self.troops = [unit for unit in staff.units if not unit.is_leader]
        self.trails = {unit: self._trails(unit) for unit in self.troops}
        """By unit, the cheapest trail to each hex that it can reach or is in, whether or not there is room."""
        self.foes = sorted({foe.hex for foe in self.field.on_map(self.threats.enemy) if foe.strength})
        self.prizes = {stake.at: _prize_of(stake, max(outlook.turns_left, 1)) for stake in outlook.stakes}
        """By objective, the worth of having it when this turn is over."""
        self.held = {stake.at for stake in outlook.stakes if stake.ours}
        self.can_bombard = cache(self._can_bombard)

    def _trails(self, unit: Unit) -> dict[Hex, Trail]:
        mover = Mover(self.field, unit)
        is_free = self.staff.is_free(unit) and passes(mover.must_be_free)
        trails = mover.explore(mover.start, mover.allowance) if is_free else [mover.start]
        return {trail.at: trail for trail in trails if trail.at}

    def _can_bombard(self, at: Hex, name: Hex) -> bool:
        field = self.field
        in_range = 2 <= field.grid.distance(at, name) <= field.gun_range
        return in_range and at not in field.zones(field.side) and not field.ground.screen(at, name)

    def danger(
        self, at: Hex, strength: int, deployment: Deployment, open_ground: Mapping[Hex, int], friend: Hex = ""
    ) -> float:
        """What a stack is likely to lose in the enemy's turn: its strength, and any objective that it stands in."""
        peril = self.threats.peril(at, strength, deployment, open_ground, friend)
        return _FEAR * strength * peril.loss + self.prizes.get(at, 0) * peril.ousting

    def risk(self, unit: Unit, at: Hex, deployment: Deployment, open_ground: Mapping[Hex, int]) -> float:
        """How much a unit adds to the danger of a hex by standing there."""
        company = strength_of(deployment.company(unit, at))
        without = self.danger(at, company, deployment, open_ground)
        return self.danger(at, company + unit.strength, deployment, open_ground) - without

    def prize(self, unit: Unit, at: Hex, deployment: Deployment, open_ground: Mapping[Hex, int]) -> float:
        """What a unit gains by being the only one in an objective, which the side would otherwise lack or lose."""
        if at not in self.prizes or any(other.strength for other in deployment.company(unit, at)):
            return 0
        if self.threats.can_enter(at, open_ground):
            return self.prizes[at] if unit.strength else 0
        return 0 if at in self.held else self.prizes[at]
