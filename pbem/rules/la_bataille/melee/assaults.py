"""The melee phase: who must fight, who may, and in what order (melee-front, lb-27g, lb-27i, lb-30l)."""

from collections.abc import Sequence
from functools import partial

from pbem.board.hexes import Hex
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed, Unordered
from pbem.engine.refusals import passes
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.orders import Assault
from pbem.rules.la_bataille.formation.fronts import faces, front_hexes
from pbem.rules.la_bataille.melee.resolution import fight
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Formation, Unit, opponent
from pbem.rules.la_bataille.movement.steps import barrier_refusal
from pbem.rules.la_bataille.turn.eligibility import must_be_steady, must_not_be_forced, must_not_repeat, target_hex
from pbem.rules.la_bataille.turn.pile_ups import tidy
from pbem.rules.la_bataille.wording.circumstances import explaining
from pbem.rules.la_bataille.wording.receipts import melee_note

Melees = dict[Hex, list[Unit]]


def _must_be_infantry(field: Field, unit: Unit) -> None:
    if unit.is_cavalry:
        raise no.CAVALRY_ASSAULT(unit=unit.name)
    must_be_steady(unit)
    must_not_be_forced(field, unit, "assault")
    if not unit.is_infantry or unit.in_carre:
        what = "in carre" if unit.in_carre else "a leader" if unit.is_leader else "artillery"
        raise no.CANNOT_ASSAULT(unit=unit.name, what=what)


def must_reach(field: Field, unit: Unit, name: Hex) -> None:
    """Refuse unless the unit can assault the hex."""
    _must_be_infantry(field, unit)
    if name == unit.at:
        return
    if field.inside_carre(unit):
        raise no.ENGAGED(unit=unit.name, hex=unit.hex)
    near = [name, *field.grid.neighbours(name).values()]
    if any(friend.marks.charging == name for at in near for friend in field.troops(at, unit.side)):
        raise no.MIXED_ASSAULT(hex=name)
    if field.foes(name, unit.side)[0].in_carre:
        raise no.ENTER_THE_CARRE(unit=unit.name, hex=name)
    beside = [own for own in unit.hexes if own in near]
    if not beside:
        raise no.NOT_ADJACENT(unit=unit.name, at=field.nearest_hex(unit, name), hex=name)
    barriers = [field.ground.barrier(own, name, unit.arm, unit.formation is Formation.ROAD) for own in beside]
    if all(barriers):
        raise barrier_refusal(field, unit, beside[0], name, barriers[0])
    if not faces(field.grid, unit, name):
        raise no.NOT_FACING(unit=unit.name, hex=name, at=beside[0], facing=unit.facing)
    if unit.marks.fired_at and name not in unit.marks.fired_at:
        raise no.FIRED_ELSEWHERE(unit=unit.name, other=unit.marks.fired_at[0])


def reaches(field: Field, unit: Unit, name: Hex) -> bool:
    return passes(must_reach, field, unit, name)


def _own_choice(field: Field, unit: Unit) -> Hex | None:
    """The hex that a unit assaults when given none, flanks first. Hidden strengths do not come into it."""
    near = [unit.hex, *front_hexes(field.grid, unit)] if unit.at else []
    open_to_it = [name for name in near if field.foes(name, unit.side) and reaches(field, unit, name)]
    return min(
        open_to_it, key=lambda name: (faces(field.grid, field.foes(name, unit.side)[0], unit.hex), name), default=None
    )


