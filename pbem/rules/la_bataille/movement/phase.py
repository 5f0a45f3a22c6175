"""The end of the movement phase: marches go on, arrivals come on, and leaders follow their units."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Unordered
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.orders import March
from pbem.rules.la_bataille.leaders.followers import followers
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit
from pbem.rules.la_bataille.movement.forced_marches import end_forced_marches
from pbem.rules.la_bataille.movement.march_orders import go_on_marching, march_on
from pbem.rules.la_bataille.movement.moves import carry_out
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.turn import arrivals
from pbem.rules.la_bataille.wording.receipts import move_note


def _move_unordered(field: Field) -> list[str]:
    """Move the units that have had no order, and return the notes for a receipt."""
    end_forced_marches(field)
    notes = go_on_marching(field)
    due = arrivals.waiting(field, field.side)
    notes += _bring_on(field, [unit for unit in due if not unit.follows])
    for leader, escort in followers(field):
        with suppress(Refusal):  # with no way to his unit, he waits
            if leader.at or leader in due:
                end, _ = march_on(field, leader, March(goals=(escort.hex,)))
                leader.march = None
                if field.play.rehearsing:
                    notes.append(move_note(field, leader, end))
    return notes + _bring_on(field, [unit for unit in due if unit.follows and unit.expected])


def _bring_on(field: Field, units: Sequence[Unit]) -> list[str]:
    """Bring arrivals on at their entries (arrivals), and return the notes for a receipt."""
    notes = []
    for unit in units:
        with field.play.lapsing(f"{unit.name} enter {unit.entry}", [unit.id]):
            mover = Mover(field, unit)
            end = arrivals.nearest_room(mover, arrivals.enter(mover))
            carry_out(field, unit, end)
            if field.play.rehearsing:
                notes.append(move_note(field, unit, end))
    return notes


def movement_phase(field: Field, _: Sequence[UnitOrder]) -> None:
    _move_unordered(field)


def rehearse_unordered(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    return Unordered(_move_unordered(field))
