"""The order to force a march (premier-forced-march)."""

from msgspec import UNSET

from pbem.engine.modifiers import Modifier
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed
from pbem.engine.prose import listing
from pbem.engine.refusals import passes
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.orders import MOVEMENT
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.events import Check
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import points
from pbem.rules.la_bataille.model.units import Cohesion, Forcing, Formation, Unit
from pbem.rules.la_bataille.morale.checks import passes_check, passing_rolls
from pbem.rules.la_bataille.morale.levels import level_of
from pbem.rules.la_bataille.movement.stances import allowance
from pbem.rules.la_bataille.wording.phrases import chance, posture


class Force(UnitOrder, frozen=True, kw_only=True, tag="force"):
    """An order to try for a forced march. The units' moves follow it, on the same line or on later ones."""

    phase: str = MOVEMENT

    @property
    def slot(self) -> str:
        return "force"


def division_of(field: Field, unit: Unit) -> str:
    """A unit's division: the smallest of its formations that has morale levels, or else the smallest of all."""
    formations = field.position.formations
    return next((name for name in field.chain(unit) if formations[name].thresholds), unit.command)


def _hindrance(field: Field, unit: Unit) -> str:
    """Why a unit cannot force its march, in words; empty if it can."""
    if not unit.is_infantry:
        return "it is not infantry"
    if not unit.at:
        return "it is not on the map"
    if unit.order is not Cohesion.GOOD:
        return f"it is {unit.order}"
    if level := level_of(field, unit):
        return f"its morale level is {level}"
    if unit.formation not in (Formation.COLUMN, Formation.ROAD):
        return f"it is {posture(unit.formation)}, and not in column or road march"
    if unit.marks.forcing:
        return "it has already tried this turn"
    return 'it has already moved, and "force" comes first' if unit.marks.done else ""


def must_be_able(field: Field, unit: Unit) -> None:
    """Refuse a unit that cannot try for a forced march."""
    if not field.premier:
        raise no.NEEDS_PREMIER(verb="force")
    if why := _hindrance(field, unit):
        raise no.CANNOT_FORCE(unit=unit.name, why=why)


def _must_be_whole(field: Field, units: list[Unit]) -> None:
    """Refuse units that leave out any able infantry of their divisions, as far as their commander has it."""
    commanders = field.play.commanders
    for division, commander in dict.fromkeys((division_of(field, unit), commanders[unit.id]) for unit in units):
        his = (unit for unit in field.on_map(field.side) if commanders[unit.id] == commander and unit not in units)
        left_out = [u.name for u in his if division_of(field, u) == division and passes(must_be_able, field, u)]
        if division and left_out:
            raise no.PART_OF_DIVISION(units=listing(left_out), division=division)


def _able(field: Field, order: Force) -> list[Unit]:
    """The units that are to try. Of a formation, only the infantry is asked."""
    units = field.named(order.units)
    asked = [unit for unit in units if unit.is_infantry or unit.id not in order.unnamed]
    return obeying(field.play, order, asked or units, lambda unit: must_be_able(field, unit))


def _modifiers(field: Field, unit: Unit) -> list[Modifier]:
    assert field.premier
    turns = (unit.forced or 0) + 1
    reason = f"forced march, turn {turns}" if unit.forced else "forced march"
    return [Modifier(reason, turns * field.premier.forced_check, "premier-forced-march")]


def _set_out(unit: Unit) -> None:
    unit.marks.forcing, unit.forced = Forcing.PASSED, (unit.forced or 0) + 1


def rehearse_force(field: Field, order: Force) -> Rehearsed:
    """Try the order as if every check were passed."""
    units, notes = _able(field, order), []
    _must_be_whole(field, units)
    for unit in units:
        odds = chance(passing_rolls(field, unit, _modifiers(field, unit)))
        _set_out(unit)
        notes.append(f"{unit.name}: {odds} to pass, and have {points(allowance(field, unit))} MP.")
    return Rehearsed(order, [*notes, "Any that fails stands. The moves below suppose that all pass."])


def obey_force(field: Field, order: Force) -> None:
    for unit in _able(field, order):
        if passes_check(field, unit, Check.FORCED_MARCH, "premier-forced-march", _modifiers(field, unit)):
            _set_out(unit)
        else:
            unit.marks.forcing = Forcing.FAILED


def end_forced_marches(field: Field) -> None:
    """At the end of a side's movement, rest those of its units that have not forced their march in it."""
    for unit in field.position.units:
        if unit.side == field.side and unit.marks.forcing is not Forcing.PASSED:
            unit.forced = UNSET
