"""What every hex rule set has at hand while a step runs."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from pbem.board.hexes import Grid, Hex
from pbem.engine.play import Play
from pbem.rules.common.hex.counters import Counter

U = TypeVar("U", bound=Counter)


class HexField(Generic[U]):
    def __init__(self, units: Iterable[U], grid: Grid, play: Play) -> None:
        self.play = play
        self.emit = play.emit
        self.grid = grid
        self.units = {unit.id: unit for unit in units}
        self._stacks: dict[Hex, list[U]] = {}

    @property
    def side(self) -> str:
        """Whose player turn it is."""
        return self.play.place.side

    def named(self, unit_ids: Iterable[str]) -> list[U]:
        return [self.units[unit] for unit in unit_ids]
