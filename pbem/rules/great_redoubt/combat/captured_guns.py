"""Guns that are captured, retaken and carried off (captured-guns, gr-captured)."""

from pbem.rules.great_redoubt.model.events import Captured
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import State, Unit


def capture(field: Field, guns: Unit) -> None:
    """Mark guns as captured, and roll for when they are eliminated."""
    turns = field.roll("captured")
    guns.order, guns.due = State.CAPTURED, field.play.place.turn + turns
    field.emit(Captured(rule="captured-guns", unit=guns.id))
    field.record("gr-captured", "captured", turns, guns, guns.due)


def retake(field: Field, unit: Unit) -> bool:
    """Free a unit if it is a captured battery with unrouted friends in its hex, and say whether it was."""
    if unit.order is not State.CAPTURED or not unit.at or unit.side not in field.holders(unit.at):
        return False
    unit.order, unit.due = State.GOOD, None
    field.emit(Captured(rule="captured-guns", unit=unit.id, retaken=True))
    return True


def carry_off(field: Field, turn: int) -> None:
    """Eliminate the captured guns whose turn has come."""
    for guns in field.position.units:
        if guns.order is State.CAPTURED and guns.at and (guns.due or 0) <= turn:
            field.remove(guns, "gr-captured")
