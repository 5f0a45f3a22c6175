"""The battlefield while a step runs: a position, indexed by hex, and the few ways to change it."""

from collections.abc import Iterable, Sequence

from pbem.board.hexes import Hex
from pbem.engine.events import Audience
from pbem.engine.play import Play
from pbem.rules.common.drill.field import DrillField
from pbem.rules.la_bataille.model.events import Displaced, Gait, Lost, Removed
from pbem.rules.la_bataille.model.ground import ground_of
from pbem.rules.la_bataille.model.position import Position
from pbem.rules.la_bataille.model.units import SIDES, Fate, Unit


def own_side(unit: Unit) -> Audience:
    return Audience(sides=(unit.side,))


class Field(DrillField[Unit]):
    """A position indexed for play."""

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

    def _depth_in_stack(self, unit: Unit) -> tuple[int | str, ...]:
        return unit.is_guns, unit.pile, unit.id

    def in_order(self, units: Iterable[Unit]) -> list[Unit]:
        """These units in the order in which the scenario lists them."""
        return sorted(units, key=lambda unit: self._ranks[unit.id])

    def occupied(self, name: Hex) -> bool:
        """Whether a hex holds troops of either side."""
        return any(not unit.is_leader for unit in self._stacks.get(name, ()))

    def inside_carre(self, unit: Unit) -> bool:
        """Whether the unit has entered an enemy carré's hex."""
        return bool(unit.at and not unit.in_carre and self.foes(unit.at, unit.side))

    def _lift(self, unit: Unit) -> None:
        super()._lift(unit)
        if unit.at:
            self.touched.add(unit.at)

    def put(self, unit: Unit, name: Hex | None) -> None:
        """Put a unit in a hex, beneath any that are there; or with None, take it off the map."""
        if unit.at != name:
            unit.pile = max((other.pile + 1 for other in self._stacks.get(name or "", ())), default=0)
            super().put(unit, name)
        if name:
            self.touched.add(name)

    def displace(self, unit: Unit, path: Sequence[Hex], gait: Gait, rule: str) -> None:
        """Move a unit by some rule other than its own movement."""
        self.emit(Displaced(rule=rule, unit=unit.id, gait=gait, origin=unit.at, path=tuple(path)))
        unit.marks.charging = None
        if path:
            self.put(unit, path[-1])

    def remove(self, unit: Unit, fate: Fate, rule: str) -> None:
        """Take a unit out of play, and tell of it."""
        self.take_off(unit, fate)
        self.emit(Removed(rule=rule, unit=unit.id, fate=fate))

    def take_off(self, unit: Unit, fate: Fate) -> None:
        """Take a unit out of play, with no event."""
        self.put(unit, None)
        unit.fate, unit.march = fate, None

    def lose(self, units: Iterable[Unit], increments: int, rule: str) -> list[tuple[Unit, int]]:
        """Take a loss from the first unit, then from the next, and return who lost how many increments."""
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
