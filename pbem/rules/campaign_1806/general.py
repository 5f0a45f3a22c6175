"""What the general's adviser in 1806 has beyond that of any odds-table game: it guesses at hidden stacks."""

from random import Random

from pbem.rules.campaign_1806.position import Position
from pbem.rules.common.odds_table.players import general


class Adviser(general.Adviser):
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
