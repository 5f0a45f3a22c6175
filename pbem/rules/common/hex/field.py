"""What every hex rule set has at hand while a step runs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from pbem.board.hexes import Grid, Hex
from pbem.engine.play import Play
from pbem.rules.common.hex.counters import Counter
from pbem.rules.common.undo import Restore, Undoable, restore_fields

U = TypeVar("U", bound=Counter)


class HexField(Undoable[U]):
    """The units of a position, indexed by id and by hex."""

    def __init__(self, units: Iterable[U], grid: Grid, play: Play) -> None:
        self.play = play
        self.emit = play.emit
        self.grid = grid
        self.units = {unit.id: unit for unit in units}
        self._stacks: dict[Hex, list[U]] = {}

    @property
    def side(self) -> str:
        """The side whose player turn it is."""
        return self.play.place.side

    def named(self, unit_ids: Iterable[str]) -> list[U]:
        """The units with these ids."""
        return [self.units[unit] for unit in unit_ids]

    def put(self, unit: U, name: Hex | None) -> None:
        """Put a unit in a hex, or with None take it off the map. No rule is asked, and no event is made."""
        self._lift(unit)
        unit.at = name
        self._set_down(unit)

    @contextmanager
    def without(self, unit: U) -> Iterator[None]:
        """Leave a unit out of its stack for the length of the block, to ask how things will be when it has gone."""
        self._lift(unit)
        try:
            yield
        finally:
            self._set_down(unit)

    def _lift(self, unit: U) -> None:
        """Take a unit out of its hex's stack."""
        if unit.at:
            self._stacks[unit.at].remove(unit)

    def _set_down(self, unit: U) -> None:
        """Add a unit to its hex's stack."""
        if unit.at:
            self._stack_in(unit, unit.at)

    def _stack_in(self, unit: U, name: Hex) -> None:
        stack = self._stacks.setdefault(name, [])
        stack.append(unit)
        if len(stack) > 1:
            stack.sort(key=self._depth_in_stack)

    def _depth_in_stack(self, unit: U) -> tuple[int | str, ...]:
        """What a stack is sorted by. The unit with the least is on top."""
        return (unit.id,)

    def checkpoint(self, units: Sequence[U]) -> Restore:
        saved = [(unit, unit.duplicate()) for unit in units]

        def restore() -> None:
            for unit, before in saved:
                self._lift(unit)
                restore_fields(unit, before)
                self._set_down(unit)

        return restore
