"""What is wrong with a unit in any of the drill games."""

from collections.abc import Collection, Iterable, Iterator
from typing import Protocol

from pbem.board.hexes import Grid, Hex
from pbem.engine.documents.faults import not_among
from pbem.rules.common.drill.orders import March
from pbem.rules.common.hex.scenario import off_map


class _Unit(Protocol):
    side: str
    at: Hex | None
    entry: Hex | None
    march: March | None

    @property
    def fate(self) -> str | None: ...


def unit_faults(grid: Grid, unit: _Unit, sides: Collection[str], formations: Iterable[str]) -> Iterator[str]:
    """The faults of one unit. Each begins with its field, as in ".at: ..."."""
    yield from not_among(".side", unit.side, sides)
    yield from off_map(grid, ".at", unit.at) + off_map(grid, ".entry", unit.entry)
    if unit.at and unit.fate:
        yield ".fate: a unit on the map has none"
    if unit.march:
        yield from off_map(grid, ".march", *unit.march.goals) if unit.march.goals else [".march: needs a goal"]
        if not {unit.march.formation, unit.march.deploy} <= {None, *formations}:
            yield ".march: names an unknown formation"
