"""Who is in command, and whether a unit that is not obeys (obedience)."""

from collections.abc import Mapping, Sequence

from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Obeyed
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import COMMAND_CONTROL
from pbem.rules.great_redoubt.model.units import Unit


def superiors(field: Field, unit: Unit, leaders: Mapping[str, Sequence[Unit]]) -> list[Unit]:
    """The leaders who can put a unit in command: those of its corps and wing or, if it has neither, any above it.

    `leaders` are those on the map, by formation. One with no formation of his own leads anyone.
    """
    chain = field.chain(unit)
    bodies = [name for name in chain if field.position.formations[name].level in ("corps", "wing")] or chain
    wing = [leader for leader in field.named(filter(None, [unit.wing])) if leader.at]
    return wing + [leader for name in ("", *bodies) for leader in leaders.get(name, ())]


def mark_command(field: Field) -> None:
    """Mark the moving side's units that are too far from all their superiors."""
    if COMMAND_CONTROL not in field.play.options:
        return
    leaders: dict[str, list[Unit]] = {}
    for unit in field.position.units:
        if unit.is_leader and unit.at and unit.side == field.side:
            leaders.setdefault(unit.command, []).append(unit)
    for unit in field.on_map(field.side):
        distances = (field.grid.distance(unit.hex, leader.hex) for leader in superiors(field, unit, leaders))
        unit.marks.out_of_command = all(distance > field.tables.command.radius for distance in distances)


def must_obey(field: Field, unit: Unit) -> None:
    """Refuse a unit that is out of command and fails its roll, which is made once a turn. A rehearsal passes it."""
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


def doubt(unit: Unit) -> str:
    """What a receipt says of an order to a unit that is out of command."""
    chance = sum(a + b <= unit.morale for a in range(1, 7) for b in range(1, 7))
    return f"{unit.name} is out of command: {round(100 * chance / 36)}% that it obeys."
