"""The movement phase: ordered moves, then marches that go on, then leaders who follow.

It has no dice but the roll for obedience, so a rehearsal runs the very same code.
"""

from collections.abc import Iterator, Sequence

from pbem.board.hexes import Hex
from pbem.engine.events import only
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import Rehearsed, Unordered
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.orders import Charge, Follow, Manoeuvre, March, MarchOrder, Move
from pbem.rules.common.drill.receipts import following_note
from pbem.rules.great_redoubt.command.obedience import must_be_able, must_obey
from pbem.rules.great_redoubt.model import refusals as no
from pbem.rules.great_redoubt.model.events import Destroyed, MarchEnded, Moved
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.ground import ground_of
from pbem.rules.great_redoubt.model.units import Formation, State, Unit
from pbem.rules.great_redoubt.movement import marches
from pbem.rules.great_redoubt.movement.routes import Planner, Way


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
        unit.marks.arrival = unit.marks.arrival or next(field.arrivals)
    field.put(unit, way.at)
    unit.facing, unit.formation, unit.marks.spent, unit.marks.halted = way.facing, way.formation, way.spent, way.halted
    for hexside in way.destroyed:
        _demolish(field, unit, hexside)
    stance = f", {way.formation} facing {way.facing}" * (not unit.is_leader)
    cost = f"; {way.spent} of {unit.move} ({way.arithmetic})" * bool(way.items)
    return f"{unit.name}: {' '.join(way.path) or f'at {way.at}'}{stance}{cost}."


def _demolish(field: Field, unit: Unit, hexside: tuple[Hex, Hex]) -> None:
    """gr-pontoon, gr-bridge"""
    was, hexsides = field.ground.crossing(*hexside), field.setting.map.hexsides
    leaves = field.ground.ruin(*hexside)
    for kind in (was, leaves):
        hexsides[kind] = [entry for entry in hexsides.get(kind, []) if set(entry.split("-")) != set(hexside)]
    hexsides[leaves].append("-".join(hexside))
    field.ground = ground_of(field.setting)
    field.emit(Destroyed(rule=f"gr-{was}", unit=unit.id, hexside=hexside, was=was, leaves=leaves))


def _begin(field: Field, unit: Unit, order: Manoeuvre) -> None:
    must_be_able(unit, order)
    if isinstance(order, Charge) and not unit.is_cavalry:
        raise no.NOT_CAVALRY(unit=unit.name)
    if isinstance(order, Follow) and (not unit.is_leader or field.units[order.escort].is_leader):
        raise no.CANNOT_FOLLOW()
    must_obey(field, unit)


def _move(field: Field, unit: Unit, order: Move | Charge) -> str:
    planner = Planner(field, unit)
    if isinstance(order, Charge):
        way, refusal = planner.charge(field.target_hex(order.target), order.via), None
    else:
        way, refusal = planner.plan(order.acts)
    if refusal and (field.play.rehearsing or unit.id in order.unnamed):
        raise refusal
    unit.march = unit.follows = None
    unit.marks.done += order.uses
    note = carry_out(field, unit, way)
    if refusal:
        raise refusal
    return note


def _march(field: Field, unit: Unit, march: March, lasting: bool) -> str:
    way, rest = marches.leg(Planner(field, unit), march)
    unit.marks.done.append("move")
    unit.march = rest if lasting and isinstance(rest, March) else None
    note = carry_out(field, unit, way)
    if isinstance(rest, March):
        return f"{note} It {'goes on to' if lasting else 'falls short of'} {rest.goals[-1]}."
    return f"{note} {_end_march(field, unit, rest)}" if lasting else note


def _end_march(field: Field, unit: Unit, why: str) -> str:
    unit.march = None
    field.emit(MarchEnded(rule="march", audience=only(field.play.commanders[unit.id]), unit=unit.id, why=why))
    return f"{why.capitalize()}."


def _attach(field: Field, leader: Unit, troops: Sequence[Unit]) -> str:
    leader.keep_with(troops)
    return following_note(field, leader)


def _foremost_first(field: Field, marching: dict[Unit, March]) -> list[tuple[Unit, March]]:
    return sorted(marching.items(), key=lambda item: field.grid.distance(item[0].hex, item[1].goals[0]))


def _obey(field: Field, order: Manoeuvre) -> Iterator[str]:
    units = obeying(field.play, order, field.named(order.units), lambda unit: _begin(field, unit, order))
    yield from (_doubt(unit) for unit in units if unit.marks.out_of_command)
    if isinstance(order, Follow):
        yield from (_attach(field, leader, [field.units[order.escort]]) for leader in units)
    elif isinstance(order, MarchOrder):
        troops = [unit for unit in units if not unit.is_leader]
        yield from (_attach(field, unit, troops) for unit in units if unit.is_leader and troops)
        for unit, march in _foremost_first(field, marches.spread(field, troops or units, order.march)):
            unit.follows = None
            yield _march(field, unit, march, order.lasting)
    elif isinstance(order, Move | Charge):
        notes: list[str] = []
        obeying(field.play, order, units, lambda unit: notes.append(_move(field, unit, order)))
        yield from notes


def _doubt(unit: Unit) -> str:
    chance = sum(a + b <= unit.morale for a in range(1, 7) for b in range(1, 7))
    return f"{unit.name} is out of command: {round(100 * chance / 36)}% that it obeys."


def _unordered(field: Field, units: Sequence[Unit]) -> Iterator[str]:
    idle = [unit for unit in units if unit.at and unit.order is State.GOOD and not unit.marks.done]
    for unit, march in _foremost_first(field, {unit: unit.march for unit in idle if unit.march}):
        if field.in_contact(unit, unit.hex):
            yield f"{unit.name} stays. {_end_march(field, unit, marches.CONTACT)}"
        else:
            yield _march(field, unit, march, lasting=True)
    for leader in (unit for unit in idle if unit.follows):
        escort = field.units[leader.follows or ""]
        if escort.fate:
            leader.follows = None
        elif escort.at and escort.at != leader.at:
            yield carry_out(field, leader, marches.leg(Planner(field, leader), March(goals=(escort.at,)))[0])


def movement_phase(field: Field, orders: Sequence[Manoeuvre]) -> None:
    for order in orders:
        list(_obey(field, order))
    list(_unordered(field, [unit for unit in field.position.units if unit.side == field.side]))


def rehearse_move(field: Field, order: Manoeuvre) -> Rehearsed:
    with field.undone(field.named(order.units)):
        return Rehearsed(order, list(_obey(field, order)))


def rehearse_unordered(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    return Unordered(list(_unordered(field, field.named(field.play.reader.units))))


def reach_of(field: Field, unit: Unit, formation: Formation | None = None) -> dict[Hex, Way]:
    """Where a unit could move: as it stands, or after first taking another formation."""
    try:
        must_be_able(unit, Move())
        planner = Planner(field, unit)
        found = planner.reach([planner.form(planner.start, formation or unit.formation)])
    except Refusal:
        return {}
    return {name: way for name, way in found.items() if name != unit.at}
