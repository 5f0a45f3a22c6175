"""Moves into the hex of a friend who was to leave it, which are judged when all troops have moved (stacking)."""

from pbem.engine.refusals import Refusal
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Gait
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Unit


def _not_vacated(field: Field, unit: Unit) -> Refusal | None:
    """The refusal of a unit's move, if a friend is in the hex where it has ended."""
    other = field.rival(unit, unit.hex)
    return no.NOT_VACATED(hex=unit.hex, unit=unit.name, other=other.name) if other else None


def failed_reliefs(field: Field) -> dict[int, Refusal]:
    """By entry, the refusals of the lines that count on a friend's leaving when he does not."""
    return {order.entry: why for unit, order in field.reliefs.items() if (why := _not_vacated(field, unit))}


def undo_failed_reliefs(field: Field) -> None:
    """Turn back each unit whose friend has stayed after all."""
    for unit in field.reliefs:
        _turn_back(field, unit)
    field.reliefs.clear()


def _turn_back(field: Field, unit: Unit) -> None:
    """Have a unit with no room go back to the last hex of its path that has any, or else to its start.

    Whoever has taken its place there turns back in the same way.
    """
    why, trail = _not_vacated(field, unit), field.trails.get(unit)
    if not (why and trail) or unit.at == trail[0].at:
        return
    order = field.reliefs.get(unit)
    field.play.lapse(order.text if order else f"{unit.name} move to {unit.hex}", [unit.id], why)
    start = trail[0].at
    while trail[-1].at != start and not field.has_room(unit, trail[-1].at):
        trail.pop()
    stop = trail[-1]
    field.displace(unit, [stop.at], Gait.TURN_BACK, "stacking")
    unit.formation, unit.facing = stop.formation, stop.facing
    if stop.at == start:
        unit.moved, unit.marks.arrival = False, 0
    if follower := field.rival(unit, stop.at):
        _turn_back(field, follower)
