"""How many may share a hex (stacking, lb-11i)."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from pbem.board.hexes import Hex
from pbem.engine.refusals import Cause, Refusal
from pbem.rules.la_bataille.formation.formations import formation_on, reform
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import Closing, Gait
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import SIDES, Fate, Formation, Unit, split


class _Member(NamedTuple):
    """A unit as it would stand in one hex."""

    unit: Unit
    formation: Formation
    increments: int


Stack = Sequence[_Member]
Fault = tuple[Cause, int, int]
"""A cause; and for a limit in increments, the number found and the number allowed."""


def _fault(field: Field, name: Hex, stack: Stack) -> Fault | None:
    """Why these units, in these formations, cannot share a hex; None if they can."""
    if len(stack) < 2:
        return None
    limits = field.tables.stacking
    own_limit = field.ground.effects(name).stacking
    one_unit = field.ground.is_rough(name) and not own_limit
    guns = [each.formation for each in stack if each.unit.is_guns]
    troops = [each for each in stack if not each.unit.is_guns]
    cavalry = any(each.unit.is_cavalry for each in troops)
    if cavalry and (Formation.UNLIMBERED in guns or any(each.unit.is_infantry for each in troops)):
        return no.CAVALRY_APART, 0, 0
    if len({each.formation for each in troops}) > 1 or len(set(guns)) > 1:
        return no.ONE_FORMATION, 0, 0
    if troops and len(guns) > 1:
        return no.ONE_BATTERY, 0, 0
    if one_unit and (len(troops) > 1 or len(guns) > 1):
        return no.ONE_UNIT, 0, 0

    counted, cause = sum(each.increments for each in stack), no.OVERSTACKED
    if any(each.formation is Formation.ROAD for each in stack):
        limit = min(limits.road, own_limit or limits.road)
    elif troops and troops[0].formation is Formation.CARRE:
        limit, cause = limits.carre, no.CARRE_FULL
    elif own_limit:
        limit = own_limit
    elif not troops:
        limit = limits.guns
    elif one_unit:
        return None
    else:
        counted = sum(each.increments for each in troops)
        limit = limits.with_battery if guns and not cavalry else limits.troops
    return (cause, counted, limit) if counted > limit else None


def _refusal(name: Hex, fault: Fault | None) -> Refusal | None:
    return fault[0](hex=name, increments=fault[1], limit=fault[2]) if fault else None


def _as_they_stand(units: Iterable[Unit], name: Hex) -> list[_Member]:
    return [_Member(unit, unit.formation, unit.increments_in(name)) for unit in units]


def _joined(
    field: Field, unit: Unit, name: Hex, formation: Formation, absent: Collection[Unit], wing: Hex
) -> tuple[Hex, Fault] | None:
    """The first hex that the unit would overfill by standing so, and how; None if there is none."""
    for there in (name, wing) if wing else (name,):
        if (others := field.troops(there, unit.side)) and not unit.is_leader:
            stack = _as_they_stand((other for other in others if other is not unit and other not in absent), there)
            increments = split(unit.increments, there == wing) if wing else unit.increments
            if fault := _fault(field, there, [*stack, _Member(unit, formation, increments)]):
                return there, fault
    return None


def fits(
    field: Field, unit: Unit, name: Hex, formation: Formation, absent: Collection[Unit] = (), wing: Hex = ""
) -> bool:
    """Whether the unit could stop there in that formation, with the `absent` units out of the way."""
    return _joined(field, unit, name, formation, absent, wing) is None


def crowding(
    field: Field, unit: Unit, name: Hex, formation: Formation, absent: Collection[Unit] = (), wing: Hex = ""
) -> Refusal | None:
    """The refusal of a unit that would not fit in a hex, or with its wing, in that formation; None if it would."""
    overfilled = _joined(field, unit, name, formation, absent, wing)
    return _refusal(*overfilled) if overfilled else None


def overstacking(field: Field, name: Hex, side: str) -> Refusal | None:
    """The refusal of a side's stack as it stands; None if it is legal."""
    return _refusal(name, _fault(field, name, _as_they_stand(field.troops(name, side), name)))


def make_room(field: Field, name: Hex) -> None:
    """Move the latest comers out of a hex that events have overfilled."""
    for side in SIDES:
        while overstacking(field, name, side):
            stack = field.troops(name, side)
            mobile = [unit for unit in stack if unit.formation is not Formation.UNLIMBERED]
            if winged := [unit for unit in stack if unit.wing == name]:
                field.close_up(winged[-1], Closing.CROWDED)
            else:
                _move_aside(field, max(mobile or stack, key=lambda unit: unit.pile))


def _move_aside(field: Field, unit: Unit) -> None:
    """Move a unit to the nearest hex that has room. If there is none, it surrenders."""
    paths: list[list[Hex]] = [[unit.hex]]
    seen = {unit.hex}
    for path in paths:
        for edge in field.ground.edges(path[-1], unit.arm, unit.formation is Formation.ROAD).values():
            if edge.to in seen or edge.cost is None or field.foes(edge.to, unit.side):
                continue
            formation = formation_on(unit, unit.formation, edge.rough, edge.on_road)
            if fits(field, unit, edge.to, formation):
                reform(unit, formation)
                field.displace(unit, [*path[1:], edge.to], Gait.MAKE_ROOM, "stacking")
                return
            seen.add(edge.to)
            paths.append([*path, edge.to])
    field.remove(unit, Fate.SURRENDERED, "stacking")


def stacking_faults(field: Field) -> Iterator[str]:
    for name in sorted({name for side in SIDES for unit in field.on_map(side) for name in unit.hexes}):
        stacks = [field.troops(name, side) for side in SIDES]
        if all(stacks) and sum(stack[0].in_carre for stack in stacks) != 1:
            yield f"units.{stacks[1][-1].id}.at: {name} holds both sides, which only a carre's hex can"
        for side, stack in zip(SIDES, stacks, strict=True):
            if refusal := overstacking(field, name, side):
                yield f"units.{stack[-1].id}.at: {refusal.reason}"
