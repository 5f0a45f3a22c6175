"""The movement phase: ordered moves, then marches that go on, then arrivals without orders."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import Rehearsed, Unordered
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.orders import Act, Enter, Face, Follow, Form, March, MarchOrder, Move, deeds
from pbem.rules.common.drill.receipts import following_note
from pbem.rules.la_bataille.charge.charges import opportunity_charges
from pbem.rules.la_bataille.formation.formations import squared
from pbem.rules.la_bataille.leaders import followers
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import MarchEnded
from pbem.rules.la_bataille.model.field import Field, own_side
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement import marches
from pbem.rules.la_bataille.movement.execution import Stride, pretend
from pbem.rules.la_bataille.movement.routes import Plan, last_legal, plan, reach, spelled_out
from pbem.rules.la_bataille.movement.stacking import overstacking
from pbem.rules.la_bataille.movement.steps import Mover, Stance, allowance
from pbem.rules.la_bataille.turn import arrivals
from pbem.rules.la_bataille.turn.eligibility import must_be_steady, must_not_repeat
from pbem.rules.la_bataille.turn.pile_ups import tidy
from pbem.rules.la_bataille.wording.receipts import march_note, move_note

Carry = Callable[[Unit, Stance], None]
"""Makes a planned move: in earnest, or in rehearsal."""


def must_be_free(field: Field, unit: Unit, order: UnitOrder) -> None:
    if not unit.expected:
        must_be_steady(unit)
    if "charge" in unit.marks.done:
        raise no.MOVE_AND_CHARGE(unit=unit.name)
    if unit.at and not unit.is_leader and field.foes(unit.at, unit.side):
        raise no.ENGAGED(unit=unit.name, hex=unit.at)
    must_not_repeat(unit, deeds(order))


def _start(mover: Mover, enter: Hex | None) -> Stance:
    return arrivals.enter(mover, enter) if mover.unit.expected else mover.start()


def _for_member(unit: Unit, acts: Sequence[Act]) -> list[Act]:
    """A formation's order as one of its units takes it: with a facing that suits its own formation."""
    own: list[Act] = []
    formation = unit.formation
    for act in acts:
        formation = Formation(act.formation) if isinstance(act, Form) else formation
        own.append(
            replace(act, facing=squared(formation, act.facing)) if isinstance(act, Form | Face) and act.facing else act
        )
    return own


def plan_move(field: Field, unit: Unit, order: Move, absent: Collection[Unit]) -> Plan:
    acts = list(order.routes.get(unit.id, order.acts))
    if unit.id in order.unnamed and unit.id not in order.routes:
        acts = _for_member(unit, acts)
    mover = Mover(field, unit)
    enter = acts.pop(0) if acts and isinstance(acts[0], Enter) else None
    if enter and not unit.expected:
        raise no.NOT_ARRIVING(unit=unit.name)
    start = _start(mover, enter.at if isinstance(enter, Enter) else None)
    if unit.expected and not acts:
        return Plan(arrivals.nearest_room(mover, start), None)
    return plan(mover, start, acts, absent)


def _make_move(field: Field, order: Move, carry: Carry) -> tuple[dict[str, Stance], list[Refusal]]:
    """Each unit's move, and why the others made none."""
    waiting = field.named(order.units)
    made: dict[str, Stance] = {}
    excuses: list[Refusal] = []
    while waiting:
        unit = waiting.pop(0)
        named = unit.id not in order.unnamed
        try:
            must_be_free(field, unit, order)
            planned = plan_move(field, unit, order, waiting)
            if planned.refusal and (field.play.rehearsing or not (named or unit.id in order.routes)):
                raise planned.refusal
            unit.march = unit.follows = None
            unit.marks.done += deeds(order)
            made[unit.id] = planned.end
            carry(unit, planned.end)
            if planned.refusal:
                raise planned.refusal
        except Refusal as refusal:
            excuses.append(refusal)
            if field.play.rehearsing and named:
                raise
            if not field.play.rehearsing and (named or unit.id in made):
                field.play.lapse(order.text, [unit.id], refusal)
    if field.play.rehearsing:
        crowded = (overstacking(field, end.at, field.side) for end in made.values() if end.before and end.at)
        if refusal_of_line := next(filter(None, crowded), None if made else min(excuses, key=lambda e: e.cause.firm)):
            raise refusal_of_line
    return made, excuses


def _march_on(field: Field, unit: Unit, march: March, enter: Hex | None, carry: Carry) -> tuple[Stance, March | str]:
    mover = Mover(field, unit)
    start = _start(mover, enter)
    end, rest = marches.leg(mover, start, march)
    end = last_legal(mover, end)
    if unit.expected and not end.at:
        end = arrivals.nearest_room(mover, start)
    unit.march = None
    unit.marks.done.append("move")
    carry(unit, end)
    if isinstance(rest, March) and unit.at and not unit.routed:
        unit.march = rest
    return end, rest


