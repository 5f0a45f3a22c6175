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
    places: tuple[int, ...]
    """In the list that it was chosen from."""

    def of(self, units: Sequence[Unit]) -> list[Unit]:
        return [units[place] for place in self.places]


def reluctance_in(field: Field) -> Reluctance:
    """A unit's strength; nothing if it is offered first, and more than all the rest if it is to go last."""
    weights = {"first": 0, "last": _SPARED}
    return lambda unit: unit.strength * weights.get(field.standing(unit, "loss") or "", 1)


def choices(units: Sequence[Unit], reluctance: Reluctance) -> dict[int, Choice]:
    """The best set of each total strength."""
    best = {0: Choice(0, 0, 0, ())}
    for place, unit in enumerate(units):
        cost = reluctance(unit)
        for old in list(best.values()):
            new = Choice(old.reluctance + cost, old.strength + unit.strength, old.size + 1, (*old.places, place))
            best[new.strength] = min(new, best.get(new.strength, new))
    return best


def at_least(units: Sequence[Unit], strength: int, reluctance: Reluctance) -> list[Unit]:
    """The cheapest set with that strength, or all if there is none."""
    enough = [choice for total, choice in choices(units, reluctance).items() if total >= strength]
    return min(enough).of(units) if enough else list(units)


def at_most(units: Sequence[Unit], strength: int, reluctance: Reluctance) -> list[Unit]:
    """The strongest set that does not exceed it."""
    sets = choices(units, reluctance)
    return sets[max(total for total in sets if total <= strength)].of(units)


def matched(
    attackers: Sequence[Unit], defenders: Sequence[Unit], reluctance: Reluctance
) -> tuple[list[Unit], list[Unit]]:
    """A set from each side: nearest to equal, then smallest, then the one that costs the defender less."""
    ours, theirs = choices(attackers, reluctance), choices(defenders, reluctance)
    _, _, d, a = min((abs(a - d), a + d, d, a) for a in ours if a for d in theirs if d)
    return ours[a].of(attackers), theirs[d].of(defenders)
