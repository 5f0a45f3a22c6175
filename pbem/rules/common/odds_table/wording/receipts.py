"""What a receipt says of a move or an attack. The field here is always imagined from a view."""

from collections.abc import Callable, Iterable
from itertools import groupby

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Modifier, mixed, total
from pbem.rules.common.odds_table.combat.odds import Chances, Odds, Reckoning
from pbem.rules.common.odds_table.model.events import MarchEnd, Share
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import Result, ratio
from pbem.rules.common.odds_table.model.units import called
from pbem.rules.common.odds_table.movement.routes import Mover, Trail, points

MARCH_ENDS = {
    MarchEnd.ARRIVED: "it is as near as there is room",
    MarchEnd.CONTACT: "it has come up to the enemy",
    MarchEnd.BLOCKED: "the enemy covers its goal",
}
MEANINGS = {
    Result.AE: "attacker eliminated",
    Result.AR: "attacker retreats",
    Result.EX: "exchange",
    Result.LOWER_EX: "partial losses",
    Result.DR: "defender retreats",
    Result.DE: "defender eliminated",
    Result.NONE: "no effect",
}
_MOST_HIDDEN = 24


def course(mover: Mover, trail: Trail, leaving: bool) -> str:
    unit = mover.unit
    if not trail.path:
        stays = f"stays at {unit.at}" if unit.at else "finds no room to come on"
        return f"{unit.name} {f'leaves the map from {unit.at}' if leaving else stays}."
    text = f"{unit.name}: {' '.join(trail.path)}; {points(trail.spent)} of {unit.move} MP ({mover.itemised(trail)})."
    return text + " Then it leaves the map." * leaving + " It ends in an enemy zone." * mover.is_halted(trail)


def sequel(rest: tuple[Hex, ...] | MarchEnd, lasting: bool) -> str:
    if isinstance(rest, tuple):
        return f" It {'goes on to' if lasting else 'falls short of'} {rest[-1]}."
    return "" if rest is MarchEnd.ARRIVED else f" The march ends: {MARCH_ENDS[rest]}."


def foe(field: Field, name: Hex) -> str:
    return f"the stack at {name}" if field.is_hidden(name) else f"{called(field.troops(name))} at {name}"


def as_order(field: Field, attack: Attack) -> str:
    """The line that orders it, with the wishes that can still be met."""
    wishes = attack.wishes
    line = f"{called(attack.units)} attack {', '.join(attack.targets)}"
    advancing = [unit for unit in attack.units if unit.id in (wishes.advance or ())]
    if advancing or wishes.advance == ():
        line += f" advance {called(advancing)}".rstrip()
    push = [name for name in wishes.push if any(field.grid.distance(name, at) == 1 for at in attack.targets)]
    return line + f" push {' '.join(push)}" * bool(push)


def working(shares: Iterable[Share], label: Callable[[str], str]) -> str:
    def one(share: Share) -> str:
        steps = "".join(f" x {mixed(factor.value)} ({factor.reason})" for factor in share.factors)
        return f"{' and '.join(map(label, share.units))} {share.printed}" + f"{steps} = {share.value}" * bool(steps)

    return "; ".join(map(one, shares))


def shifted(shifts: Iterable[Modifier]) -> str:
    return "".join(f", {abs(s.value)} {'right' if s.value > 0 else 'left'} ({s.reason})" for s in shifts)


def spelled(chances: Chances) -> str:
    return ", ".join(f"{result} {float(chances[result]):.0%}" for result in reversed(Result) if result in chances)


def summary(odds: Odds, reckoning: Reckoning) -> str:
    lowered = f", lowered to {reckoning.odds}" * (reckoning.odds != reckoning.best)
    column = f"{shifted(reckoning.shifts)}{',' * bool(reckoning.shifts)} is {reckoning.best}{lowered}"
    return f"{reckoning.attack} against {reckoning.defence}{column}: {spelled(odds.chances(reckoning.odds))}."


def forecast(odds: Odds, attack: Attack, harmless: bool) -> list[str]:
    field, reckoning = odds.field, odds.reckon(attack)

    def label(unit: str) -> str:
        return field.units[unit].name

    said = [f"Attack: {working(reckoning.attack_shares, label)}."]
    if any(map(field.is_hidden, attack.targets)):
        said += _against_hidden(odds, attack, reckoning)
    else:
        said += [f"Defence: {working(reckoning.defence_shares, label)}.", summary(odds, reckoning)]
    return said + ["Guns at a distance suffer no result."] * harmless


def _against_hidden(odds: Odds, attack: Attack, reckoning: Reckoning) -> list[str]:
    """What each strength that he may have would mean."""
    table, shift = odds.field.tables.combat, total(reckoning.shifts)
    covers = dict.fromkeys(f" x {mixed(f.value)} ({f.reason})" for s in reckoning.defence_shares for f in s.factors)

    def column(defence: int) -> str:
        best = table.column(reckoning.attack, defence, shift)
        return min(best, attack.wishes.odds or best, key=ratio)

    said = [f"{reckoning.attack} against a hidden strength{''.join(covers)}{shifted(reckoning.shifts)}."]
    for name, run in groupby(range(2, _MOST_HIDDEN + 1), column):
        defences = list(run)
        span = str(defences[0]) + f"-{defences[-1]}" * (len(defences) > 1)
        said.append(f"If his defence is {span}, {name}: {spelled(odds.chances(name))}.")
    return said
