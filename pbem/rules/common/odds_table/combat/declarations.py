"""Checking attack orders, and the duties that they leave unmet (attack, attack-once, compulsory-combat)."""

from collections.abc import Iterator

from pbem.engine.phases import Rehearsed, Unordered
from pbem.engine.prose import listing
from pbem.rules.common.odds_table.combat import at_will
from pbem.rules.common.odds_table.combat.advance import advance_fault
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.model import diagnoses
from pbem.rules.common.odds_table.model import refusals as no
from pbem.rules.common.odds_table.model.orders import AttackOrder
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import ratio
from pbem.rules.common.odds_table.model.units import Unit, called
from pbem.rules.common.odds_table.wording import receipts


def rehearse_attack(rules: Attacks, order: AttackOrder) -> Rehearsed:
    """Add an attack order to the plan, and forecast it; or refuse it."""
    field = rules.field
    if not order.targets:
        field.unplanned.update(order.units)
        return Rehearsed(order, ["Whatever they must still attack is grouped by the default."])
    if field.is_night:
        raise no.NIGHT()
    for name in order.targets:
        if not rules.is_open(name):
            raise diagnoses.no_target(field, name)
    attack = Attack(_attackers(rules, order), order.targets, order.wishes, order.text)
    for name in order.targets:
        if field.planned.involving([name]):
            raise no.ATTACKED_TWICE(hex=name)
    if fault := rules.group_fault(attack):
        raise fault
    check_wishes(rules, attack)
    field.planned.add(attack)
    rules.commit(attack)
    halted = [f"This ends {unit.name}'s march." for unit in attack.units if unit.id in field.halted]
    return Rehearsed(order, [*rules.forecast(attack), *caveats(rules, attack), *halted])


def _attackers(rules: Attacks, order: AttackOrder) -> tuple[Unit, ...]:
    """The units of an order that can attack. It is refused if one that it names cannot, or if none can."""
    field, able, faults = rules.field, [], {}
    for unit in field.named(order.units):
        fault = rules.fault(unit, order.targets)
        if field.planned.involving([unit]):
            fault = no.ATTACKS_TWICE(unit=unit.name)
        elif order.at_range and unit.at and not unit.is_guns:
            fault = no.NOT_GUNS(unit=unit.name)
        elif order.at_range and unit.at and order.targets[0] in field.ground.touching(unit.at):
            fault = no.NOT_AT_RANGE(unit=unit.name, at=unit.at, hex=order.targets[0])
        if not fault:
            able.append(unit)
        elif unit.id not in order.unnamed and not unit.is_leader:
            raise fault
        else:
            faults[unit] = fault
    if not able:
        raise diagnoses.nobody(field, order.targets, faults)
    return tuple(able)


def check_wishes(rules: Attacks, attack: Attack) -> None:
    """Refuse lowered odds, an advance or a push that an attack cannot have."""
    field, wishes, table = rules.field, attack.wishes, rules.field.tables.combat
    if wishes.odds and wishes.odds not in table.columns:
        raise no.NO_COLUMN(odds=wishes.odds, columns=listing(table.columns))
    if wishes.odds and rules.is_exact(attack) and ratio(best := rules.odds.reckon(attack).best) < ratio(wishes.odds):
        raise no.ODDS_RAISED(actual=best, odds=wishes.odds)
    for unit in field.named(wishes.advance or ()):
        if not rules.may_advance(unit, attack):
            raise no.NOT_A_WINNER(unit=unit.name) if unit in attack.units else no.NOT_AN_ATTACKER(unit=unit.name)
    for _, name in wishes.into:
        if name not in attack.targets:
            raise no.NOT_EMPTIED(hex=name)
    if wishes.push and table.retreats != "winner":
        raise no.NO_PUSH()


def caveats(rules: Attacks, attack: Attack) -> Iterator[str]:
    """What a receipt says of wishes that are allowed, but will not do what they seem to."""
    field, wishes = rules.field, attack.wishes
    for unit in rules.adjacent(attack) if wishes.advance == () else field.named(wishes.advance or ()):
        hexes = [name for who, name in wishes.into if who in (unit.id, "")] or attack.targets
        faults = [fault for name in hexes if (fault := advance_fault(field, unit, name))]
        if len(faults) == len(hexes):
            yield faults[0].reason
    if far := [name for name in wishes.push if all(field.grid.distance(name, at) != 1 for at in attack.targets)]:
        yield f"The push to {listing(far)} can only be for a displaced unit, as a retreat is one hex."


def rehearse_defaults(rules: Attacks) -> Unordered:
    """What the default grouping will add to the plan, and the duties that the commander has yet to accept."""
    field, planned, duties = rules.field, list(rules.field.planned), rules.duties()
    idle, spared = duties.idle(planned), duties.spared(planned)
    ordered = set(planned)
    completed = rules.completed(planned)
    changed = [attack for attack in completed if attack not in ordered]
    said = [f"By default: {receipts.as_order(each)}. {' '.join(rules.forecast(each))}" for each in changed]
    dropped = [guns for _, guns in rules.dropped_guns(planned, completed)]
    said += [f"By default {guns.name} drops out, as guns bombard only one hex." for guns in dropped]
    firing, silent = at_will.rehearse(rules, completed)
    said += firing
    unattacked = set(spared)
    beside_spared = [unit for unit, near in duties.touching.items() if not unattacked.isdisjoint(near)]
    accepted = field.unplanned and all(unit.id in field.unplanned for unit in idle)
    if not (idle or beside_spared) or accepted:
        return Unordered(said, warnings=silent)
    owed, lines = [], []
    if idle:
        owed.append(f"{called(idle)} must still attack")
    if spared:
        owed.append(f"{listing(map(rules.foe_at, spared))} must still be attacked")
    if busy := [unit for unit in beside_spared if unit in field.planned]:
        owed[-1] += f", being touched by {called(busy)}"
    kept = {attack.text for attack in completed}
    given_up = {attack.units[-1]: attack.text for attack in planned if attack.text not in kept}
    for attack in changed:
        replaced = [attack.text, *(given_up.get(unit) for unit in attack.units)]
        lines += [f"# in place of: {text}"[:72] for text in replaced if text]
        lines.append(receipts.as_order(attack))
    return Unordered(said, [no.COMPULSORY(duties="; ".join(owed))], lines, warnings=silent)