def _assign(field: Field, order: Assault) -> Melees:
    """By hex, the units that assault it by this order. They are marked as doing so."""
    melees: Melees = {}
    for unit in field.named(order.units):
        if field.play.rehearsing and unit.id not in order.unnamed:
            _must_be_infantry(field, unit)
    if order.target:
        target = order.target
        target_hex(field, target)

        def aimed_at(unit: Unit) -> Hex:
            return target_hex(field, target, partial(reaches, field, unit))

        def test(unit: Unit) -> None:
            with explaining(field, unit):
                must_reach(field, unit, aimed_at(unit))
            must_not_repeat(unit, ["assault"])

        for unit in obeying(field.play, order, field.named(order.units), test):
            melees.setdefault(aimed_at(unit), []).append(unit)
    else:
        for unit in field.named(order.units):
            if "assault" not in unit.marks.done and (chosen := _own_choice(field, unit)):
                melees.setdefault(chosen, []).append(unit)
    for unit in (unit for units in melees.values() for unit in units):
        unit.marks.done.append("assault")
        unit.marks.assaulting = next(name for name, units in melees.items() if unit in units)
    return melees


def _compulsory(field: Field) -> Melees:
    """By hex, the units that must fight there: the chargers, and then infantry that is inside a carré."""
    troops = field.on_map(field.side)
    melees: Melees = {}
    for unit in troops:
        if unit.marks.charging:
            melees.setdefault(unit.marks.charging, []).append(unit)
    for unit in troops:
        if field.inside_carre(unit) and not unit.marks.charging:
            melees.setdefault(unit.hex, []).append(unit)
    return melees


def _still_able(field: Field, unit: Unit, name: Hex) -> None:
    """Refuse a unit whose melee has been overtaken by what happened before it."""
    must_be_steady(unit)
    foes = field.foes(name, unit.side)
    if not foes:
        raise no.NO_TARGET(hex=name)
    if unit.at != name and unit.is_cavalry and (unit.marks.charging != name or foes[0].in_carre):
        raise no.TARGET_LEFT(unit=unit.name, hex=name)
    if unit.is_infantry:
        must_reach(field, unit, name)


def _by_defender(field: Field, melees: Melees) -> list[dict[Unit, Hex]]:
    """For each melee, its attackers and the hex that each comes at.

    Attacks by one arm on both hexes of a long line are one melee, if nobody else is in either (premier-long-line).
    """
    joined: dict[object, dict[Unit, Hex]] = {}
    for name, units in melees.items():
        foes = field.foes(name, field.side)
        key = (foes[0], units[0].arm) if len(foes) == 1 and foes[0].wing else name
        joined.setdefault(key, {}).update(dict.fromkeys(units, name))
    return list(joined.values())


def melee_phase(field: Field, orders: Sequence[Assault]) -> None:
    """Fight the compulsory melees and then the ordered ones, each hex once."""
    melees = _compulsory(field)
    for order in orders:
        with field.play.lapsing(order.text, order.units):
            for name, units in _assign(field, order).items():
                melees[name] = list(dict.fromkeys([*melees.get(name, ()), *units]))
    for aims in _by_defender(field, melees):
        able = []
        for unit, name in aims.items():
            verb = "charge" if unit.is_cavalry else "assault"
            with field.play.lapsing(f"{unit.name} {verb} {name}", [unit.id]), explaining(field, unit):
                _still_able(field, unit, name)
                able.append(unit)
        if able:
            fight(field, able, aims[able[0]])
            tidy(field)


def rehearse_assault(field: Field, order: Assault) -> Rehearsed:
    hexes = _assign(field, order)
    struck = dict.fromkeys(there for name in hexes for there in (name, *field.foes(name, field.side)[0].hexes))
    near = {name: field.in_order(field.foes_within(name, opponent(field.side), 1)) for name in struck}
    so_far = {name: units for name in struck if (units := [u for u in near[name] if u.marks.assaulting == name])}
    melees = (aims for aims in _by_defender(field, so_far) if not hexes.keys().isdisjoint(aims.values()))
    notes = [melee_note(field, list(aims), next(iter(aims.values()))) for aims in melees]
    return Rehearsed(order, notes or ["As things stand there is no target."])


def rehearse_compulsory(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    inside = {name: units for name, units in _compulsory(field).items() if units[0].is_infantry}
    unordered = {name: units for name, units in inside.items() if not all(u.marks.assaulting for u in units)}
    return Unordered([f"Compulsory (lb-27g). {melee_note(field, units, name)}" for name, units in unordered.items()])
