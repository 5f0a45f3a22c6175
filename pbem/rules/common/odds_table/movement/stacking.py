"""Counting the stacks when all have moved, and turning back the moves that leave a hex too full (stacking)."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.events import Event
from pbem.engine.refusals import Refusal
from pbem.rules.common.odds_table.corrections import SWAP
from pbem.rules.common.odds_table.model import diagnoses
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.events import Moved
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.journeys import Journey
from pbem.rules.common.odds_table.model.orders import Move
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.undo import restore_fields


def _may_yet_move(field: Field, unit: Unit) -> bool:
    """Whether a friend's move may be still to come. In a check, a teammate's always may."""
    if unit.id in field.ordered or (unit.at in field.zones(unit.side) and not field.is_night):
        return False
    return unit.id in field.moving or bool(unit.march) or not field.is_readers(unit)


def may_yet_fit(field: Field, units: list[Unit], mover: Unit) -> bool:
    """Whether moves that are still to come could make these units a legal stack, once the `mover` has made its own."""
    if not field.play.applies(SWAP):
        return False
    staying = [unit for unit in units if unit is mover or not _may_yet_move(field, unit)]
    leaders = (unit for unit in field.position.units if unit.is_leader and unit.side == mover.side and not unit.fate)
    coming = (leader for leader in leaders if leader is not mover and _may_yet_move(field, leader))
    return field.fits(staying) or any(field.fits([*staying, leader]) for leader in coming)


class Count:
    """The count of the stacks at the end of a movement phase. A check gets `notes` and `refused` lines from it."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.notes: list[str] = []
        self.refused: dict[int, Refusal] = {}
        self._left_to_teammates: set[Hex] = set()

    def run(self) -> None:
        """Turn moves back until every stack is legal. Each goes back along its own path, so this comes to an end."""
        while not self.refused and (crowded := self._crowded()):
            for name in crowded:
                if journey := self._to_blame(name):
                    self._rule_on(journey, name)
        self.field.journeys.clear()

    def _crowded(self) -> list[Hex]:
        """The hexes that a move has left too full."""
        field = self.field
        ends = {name for each in field.journeys.values() for name in (each.before.at, each.unit.at) if name}
        return [name for name in sorted(ends - self._left_to_teammates) if self._to_blame(name)]

    def _to_blame(self, name: Hex) -> Journey | None:
        """The last move that leaves a hex too full: of a unit into it, or of a leader out of it."""
        field, stack = self.field, self.field.stack(name)
        if field.fits(stack):
            return None
        for journey in reversed(field.journeys.values()):
            unit = journey.unit
            if unit.at == name != journey.before.at and not unit.is_leader:
                return journey
            if journey.before.at == name != unit.at and unit.is_leader and field.fits([*stack, unit]):
                return journey
        return None

    def _rule_on(self, journey: Journey, name: Hex) -> None:
        field, unit, order = self.field, journey.unit, journey.order
        others = [other for other in field.stack(name) if other is not unit]
        why = no.STILL_FULL(unit=unit.name, hex=name, holders=diagnoses.holders(field, others))
        if unit.is_leader:
            why = no.LEADER_NEEDED(unit=unit.name, hex=name)
        if not field.play.rehearsing:
            self._turn_back(journey)
            field.play.lapse(order.text, [unit.id], why)
        elif any(not field.is_readers(other) and _may_yet_move(field, other) for other in others):
            self._left_to_teammates.add(name)
            self.notes.append(f'"{order.text}" will lapse unless a teammate makes room at {name}.')
        elif isinstance(order, Move) and not order.condition:
            self.refused[order.entry] = why
        else:
            self._turn_back(journey)
            self.notes.append(f'As things stand, "{order.text}" would lapse: {why.reason}')

    def _turn_back(self, journey: Journey) -> None:
        """End a move at the last earlier hex that has room, or else where it began, and mend the events to match."""
        field, unit = self.field, journey.unit
        path = () if unit.is_leader else journey.path[:-1]
        while path and (path[-1] == unit.at or not field.has_room(path[-1], unit)):
            path = path[:-1]
        field.put(unit, None)
        if path:
            unit.resume_march(journey.before, passed=path)
            field.put(unit, path[-1])
        else:
            restore_fields(unit, replace(journey.before, at=None))
            field.put(unit, journey.before.at)
        moves = tuple(replace(event, path=path) for event in journey.events if path and isinstance(event, Moved))
        field.play.events[:] = _retold(field.play.events, journey.events, moves)
        if path:
            field.journeys[unit.id] = replace(journey, path=path, events=moves)
        else:
            del field.journeys[unit.id]


def _retold(events: list[Event], old: Sequence[Event], new: Sequence[Event]) -> Iterator[Event]:
    """The events, with the `new` ones where the `old` ones were."""
    for event in events:
        if event is old[0]:
            yield from new
        elif not any(event is each for each in old):
            yield event
