"""The morale levels of formations, reckoned each hour (morale-levels)."""

from pbem.rules.la_bataille.model.events import LevelChanged
from pbem.rules.la_bataille.model.field import Field, own_side
from pbem.rules.la_bataille.model.position import chain_of_command
from pbem.rules.la_bataille.model.units import Unit


def level_of(field: Field, unit: Unit) -> int:
    """The worst morale level among a unit's formations."""
    formations = field.position.formations
    return max((formations[name].level for name in chain_of_command(formations, unit)), default=0)


def reckon_levels(field: Field) -> None:
    """Set each formation's level by its units lost or routed. One that fled the map counts as lost (lb-40m)."""
    formations = field.position.formations
    members: dict[str, list[Unit]] = {}
    for unit in field.position.units:
        for name in () if unit.is_leader else chain_of_command(formations, unit):
            members.setdefault(name, []).append(unit)
    for name, units in members.items():
        lost = sum(bool(unit.fate or unit.routed) for unit in units)
        level = sum(lost >= threshold for threshold in formations[name].thresholds)
        if level != formations[name].level:
            formations[name].level = level
            audience = own_side(units[0])
            field.emit(LevelChanged(rule="morale-levels", audience=audience, formation=name, level=level, lost=lost))
