"""The arithmetic of a melee: pre-melee modifiers and melee values. Nothing here changes the field."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Factor, Modifier, exact, sum_of_products
from pbem.rules.la_bataille.formation.fronts import Aspect, aspect_to
from pbem.rules.la_bataille.leaders.company import best_rating
from pbem.rules.la_bataille.model.events import Share
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.tables import Pair, ascending, odds_column
from pbem.rules.la_bataille.model.units import Cohesion, Formation, Readiness, Unit, Weight

ATTACKER, DEFENDER = 0, 1


def stacks(units: Sequence[Unit]) -> list[list[Unit]]:
    """The units by hex, each stack from the top down."""
    by_hex: dict[str, list[Unit]] = {}
    for unit in units:
        by_hex.setdefault(unit.hex, []).append(unit)
    return [sorted(stack, key=lambda unit: unit.pile) for stack in by_hex.values()]


def struck_hex(field: Field, attacker: Unit, top: Unit) -> Hex:
    """The hex of the top defender at which an attacker comes."""
    aimed = attacker.marks.charging or attacker.marks.assaulting
    return aimed if aimed and aimed in top.hexes else field.nearest_hex(top, attacker.hex)


def _origin(field: Field, attacker: Unit, top: Unit) -> Hex:
    """The hex from which an attacker comes. For one in a carré's hex, it is the last that he left."""
    if attacker.at == top.at and attacker.marks.trail:
        return attacker.marks.trail[-1]
    return field.nearest_hex(attacker, struck_hex(field, attacker, top))


def _engaged_hexes(field: Field, attacker: Unit, top: Unit) -> list[Hex]:
    """The hexes of an attacker that touch the top defender."""
    touching = [own for own in attacker.hexes if field.grid.distance(own, field.nearest_hex(top, own)) <= 1]
    return touching or [attacker.hex]


def shelter_modifiers(field: Field, attackers: Sequence[Unit], top: Unit) -> list[Modifier]:
    """What hexsides add to a defender's check, if all the attackers come across them (lb-own-ground)."""
    crossed = [field.ground.shelter(struck_hex(field, u, top), [_origin(field, u, top)]) for u in attackers]
    by_all = (kind for kind in crossed[0] if all(kind in each for each in crossed))
    return [Modifier(kind, crossed[0][kind].morale, "lb-own-ground") for kind in by_all if crossed[0][kind].morale]


