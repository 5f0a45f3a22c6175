"""What the general in 1806 has beyond that of any odds-table game: guesses at hidden stacks, and Theissen's tables."""

from collections import Counter
from collections.abc import Collection, Sequence
from random import Random
from statistics import fmean

from pbem.board.hexes import Hex
from pbem.rules.campaign_1806.command import initiative_of
from pbem.rules.campaign_1806.position import ARTILLERY_TABLE, STEADY_GUNS, Field, Hit, Position
from pbem.rules.common.odds_table.model.tables import FACES, Result
from pbem.rules.common.odds_table.model.units import Unit, strength_of
from pbem.rules.common.odds_table.players import forecast, general
from pbem.rules.common.odds_table.players.forecast import Chances, Post

_ARMS = 3
_A_LIGHT_HIT = 0.6
"""The part of the guns' strength that a light hit is expected to take, as it takes only whole units."""


class Forecast(forecast.Forecast):
    field: Field

    def _strength(self, name: Hex) -> int:
        """A hidden stack is taken for the mean of the side's own, of those with a leader if it has one."""
        field = self.field
        if not field.is_hidden(name):
            return super()._strength(name)

        def is_led(at: Hex) -> bool:
            return any(unit.is_leader for unit in field.stack(at))

        own = {unit.hex for unit in field.on_map(field.side) if unit.strength}
        alike = [at for at in own if is_led(at) == is_led(name)] or list(own)
        return round(fmean(strength_of(field.troops(at)) for at in alike)) if alike else super()._strength(name)

    def allowance(self, name: Hex) -> int:
        """A hidden stack is taken to be as fast as the fastest of the side's own troops."""
        if not self.field.is_hidden(name):
            return super().allowance(name)
        return max((unit.move for unit in self.field.on_map(self.field.side) if unit.strength), default=0)

    def _force(self, unit: Unit, at: Hex, name: Hex) -> float:
        """A unit that is out of command may not come."""
        force, counter = super()._force(unit, at, name), self.field.counter(unit)
        if counter.in_command or unit.at in (at, None):
            return force
        return force * sum(face <= initiative_of(self.field, counter) for face in FACES) / len(FACES)

    def shift(self, targets: Sequence[Hex], party: Collection[Post]) -> int:
        combined = len(targets) == 1 and len({post.unit.arm for post in party}) == _ARMS
        return super().shift(targets, party) + (self.field.tables.shifts.combined_arms if combined else 0)

    def chances(self, targets: Sequence[Hex], party: Collection[Post]) -> Chances:
        """A bombardment's loss is given as a chance of destroying the whole stack that is worth as much."""
        field, name = self.field, targets[0]
        if ARTILLERY_TABLE not in field.play.options or any(self.is_close(post, name) for post in party):
            return super().chances(targets, party)
        figures, target = field.tables.shifts, self.strength(name)
        fire = round(sum(self.force(post.unit, post.at, name) for post in party))
        shift = figures.bombarded.get(field.ground.terrain(name), 0)
        if target >= figures.massed_from:
            shift += figures.massed
        if STEADY_GUNS in field.play.options and all(post.at == post.unit.at for post in party):
            shift += figures.steady
        if not fire or not (column := field.tables.bombard.column(fire, shift)):
            return {}
        hits = Counter(field.tables.bombard.result(column, face) for face in FACES)
        loss = hits[Hit.HEAVY] * min(fire, target) + hits[Hit.LIGHT] * min(_A_LIGHT_HIT * fire, target)
        return {Result.DE: loss / len(FACES) / target}


class Adviser(general.Adviser):
    forecast_type = Forecast

    def sample(self, stream: Random) -> Position:
        """Each hidden stack is as strong and as fast as one of the side's own, drawn by lot."""
        position: Position = super().sample(stream)
        own = [unit for unit in position.units if unit.side == self.side and unit.at]
        for number, unit in enumerate(unit for unit in position.units if unit.stand_in):
            model = stream.choice([each for each in own if each.is_leader == unit.is_leader] or [unit])
            unit.name, unit.move, unit.stand_in = f"Supposed-{number}", model.move, False
            if not unit.is_leader:
                unit.strength = min(max(sum(each.strength for each in own if each.at == model.at), 1), 99)
        return position
