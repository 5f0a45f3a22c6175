"""What follows a failed check or a lost melee: disorder, falling back and rout (morale-failure, fall-back, rout)."""

from collections.abc import Iterable, Sequence

from pbem.board.hexes import Hex
from pbem.board.retreats import Retreat
from pbem.engine.modifiers import Modifier
from pbem.rules.la_bataille.corrections import ROUT_PRIORITY
from pbem.rules.la_bataille.formation.formations import formation_on, reform
from pbem.rules.la_bataille.leaders.company import take_leaders_along
from pbem.rules.la_bataille.model.events import Check, Gait, Removed
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Cohesion, Fate, Formation, Unit
from pbem.rules.la_bataille.morale.checks import break_carre, passes_check, set_order
from pbem.rules.la_bataille.morale.retreat_paths import Retreater
from pbem.rules.la_bataille.movement.zones import zone_holders

Routs = dict[Unit, list[Hex]]
"""The units that routed, and the hexes through which they ran."""


def check_morale(
    field: Field,
    units: Sequence[Unit],
    why: Check,
    rule: str,
    threat: Hex | None = None,
    extra: Iterable[Modifier] = (),
) -> Routs:
    """Check the first unit's morale for all, apply any failure (morale-failure), and return who routed."""
    units = [unit for unit in units if unit.at]
    if not units or passes_check(field, units[0], why, rule, extra):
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


def give_ground(field: Field, units: Sequence[Unit], threat: Hex) -> Routs:
    """Have units that lose a melee fall back in disorder, or rout, and return who routed."""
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
    """Rout a unit, and return the hexes through which it ran."""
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


def _surrender(field: Field, unit: Unit, rule: str) -> None:
    """Take a unit that has no path of retreat out of play, and tell what shut it in."""
    barred_by = Retreater(field, unit, unit.formation, None).shut_in() if field.play.applies(ROUT_PRIORITY) else None
    field.take_off(unit, Fate.SURRENDERED)
    field.emit(Removed(rule=rule, unit=unit.id, fate=Fate.SURRENDERED, shut_in=barred_by))


def retreat(field: Field, unit: Unit, path: Retreat | None, gait: Gait, rule: str, from_melee: bool = False) -> None:
    """Carry out a retreat that has been chosen. With no path, the unit surrenders."""
    if path is None:
        _surrender(field, unit, rule)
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
        take_leaders_along(field, unit, origin)
    for friend in dict.fromkeys(friend for name in passed for friend in field.troops(name, unit.side)):
        if friend is not unit and any(name in passed for name in friend.hexes) and not friend.routed:
            check_morale(field, [friend], Check.PASSED_THROUGH, "passed-through")
