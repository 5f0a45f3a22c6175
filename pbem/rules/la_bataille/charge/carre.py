"""Infantry and guns that are charged: forming carré in haste (carre-roll), or standing (charge-stand)."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Modifier
from pbem.rules.la_bataille.fire.sight import blocked_at
from pbem.rules.la_bataille.formation.fronts import Aspect, aspect_to, faces
from pbem.rules.la_bataille.melee.odds import shelter_modifiers
from pbem.rules.la_bataille.model.dice import modified, roll_pair
from pbem.rules.la_bataille.model.events import CarreTried, Check, Closing
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Cohesion, Formation, Unit, Weight
from pbem.rules.la_bataille.morale import retreats
from pbem.rules.la_bataille.morale.checks import passes_check, set_order
from pbem.rules.la_bataille.morale.retreats import Routs


def hindrance(field: Field, name: Hex, charger: Unit) -> str:
    """Why the infantry in a hex cannot try for a carré against a charger where it now is; empty if it can."""
    infantry, seen = (
        [unit for unit in field.foes(name, charger.side) if unit.is_infantry],
        field.nearest_hex(charger, name),
    )
    if not infantry:
        return "he has no infantry"
    if any(unit.in_carre or unit.marks.tried for unit in infantry) or field.troops(name, charger.side):
        return "he has already tried"
    if any(unit.order is not Cohesion.GOOD for unit in infantry):
        return "he is not in good order"
    if field.ground.is_rough(name):
        return "he is not in the open"
    if field.premier and infantry[0].formation is Formation.SKIRMISH:
        return "he is skirmishing"
    if field.premier and not faces(field.grid, infantry[0], seen):  # premier-carre-sight
        return "the charge does not come through his front"
    return "he cannot see the charge" if blocked_at(field, name, seen) else ""


def alarmed(field: Field, charger: Unit, target: Hex) -> list[Hex]:
    """The hexes, the target's first, whose infantry must now choose whether to try for a carré."""
    alarm = max(map(int, field.tables.carre_roll.distances))
    near = dict.fromkeys(name for own in charger.hexes for name in field.grid.within(own, alarm))
    able = (name for name in near if field.occupied(name) and not hindrance(field, name, charger))
    return sorted(able, key=lambda name: name != target)


def _roll_modifiers(field: Field, top: Unit, charger: Unit) -> Iterator[Modifier]:
    figures, rule = field.tables.carre_roll, "carre-roll"
    if field.leaders_with(top):
        yield Modifier("leader", figures.leader, rule)
    if charger.lancers:
        yield Modifier("lancers", figures.lancers, rule)
    elif charger.weight is Weight.LIGHT:
        yield Modifier("light cavalry", figures.light, rule)
    if top.militia:
        yield Modifier("militia", figures.militia, rule)
    if field.premier and field.is_forced(top):
        yield Modifier("forced march", field.premier.forced_charged, "premier-forced-march")


class Attempt(Struct, frozen=True):
    """All that is known of a try for a carré before the roll."""

    distance: int
    forms: int
    disorders: int
    modifiers: tuple[Modifier, ...]
    by_nation: bool

    def result(self, roll: int) -> str:
        score = modified(roll, self.modifiers)
        return "carre" if score <= self.forms else "disorder" if score <= self.disorders else "rout"


def attempt(field: Field, name: Hex, charger: Unit) -> Attempt:
    """The terms on which the infantry in a hex would try for a carré (carre-roll, premier-national)."""
    top, distance = field.foes(name, charger.side)[0], field.grid.distance(name, field.nearest_hex(charger, name))
    national = field.premier.carre.get(top.nation, {}) if field.premier else {}
    rows = field.tables.carre_roll.distances | national
    key = min(key for key in rows if int(key) >= distance)
    return Attempt(distance, *rows[key], tuple(_roll_modifiers(field, top, charger)), key in national)


def try_carre(field: Field, name: Hex, charger: Unit) -> Routs:
    """Roll for the infantry in a hex to form carré (carre-roll), and return who routed."""
    infantry = [unit for unit in field.foes(name, charger.side) if unit.is_infantry]
    terms, roll = attempt(field, name, charger), roll_pair(field.dice, "carre")
    result = terms.result(roll)
    field.emit(
        CarreTried(
            rule="premier-national" if terms.by_nation else "carre-roll",
            unit=infantry[0].id,
            distance=terms.distance,
            roll=roll,
            modifiers=terms.modifiers,
            modified=modified(roll, terms.modifiers),
            needs=terms.forms,
            result=result,
        )
    )
    field.touched.add(name)
    for unit in infantry:
        unit.marks.tried, unit.march = True, None
        if result == "carre":
            field.close_up(unit, Closing.FORMATION)
            unit.formation = Formation.CARRE
        elif result == "disorder":
            set_order(field, unit, Cohesion.DISORDERED, "carre-roll")
    return {unit: retreats.rout(field, unit, charger.at, "carre-roll") for unit in infantry if result == "rout"}


def _stand_modifiers(field: Field, top: Unit, chargers: Sequence[Unit]) -> Iterator[Modifier]:
    figures, rule = field.tables.stand, "charge-stand"
    aspects = {aspect_to(field.grid, top, charger) for charger in chargers}
    if Aspect.FLANK in aspects:
        yield Modifier("flank", figures.flank, rule)
    elif Aspect.REAR in aspects:
        yield Modifier("rear", figures.rear, rule)
    if any(charger.lancers for charger in chargers):
        yield Modifier("lancers", figures.lancers, rule)
    if any(charger.weight is Weight.HEAVY for charger in chargers):
        yield Modifier("heavy cavalry", figures.heavy, rule)
    if field.premier and field.is_forced(top):
        yield Modifier("forced march", -field.premier.forced_charged, "premier-forced-march")
    yield from shelter_modifiers(field, chargers, top)


def stand(field: Field, target: Hex, chargers: Sequence[Unit]) -> Routs:
    """Check whether charged infantry or guns stand their ground (charge-stand), and return who routed."""
    stack = field.foes(target, chargers[0].side)
    top = stack[0]
    if field.premier and top.formation is Formation.SKIRMISH:
        return {}  # they are in cover, or else have scattered (premier-skirmishers)
    if top.is_cavalry or top.in_carre or top.routed or top.marks.tried:
        return {}
    if passes_check(field, top, Check.STAND, "charge-stand", _stand_modifiers(field, top, chargers)):
        return {}
    return {unit: retreats.rout(field, unit, chargers[0].at, "charge-stand") for unit in stack}