def _make_march(field: Field, order: MarchOrder, carry: Carry) -> list[str]:
    units = obeying(field.play, order, field.named(order.units), lambda unit: must_be_free(field, unit, order))
    troops, notes = [unit for unit in units if not unit.is_leader], []
    for leader in (unit for unit in units if unit.is_leader and troops):
        leader.keep_with(troops)
        notes.append(following_note(field, leader))
    units = troops or units
    own = marches.spread(field, units, order.march)
    for unit in _foremost_first(field, units, own):
        try:
            must_be_free(field, unit, order)
            end, rest = _march_on(field, unit, own[unit.id], order.enter, carry)
        except Refusal as refusal:
            if field.play.rehearsing and unit.id not in order.unnamed:
                raise
            notes.append(f"{refusal.reason} It stays.")
            field.play.lapse(order.text, [unit.id], refusal)
            continue
        if order.lasting:
            _tell_if_ended(field, unit, rest)
        else:
            unit.march = None
        notes.append(march_note(field, unit, end, rest, order.lasting) if field.play.rehearsing else "")
    return notes


def _make_follow(field: Field, order: Follow) -> list[str]:
    leaders = obeying(field.play, order, field.named(order.units), lambda u: followers.must_be_able(field, u, order))
    for leader in leaders:
        leader.keep_with([field.units[order.escort]])
    return [following_note(field, leader) for leader in leaders]


def _foremost_first(field: Field, units: Sequence[Unit], own: dict[str, March]) -> list[Unit]:
    def still_to_go(unit: Unit) -> int:
        return field.grid.distance(unit.at or unit.entry or "", own[unit.id].goals[0])

    return sorted(units, key=still_to_go)


def _tell_if_ended(field: Field, unit: Unit, rest: March | str) -> None:
    if isinstance(rest, str):
        field.emit(MarchEnded(rule="march", audience=own_side(unit), unit=unit.id, why=rest))


def _unordered(field: Field, carry: Carry) -> list[str]:
    notes = []
    arriving = set(arrivals.waiting(field, field.side))
    own = (unit for unit in field.position.units if unit.side == field.side and (unit.at or unit in arriving))
    marching = {unit.id: unit.march for unit in own if unit.march and not unit.routed}
    for unit in _foremost_first(field, field.named(marching), marching):
        if not unit.march or unit.marks.done:
            continue
        try:
            rest: March | str
            if unit.at and field.in_contact(unit, unit.at):
                end, rest, unit.march = Mover(field, unit).start(), "contact", None
            else:
                end, rest = _march_on(field, unit, unit.march, None, carry)
            _tell_if_ended(field, unit, rest)
            notes.append(march_note(field, unit, end, rest, lasting=True) if field.play.rehearsing else "")
        except Refusal as refusal:
            unit.march = None
            field.play.lapse(f"{unit.name} march to {marching[unit.id].goals[-1]}", [unit.id], refusal)
    due = arrivals.waiting(field, field.side)
    notes += _bring_on(field, [unit for unit in due if not unit.follows], carry)
    for leader, escort in followers.followers(field):
        with suppress(Refusal):  # with no way to his unit, he waits
            if leader.at or leader in due:
                end, _ = _march_on(field, leader, March(goals=(escort.hex,)), None, carry)
                leader.march = None
                notes.append(move_note(field, leader, end) if field.play.rehearsing else "")
    return notes + _bring_on(field, [unit for unit in due if unit.follows and unit.expected], carry)


def _bring_on(field: Field, units: Sequence[Unit], carry: Carry) -> list[str]:
    notes = []
    for unit in units:
        try:
            mover = Mover(field, unit)
            carry(unit, end := arrivals.nearest_room(mover, arrivals.enter(mover)))
            notes.append(move_note(field, unit, end) if field.play.rehearsing else "")
        except Refusal as refusal:
            field.play.lapse(f"{unit.name} enter {unit.entry}", [unit.id], refusal)
    return notes


def _in_earnest(field: Field, unit: Unit, end: Stance) -> None:
    stride = Stride(field, unit, "move-cost")
    stride.walk(end, partial(allowance, field, unit), partial(opportunity_charges, stride))


def movement_phase(field: Field, orders: Sequence[Move | MarchOrder | Follow]) -> None:
    carry = partial(_in_earnest, field)
    for order in orders:
        if isinstance(order, Move):
            _make_move(field, order, carry)
        elif isinstance(order, Follow):
            _make_follow(field, order)
        else:
            _make_march(field, order, carry)
        tidy(field)
    _unordered(field, carry)


def rehearse_move(field: Field, order: Move | MarchOrder | Follow) -> Rehearsed:
    carry = partial(pretend, field)
    with field.undone_if_refused(field.named(order.units)):
        if isinstance(order, Follow):
            return Rehearsed(order, _make_follow(field, order))
        if isinstance(order, MarchOrder):
            return Rehearsed(order, _make_march(field, order, carry))
        made, excuses = _make_move(field, order, carry)
    notes = [move_note(field, field.units[unit], end) for unit, end in made.items()]
    notes += [f"Left out: {excuse.reason}" for excuse in excuses]
    return Rehearsed(replace(order, routes={unit: spelled_out(end) for unit, end in made.items()}), notes)


def rehearse_unordered(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    return Unordered(_unordered(field, partial(pretend, field)))


def reach_of(field: Field, unit: Unit, formation: Formation | None = None) -> dict[Hex, Stance]:
    """Where a unit could move: as it stands, or after first taking another formation."""
    mover = Mover(field, unit)
    try:
        must_be_free(field, unit, Move())
        start = _start(mover, None)
        found = reach(mover, mover.changes(start, formation) if formation else [start])
    except Refusal:
        return {}
    return {name: end for name, end in found.items() if name != unit.at}
