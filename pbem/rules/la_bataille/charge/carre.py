"""Infantry and guns that are charged: forming carré in haste (carre-roll), or standing (charge-stand)."""

from collections.abc import Iterator, Sequence

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Modifier
from pbem.rules.la_bataille.fire.sight import blocked_at
from pbem.rules.la_bataille.formation.fronts import Aspect, aspect
from pbem.rules.la_bataille.model.dice import modified, roll_pair
from pbem.rules.la_bataille.model.events import CarreTried, Check
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Cohesion, Formation, Unit, Weight
from pbem.rules.la_bataille.morale import retreats
from pbem.rules.la_bataille.morale.checks import passes_check, set_order
from pbem.rules.la_bataille.morale.retreats import Routs


def alarmed(field: Field, charger: Unit, target: Hex) -> list[Hex]:
    """The hexes, the target's first, whose infantry must now choose whether to try for a carré."""
    alarm = max(map(int, field.tables.carre_roll.distances))

    def may_try(name: Hex) -> bool:
        infantry = [unit for unit in field.foes(name, charger.side) if unit.is_infantry]
        return (
            bool(infantry)
            and all(u.order is Cohesion.GOOD and not (u.in_carre or u.marks.tried) for u in infantry)
            and not field.ground.is_rough(name)
            and not field.troops(name, charger.side)
            and not blocked_at(field, name, charger.hex)
        )

    return sorted(filter(may_try, field.grid.within(charger.hex, alarm)), key=lambda name: name != target)


def _roll_modifiers(field: Field, top: Unit, charger: Unit) -> Iterator[Modifier]:
    figures, rule = field.tables.carre_roll, "carre-roll"
    if field.leaders(top.hex, top.side):
        yield Modifier("leader", figures.leader, rule)
    if charger.lancers:
        yield Modifier("lancers", figures.lancers, rule)
    elif charger.weight is Weight.LIGHT:
        yield Modifier("light cavalry", figures.light, rule)
    if top.militia:
        yield Modifier("militia", figures.militia, rule)


def try_carre(field: Field, name: Hex, charger: Unit) -> Routs:
    """Roll for the infantry in a hex to form carré (carre-roll), and return who routed."""
    stack = field.foes(name, charger.side)
    infantry = [unit for unit in stack if unit.is_infantry]
    top, distance = infantry[0], field.grid.distance(name, charger.hex)
    rows = field.tables.carre_roll.distances
    forms, disorders = rows[min(key for key in rows if int(key) >= distance)]
    modifiers = tuple(_roll_modifiers(field, top, charger))
    roll = roll_pair(field.dice, "carre")
    score = modified(roll, modifiers)
    result = "carre" if score <= forms else "disorder" if score <= disorders else "rout"
    field.emit(
        CarreTried(
            rule="carre-roll",
            unit=top.id,
            distance=distance,
            roll=roll,
            modifiers=modifiers,
            modified=score,
            needs=forms,
            result=result,
        )
    )
    field.touched.add(name)
    for unit in infantry:
        unit.marks.tried, unit.march = True, None
        if result == "carre":
            unit.formation = Formation.CARRE
        elif result == "disorder":
            set_order(field, unit, Cohesion.DISORDERED, "carre-roll")
    return {unit: retreats.rout(field, unit, charger.at, "carre-roll") for unit in infantry if result == "rout"}


def _stand_modifiers(field: Field, top: Unit, chargers: Sequence[Unit]) -> Iterator[Modifier]:
    figures, rule = field.tables.stand, "charge-stand"
    aspects = {aspect(field.grid, top, charger.hex) for charger in chargers}
    if Aspect.FLANK in aspects:
        yield Modifier("flank", figures.flank, rule)
    elif Aspect.REAR in aspects:
        yield Modifier("rear", figures.rear, rule)
    if any(charger.lancers for charger in chargers):
        yield Modifier("lancers", figures.lancers, rule)
    if any(charger.weight is Weight.HEAVY for charger in chargers):
        yield Modifier("heavy cavalry", figures.heavy, rule)


def stand(field: Field, target: Hex, chargers: Sequence[Unit]) -> Routs:
    """Check whether charged infantry or guns stand their ground (charge-stand), and return who routed."""
    stack = field.foes(target, chargers[0].side)
    top = stack[0]
    if top.is_cavalry or top.in_carre or top.routed or top.marks.tried:
        return {}
    if passes_check(field, top, Check.STAND, "charge-stand", _stand_modifiers(field, top, chargers)):
        return {}
    return {unit: retreats.rout(field, unit, chargers[0].at, "charge-stand") for unit in stack}
