"""The free set-up (gr-free-setup)."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pbem.board.facing import is_hexside
from pbem.board.hexes import Hex
from pbem.board.hexmap import expand
from pbem.board.search import Search
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.compliance import each_obeying
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.options import FREE_SETUP
from pbem.rules.great_redoubt.model.orders import Placement
from pbem.rules.great_redoubt.model.units import FRENCH, Formation, Unit
from pbem.rules.great_redoubt.movement.routes import Planner


def allowed_ground(field: Field, side: str) -> set[Hex]:
    """The hexes where a side may set up."""
    if side not in field.set_up_ground:
        area = expand(field.grid, field.setting.setup.french if side == FRENCH else [])
        beside = (near for name in field.setting.placement.get(side, ()) for near in field.grid.within(name, 1))
        field.set_up_ground[side] = set(area) or set(beside)
    return field.set_up_ground[side]


def nearest_room(field: Field, unit: Unit, name: Hex) -> Hex:
    """The nearest allowed hex with room for a unit. The search crosses the river only when this bank is full."""
    allowed = allowed_ground(field, unit.side)
    search: Search[tuple[bool, int, Hex]] = Search()
    search.offer((False, 0, name), name, cost=(False, 0, name))
    for crossed, distance, here in search:
        if here in allowed and field.has_room(unit, here):
            return here
        for near in field.grid.neighbours(here).values():
            onward = crossed or bool(field.ground.crossing(here, near)), distance + 1, near
            search.offer(onward, near, cost=onward)
    return unit.hex


def _must_suit_ground(field: Field, unit: Unit, name: Hex) -> None:
    if FREE_SETUP not in field.play.options:
        raise no.NO_FREE_SETUP()
    if not unit.at:
        raise no.GONE(unit=unit.name)
    if name not in allowed_ground(field, unit.side):
        raise (no.FRENCH_GROUND if unit.side == FRENCH else no.RUSSIAN_GROUND)(hex=name)
    if field.foes(name, unit.side):
        raise no.ENEMY_HEX(unit=unit.name, hex=name)
    if field.is_forbidden(unit, name):
        raise no.FLANK_HEX(hex=name)


def _set_up_at(field: Field, unit: Unit, order: Placement) -> str:
    """Set one unit up, and return what a receipt says of it.

    Several units on one line spread out around the hex, and each takes the formation only if it can.
    """
    _must_suit_ground(field, unit, order.at)
    if order.facing and not is_hexside(order.facing):
        raise no.CORNER(facing=order.facing)
    several = len(order.units) > 1
    name = nearest_room(field, unit, order.at) if several else order.at
    planner = Planner(field, unit)
    way = replace(planner.start, at=name, formation=field.ground.formation_at(unit, unit.formation, name))
    try:
        way = planner.form(way, Formation(order.formation or way.formation))
    except Refusal:
        if not several:
            raise
    field.put(unit, name)
    unit.formation, unit.facing = way.formation, order.facing or unit.facing
    stance = "" if unit.is_leader else f", {unit.formation} facing {unit.facing}"
    return f"{unit.name}: at {name}{stance}."


def obey_placement(field: Field, order: Placement) -> list[str]:
    """Set an order's units up, and return the notes for a receipt."""
    return each_obeying(field, order, lambda unit: _set_up_at(field, unit, order))


def crowded(field: Field, orders: Sequence[UnitOrder]) -> Iterator[tuple[UnitOrder, Unit, Refusal]]:
    """Each unit that its order has put in a full hex, the latest first, with that order and the refusal.

    Stacking is judged when all are placed, so that two units can change hexes.
    """
    for order in (order for order in reversed(orders) if isinstance(order, Placement)):
        for unit in reversed(field.named(order.units)):
            if unit.at and unit.at == order.at and (other := field.rival(unit, unit.at)):
                yield order, unit, no.OVERSTACKED(hex=unit.at, unit=unit.name, other=other.name)
