"""Hits, the morale checks that they bring, and the rally phase (roster, morale-check, rally)."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Unordered
from pbem.rules.great_redoubt.combat.leaders import bring_back_fallen, endanger
from pbem.rules.great_redoubt.combat.retreats import give_way
from pbem.rules.great_redoubt.command.obedience import mark_command
from pbem.rules.great_redoubt.corrections import TRUE_CAUSES
from pbem.rules.great_redoubt.model.events import Checked, Hit, Rallied
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import LEADER_CASUALTIES
from pbem.rules.great_redoubt.model.units import State, Unit


def suffer(field: Field, unit: Unit, hits: int) -> None:
    """Take hits off a unit's morale, which destroys it at 0, and endanger its leaders (roster)."""
    if not hits:
        return
    name = unit.hex
    unit.morale = max(unit.morale - hits, 0)
    field.emit(Hit(rule="roster", audience=field.told(unit), unit=unit.id, hits=hits, morale=unit.morale))
    if not unit.morale:
        field.remove(unit, "roster")
    for leader in field.leaders(name, unit.side) if LEADER_CASUALTIES in field.play.options else ():
        endanger(field, leader)


def failure_margin(field: Field, unit: Unit, rule: str = "morale-check") -> int:
    """Roll a morale check, and return by how much it is failed, or 0. A unit rallies on its starting morale."""
    bonus = max((leader.bonus for leader in field.leaders(unit.hex, unit.side)), default=0)
    roll, needs = field.roll("morale", 2), (unit.full if rule == "rally" else unit.morale) + bonus
    check = Checked(rule=rule, audience=field.told(unit), unit=unit.id, roll=roll, needs=needs, passed=roll <= needs)
    field.emit(replace(check, bonus=bonus) if field.play.applies(TRUE_CAUSES) else check)
    return max(roll - needs, 0)


def rally_phase(field: Field, _: Sequence[object]) -> None:
    """Bring back the leaders who are due, and have each routed unit rally or run on (rally)."""
    bring_back_fallen(field)
    for unit in field.on_map(field.side):
        if unit.routed and failure_margin(field, unit, "rally"):
            give_way(field, unit, field.tables.morale.retire_margin + 1, None)
        elif unit.routed:
            unit.order = State.GOOD
            field.emit(Rallied(rule="rally", unit=unit.id))


def rehearse_rally(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    """Suppose that every routed unit rallies, since it may, so that its orders can be checked."""
    routed = [unit for unit in field.named(field.play.reader.units) if unit.at and unit.routed]
    for unit in routed:
        unit.order = State.GOOD
    mark_command(field)
    return Unordered([f"{unit.name} is routed, and obeys no order unless it rallies." for unit in routed])
