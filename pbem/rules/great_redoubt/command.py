"""The chain of command: who obeys (obedience), and how long a dispatch takes (courier)."""

from collections.abc import Iterable

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.seats import Seat
from pbem.rules.drill.command import chain_of_command
from pbem.rules.drill.orders import Manoeuvre, deeds
from pbem.rules.great_redoubt import refusals as no
from pbem.rules.great_redoubt.events import Obeyed
from pbem.rules.great_redoubt.field import Field
from pbem.rules.great_redoubt.ground import ground_of
from pbem.rules.great_redoubt.options import COMMAND_CONTROL
from pbem.rules.great_redoubt.position import Position
from pbem.rules.great_redoubt.units import State, Unit


def superiors(field: Field, unit: Unit, leaders: Iterable[Unit]) -> list[Unit]:
    """Its corps and wing leaders or, if it has neither corps nor wing, any above it.

    A leader with no formation of his own leads anyone.
    """
    chain = field.chain(unit)
    bodies = [name for name in chain if field.position.formations[name].level in ("corps", "wing")] or chain
    return [leader for leader in leaders if leader.id == unit.wing or leader.command in ("", *bodies)]


def mark_command(field: Field) -> None:
    if COMMAND_CONTROL not in field.play.options:
        return
    leaders = [unit for unit in field.position.units if unit.is_leader and unit.at and unit.side == field.side]
    for unit in field.on_map(field.side):
        distances = (field.grid.distance(unit.hex, leader.hex) for leader in superiors(field, unit, leaders))
        unit.marks.out_of_command = all(distance > field.tables.command.radius for distance in distances)


def must_be_able(unit: Unit, order: UnitOrder) -> None:
    if not unit.at:
        raise no.GONE(unit=unit.name)
    if unit.order is not State.GOOD:
        raise (no.ROUTED if unit.routed else no.CAPTURED)(unit=unit.name)
    for deed in order.uses if isinstance(order, Manoeuvre) else deeds(order):
        if deed in unit.marks.done:
            raise no.ALREADY(unit=unit.name, verb=deed)


def must_obey(field: Field, unit: Unit) -> None:
    """One roll covers all of a unit's orders in a turn. A rehearsal takes it that it is passed."""
    if not unit.marks.out_of_command or field.play.rehearsing:
        return
    if unit.marks.obeys is None:
        roll = field.roll("obedience", 2)
        unit.marks.obeys = passed = roll <= unit.morale
        field.emit(
            Obeyed(
                rule="obedience", audience=field.told(unit), unit=unit.id, roll=roll, needs=unit.morale, passed=passed
            )
        )
    if not unit.marks.obeys:
        raise no.DISOBEYED(unit=unit.name)


def _headquarters(position: Position, seat: Seat) -> Hex | None:
    """Where a commander's senior leader is; failing him, his troops; failing those, where he would enter."""
    own = [unit for unit in position.units if unit.id in seat.units]
    senior = sorted(own, key=lambda u: (not u.is_leader, len(chain_of_command(position.formations, u.command))))
    entries = position.setting.tables.flank.hexes[position.flank.plan] if position.flank else []
    return next((unit.at for unit in senior if unit.at), next(iter(entries), None))


def ride(position: Position, sender: Seat, recipient: Seat) -> int:
    if sender.side != recipient.side:
        return 0
    grid = ground_of(position.setting).grid
    start, end = _headquarters(position, sender), _headquarters(position, recipient)
    distance = grid.distance(start, end) if start and end and start in grid and end in grid else 0
    return max(-(-distance // position.setting.tables.command.courier), 1)
