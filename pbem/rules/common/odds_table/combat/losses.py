"""Which units are lost, when a result names only a strength (exchange, loss-order)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.units import Unit

Reluctance = Callable[[Unit], int]
_SPARED = 10_000


class Choice(NamedTuple):
    """A set of units. Of two, the owner would rather lose the one that sorts first."""

    reluctance: int
    strength: int
    size: int
    indices: tuple[int, ...]
    """Where its units are in the list that it was chosen from."""

    def of(self, units: Sequence[Unit]) -> list[Unit]:
        return [units[index] for index in self.indices]


def reluctance_in(field: Field) -> Reluctance:
    """How unwilling an owner is to lose each unit, by his standing orders (loss-order).

    It is the unit's strength: nothing if it is offered first, and more than all the rest if it is to go last.
    """
    weights = {"first": 0, "last": _SPARED}
    return lambda unit: unit.strength * weights.get(field.standing_order(unit, "loss") or "", 1)


def choices(units: Sequence[Unit], reluctance: Reluctance) -> dict[int, Choice]:
    """For each total strength, the set of these units that the owner would soonest lose."""
    best = {0: Choice(0, 0, 0, ())}
    for index, unit in enumerate(units):
        cost = reluctance(unit)
        for old in list(best.values()):
            new = Choice(old.reluctance + cost, old.strength + unit.strength, old.size + 1, (*old.indices, index))
            best[new.strength] = min(new, best.get(new.strength, new))
    return best


def at_least(units: Sequence[Unit], strength: int, reluctance: Reluctance) -> list[Unit]:
    """The cheapest set of units with at least this strength; all of them if there is none."""
    enough = [choice for total, choice in choices(units, reluctance).items() if total >= strength]
    return min(enough).of(units) if enough else list(units)
