"""What is drawn over one commander's map: the enemy's fronts and zones, and his own orders."""

from collections.abc import Mapping, Sequence

from pbem.board.hexes import Hex
from pbem.engine.prose import from_to
from pbem.engine.scene import Aim, Arrow, Deed, Intentions, Threats
from pbem.rules.great_redoubt.combat.hits import fire_share, hits_of, melee_share, total
from pbem.rules.great_redoubt.model.events import Share
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Unit, opponent


def threats(field: Field, side: str) -> Threats:
    foes = (foe for foe in field.on_map(opponent(side)) if foe.is_troops and not foe.routed)
    fronts = frozenset(name for foe in foes for name in field.front_of(foe))
    return Threats(frozenset(name for name in fronts if field.in_zone(name, side)), fronts)


def _hits(field: Field, shares: Sequence[Share]) -> str:
    """The fewest and the most hits that the reader's own units can score."""
    factors = total([share for share in shares if field.play.reader.commands(share.unit)])
    return from_to(range(hits_of(field, factors, 1), hits_of(field, factors, 6) + 1))


def _blows(deed: Deed, targets: Mapping[Hex, Sequence[Unit]]) -> list[Arrow]:
    """An arrow from each of these units to the hex under which it is listed."""
    return [Arrow(deed, unit.side, (unit.hex, name)) for name, units in targets.items() for unit in units]


def intentions(field: Field) -> Intentions:
    """The paths are not among these, since a rehearsal makes the events of its moves."""
    aims = []
    for name, units in field.volleys.items():
        top = field.foes(name, field.side)[0]
        aims.append(Aim(name, f"fire {_hits(field, [fire_share(field, unit, top) for unit in units])}"))
    for name, units in field.assaults.items():
        top = field.foes(name, field.side)[0]
        aims.append(Aim(name, f"melee {_hits(field, [melee_share(field, unit, top, True) for unit in units])}"))
    return Intentions([*_blows(Deed.FIRE, field.volleys), *_blows(Deed.ATTACK, field.assaults)], aims)
