"""The battlefield while a step runs: a position, indexed by hex, and the few ways to change it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from pbem.board.hexes import Hex
from pbem.engine.events import Audience
from pbem.engine.play import Play
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.field import DrillField
from pbem.rules.la_bataille.model.events import Displaced, Gait, Lost, Removed
from pbem.rules.la_bataille.model.ground import ground_of
from pbem.rules.la_bataille.model.knowledge import duplicate
from pbem.rules.la_bataille.model.position import Position
from pbem.rules.la_bataille.model.units import SIDES, Fate, Unit


def own_side(unit: Unit) -> Audience:
    return Audience(sides=(unit.side,))


class Field(DrillField[Unit]):
    def __init__(self, position: Position, play: Play) -> None:
        self.position = position
        self.setting = position.setting
        self.tables = position.setting.tables
        self.ground = ground_of(position.setting)
        super().__init__(position.units, position.formations, SIDES, self.ground.grid, play)
        self.dice = play.dice
        self.touched: set[Hex] = set()
        """Hexes whose stacks have changed since they were last put in order."""
        self.moving: set[str] = set()
        """The units that have a move or march among this step's orders."""
        self._ranks = {unit: rank for rank, unit in enumerate(self.units)}
        for unit in position.units:
            for name in unit.marks.fired_at:
                self.volleys.setdefault(name, []).append(unit)

    def _place_in_stack(self, unit: Unit) -> tuple[int | str, ...]:
        return unit.is_guns, unit.pile, unit.id

    def in_order(self, units: Iterable[Unit]) -> list[Unit]:
        """As the scenario lists them."""
        return sorted(units, key=lambda unit: self._ranks[unit.id])

    def occupied(self, name: Hex) -> bool:
        return any(not unit.is_leader for unit in self._stacks.get(name, ()))

    def inside_carre(self, unit: Unit) -> bool:
        """Whether the unit has entered an enemy carré's hex."""
        return bool(unit.at and not unit.in_carre and self.foes(unit.at, unit.side))

    def _unlist(self, unit: Unit) -> None:
        if unit.at:
            self._stacks[unit.at].remove(unit)
            self.touched.add(unit.at)

    def put(self, unit: Unit, name: Hex) -> None:
        """Place a unit in a hex, beneath any that are there."""
        if unit.at != name:
            self._unlist(unit)
            unit.pile = max((other.pile + 1 for other in self._stacks.get(name, ())), default=0)
            unit.at = name
            self._list(unit)
        self.touched.add(name)

    def displace(self, unit: Unit, path: Sequence[Hex], gait: Gait, rule: str) -> None:
        """Move a unit by some rule other than its own movement."""
        self.emit(Displaced(rule=rule, unit=unit.id, gait=gait, origin=unit.at, path=tuple(path)))
        unit.marks.charging = None
        if path:
            self.put(unit, path[-1])

    def remove(self, unit: Unit, fate: Fate, rule: str) -> None:
        self.take_off(unit, fate)
        self.emit(Removed(rule=rule, unit=unit.id, fate=fate))

    def take_off(self, unit: Unit, fate: Fate) -> None:
        self._unlist(unit)
        unit.at, unit.pile, unit.fate, unit.march = None, 0, fate, None

    def lose(self, units: Iterable[Unit], increments: int, rule: str) -> list[tuple[Unit, int]]:
        """Take a loss from the first unit, then the next; return who lost how many."""
        taken = []
        for unit in units:
            if lost := min(increments, unit.increments if unit.at else 0):
                increments -= lost
                unit.increments -= lost
                unit.losses += lost
                taken.append((unit, lost))
                self.emit(Lost(rule=rule, unit=unit.id, side=unit.side, lost=lost, left=unit.increments))
                if not unit.increments:
                    self.remove(unit, Fate.DESTROYED, rule)
        return taken

    def _memory_of(self, units: Sequence[Unit]) -> Callable[[], None]:
        """A function that puts these units back as they are now."""
        saved = [duplicate(unit) for unit in units]

        def restore() -> None:
            for unit, before in zip(units, saved, strict=True):
                self._unlist(unit)
                for name in Unit.__struct_fields__:
                    setattr(unit, name, getattr(before, name))
                self._list(unit)

        return restore

    @contextmanager
    def undone_if_refused(self, units: Sequence[Unit]) -> Iterator[None]:
        """In a rehearsal, a line that fails for one of its units leaves all of them as they were."""
        restore = self._memory_of(units)
        try:
            yield
        except Refusal:
            restore()
            raise

    @contextmanager
    def tentatively(self, units: Sequence[Unit]) -> Iterator[None]:
        restore = self._memory_of(units)
        try:
            yield
        finally:
            restore()
