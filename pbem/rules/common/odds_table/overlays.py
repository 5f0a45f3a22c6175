"""What every odds-table game draws over one commander's map: the enemy's zones, and his own attacks."""

from collections.abc import Callable

from pbem.engine.scene import Aim, Intentions, Threats
from pbem.rules.common.odds_table.combat.at_will import take_targets
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.picture import blows


def threats(field: Field, side: str) -> Threats:
    return Threats(frozenset(field.zones(side)))


def planned(attacks: Attacks) -> list[Attack]:
    """The attacks that would be fought: those ordered, those of the default, and the fire of guns at will."""
    found = list(attacks.completed(list(attacks.field.planned)))
    take_targets(attacks, found)
    return found


def intentions_of(field: Field, attacks: list[Attack], odds: Callable[[Attack], str]) -> Intentions:
    """The paths are not among these, since a rehearsal makes the events of its moves."""
    arrows = [
        arrow
        for attack in attacks
        for arrow in blows(field.grid, field.side, (unit.hex for unit in attack.units), attack.targets)
    ]
    return Intentions(arrows, [Aim(name, odds(attack)) for attack in attacks for name in attack.targets])
