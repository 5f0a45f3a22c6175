"""Whom an order is aimed at, and which of its units can obey."""

from collections.abc import Callable, Iterable

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import Refusal
from pbem.rules.la_bataille import refusals as no
from pbem.rules.la_bataille.field import Field
from pbem.rules.la_bataille.orders import Target
from pbem.rules.la_bataille.units import Unit


def place_of(field: Field, target: Target) -> Hex | None:
    return field.units[target.unit].at if target.unit else target.at


def target_hex(field: Field, target: Target) -> Hex:
    """The hex of enemy troops that an order is aimed at."""
    name = place_of(field, target)
    if name and field.foes(name, field.side):
        return name
    if not target.unit:
        raise no.NO_TARGET(hex=name or "")
    raise (no.LEADER_TARGET if name else no.TARGET_GONE)(target=field.units[target.unit].name)


def must_be_steady(unit: Unit) -> None:
    if not unit.at:
        raise no.GONE(unit=unit.name)
    if unit.routed:
        raise no.ROUTED(unit=unit.name)


def must_not_repeat(unit: Unit, deeds: Iterable[str]) -> None:
    for deed in deeds:
        if deed in unit.marks.done:
            raise no.OBEYED(unit=unit.name, verb=deed)


def obeying(field: Field, order: UnitOrder, test: Callable[[Unit], object], rehearsing: bool) -> list[Unit]:
    """The order's units that pass a test.

    A unit that came with its formation and fails is just left out, unless all do. A unit that was named
    has the line refused in a rehearsal; in earnest the order lapses for that unit alone.
    """
    able: list[Unit] = []
    excuses: list[Refusal] = []
    for unit in field.named(order.units):
        try:
            test(unit)
            able.append(unit)
        except Refusal as refusal:
            if unit.id in order.unnamed:
                excuses.append(refusal)
            elif rehearsing:
                raise
            else:
                field.play.lapse(order.text, [unit.id], refusal)
    if not able and excuses:
        telling = min(excuses, key=lambda excuse: excuse.cause.firm)
        if rehearsing:
            raise telling
        field.play.lapse(order.text, order.unnamed, telling)
    return able
