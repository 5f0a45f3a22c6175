"""The order to march, and the marches of earlier turns that go on (march)."""

from pbem.board.hexes import Hex
from pbem.engine.phases import Rehearsed
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.marches import Remainder, advice_on, attach_leaders, foremost_first
from pbem.rules.common.drill.orders import March, MarchOrder
from pbem.rules.common.hex.marches import MarchEnd
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import MarchEnded
from pbem.rules.la_bataille.model.field import Field, own_side
from pbem.rules.la_bataille.model.units import Unit
from pbem.rules.la_bataille.movement.marches import MarchPlanner, own_marches
from pbem.rules.la_bataille.movement.moves import carry_out, must_be_free, must_not_be_held_up, start_of
from pbem.rules.la_bataille.movement.routes import last_legal
from pbem.rules.la_bataille.movement.stances import Stance
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.turn import arrivals
from pbem.rules.la_bataille.turn.pile_ups import tidy
from pbem.rules.la_bataille.wording.circumstances import explained
from pbem.rules.la_bataille.wording.receipts import march_note

_DELAYS = (no.NOT_LIMBERED, no.STANDS)
"""The causes that cost a march one turn, and do not end it."""


def march_on(field: Field, unit: Unit, march: March, enter: Hex | None = None) -> tuple[Stance, Remainder]:
    """Make this turn's part of a unit's march. Return where it was to end, and what remains of the march."""
    must_not_be_held_up(unit)
    mover = Mover(field, unit)
    start = start_of(mover, enter)
    end, rest = MarchPlanner(mover).leg(start, march)
    end = last_legal(mover, end)
    if unit.expected and not end.at:
        end = arrivals.nearest_room(mover, start)
    unit.march = None
    unit.marks.done.append("move")
    carry_out(field, unit, end)
    if isinstance(rest, March) and unit.at and not unit.routed:
        unit.march = rest
    return end, rest


def _delayed(unit: Unit, march: March, refusal: Refusal) -> Refusal:
    """Keep for the next turn a march that has lost this one, and return its refusal with a word of that."""
    unit.march = march
    if "move" not in unit.marks.done:
        unit.marks.done.append("move")
    return refusal.because("Its march goes on in the next turn.")


def _tell_if_ended(field: Field, unit: Unit, rest: Remainder) -> None:
    if isinstance(rest, MarchEnd):
        field.emit(MarchEnded(rule="march", audience=own_side(unit), unit=unit.id, why=rest))


def _make_march(field: Field, order: MarchOrder) -> list[str]:
    """Set an order's units on their march, and return the notes for a receipt."""
    if order.march.extend and not field.premier:
        raise no.NEEDS_PREMIER(verb="extend")
    able = obeying(field.play, order, field.named(order.units), lambda unit: must_be_free(field, unit, order))
    units, notes = attach_leaders(field, able)
    advice = advice_on(field, units, order)
    for unit, march in foremost_first(field.grid, own_marches(field, units, order.march)):
        try:
            must_be_free(field, unit, order)
            end, rest = march_on(field, unit, march, order.enter)
        except Refusal as plain:
            refusal = explained(field, plain, unit)
            if field.play.rehearsing and unit.id not in order.unnamed:
                raise refusal from None
            if order.lasting and refusal.cause in _DELAYS:
                refusal = _delayed(unit, march, refusal)
            notes.append(f"{refusal.reason} It stays.")
            field.play.lapse(order.text, [unit.id], refusal)
            continue
        if order.lasting:
            _tell_if_ended(field, unit, rest)
        else:
            unit.march = None
        if field.play.rehearsing:
            notes.append(march_note(field, unit, end, rest, order.lasting))
    return notes + advice


def obey_march(field: Field, order: MarchOrder) -> None:
    _make_march(field, order)
    tidy(field)


def rehearse_march(field: Field, order: MarchOrder) -> Rehearsed:
    with field.undone_if_refused(field.named(order.units)):
        return Rehearsed(order, _make_march(field, order))


def go_on_marching(field: Field) -> list[str]:
    """Continue the marches of the units that have had no order, and return the notes for a receipt."""
    notes = []
    arriving = set(arrivals.waiting(field, field.side))
    own = (unit for unit in field.position.units if unit.side == field.side and (unit.at or unit in arriving))
    marching = {unit: unit.march for unit in own if unit.march and not unit.routed}
    for unit, march in foremost_first(field.grid, marching):
        if not unit.march or unit.marks.done:
            continue
        try:
            rest: Remainder
            if any(field.in_contact(unit, name) for name in unit.hexes):
                end, rest, unit.march = Mover(field, unit).start(), MarchEnd.CONTACT, None
            else:
                end, rest = march_on(field, unit, march)
        except Refusal as refusal:
            unit.march = None
            why = _delayed(unit, march, refusal) if refusal.cause in _DELAYS else explained(field, refusal, unit)
            field.play.lapse(f"{unit.name} march to {march.goals[-1]}", [unit.id], why)
            continue
        _tell_if_ended(field, unit, rest)
        if field.play.rehearsing:
            notes.append(march_note(field, unit, end, rest, lasting=True))
    return notes
