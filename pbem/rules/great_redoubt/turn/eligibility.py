"""What any unit needs in order to take an order (one-order)."""

from collections.abc import Callable, Sequence

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.orders import Manoeuvre, Target, deeds
from pbem.rules.great_redoubt.corrections import TRUE_CAUSES
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import State, Unit


def must_be_able(field: Field, unit: Unit, order: UnitOrder) -> None:
    """Refuse a unit that is off the map, routed or captured, or has already done what the order asks."""
    _must_be_steady(field, unit)
    for deed in order.uses if isinstance(order, Manoeuvre) else deeds(order):
        if deed in unit.marks.done:
            raise no.ALREADY(unit=unit.name, verb=deed)


def _must_be_steady(field: Field, unit: Unit) -> None:
    if unit.fate and field.explains_in_full:
        raise no.LOST(unit=unit.name)
    if not unit.at:
        raise (no.NOT_ENTERED if unit.expected else no.GONE)(unit=unit.name)
    if unit.order is not State.GOOD:
        raise (no.ROUTED if unit.routed else no.CAPTURED)(unit=unit.name)


def still_able(
    field: Field, units: Sequence[Unit], verb: str, name: Hex, must_reach: Callable[[Field, Unit, Hex], None]
) -> list[Unit]:
    """Those of these units that can still attack a hex, after the phase's earlier combats. The others' orders lapse."""
    able = []
    for unit in units:
        try:
            _must_be_steady(field, unit)
            must_reach(field, unit, field.target_hex(Target(at=name)))
            able.append(unit)
        except Refusal as refusal:
            if field.play.applies(TRUE_CAUSES):
                field.play.lapse(f"{unit.name} {verb} {name}", [unit.id], refusal)
    return able
