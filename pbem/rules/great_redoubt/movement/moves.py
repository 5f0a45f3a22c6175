"""The orders to move and to charge. They have no dice but the roll for obedience, so a rehearsal runs the same code."""

from collections.abc import Callable

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.orders import Charge, Manoeuvre, Move
from pbem.rules.common.drill.paths import history
from pbem.rules.great_redoubt.command.obedience import doubt, must_obey
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Moved
from pbem.rules.great_redoubt.model.field import Field, Waypoint
from pbem.rules.great_redoubt.model.units import Formation, Unit
from pbem.rules.great_redoubt.movement.bridges import demolish
from pbem.rules.great_redoubt.movement.routes import Planner, Way
from pbem.rules.great_redoubt.turn.eligibility import must_be_able


def carry_out(field: Field, unit: Unit, way: Way) -> str:
    """Make a planned move, and return what a receipt says of it."""
    if (way.path, way.formation, way.facing) != ((), unit.formation, unit.facing):
        changed = way.formation is not unit.formation
        field.emit(
            Moved(
                rule="move-cost",
                unit=unit.id,
                origin=unit.hex,
                path=way.path,
                formation=way.formation,
                changed=changed,
                facing=way.facing,
            )
        )
    if way.path:
        unit.moved = True
        field.trails[unit] = [Waypoint(unit.hex, unit.formation, unit.facing)]
        field.trails[unit] += [Waypoint(each.at, each.formation, each.facing) for each in history(way)]
        unit.marks.arrival = unit.marks.arrival or next(field.arrivals)
    field.put(unit, way.at)
    unit.facing, unit.formation, unit.marks.spent, unit.marks.halted = way.facing, way.formation, way.spent, way.halted
    for hexside in way.destroyed:
        demolish(field, unit, hexside)
    stance = "" if unit.is_leader else f", {way.formation} facing {way.facing}"
    cost = f"; {way.spent} of {unit.move} ({way.arithmetic})" if way.items else ""
    return f"{unit.name}: {' '.join(way.path) or f'at {way.at}'}{stance}{cost}."


def units_that_obey(
    field: Field, order: Manoeuvre, must_suit: Callable[[Unit], None] = lambda _: None
) -> tuple[list[Unit], list[str]]:
    """The units that can and do obey a movement order, and a receipt's warnings of those that may not."""

    def test(unit: Unit) -> None:
        must_be_able(field, unit, order)
        must_suit(unit)
        must_obey(field, unit)

    units = obeying(field.play, order, field.named(order.units), test)
    return units, [doubt(unit) for unit in units if unit.marks.out_of_command]


def _make_way(field: Field, unit: Unit, order: Manoeuvre, way: Way) -> str:
    """Make a planned move as the unit's order for the turn, and return what a receipt says of it."""
    unit.march = unit.follows = None
    unit.marks.done += order.uses
    return carry_out(field, unit, way)


def obey_move(field: Field, order: Move) -> list[str]:
    """Move an order's units, and return the notes for a receipt. A unit that was named goes as far as it can."""
    units, notes = units_that_obey(field, order)

    def move(unit: Unit) -> None:
        way, refusal = Planner(field, unit).plan(order.acts)
        if refusal and (field.play.rehearsing or unit.id in order.unnamed):
            raise refusal
        notes.append(_make_way(field, unit, order, way))
        if way.path and (other := field.rival(unit, way.at)):
            field.reliefs[unit] = order
            notes.append(f"It takes the place of {other.name}, and turns back if that does not leave.")
        if refusal:
            raise refusal

    obeying(field.play, order, units, move)
    return notes


def obey_charge(field: Field, order: Charge) -> list[str]:
    """Move cavalry up to its target, and return the notes for a receipt. The assault is an order of its own."""

    def must_suit(unit: Unit) -> None:
        if not unit.is_cavalry:
            raise no.NOT_CAVALRY(unit=unit.name)

    def ride(unit: Unit) -> None:
        way = Planner(field, unit).charge(field.target_hex(order.target), order.via)
        notes.append(_make_way(field, unit, order, way))

    units, notes = units_that_obey(field, order, must_suit)
    obeying(field.play, order, units, ride)
    return notes


def reach_of(field: Field, unit: Unit, formation: Formation | None = None) -> dict[Hex, Way]:
    """The cheapest way to each hex that a unit could move to: as it stands, or after taking a formation."""
    try:
        must_be_able(field, unit, Move())
        planner = Planner(field, unit)
        found = planner.reach([planner.form(planner.start, formation or unit.formation)])
    except Refusal:
        return {}
    return {name: way for name, way in found.items() if name != unit.at}
