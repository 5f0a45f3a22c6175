"""The general's adviser in any odds-table game: it reads the terms of victory, and plans for the nearest."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from typing import Any

from pbem.engine import adviser
from pbem.engine.place import Place
from pbem.rules.common.hex.plans import Force, Outlook, Stake
from pbem.rules.common.odds_table.model.position import Position, Term
from pbem.rules.common.odds_table.model.units import Unit, strength_of
from pbem.rules.common.odds_table.players.forecast import Forecast
from pbem.rules.common.odds_table.players.survey import Survey
from pbem.rules.common.odds_table.players.tactician import Tactician
from pbem.rules.common.odds_table.ruleset import OddsTableGame
from pbem.rules.common.odds_table.turn.victory import is_met, terms_of

_GROUND = 0.6
"""What all the objectives of a term are worth, as a part of the side's whole strength."""
_USUAL_PACE = 4
"""Taken for a hidden stack."""
_FEWEST_PLAYOUTS = 4
_IN_TOUCH = 8
"""The hexes within which two armies may fight in a move and its answer."""


class Adviser(adviser.Adviser[Any, Any, Any]):
    rules: OddsTableGame[Any, Any, Any]
    effort = 280
    trust = 0.08
    forecast_type: Callable[[Any], Forecast] = Forecast

    def playouts(self) -> int:
        """None while there is nothing near to fight or take, when every playout would come out much the same."""
        outlook = self._outlook(self.rules.imagine(self.view.known), self.view.place)
        marks = [force.at for force in outlook.theirs] + [stake.at for stake in outlook.stakes if not stake.ours]
        gaps = (outlook.grid.distance(force.at, name) for force in outlook.ours for name in marks)
        return max(super().playouts(), _FEWEST_PLAYOUTS) if any(gap <= _IN_TOUCH for gap in gaps) else 0

    def candidates(self, stream: Random) -> Iterator[list[str]]:
        staff = self.rules.staff(self.view)
        position, forecast = staff.field.position, self.forecast_type(staff.field)
        outlook, term = self._outlook(position, self.view.place), self._aim(position)
        lacking = sorted(stake.worth for stake in outlook.stakes if not stake.ours)
        wanting = sum(lacking[: _objectives_lacking(term, position)]) if term else 0
        hunting = term is not None and not wanting and not is_met(term, position)
        leaving = term is not None and bool(term.exited or term.exited_units)
        survey = Survey(staff, forecast, outlook)
        for plan in outlook.plans(wanting, stream):
            yield Tactician(survey, plan, stream, hunting, leaving).lines(self.rules.staff(self.view))

    def worth(self, position: Position, place: Place) -> float:
        """The side's lead in losses, objectives and exits, as a part of its strength."""
        outlook, enemy = self._outlook(position, place), position.setting.opponent(self.side)
        lead = position.score[enemy].lost - position.score[self.side].lost + outlook.prospects()
        lead += sum(stake.worth / 2 if stake.ours else -stake.worth / 2 for stake in outlook.stakes)
        leavers = {term.side for term in terms_of(position.setting) if term.exited or term.exited_units}
        lead += sum(position.score[side].exited * (1 if side == self.side else -1) for side in leavers)
        return lead / (_GROUND * self._army(position))

    def _army(self, position: Position) -> int:
        """The strength of the whole side, with what it has lost and what is yet to come."""
        return max(strength_of(unit for unit in position.units if unit.side == self.side), 1)

    def _aim(self, position: Position) -> Term | None:
        """The side's term of victory that is nearest to being met; None if it has none."""
        own, enemy = position.score[self.side], position.score[position.setting.opponent(self.side)]
        limit = position.setting.demoralisation

        def distance(term: Term) -> float:
            losses = [term.enemy_losses, float(Fraction(term.loss_ratio)) * own.lost]
            losses += [own.lost + 1] if term.fewer_losses else []
            losses += [limit.losses] if term.enemy_demoralised and limit else []
            exits = max(term.exited - own.exited, 4 * (term.exited_units - own.exited_units), 0)
            return max(max(losses) - enemy.lost, 0) + exits + 5 * _objectives_lacking(term, position)

        return min((t for t in terms_of(position.setting) if t.side == self.side), key=distance, default=None)

    def _outlook(self, position: Position, place: Place) -> Outlook:
        setting, worths = position.setting, dict[str, float]()
        for term in terms_of(setting):
            for name in term.holds:
                worths[name] = max(worths.get(name, 0), _GROUND * self._army(position) / len(term.holds))
        objectives = ((position.objectives[name], worth) for name, worth in sorted(worths.items()))
        stakes = [Stake(each.at, worth, each.holder == self.side) for each, worth in objectives]
        present = [unit for unit in position.units if unit.at and unit.strength]
        ours, theirs = (
            [_force(unit) for unit in present if unit.side == side] for side in (self.side, setting.opponent(self.side))
        )
        return Outlook(setting.map.grid(), stakes, ours, theirs, setting.turns - place.turn + 1)


def _objectives_lacking(term: Term, position: Position) -> int:
    held = sum(position.objectives[name].holder == term.side for name in term.holds)
    return max((term.holds_any or len(term.holds)) - held, 0)


def _force(unit: Unit) -> Force:
    return Force(unit.id, unit.hex, unit.strength, unit.move or _USUAL_PACE, unit.is_infantry)
