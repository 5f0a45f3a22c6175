"""Morale checks and what follows from them: disorder, falling back and rout."""

from collections.abc import Iterable, Iterator, Sequence

from pbem.board.hexes import Hex
from pbem.board.retreats import Retreat
from pbem.engine.modifiers import Modifier
from pbem.rules.la_bataille.formation.formations import formation_on, reform
from pbem.rules.la_bataille.leaders.casualties import follow
from pbem.rules.la_bataille.model.dice import modified, roll_pair
from pbem.rules.la_bataille.model.events import CarreBroken, Check, Checked, Gait, OrderChanged
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.position import chain_of_command
from pbem.rules.la_bataille.model.units import Cohesion, Fate, Formation, Unit
from pbem.rules.la_bataille.morale.retreat_paths import Retreater
from pbem.rules.la_bataille.movement.zones import zone_holders

Routs = dict[Unit, list[Hex]]
"""The units that routed, and the hexes through which they ran."""


def level_of(field: Field, unit: Unit) -> int:
    formations = field.position.formations
    return max((formations[name].level for name in chain_of_command(formations, unit)), default=0)


def own_modifiers(field: Field, unit: Unit) -> Iterator[Modifier]:
    figures, rule = field.tables.morale, "morale-check"
    if unit.disordered:
        yield Modifier("disordered", figures.disordered, rule)
    if unit.routed:
        yield Modifier("routed", figures.routed, rule)
    if unit.increments * 2 <= unit.full:
        yield Modifier("half strength", figures.half_strength, rule, secret=True)
    if unit.formation is Formation.ROAD:
        yield Modifier("road march", figures.road_march, rule)
    if level := level_of(field, unit):
        yield Modifier("morale level", level * figures.level, "morale-levels", secret=True)
    if bonus := max((leader.bonus for leader in field.leaders(unit.hex, unit.side)), default=0):
        yield Modifier("leader", bonus, rule, secret=True)


def passes(field: Field, unit: Unit, why: Check, rule: str, extra: Iterable[Modifier] = ()) -> bool:
    modifiers = (*(modifier for modifier in extra if modifier.value), *own_modifiers(field, unit))
    roll = roll_pair(field.dice, "morale")
    result = modified(roll, modifiers)
    field.emit(
        Checked(
            rule=rule,
            unit=unit.id,
            side=unit.side,
            why=why,
            roll=roll,
            modifiers=modifiers,
            modified=result,
            needs=unit.morale,
            passed=result > unit.morale,
        )
    )
    return result > unit.morale


def check(field: Field, units: Sequence[Unit], why: Check, rule: str, threat: Hex | None = None) -> Routs:
    """The first unit checks for all; failure has its usual effect (morale-failure)."""
    units = [unit for unit in units if unit.at]
    if not units or passes(field, units[0], why, rule):
        return {}
    side, name = units[0].side, units[0].hex
    if units[0].in_carre:
        units = field.troops(name, side)
        if field.foes(name, side):
            return give_ground(field, units, name)
        break_carre(field, units)
    routs = {}
    for unit in units:
        if unit.is_cavalry or unit.order is not Cohesion.GOOD:
            routs[unit] = rout(field, unit, threat, "morale-failure")
        else:
            set_order(field, unit, Cohesion.DISORDERED, "morale-failure")
    return routs


def set_order(field: Field, unit: Unit, order: Cohesion, rule: str) -> None:
    if unit.at and unit.order is not order:
        field.emit(OrderChanged(rule=rule, unit=unit.id, order=order, was=unit.order))
        unit.order = order
    unit.marks.shaken = True


def break_carre(field: Field, units: Sequence[Unit]) -> None:
    if formed := [unit for unit in units if unit.at and unit.in_carre]:
        field.emit(CarreBroken(rule="carre-broken", at=formed[0].hex))
        field.touched.add(formed[0].hex)
    for unit in formed:
        reform(unit, Formation.COLUMN)


def give_ground(field: Field, units: Sequence[Unit], threat: Hex) -> Routs:
    """Be disordered and fall back from melee, or rout."""
    break_carre(field, units)
    routs = {}
    for unit in units:
        if not unit.at:
            continue
        if unit.is_cavalry or unit.order is not Cohesion.GOOD:
            routs[unit] = rout(field, unit, threat, "melee-result", from_melee=True)
        elif unit.formation is Formation.UNLIMBERED:
            field.remove(unit, Fate.CAPTURED, "rout")
        else:
            set_order(field, unit, Cohesion.DISORDERED, "melee-result")
            path = Retreater(field, unit, unit.formation, threat).fall_back()
            retreat(field, unit, path, Gait.FALL_BACK, "fall-back", from_melee=True)
    return routs


def rout(field: Field, unit: Unit, threat: Hex | None, rule: str, from_melee: bool = False) -> list[Hex]:
    """Returns the hexes through which it ran."""
    if not unit.at:
        return []
    set_order(field, unit, Cohesion.ROUTED, rule)
    unit.march = None
    if unit.formation is Formation.UNLIMBERED:
        field.remove(unit, Fate.CAPTURED if from_melee else Fate.DESTROYED, "rout")
        return []
    formation = Formation.LIMBERED if unit.is_guns else Formation.COLUMN
    may_stay = not field.foes_beside(unit.hex, unit.side)
    path = Retreater(field, unit, formation, threat).rout(may_stay)
    reform(unit, formation)
    retreat(field, unit, path, Gait.ROUT, "rout", from_melee)
    return path.hexes if path else []


def retreat(field: Field, unit: Unit, path: Retreat | None, gait: Gait, rule: str, from_melee: bool = False) -> None:
    """Carry out a retreat that has been chosen."""
    if path is None:
        field.remove(unit, Fate.SURRENDERED, rule)
        return
    origin, grid = unit.hex, field.grid
    passed = path.hexes if path.off_map else path.hexes[:-1]
    if path.hexes or not path.off_map:
        field.displace(unit, path.hexes, gait, rule if path.hexes else "lb-40i")
    field.touched.add(origin)
    reform(unit, formation_on(unit, unit.formation, field.ground.is_rough(unit.hex)))
    if unit.routed and path.hexes:
        unit.facing = grid.hexsides_toward([origin, *path.hexes][-2], unit.hex)[0]
    if from_melee:
        zones = sum(bool(zone_holders(field, name, unit.side)) for name in passed)
        field.lose([unit], 1 + zones, "fall-back")
    if unit.at and path.off_map:
        field.remove(unit, Fate.FLED, "lb-40m")
    if unit.at:
        follow(field, unit, origin)
    for friend in [friend for name in passed for friend in field.troops(name, unit.side)]:
        if friend is not unit and friend.at in passed and not friend.routed:
            check(field, [friend], Check.PASSED_THROUGH, "passed-through")
