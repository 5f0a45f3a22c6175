"""Which batteries may join their fire on one hex (premier-batteries)."""

from collections.abc import Iterable

from pbem.board.hexes import Hex
from pbem.engine.prose import listing
from pbem.engine.refusals import passes
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit


def must_combine(field: Field, firers: Iterable[Unit], name: Hex) -> None:
    """Refuse guns in several hexes, unless those are two that adjoin and an artillery leader is in one."""
    guns = [unit for unit in firers if unit.is_guns and unit.at]
    hexes = sorted({unit.hex for unit in guns})
    if not field.premier or len(hexes) < 2:
        return
    if len(hexes) > 2:
        why = "at most two hexes can"
    elif field.grid.distance(*hexes) > 1:
        why = "their hexes do not adjoin"
    elif not any(leader.is_artillery_leader for unit in guns for leader in field.leaders_with(unit)):
        why = "no artillery leader is with them"
    else:
        return
    raise no.GUNS_APART(hexes=listing(hexes), hex=name, why=why)


def may_join(field: Field, unit: Unit, others: Iterable[Unit], name: Hex) -> bool:
    """Whether a unit may add its fire to that of others on a hex."""
    return not (field.premier and unit.is_guns) or passes(must_combine, field, [*others, unit], name)
