"""Zones of influence (zoi-stop, lb-9c)."""

from pbem.board.hexes import Hex
from pbem.rules.la_bataille.corrections import CARRE_ZONE
from pbem.rules.la_bataille.formation.fronts import faces
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit


def stands_in_carre(field: Field, unit: Unit) -> bool:
    """Whether a unit is a carré, or a battery within one."""
    return unit.in_carre or (unit.is_guns and field.troops(unit.hex, unit.side)[0].in_carre)


def _counts_as_carre(field: Field, unit: Unit) -> bool:
    return stands_in_carre(field, unit) if field.play.applies(CARRE_ZONE) else unit.in_carre


def _covers(field: Field, unit: Unit, name: Hex) -> bool:
    """Whether a hex beside a unit is in front of it, and not beyond a hexside that it cannot cross."""
    if not faces(field.grid, unit, name):
        return False
    beside = (own for own in unit.hexes if field.grid.distance(own, name) <= 1)
    return not field.tables.hexsides or any(not field.ground.barrier(own, name, unit.arm, True) for own in beside)


def zone_holders(field: Field, name: Hex, side: str) -> list[Unit]:
    """The enemies of `side` whose zone covers a hex."""
    return [
        foe
        for foe in field.foes_beside(name, side)
        if not (_counts_as_carre(field, foe) or foe.routed or field.inside_carre(foe)) and _covers(field, foe, name)
    ]


def stops(foe: Unit, unit: Unit) -> bool:
    """Whether an enemy's zone stops a unit. Only cavalry's stops the mounted, and none stops a leader."""
    mounted = unit.is_cavalry or (unit.is_guns and unit.horse)
    return not unit.is_leader and (foe.is_cavalry or not mounted)


def stopper(field: Field, unit: Unit, name: Hex) -> Unit | None:
    """The enemy whose zone stops this unit in a hex, if any does."""
    return next((foe for foe in zone_holders(field, name, unit.side) if stops(foe, unit)), None)


def carres_beside(field: Field, name: Hex, side: str) -> list[Unit]:
    """The enemy carrés beside a hex, which have no zone, but fire at a unit that leaves it."""
    return [foe for foe in field.foes_beside(name, side) if _counts_as_carre(field, foe)]


def watchers(field: Field, name: Hex, side: str, leaving: bool) -> list[Unit]:
    """The enemies who have opportunity fire at a unit that leaves a hex, or turns or changes formation in it."""
    return zone_holders(field, name, side) + (carres_beside(field, name, side) if leaving else [])
