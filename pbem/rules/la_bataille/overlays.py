"""What is drawn over one commander's map: the enemy's fronts and zones, and his own orders."""

from collections.abc import Iterator, Mapping, Sequence

from pbem.board.hexes import Hex
from pbem.engine.scene import Aim, Arrow, Deed, Intentions, Threats
from pbem.rules.la_bataille.fire.volleys import aim, firing_hexes
from pbem.rules.la_bataille.formation.fronts import front_hexes
from pbem.rules.la_bataille.melee.odds import melee_column
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit, opponent
from pbem.rules.la_bataille.movement.zones import zone_holders


def threats(field: Field, side: str) -> Threats:
    foes = (foe for foe in field.on_map(opponent(side)) if not (foe.is_leader or foe.routed))
    fronts = frozenset(name for foe in foes for name in front_hexes(field.grid, foe))
    return Threats(frozenset(name for name in fronts if zone_holders(field, name, side)), fronts)


def intentions(field: Field) -> Intentions:
    side = field.play.reader.side
    own = field.on_map(side)
    arrows = [Arrow(Deed.MOVE, side, (*unit.marks.trail, unit.hex)) for unit in own if unit.marks.trail]
    melees: dict[Hex, list[Unit]] = {}
    for unit in own:
        if not unit.is_leader and (target := unit.marks.charging or unit.marks.assaulting):
            melees.setdefault(target, []).append(unit)
    aims = []
    for name, firers in field.volleys.items():
        if (foes := field.foes(name, side)) and (shot := aim(field, firers, foes[0], name, field.volleys)):
            aims.append(Aim(name, f"fire {shot.odds}"))
    for name, attackers in melees.items():
        if foes := field.foes(name, side):  # their values are hidden, so typical ones stand in
            aims.append(Aim(name, f"melee {melee_column(field, attackers, foes)}?"))
    return Intentions([*arrows, *_volleys(field), *_assaults(field, melees)], aims)


def _volleys(field: Field) -> Iterator[Arrow]:
    """An arrow from each hex that fires."""
    for name, firers in field.volleys.items():
        for unit in firers:
            hexes = firing_hexes(field, unit, name, field.volleys)
            yield from (Arrow(Deed.FIRE, unit.side, (own, name)) for own in hexes if own != name)


def _assaults(field: Field, melees: Mapping[Hex, Sequence[Unit]]) -> Iterator[Arrow]:
    """An arrow from the hex of each attacker that is nearest to its target."""
    for name, attackers in melees.items():
        for unit in attackers:
            if (own := field.nearest_hex(unit, name)) != name:
                yield Arrow(Deed.ATTACK, unit.side, (own, name))
