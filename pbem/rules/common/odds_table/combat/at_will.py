"""Guns that choose their own target when no order gives them one (choice-at-will)."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.prose import agreeing, listing
from pbem.rules.common.hex.silent_guns import silence_warning
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.units import Unit, strength_of

FIRE = "fire"
AT_WILL = "at-will"


def _idle_guns(rules: Attacks, attacks: Sequence[Attack]) -> list[Unit]:
    field, busy = rules.field, {unit for attack in attacks for unit in attack.units}
    if field.is_night:
        return []
    return [unit for unit in field.on_map(field.side) if unit.is_guns and unit not in busy and field.is_readers(unit)]


def _targets(rules: Attacks, guns: Unit, attacks: Sequence[Attack]) -> list[Hex]:
    """The hexes that guns could bombard, the best first. Only what their owner can see counts."""
    field = rules.field
    around = field.grid.within(guns.hex, field.gun_range)
    hexes = [name for name in around if field.is_hostile(name, guns.side) and not rules.is_left_alone(name)]
    hexes = [name for name in hexes if not rules.fault(guns, [name])]
    hexes = [name for name in hexes if field.troops(name) or not field.is_in_sight(name)]

    def merit(name: Hex) -> tuple[bool, int, bool, int, Hex]:
        alone = not any(name in attack.targets for attack in attacks)
        seen = field.is_in_sight(name)
        strength = strength_of(field.troops(name)) if seen else 0
        return alone, field.grid.distance(guns.hex, name), not seen, strength, name

    return sorted(hexes, key=merit)


def take_targets(rules: Attacks, attacks: list[Attack]) -> list[Unit]:
    """Add the idle guns that fire at will to these attacks, and return those that have found a target."""
    firing = []
    for guns in _idle_guns(rules, attacks):
        if rules.field.standing_order(guns, FIRE) == AT_WILL:
            for name in _targets(rules, guns, attacks):
                if rules.add_guns(attacks, guns, name):
                    firing.append(guns)
                    break
    return firing


def rehearse(rules: Attacks, planned: Sequence[Attack]) -> tuple[list[str], list[str]]:
    """What a receipt says of the guns that will fire at will, and its warning of those that will stay silent."""
    attacks, firing = list(planned), []
    at_will = take_targets(rules, attacks)
    for attack in attacks:
        if names := [unit.name for unit in attack.units if unit in at_will]:
            deed = f"{listing(names)} {agreeing('fire', len(names))} on {attack.targets[0]}"
            firing.append(f"At will: {deed}. {' '.join(rules.forecast(attack))}")
    undecided = (guns for guns in _idle_guns(rules, attacks) if not rules.field.standing_order(guns, FIRE))
    silent = {}
    for guns in undecided:
        if best := next((at for at in _targets(rules, guns, attacks) if rules.with_guns(attacks, guns, at)), None):
            silent[guns.name] = best
    return firing, silence_warning(silent, "Write {} into an attack")
