"""The arithmetic of a melee: pre-melee modifiers and melee values. Nothing here changes the field."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from pbem.engine.modifiers import Factor, Modifier, exact, product
from pbem.rules.la_bataille.formation.fronts import Aspect, aspect
from pbem.rules.la_bataille.model.events import Share
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.tables import Pair, ascending, odds_column
from pbem.rules.la_bataille.model.units import Formation, Readiness, Unit, Weight

ATTACKER, DEFENDER = 0, 1


def stacks(units: Sequence[Unit]) -> list[list[Unit]]:
    """The units by hex, each stack from the top down."""
    by_hex: dict[str, list[Unit]] = {}
    for unit in units:
        by_hex.setdefault(unit.hex, []).append(unit)
    return [sorted(stack, key=lambda unit: unit.pile) for stack in by_hex.values()]


def _pre_melee(field: Field, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> Iterator[tuple[str, Pair]]:
    """Each circumstance of an assault, with what it adds to the attacker's check and to the defender's."""
    figures, top = field.tables.pre_melee, defenders[0]
    attack = 0
    for stack in stacks(attackers):
        increments = sum(unit.increments for unit in stack)
        in_line = stack[0].formation is Formation.LINE and not top.in_carre  # lb-11d-infantry: all their inc
        attack += min(increments, figures.line_increments) if in_line else increments
    odds = odds_column(ascending(figures.odds), attack, sum(unit.increments for unit in defenders))
    yield f"odds {odds}", figures.odds[odds]
    aspects = {aspect(field.grid, top, unit.hex) for unit in attackers}
    if Aspect.FLANK in aspects:
        yield "flank", figures.flank
    elif Aspect.REAR in aspects:
        yield "rear", figures.rear
    if top.formation is Formation.LINE:
        yield "defender in line", figures.line
    origins = [unit.marks.trail[-1] if unit.at == top.at and unit.marks.trail else unit.hex for unit in attackers]
    ground = field.ground
    if all(ground.uphill(name, top.hex) or ground.between("stream", name, top.hex) for name in origins):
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
    side = aspect(field.grid, top, unit.hex)
    general = top.formation is Formation.GENERAL or field.ground.is_rough(top.hex)
    return {
        "flank": side is Aspect.FLANK,
        "rear": side is Aspect.REAR,
        "infantry_against_carre": unit.is_infantry and top.in_carre,
        "cavalry_against_carre": unit.is_cavalry and top.in_carre,
        "cavalry_into_general": unit.is_cavalry and general,
        "straight_charge": unit.marks.straight,
    }


def _share(field: Field, unit: Unit, circumstances: dict[str, bool]) -> Share:
    rule = "melee-value"
    factors = [Factor("melee", unit.melee, rule)]
    if unit.increments != unit.full:
        factors.append(Factor("strength", exact(Fraction(unit.increments, unit.full)), rule))
    for name in (name for name, applies in circumstances.items() if applies):
        factors.append(Factor(name.replace("_", " "), getattr(field.tables.melee, name), rule))
    return Share(unit.id, unit.side, tuple(factors))


def attack_shares(field: Field, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> list[Share]:
    return [_share(field, u, _attack(field, u, defenders[0]) | _own_state(u, defenders)) for u in attackers]


def defence_shares(field: Field, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> list[Share]:
    return [_share(field, unit, _own_state(unit, attackers)) for unit in defenders]


def strength(shares: Sequence[Share]) -> Fraction:
    return sum((product(share.factors) for share in shares), Fraction(0))


def melee_column(field: Field, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> str:
    attack = strength(attack_shares(field, attackers, defenders))
    defence = strength(defence_shares(field, attackers, defenders))
    return odds_column(field.tables.melee_chart.columns, attack, defence)
