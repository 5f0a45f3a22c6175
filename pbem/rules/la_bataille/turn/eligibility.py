"""Whom an order is aimed at, and what any unit needs in order to obey."""

from collections.abc import Callable, Iterable
from typing import Any

from pbem.board.hexes import Hex
from pbem.rules.common.drill.orders import Target
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit


def target_hex(field: Field, target: Target, merit: Callable[[Hex], Any] = lambda _: 0) -> Hex:
    """The hex of enemy troops that an order is aimed at. Of a unit's two hexes it is the one of more `merit`."""
    hexes = field.hexes_of(target)
    name = max(hexes, key=merit) if len(hexes) > 1 else field.hex_of(target)
    if name and field.foes(name, field.side):
        return name
    if not target.unit:
        raise no.NO_TARGET(hex=name or "")
    raise (no.LEADER_TARGET if name else no.TARGET_GONE)(target=field.units[target.unit].name)


def must_be_steady(unit: Unit) -> None:
    """Refuse a unit that is off the map or routed."""
    if not unit.at:
        raise no.GONE(unit=unit.name)
    if unit.routed:
        raise no.ROUTED(unit=unit.name)


def must_not_be_forced(field: Field, unit: Unit, deed: str) -> None:
    """Refuse a deed to a unit that is on a forced march (premier-forced-march)."""
    if field.is_forced(unit):
        raise no.FORCED(unit=unit.name, deed=deed)


def must_not_repeat(unit: Unit, deeds: Iterable[str]) -> None:
    """Refuse a unit that has already done one of these deeds in this turn."""
    for deed in deeds:
        if deed in unit.marks.done:
            raise no.OBEYED(unit=unit.name, verb=deed)
