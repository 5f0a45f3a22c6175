"""Where the long lines stood during a step, so that the map draws each blow from the hex that struck it."""

from collections.abc import Mapping, Sequence

from pbem.board.hexes import Grid, Hex
from pbem.engine.events import Event
from pbem.rules.la_bataille.model import events as e
from pbem.rules.la_bataille.model.knowledge import Sighting
from pbem.rules.la_bataille.model.units import Unit

_Shift = e.Moved | e.Displaced | e.ClosedUp


class LongLines:
    """Works back from a step's events, and from where the units stand at its end."""

    def __init__(self, grid: Grid, events: Sequence[Event], units: Mapping[str, Unit | Sighting]) -> None:
        self._grid, self._units = grid, units
        self._shifts: dict[str, list[tuple[int, _Shift]]] = {}
        self._targets: dict[str, list[Hex]] = {}
        for index, event in enumerate(events):
            if isinstance(event, _Shift):
                self._shifts.setdefault(event.unit, []).append((index, event))
            elif isinstance(event, e.Fired):
                for unit in event.units:
                    self._targets.setdefault(unit, []).append(event.target)

    def striking_hex(self, unit: str, index: int, target: Hex) -> Hex | None:
        """The hex from which a long line struck in the event of this index; None if the unit was no long line.

        It is the nearer to the target. Of two as near, it is the one that is farther from the unit's other targets.
        """

        def rank(own: Hex) -> tuple[int, int]:
            distance = self._grid.distance
            return distance(own, target), -sum(distance(own, other) for other in self._targets.get(unit, ()))

        hexes = self._hexes(unit, index)
        return min(hexes, key=rank) if all(hexes) else None

    def _hexes(self, unit: str, index: int) -> tuple[Hex, Hex]:
        """A unit's first hex and its wing at an event. The wing is empty if it had none, or the step does not tell."""
        shifts = self._shifts.get(unit, ())
        if earlier := [event for number, event in shifts if number < index]:
            return _after(earlier[-1])
        if shifts:
            return self._before(shifts[0][1])
        seen = self._units.get(unit)
        return (seen.at or "", seen.wing or "") if seen else ("", "")

    def _before(self, event: _Shift) -> tuple[Hex, Hex]:
        if isinstance(event, e.ClosedUp):
            return event.at, event.left
        if isinstance(event, e.Displaced) and event.origin and event.wing:  # it advanced abreast
            side = self._grid.hexsides_toward(event.path[-1], event.wing)[0]
            return event.origin, self._grid.neighbours(event.origin).get(side, "")
        return event.origin or "", ""


def _after(event: _Shift) -> tuple[Hex, Hex]:
    if isinstance(event, e.ClosedUp):
        return event.at, ""
    return event.path[-1] if event.path else event.origin or "", event.wing or ""
