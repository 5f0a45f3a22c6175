"""What a receipt says of a move or an attack. The field here is always imagined from a view."""

from collections.abc import Callable, Iterable

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Modifier, mixed
from pbem.rules.common.hex.marches import Goals, MarchEnd, unfinished_note
from pbem.rules.common.odds_table.combat.odds import Chances, Odds, Reckoning
from pbem.rules.common.odds_table.model.events import Share
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import March
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.tables import Result
from pbem.rules.common.odds_table.model.units import called
from pbem.rules.common.odds_table.movement.routes import Mover, Trail, points

MARCH_ENDS = {
    MarchEnd.ARRIVED: "it is as near as there is room",
    MarchEnd.CONTACT: "it has come up to the enemy",
    MarchEnd.BLOCKED: "the enemy covers its goal, or the way there",
    MarchEnd.UNSAFE: "it can go no nearer and keep out of enemy zones and gunfire",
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


def course(mover: Mover, trail: Trail, leaving: bool) -> str:
    """A unit's move in words, with its cost."""
    unit = mover.unit
    if not trail.path:
        stays = f"stays at {unit.at}" if unit.at else "finds no room to come on"
        return f"{unit.name} {f'leaves the map from {unit.at}' if leaving else stays}."
    text = f"{unit.name}: {' '.join(trail.path)}; {points(trail.spent)} of {unit.move} MP ({mover.itemised(trail)})."
    if leaving:
        text += " Then it leaves the map."
    if mover.is_halted(trail):
        text += " It ends in an enemy zone."
    return text


def march_manner(safely: bool, exiting: bool) -> str:
    """The words that follow the goal of a march, if it keeps out of harm or ends by leaving the map."""
    return (" safely" if safely else "") + (" then exit" if exiting else "")


def sequel(rest: Goals | MarchEnd, order: March) -> str:
    """What is added to the `course` of a march: where it goes on to, or why it ends."""
    if isinstance(rest, tuple):
        return f" {unfinished_note(rest, order.lasting)}" + (" It leaves the map when it can." if order.exit else "")
    return "" if rest is MarchEnd.ARRIVED else f" The march ends: {MARCH_ENDS[rest]}."


def spelled_advance(advances: Iterable[tuple[str, Hex | None]]) -> str:
    """A wish to advance in standard spelling, from each unit's name and its hex. Either may be missing."""
    return f"advance {', '.join(' '.join(filter(None, each)) for each in advances)}".rstrip()


def as_order(attack: Attack) -> str:
    """The line that would order an attack, with those of its wishes that can still be met."""
    wishes = attack.wishes
    line = f"{called(attack.units)} attack {', '.join(attack.targets)}"
    advancing = [unit for unit in attack.units if unit.id in (wishes.advance or ())]
    if advancing or wishes.advance == ():
        into = [(who, name) for who, name in wishes.into if name in attack.targets]
        for_any = [("", name) for who, name in into if not who]
        line += f" {spelled_advance([*for_any, *((unit.name, dict(into).get(unit.id)) for unit in advancing)])}"
    return f"{line} push {' '.join(wishes.push)}" if wishes.push else line


def working(shares: Iterable[Share], name_of: Callable[[str], str]) -> str:
    """Shares spelled out, as in "Friant 7 x 1/2 (over the ford) = 3; Morand 6"."""

    def one(share: Share) -> str:
        printed = f"{' and '.join(map(name_of, share.units))} {share.printed}"
        steps = "".join(f" x {mixed(factor.value)} ({factor.reason})" for factor in share.factors)
        return f"{printed}{steps} = {share.value}" if steps else printed

    return "; ".join(map(one, shares))


def working_on(field: Field, shares: Iterable[Share]) -> str:
    """The `working` of shares whose units are all on this field."""
    return working(shares, lambda unit: field.units[unit].name)


def shifted(shifts: Iterable[Modifier]) -> str:
    """Column shifts as words to follow the strengths, as in ", 1 right (all three arms)"."""
    return "".join(f", {abs(s.value)} {'right' if s.value > 0 else 'left'} ({s.reason})" for s in shifts)


def spelled(chances: Chances) -> str:
    """Chances in words, the best result first, as in "DE 17%, DR 50%"."""
    return ", ".join(f"{result} {float(chances[result]):.0%}" for result in reversed(Result) if result in chances)


def summary(odds: Odds, reckoning: Reckoning) -> str:
    """The two strengths, their column, and the chances on it."""
    shifts = f"{shifted(reckoning.shifts)}," if reckoning.shifts else ""
    lowered = f", lowered to {reckoning.odds}" if reckoning.odds != reckoning.best else ""
    chances = spelled(odds.chances(reckoning.odds))
    return f"{reckoning.attack} against {reckoning.defence}{shifts} is {reckoning.best}{lowered}: {chances}."
