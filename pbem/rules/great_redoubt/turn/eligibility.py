"""What any unit needs in order to take an order (one-order)."""

from pbem.engine.orders import UnitOrder
from pbem.rules.common.drill.orders import Manoeuvre, deeds
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.units import State, Unit


def must_be_able(unit: Unit, order: UnitOrder) -> None:
    """Refuse a unit that is off the map, routed or captured, or has already done what the order asks."""
    if not unit.at:
        raise (no.NOT_ENTERED if unit.expected else no.GONE)(unit=unit.name)
    if unit.order is not State.GOOD:
        raise (no.ROUTED if unit.routed else no.CAPTURED)(unit=unit.name)
    for deed in order.uses if isinstance(order, Manoeuvre) else deeds(order):
        if deed in unit.marks.done:
            raise no.ALREADY(unit=unit.name, verb=deed)
