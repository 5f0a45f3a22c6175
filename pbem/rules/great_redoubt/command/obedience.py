"""The chain of command: who obeys (obedience), and how long a dispatch takes (courier)."""

from collections.abc import Mapping, Sequence

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.place import Place
from pbem.engine.seats import Seat
from pbem.rules.common.drill.command import chain_of_command
from pbem.rules.common.drill.orders import Manoeuvre, deeds
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Obeyed
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.ground import ground_of
from pbem.rules.great_redoubt.model.options import COMMAND_CONTROL
from pbem.rules.great_redoubt.model.orders import SET_UP
from pbem.rules.great_redoubt.model.position import Position
from pbem.rules.great_redoubt.model.units import FRENCH, State, Unit


def superiors(field: Field, unit: Unit, leaders: Mapping[str, Sequence[Unit]]) -> list[Unit]:
    """Its corps and wing leaders or, if it has neither corps nor wing, any above it.

    `leaders` are those on the map, by formation. One with no formation of his own leads anyone.
    """
    chain = field.chain(unit)
    bodies = [name for name in chain if field.position.formations[name].level in ("corps", "wing")] or chain
    wing = [leader for leader in field.named(filter(None, [unit.wing])) if leader.at]
    return wing + [leader for name in ("", *bodies) for leader in leaders.get(name, ())]


def mark_command(field: Field) -> None:
    if COMMAND_CONTROL not in field.play.options:
        return
    leaders: dict[str, list[Unit]] = {}
    for unit in field.position.units:
        if unit.is_leader and unit.at and unit.side == field.side:
            leaders.setdefault(unit.command, []).append(unit)
    for unit in field.on_map(field.side):
        distances = (field.grid.distance(unit.hex, leader.hex) for leader in superiors(field, unit, leaders))
        unit.marks.out_of_command = all(distance > field.tables.command.radius for distance in distances)


def must_be_able(unit: Unit, order: UnitOrder) -> None:
    if not unit.at:
        raise (no.NOT_ENTERED if unit.expected else no.GONE)(unit=unit.name)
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
    his = set(seat.units)
    own = [unit for unit in position.units if unit.id in his]
    senior = sorted(own, key=lambda u: (not u.is_leader, len(chain_of_command(position.formations, u.command))))
    entries = position.setting.tables.flank.hexes[position.flank.plan] if position.flank and seat.side == FRENCH else []
    return next((unit.at for unit in senior if unit.at), next(iter(entries), None))


def ride(position: Position, place: Place, sender: Seat, recipient: Seat) -> int:
    """The turns that a courier takes. None is needed to the enemy, or while the armies are being set up."""
    if sender.side != recipient.side or place.phase == SET_UP:
        return 0
    grid = ground_of(position.setting).grid
    start, end = _headquarters(position, sender), _headquarters(position, recipient)
    distance = grid.distance(start, end) if start and end and start in grid and end in grid else 0
    return max(-(-distance // position.setting.tables.command.courier), 1)
