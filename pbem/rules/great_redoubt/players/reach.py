"""Where each unit could go in one move, found quickly enough to ask it of both armies."""

from collections.abc import Callable, Collection
from functools import cache, lru_cache
from typing import NamedTuple

from pbem.board.hexes import Hex
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.ground import Ground
from pbem.rules.great_redoubt.model.units import ALL_ROUND, Formation, Unit, opponent

_ON_THE_MARCH = (Formation.COLUMN, Formation.ALL_AROUND, Formation.LIMBERED)


class Reach(NamedTuple):
    """The hexes that a unit can come to in column, or limbered."""

    costs: dict[Hex, int]
    """What each costs, with the change of formation. The unit's own hex is among them, at nothing."""
    came_from: dict[Hex, Hex]

    def path_to(self, name: Hex) -> list[Hex]:
        path = []
        while name in self.came_from:
            path.append(name)
            name = self.came_from[name]
        return path[::-1]


@lru_cache(maxsize=4)
def exits_on(ground: Ground) -> Callable[[Hex], list[tuple[int, Hex, int]]]:
    """A function that gives the steps from a hex, as hour, hex and cost. No road is counted on in close country."""

    @cache
    def exits(name: Hex) -> list[tuple[int, Hex, int]]:
        around = ground.grid.neighbours(name).items()
        steps = ((hour, to, ground.step(name, to, not ground.is_close(name))) for hour, to in around)
        return [(hour, to, sum(cost for _, cost in items)) for hour, to, items in steps if items]

    return exits


def change_cost(field: Field, unit: Unit) -> int:
    """What a change of formation costs a unit."""
    return field.tables.movement.change_guns if unit.is_guns else field.tables.movement.change


def zones_against(field: Field, side: str) -> set[Hex]:
    """The hexes where a move of this side must end."""
    exits = exits_on(field.ground)
    foes = (foe for foe in field.on_map(opponent(side)) if not foe.routed)
    return {to for foe in foes for hour, to, _ in exits(foe.hex) if hour == foe.facing or foe.formation in ALL_ROUND}


def reach_of(field: Field, unit: Unit, barred: Collection[Hex], stops: Collection[Hex]) -> Reach:
    """Where a unit can come, if it may not enter the `barred` hexes, nor go on from the `stops`."""
    exits, start = exits_on(field.ground), unit.hex
    reach = Reach({start: 0}, {})
    setting_out = 0 if unit.formation in _ON_THE_MARCH else change_cost(field, unit)
    by_cost = {setting_out: [start]}
    for spent in range(setting_out, unit.move):
        for here in by_cost.get(spent, ()):
            if here != start and (here in stops or reach.costs[here] < spent):
                continue
            for _, to, cost in exits(here):
                if spent + cost < reach.costs.get(to, unit.move + 1) and to not in barred:
                    reach.costs[to], reach.came_from[to] = spent + cost, here
                    by_cost.setdefault(spent + cost, []).append(to)
    return reach
