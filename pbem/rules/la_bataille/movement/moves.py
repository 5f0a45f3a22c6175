"""The order to move: hex by hex, with changes of formation and facing on the way."""

from collections.abc import Collection, Sequence
from functools import partial

from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.orders import Act, Enter, Face, Form, Move, deeds
from pbem.rules.la_bataille.charge.opportunity import opportunity_charges
from pbem.rules.la_bataille.formation.formations import squared
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Forcing, Formation, Unit
from pbem.rules.la_bataille.movement.execution import Stride, pretend
from pbem.rules.la_bataille.movement.routes import Plan, plan, reach, spelled_out
from pbem.rules.la_bataille.movement.stacking import overstacking
from pbem.rules.la_bataille.movement.stances import Stance, allowance
from pbem.rules.la_bataille.movement.steps import Mover
from pbem.rules.la_bataille.turn import arrivals
from pbem.rules.la_bataille.turn.eligibility import must_be_steady, must_not_repeat
from pbem.rules.la_bataille.turn.pile_ups import tidy
from pbem.rules.la_bataille.wording.circumstances import explained
from pbem.rules.la_bataille.wording.receipts import move_note


def must_be_free(field: Field, unit: Unit, order: UnitOrder) -> None:
    """Refuse a unit that cannot obey this movement order at all."""
    if not unit.expected:
        must_be_steady(unit)
    if "charge" in unit.marks.done:
        raise no.MOVE_AND_CHARGE(unit=unit.name)
    if unit.at and not unit.is_leader and field.foes(unit.at, unit.side):
        raise no.ENGAGED(unit=unit.name, hex=unit.at)
    if isinstance(order, Move):
        must_not_be_held_up(unit)
    must_not_repeat(unit, deeds(order))


def must_not_be_held_up(unit: Unit) -> None:
    """Refuse a unit whose move has been ended by a failed roll (premier-forced-march, premier-limber)."""
    if unit.marks.forcing is Forcing.FAILED:
        raise no.STANDS(unit=unit.name)
    if unit.is_guns and unit.marks.tried:
        raise no.NOT_LIMBERED(unit=unit.name)


def start_of(mover: Mover, enter: Hex | None) -> Stance:
    """The stance from which a move sets out: for an arrival, its first step onto the map."""
    return arrivals.enter(mover, enter) if mover.unit.expected else mover.start()


def carry_out(field: Field, unit: Unit, end: Stance) -> None:
    """Make a planned move. Unless it is a rehearsal, the enemy may fire and charge on the way."""
    if field.play.rehearsing:
        pretend(field, unit, end)
    else:
        stride = Stride(field, unit, "move-cost")
        stride.walk(end, partial(allowance, field, unit), partial(opportunity_charges, stride))


def _for_member(unit: Unit, acts: Sequence[Act]) -> list[Act]:
    """A formation's acts as one of its units makes them: with facings that suit its own formation."""
    own: list[Act] = []
    formation = unit.formation
    for act in acts:
        formation = Formation(act.formation) if isinstance(act, Form) else formation
        own.append(
            replace(act, facing=squared(formation, act.facing)) if isinstance(act, Form | Face) and act.facing else act
        )
    return own


def _plan_move(field: Field, unit: Unit, order: Move, absent: Collection[Unit]) -> Plan:
    acts = list(order.routes.get(unit.id, order.acts))
    if unit.id in order.unnamed and unit.id not in order.routes:
        acts = _for_member(unit, acts)
    mover = Mover(field, unit)
    enter = acts.pop(0) if acts and isinstance(acts[0], Enter) else None
    if enter and not unit.expected:
        raise no.NOT_ARRIVING(unit=unit.name)
    start = start_of(mover, enter.at if isinstance(enter, Enter) else None)
    if unit.expected and not acts:
        return Plan(arrivals.nearest_room(mover, start), None)
    return plan(mover, start, acts, absent)


def _make_move(field: Field, order: Move) -> tuple[dict[str, Stance], list[Refusal]]:
    """Move an order's units in turn. Return, by id, where each ended, and the reasons why others did not go."""
    waiting = field.named(order.units)
    made: dict[str, Stance] = {}
    excuses: list[Refusal] = []
    while waiting:
        unit = waiting.pop(0)
        named = unit.id not in order.unnamed
        try:
            must_be_free(field, unit, order)
            planned = _plan_move(field, unit, order, waiting)
            if planned.refusal and (field.play.rehearsing or not (named or unit.id in order.routes)):
                raise planned.refusal
            unit.march = unit.follows = None
            unit.marks.done += deeds(order)
            made[unit.id] = planned.end
            carry_out(field, unit, planned.end)
            if planned.refusal:
                raise planned.refusal
        except Refusal as plain:
            excuses.append(refusal := explained(field, plain, unit))
            if field.play.rehearsing and named:
                raise refusal from None
            if not field.play.rehearsing and (named or unit.id in made):
                field.play.lapse(order.text, [unit.id], refusal)
    if field.play.rehearsing:
        if not made:
            raise min(excuses, key=lambda excuse: excuse.cause.firm)
        for end in made.values():
            for name in end.hexes if end.before and end.at else ():
                if crowded := overstacking(field, name, field.side):
                    raise explained(field, crowded)
    return made, excuses


def obey_move(field: Field, order: Move) -> None:
    _make_move(field, order)
    tidy(field)


def rehearse_move(field: Field, order: Move) -> Rehearsed:
    """Try a move. The order that is stored has each unit's route as the receipt shows it."""
    with field.undone_if_refused(field.named(order.units)):
        made, excuses = _make_move(field, order)
    notes = [move_note(field, field.units[unit], end) for unit, end in made.items()]
    notes += [f"Left out: {excuse.reason}" for excuse in excuses]
    routes = {unit: spelled_out(field.grid, end) for unit, end in made.items()}
    return Rehearsed(replace(order, routes=routes), notes)


def reach_of(field: Field, unit: Unit, formation: Formation | None = None) -> dict[Hex, Stance]:
    """The cheapest way to each hex that a unit could move to: as it stands, or after taking a formation."""
    mover = Mover(field, unit)
    try:
        must_be_free(field, unit, Move())
        start = start_of(mover, None)
        found = reach(mover, mover.changes(start, formation) if formation else [start])
    except Refusal:
        return {}
    return {name: end for name, end in found.items() if name != unit.at}
