"""What a receipt says of each order. The field here is always imagined from a view."""

from collections import Counter
from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.modifiers import mixed, total, working
from pbem.engine.prose import listing
from pbem.rules.common.drill.marches import Remainder
from pbem.rules.common.drill.orders import March
from pbem.rules.common.drill.paths import history
from pbem.rules.common.hex.marches import MarchEnd, unfinished_note
from pbem.rules.la_bataille.charge.routes import charge_allowance
from pbem.rules.la_bataille.fire.volleys import aim, increments_firing
from pbem.rules.la_bataille.melee.odds import attack_shares, dash_modifiers, melee_column, strength
from pbem.rules.la_bataille.model.dice import ROLLS, modified
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import points
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.limbering import first_limbering, limber_modifiers, roll_needed
from pbem.rules.la_bataille.movement.stances import Stance, allowance, itemised
from pbem.rules.la_bataille.wording.phrases import chance, fire_column, fire_defence, posture, signed

MARCH_ENDS = {
    MarchEnd.ARRIVED: "it has arrived",
    MarchEnd.CONTACT: "it is in contact",
    MarchEnd.BLOCKED: "it can get no nearer",
    MarchEnd.UNSAFE: "it can get no nearer without entering an enemy zone or the fire of his guns",
}


def _course(unit: Unit, end: Stance, has: int, itemise: bool = True) -> str:
    """A planned move in words: its path, how it ends, what it costs of the half points that the unit `has`."""
    if not end.before:
        return f"{unit.name} stays at {unit.at}." if unit.at else f"{unit.name} finds no room to come on yet."
    dragged = "dragged to " if any(each.is_drag for each in history(end)) else ""
    text = f"{unit.name}: {dragged}{' '.join(end.path()) or f'at {end.at}'}"
    if not unit.is_leader:
        facing = "" if end.formation is Formation.CARRE else f" facing {end.facing}"
        text += f", {posture(end.formation)}{facing}"
    if end.wing:
        text += f", in {end.at} and {end.wing}"
    items = f" ({itemised(end)})" if itemise else ""
    text += f"; {points(end.spent)} of {points(has)} MP{items}."
    if end.shots:
        often = f" {end.shots} times" if end.shots > 1 else ""
        text += f" It may draw opportunity fire{often}."
    return text


def _limbering(field: Field, unit: Unit, end: Stance) -> str:
    """The chance that guns limber, if their move needs that roll (premier-limber)."""
    if not (field.premier and (stance := first_limbering(end))):
        return ""
    needs, modifiers = roll_needed(field.premier, unit), limber_modifiers(field, field.premier, unit, stance)
    faces = sum(face + total(modifiers) >= needs for face in range(1, 7))
    helped = f", at {signed(modifiers)}" if modifiers else ""
    return f" It limbers on {needs} or more{helped}: {faces / 6:.0%}. Failing, it stays."


def move_note(field: Field, unit: Unit, end: Stance) -> str:
    return _course(unit, end, allowance(field, unit)) + _limbering(field, unit, end)


def march_note(field: Field, unit: Unit, end: Stance, rest: Remainder, lasting: bool) -> str:
    course = _course(unit, end, allowance(field, unit), itemise=False) + _limbering(field, unit, end)
    if isinstance(rest, March):
        return f"{course} {unfinished_note(rest.goals, lasting)}"
    return f"{course} {MARCH_ENDS[rest].capitalize()}."


def charge_note(field: Field, unit: Unit, end: Stance, riders: Sequence[Unit]) -> str:
    text = _course(unit, end, charge_allowance(field, unit)) if end.before else f"{unit.name} charges from {unit.at}."
    return f"{text} With it: {listing(leader.name for leader in riders)}." if riders else text


def fire_note(field: Field, firers: Sequence[Unit], name: Hex) -> str:
    """The working of these units' fire on a hex, and its chances."""
    top = field.foes(name, firers[0].side)[0]
    shot = aim(field, firers, top, name, field.volleys)
    idle = [unit.name for unit in firers if not increments_firing(field, unit)]
    if shot is None:
        return f"{listing(unit.name for unit in firers)}: no fire to give."
    shares = "; ".join(f"{field.units[share.unit].name}: {working(share.factors)}" for share in shot.shares)
    losses = Counter(shot.loss(field, modified(roll, shot.gunnery)) for roll in ROLLS)
    chances = ", ".join(f"{loss} inc {chance(rolls)}" for loss, rolls in sorted(losses.items()) if loss)
    defence = fire_defence(shot.defence, shot.cover, field.ground.terrain(name), shot.enfilade, shot.shelter)
    gunnery = f", at {signed(shot.gunnery)}" if shot.gunnery else ""
    sentences = [
        f"Fire on {top.name} at {name}. {shares}.",
        f"{mixed(shot.attack)} against {defence} is {fire_column(shot.odds, shot.shifted)}{gunnery}.",
        f"Chance of a loss: {chances}." if chances else "No roll on that column causes a loss.",
    ]
    if idle:
        sentences.append(f"{listing(idle)} cannot fire from beneath.")
    return " ".join(sentences)


def melee_odds(field: Field, attackers: Sequence[Unit], name: Hex) -> str:
    """The working of a melee for a hex, and its chances. The enemy's values are hidden, so typical ones stand in."""
    defenders = field.foes(name, attackers[0].side)
    shares, dash = attack_shares(field, attackers, defenders), dash_modifiers(field, attackers, defenders)
    odds = melee_column(field, attackers, defenders)
    results = [field.tables.melee_chart.cell(odds, modified(roll, dash)) for roll in ROLLS]
    won, lost = (sum(result.startswith(side) for result in results) for side in "DA")
    text = "; ".join(f"{field.units[share.unit].name}: {working(share.factors)}" for share in shares)
    if len(shares) > 1:
        text += f"; in all {mixed(strength(shares))}"
    text += f". His strength is hidden. If it is typical, the odds are {odds}{f', at {signed(dash)}' if dash else ''}: "
    return f"{text}he gives way {chance(won)}, you {chance(lost)}."


def melee_note(field: Field, attackers: Sequence[Unit], name: Hex) -> str:
    """What a receipt says of a melee for a hex in which no carré can form first."""
    defenders = field.foes(name, attackers[0].side)
    text = f"Melee with {listing(unit.name for unit in defenders)} at {name}. {melee_odds(field, attackers, name)}"
    checks = defenders[0].is_infantry and not defenders[0].routed
    return f"{text} Fire and morale checks come first." if checks else text
