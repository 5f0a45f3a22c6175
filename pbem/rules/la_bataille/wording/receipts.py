"""What a receipt says of each order. The field here is always imagined from a view."""

from collections import Counter
from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.modifiers import mixed, working
from pbem.engine.prose import listing
from pbem.rules.common.drill.orders import March
from pbem.rules.la_bataille.charge.routes import charge_allowance
from pbem.rules.la_bataille.fire.volleys import aim, cover_of, increments_firing
from pbem.rules.la_bataille.melee.odds import attack_shares, melee_column, strength
from pbem.rules.la_bataille.model.dice import ROLLS
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import points
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.movement.steps import Stance, allowance, itemised
from pbem.rules.la_bataille.wording.phrases import chance, posture

MARCH_ENDS = {"arrived": "it has arrived", "contact": "it is in contact", "blocked": "it can get no nearer"}


def _course(unit: Unit, end: Stance, has: int, itemise: bool = True) -> str:
    if not end.history():
        return f"{unit.name} stays at {unit.at}." if unit.at else f"{unit.name} finds no room to come on yet."
    text = f"{unit.name}: {' '.join(end.path()) or f'at {end.at}'}"
    if not unit.is_leader:
        text += f", {posture(end.formation)}" + f" facing {end.facing}" * (end.formation is not Formation.CARRE)
    text += f"; {points(end.spent)} of {points(has)} MP" + f" ({itemised(end)})" * itemise + "."
    often = f" {end.shots} times" * (end.shots > 1)
    return text + f" It may draw opportunity fire{often}." * bool(end.shots)


def move_note(field: Field, unit: Unit, end: Stance) -> str:
    return _course(unit, end, allowance(field, unit))


def march_note(field: Field, unit: Unit, end: Stance, rest: March | str, lasting: bool) -> str:
    course = _course(unit, end, allowance(field, unit), itemise=False)
    if isinstance(rest, March):
        return f"{course} It {'goes on to' if lasting else 'falls short of'} {rest.goals[-1]}."
    return f"{course} {MARCH_ENDS[rest].capitalize()}."


def charge_note(field: Field, unit: Unit, end: Stance, riders: Sequence[Unit]) -> str:
    text = (
        _course(unit, end, charge_allowance(field, unit)) if end.history() else f"{unit.name} charges from {unit.at}."
    )
    return text + f" With it: {listing(leader.name for leader in riders)}." * bool(riders)


def fire_note(field: Field, firers: Sequence[Unit], name: Hex) -> str:
    top = field.foes(name, firers[0].side)[0]
    shot = aim(field, firers, top)
    idle = [unit.name for unit in firers if not increments_firing(field, unit)]
    if shot is None:
        return f"{listing(unit.name for unit in firers)}: no fire to give."
    shares = "; ".join(f"{field.units[share.unit].name}: {working(share.factors)}" for share in shot.shares)
    losses = Counter(shot.loss(field, roll) for roll in ROLLS)
    chances = ", ".join(f"{loss} inc {chance(rolls)}" for loss, rolls in sorted(losses.items()) if loss)
    return (
        f"Fire on {top.name} at {name}. {shares}. {mixed(shot.attack)} against {shot.defence} "
        f"({cover_of(field, top)}, {field.ground.terrain(name)}) is {shot.odds}"
        f"{', with a column for guns adjacent' * shot.shifted}. "
        + (f"Chance of a loss: {chances}." if chances else "No roll on that column causes a loss.")
        + f" {listing(idle)} cannot fire from beneath." * bool(idle)
    )


def melee_note(field: Field, attackers: Sequence[Unit], name: Hex) -> str:
    """The enemy's values are hidden, so the odds are those against the stand-ins."""
    defenders = field.foes(name, attackers[0].side)
    shares = attack_shares(field, attackers, defenders)
    odds = melee_column(field, attackers, defenders)
    results = [field.tables.melee_chart.cell(odds, roll) for roll in ROLLS]
    won, lost = (sum(result.startswith(side) for result in results) for side in "DA")
    text = f"Melee with {listing(unit.name for unit in defenders)} at {name}. "
    text += "; ".join(f"{field.units[share.unit].name}: {working(share.factors)}" for share in shares)
    text += f"; in all {mixed(strength(shares))}" * (len(shares) > 1)
    text += f". His strength is hidden. If it is typical, the odds are {odds}: "
    text += f"he gives way {chance(won)}, you {chance(lost)}."
    if defenders[0].is_infantry and not defenders[0].routed:
        formed = defenders[0].in_carre or attackers[0].is_infantry or field.ground.is_rough(name)
        text += " Fire and morale checks come first." if formed else " He may form carre first."
    return text
