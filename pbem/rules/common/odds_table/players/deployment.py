"""Where the general means each of his side's units to stand when the turn's moves are made."""

from collections import Counter
from collections.abc import Iterable

from pbem.board.hexes import Hex
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.units import Unit


class Deployment:
    """It begins as the side's troops stand, and changes nothing on the field. Leaders are no part of it."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.places: dict[Unit, Hex] = {}
        self.stacks: dict[Hex, list[Unit]] = {}
        self.zones: Counter[Hex] = Counter()
        """Each hex that is in or beside a stack, with the number of units that cover it."""
        for unit in field.on_map(field.side):
            if not unit.is_leader:
                self.put(unit, unit.hex)

    def lift(self, unit: Unit) -> None:
        if at := self.places.pop(unit, None):
            self.stacks[at].remove(unit)
            if not self.stacks[at]:
                del self.stacks[at]
            for name in (at, *self.field.ground.touching(at)):
                self.zones[name] -= 1
                if not self.zones[name]:
                    del self.zones[name]

    def put(self, unit: Unit, at: Hex) -> None:
        self.lift(unit)
        self.places[unit] = at
        self.stacks.setdefault(at, []).append(unit)
        self.zones.update((at, *self.field.ground.touching(at)))

    def company(self, unit: Unit, at: Hex) -> list[Unit]:
        """The other units that are to stand in a hex."""
        return [other for other in self.stacks.get(at, ()) if other is not unit]

    def has_room(self, unit: Unit, at: Hex, coming: Iterable[Unit] = ()) -> bool:
        """Whether a unit could stand in a hex, if the `coming` did too."""
        others = {*self.stacks.get(at, ()), *coming} - {unit}
        return self.places.get(unit) == at or len(others) < self.field.tables.movement.stack
