"""What a receipt says of a charge and its support, for each way in which the defender may meet it."""

from fractions import Fraction

from pbem.rules.borodino.position import Charge, Field
from pbem.rules.borodino.strengths import Strengths, square_needs
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.odds_table.combat.odds import Chances
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import FACES, Result
from pbem.rules.common.odds_table.wording.receipts import spelled, summary, working_on


def _combined(field: Field, firsts: Chances, seconds: Chances) -> Chances:
    chances: Chances = {}
    for first, one in firsts.items():
        for second, other in seconds.items():
            result = field.tables.combined.result(first, second)
            chances[result] = chances.get(result, Fraction()) + one * other
    return chances


def of_charge(field: Field, charge: Charge, riders: Attack, support: Attack | None) -> list[str]:
    """The forecast for the support, if there is one, and otherwise for the charge."""
    unit, attack = field.troops(charge.target)[0], support or riders
    shares = Strengths(field).reckon(attack).attack_shares
    said = [f"{'Support' if support else 'Charge'}: {working_on(field, shares)}."]
    stances: dict[str, bool | None] = {"": None}
    if unit.arm is Arm.INFANTRY and not charge.met:
        needs = square_needs(field, unit)
        chance = sum(face >= needs for face in FACES) / len(FACES)
        stances = {f"If he forms square (on {needs} or more, {chance:.0%}), ": True, "If he stays in line, ": False}
    for opening, square in stances.items():
        odds = Strengths(field, square)
        said.append(opening + summary(odds, odds.reckon(attack)))
        if support:
            both = (odds.chances(odds.reckon(each).odds) for each in (riders, support))
            said[-1] += f" Combined with the charge: {spelled(_combined(field, *both))}."
    if unit.is_guns:
        said += _canister(field, charge, riders, supported=support is not None)
    return said


def _canister(field: Field, charge: Charge, riders: Attack, supported: bool) -> list[str]:
    if charge.met:
        return ["The guns have thrown, so the support will lapse."] if supported and charge.canister else []
    if supported:
        return ["If the guns take their throw, the support attacks alone after an AR, and otherwise lapses."]
    odds = Strengths(field)
    throw = odds.chances(field.tables.canister_column)
    stopped = sum((throw.pop(result, 0) for result in (Result.AR, Result.AE)), Fraction())
    rest = _combined(field, throw, odds.chances(odds.reckon(riders).odds))
    return [f"If the guns take their throw: thrown back {float(stopped):.0%}, {spelled(rest)}."]