def _pre_melee(field: Field, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> Iterator[tuple[str, Pair]]:
    """Each circumstance of an assault, with what it adds to the attacker's check and to the defender's."""
    figures, top = field.tables.pre_melee, defenders[0]
    by_hex: dict[Hex, list[Unit]] = {}
    for unit in sorted(attackers, key=lambda unit: unit.pile):
        for name in _engaged_hexes(field, unit, top):
            by_hex.setdefault(name, []).append(unit)
    attack = 0
    for name, stack in by_hex.items():
        increments = sum(unit.increments_in(name) for unit in stack)
        in_line = stack[0].formation is Formation.LINE and not top.in_carre  # lb-11d-infantry: all their inc
        attack += min(increments, figures.line_increments) if in_line else increments
    odds = odds_column(ascending(figures.odds), attack, sum(unit.increments for unit in defenders))
    yield f"odds {odds}", figures.odds[odds]
    aspects = {aspect_to(field.grid, top, unit) for unit in attackers}
    if Aspect.FLANK in aspects:
        yield "flank", figures.flank
    elif Aspect.REAR in aspects:
        yield "rear", figures.rear
    if top.formation is Formation.LINE:
        yield "defender in line", figures.line
    steps = [(_origin(field, unit, top), struck_hex(field, unit, top)) for unit in attackers]
    if all(field.ground.uphill(*step) or field.ground.between("stream", *step) for step in steps):
        yield "slope or stream", figures.obstacle
    if any(unit.marks.hit for unit in attackers):
        yield "hit by defensive fire", figures.hit


def pre_melee_modifiers(
    field: Field, attackers: Sequence[Unit], defenders: Sequence[Unit], whose: int
) -> list[Modifier]:
    """The modifiers of one side's check before a melee. `whose` is `ATTACKER` or `DEFENDER` (pre-melee)."""
    modifiers = [Modifier(why, pair[whose], "pre-melee") for why, pair in _pre_melee(field, attackers, defenders)]
    if attackers[0].is_cavalry:
        modifiers.append(Modifier("against cavalry", field.tables.pre_melee.carre_against_cavalry, "lb-11j"))
    if whose == DEFENDER:
        modifiers += shelter_modifiers(field, attackers, defenders[0])
    return modifiers


def _own_state(unit: Unit, opponents: Sequence[Unit]) -> dict[str, bool]:
    """For each multiplier in the melee table that goes by a unit's own state, whether it applies."""
    against_light = opponents[0].is_cavalry and opponents[0].weight is Weight.LIGHT
    return {
        "heavy_against_light": unit.is_cavalry and unit.weight is Weight.HEAVY and against_light,
        "disordered": unit.disordered,
        "routed": unit.routed,
        "skirmish": unit.formation is Formation.SKIRMISH,
        "road": unit.formation is Formation.ROAD,
        "limbered": unit.formation is Formation.LIMBERED,
        "tired": unit.is_cavalry and unit.readiness is Readiness.TIRED,
        "exhausted": unit.is_cavalry and unit.readiness is Readiness.EXHAUSTED,
    }


def _attack(field: Field, unit: Unit, top: Unit) -> dict[str, bool]:
    """For each multiplier in the melee table that is an attacker's alone, whether it applies."""
    side = aspect_to(field.grid, top, unit)
    general = top.formation is Formation.GENERAL or field.ground.is_rough(struck_hex(field, unit, top))
    return {
        "flank": side is Aspect.FLANK,
        "rear": side is Aspect.REAR,
        "infantry_against_carre": unit.is_infantry and top.in_carre,
        "cavalry_against_carre": unit.is_cavalry and top.in_carre,
        "cavalry_into_general": unit.is_cavalry and general,
        "straight_charge": unit.marks.straight,
    }


def _ground_factors(field: Field, unit: Unit, top: Unit) -> list[Factor]:
    """What a scenario's own terrain and hexsides multiply an attacker's value by (lb-own-ground)."""
    ground, name = field.ground, struck_hex(field, unit, top)
    figures = {kind: side.melee for kind, side in ground.shelter(name, [_origin(field, unit, top)]).items()}
    pairs = [(ground.terrain(name), ground.effects(name).melee), *figures.items()]
    return [Factor(kind, figure, "lb-own-ground") for kind, figure in pairs if figure != 1]


def _factors(field: Field, unit: Unit, engaged: Collection[Hex], circumstances: dict[str, bool]) -> list[Factor]:
    """What a unit's printed value is multiplied by, when these of its hexes are in the melee."""
    rule, factors = "melee-value", []
    if unit.increments != unit.full:
        factors.append(Factor("strength", exact(Fraction(unit.increments, unit.full)), rule))
    if unit.is_cavalry and unit.wing and len(engaged) == 1:
        factors.append(Factor("one hex of two", "1/2", "premier-cavalry-line"))
    for name in (name for name, applies in circumstances.items() if applies):
        factors.append(Factor(name.replace("_", " "), getattr(field.tables.melee, name), rule))
    return factors


def _share(unit: Unit, *factors: Factor) -> Share:
    return Share(unit.id, unit.side, factors)


def attack_shares(field: Field, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> list[Share]:
    """Each attacker's part of the total, and after that of lancers the part of their lances (premier-lance)."""
    shares, top = [], defenders[0]
    for unit in attackers:
        engaged, ground = _engaged_hexes(field, unit, top), _ground_factors(field, unit, top)
        circumstances = _attack(field, unit, top) | _own_state(unit, defenders)
        factors = _factors(field, unit, engaged, circumstances)
        shares.append(_share(unit, Factor("melee", unit.melee, "melee-value"), *factors, *ground))
        if field.premier and unit.is_cavalry and unit.lance and unit.order is Cohesion.GOOD:
            lance = [Factor("lance", unit.lance, "premier-lance")]
            if unit.formation is Formation.LINE:
                lance.append(Factor("in line", field.premier.lance_in_line, "premier-lance"))
            uncut = _factors(field, unit, engaged, circumstances | {"cavalry_against_carre": False})
            shares.append(_share(unit, *lance, *uncut, *ground))
    return shares


def defence_shares(field: Field, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> list[Share]:
    struck = {struck_hex(field, unit, defenders[0]) for unit in attackers}
    return [
        _share(u, Factor("melee", u.melee, "melee-value"), *_factors(field, u, struck, _own_state(u, attackers)))
        for u in defenders
    ]


def dash_modifiers(field: Field, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> tuple[Modifier, ...]:
    """What leaders add to the melee roll. A high roll is the attacker's, so the defender's dash is taken off."""
    attack, defence = (
        best_rating((leader for unit in units for leader in field.leaders_with(unit)), "dash")
        for units in (attackers, defenders)
    )
    rule = "premier-leaders"
    both = Modifier("attacker's dash", attack, rule), Modifier("defender's dash", -defence, rule)
    return tuple(modifier for modifier in both if modifier.value)


def strength(shares: Sequence[Share]) -> Fraction:
    return sum_of_products(share.factors for share in shares)


def melee_column(field: Field, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> str:
    attack = strength(attack_shares(field, attackers, defenders))
    defence = strength(defence_shares(field, attackers, defenders))
    return odds_column(field.tables.melee_chart.columns, attack, defence)
