"""The morale check (morale-check), and changes of a unit's order."""

from collections.abc import Iterable, Iterator, Sequence

from pbem.engine.modifiers import Modifier
from pbem.rules.la_bataille.formation.formations import reform
from pbem.rules.la_bataille.model.dice import ROLLS, modified, roll_pair
from pbem.rules.la_bataille.model.events import CarreBroken, Check, Checked, Closing, OrderChanged
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Cohesion, Formation, Unit
from pbem.rules.la_bataille.morale.levels import level_of


def own_modifiers(field: Field, unit: Unit) -> Iterator[Modifier]:
    """The modifiers that a unit has in every morale check."""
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
    if cover := field.ground.effects(unit.hex).morale:
        yield Modifier(field.ground.terrain(unit.hex), cover, "lb-own-ground")
    if bonus := max((leader.bonus for leader in field.leaders_with(unit)), default=0):
        yield Modifier("leader", bonus, rule, secret=True)


def passing_rolls(field: Field, unit: Unit, extra: Iterable[Modifier] = ()) -> int:
    """How many of the 36 rolls would pass a unit's morale check."""
    modifiers = (*extra, *own_modifiers(field, unit))
    return sum(modified(roll, modifiers) > unit.morale for roll in ROLLS)


def passes_check(field: Field, unit: Unit, why: Check, rule: str, extra: Iterable[Modifier] = ()) -> bool:
    """Roll a morale check, tell of it, and say whether it is passed. Nothing follows from it yet."""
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


def _crowds_into_column(field: Field, unit: Unit) -> bool:
    """Whether disorder costs a unit its formation (premier-disorder)."""
    in_the_open = not field.ground.is_rough(unit.hex)
    return bool(field.premier) and in_the_open and not unit.is_guns and unit.formation is not Formation.COLUMN


def set_order(field: Field, unit: Unit, order: Cohesion, rule: str) -> None:
    """Put a unit in good order, disorder or rout. It does not recover again in this player turn."""
    if unit.at and unit.order is not order:
        column = Formation.COLUMN if order is Cohesion.DISORDERED and _crowds_into_column(field, unit) else None
        field.emit(OrderChanged(rule=rule, unit=unit.id, order=order, was=unit.order, formation=column))
        unit.order = order
        if column or unit.routed:
            field.close_up(unit, Closing.FORMATION)
        if column:
            reform(unit, column)
            field.touched.add(unit.at)
    unit.marks.shaken = True


def break_carre(field: Field, units: Sequence[Unit]) -> None:
    """Put those of these units that are in carré into column (carre-broken)."""
    if formed := [unit for unit in units if unit.at and unit.in_carre]:
        field.emit(CarreBroken(rule="carre-broken", at=formed[0].hex))
        field.touched.add(formed[0].hex)
    for unit in formed:
        reform(unit, Formation.COLUMN)
