"""Zones of influence (zoi-stop, lb-9c)."""

from pbem.board.hexes import Hex
from pbem.rules.la_bataille.formation.fronts import faces
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit


def zone_holders(field: Field, name: Hex, side: str) -> list[Unit]:
    """The enemies of `side` whose zone covers a hex."""
    return [
        foe
        for foe in field.foes_beside(name, side)
        if not (foe.in_carre or foe.routed or field.inside_carre(foe)) and faces(field.grid, foe, name)
    ]


def stopper(field: Field, unit: Unit, name: Hex) -> Unit | None:
    """The enemy whose zone stops this unit in a hex, if any does."""
    if unit.is_leader:
        return None
    mounted = unit.is_cavalry or (unit.is_guns and unit.horse)
    return next((foe for foe in zone_holders(field, name, unit.side) if foe.is_cavalry or not mounted), None)


def watchers(field: Field, name: Hex, side: str, leaving: bool) -> list[Unit]:
    """The enemies who have opportunity fire at a unit that leaves a hex, or turns or changes formation in it."""
    carres = [foe for foe in field.foes_beside(name, side) if foe.in_carre] if leaving else []
    return zone_holders(field, name, side) + carres
