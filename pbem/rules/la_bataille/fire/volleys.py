"""One fire attack: who may fire at what, with how much, and to what effect."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Factor, Modifier, exact, product
from pbem.engine.prose import counted
from pbem.engine.refusals import passes
from pbem.rules.common.hex.counters import ids
from pbem.rules.la_bataille.fire.sight import blocked_at
from pbem.rules.la_bataille.formation.fronts import faces
from pbem.rules.la_bataille.leaders import casualties
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.dice import modified, roll_pair
from pbem.rules.la_bataille.model.events import Check, Fired, Occasion, Share
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.tables import Cover, odds_column
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.morale.retreats import check_morale
from pbem.rules.la_bataille.turn.eligibility import must_be_steady

_RULE_OF = {
    Occasion.OFFENSIVE: "fire-odds",
    Occasion.DEFENSIVE: "defensive-fire",
    Occasion.OPPORTUNITY: "opportunity-fire",
}


def range_of(field: Field, unit: Unit) -> int:
    figures = field.tables.fire
    if unit.is_guns:
        return max(limit for limit, _ in figures.gun_ranges)
    return figures.skirmish_range if unit.formation is Formation.SKIRMISH else 1


def must_be_armed(unit: Unit) -> None:
    """Refuse a unit that cannot fire at anything as it stands."""
    if unit.is_cavalry or unit.is_leader:
        raise no.CANNOT_FIRE(unit=unit.name, what="cavalry" if unit.is_cavalry else "a leader")
    must_be_steady(unit)
    if unit.formation in (Formation.LIMBERED, Formation.ROAD):
        what = "limbered" if unit.formation is Formation.LIMBERED else "in road march"
        mend = "Unlimber it first." if unit.is_guns else "Change its formation first."
        raise no.NOT_READY_TO_FIRE(unit=unit.name, what=what, mend=mend)


def must_bear(field: Field, unit: Unit, name: Hex) -> None:
    """Refuse unless the unit can fire at the hex."""
    must_be_armed(unit)
    if name == unit.at:
        return
    if field.inside_carre(unit):
        raise no.FIRE_INSIDE(unit=unit.name)
    if field.troops(name, unit.side):
        raise no.CARRE_MASKED(hex=name)
    distance, reach = field.grid.distance(unit.hex, name), range_of(field, unit)
    if distance > reach:
        cause = no.BEYOND_GUNS if unit.is_guns else no.BEYOND_MUSKETS
        raise cause(unit=unit.name, hex=name, distance=counted(distance, "hex", "hexes"), reach=reach)
    if not faces(field.grid, unit, name):
        raise no.NOT_IN_FRONT(unit=unit.name, hex=name, at=unit.hex, facing=unit.facing)
    if distance > 1 and (blocker := blocked_at(field, unit.hex, name)):
        raise no.NO_SIGHT(unit=unit.name, hex=name, blocker=blocker)


def bears(field: Field, unit: Unit, name: Hex) -> bool:
    return passes(must_bear, field, unit, name)


def increments_firing(field: Field, unit: Unit) -> int:
    """How many of a unit's increments have room in its hex's front (fire-value, lb-11i, lb-11l)."""
    if unit.is_guns or unit.in_carre:
        return unit.increments
    stack = field.troops(unit.hex, unit.side)
    above = sum(other.increments for other in stack[: stack.index(unit)])
    figures = field.tables.fire
    front = {Formation.LINE: figures.line_increments, Formation.SKIRMISH: figures.skirmish_increments}
    if unit.formation in front:
        return max(min(front[unit.formation] - above, unit.increments), 0)
    return 0 if above else unit.increments


def _factors(field: Field, unit: Unit, distance: int) -> Iterator[Factor]:
    figures = field.tables.fire
    if unit.is_guns:
        yield Factor("fire", unit.fire, "fire-guns")
        if unit.increments != unit.full:
            yield Factor("strength", exact(Fraction(unit.increments, unit.full)), "fire-guns")
        share = next(share for limit, share in sorted(figures.gun_ranges, key=lambda r: r[0]) if distance <= limit)
        if share != 1:
            yield Factor(f"range {distance}", share, "fire-guns")
    elif unit.formation in (Formation.COLUMN, Formation.GENERAL):
        yield Factor("fire", unit.fire, "fire-value")
    else:
        yield Factor("inc", increments_firing(field, unit), "lb-11i" if unit.in_carre else "fire-value")
        yield Factor("multiple", unit.multiple, "fire-value")
        if unit.in_carre:
            yield Factor("carre", figures.carre, "fire-carre")
        if distance > 1:
            yield Factor(f"range {distance}", figures.skirmish_at_range, "fire-value")
    if unit.disordered:
        yield Factor("disordered", figures.disorder, "fire-value")


def share_of(field: Field, unit: Unit, name: Hex) -> Share | None:
    """What a unit adds to the fire on a hex; None if it has nothing to fire."""
    if not increments_firing(field, unit):
        return None
    factors = tuple(_factors(field, unit, field.grid.distance(unit.hex, name)))
    return Share(unit.id, unit.side, factors) if product(factors) else None


def cover_of(field: Field, target: Unit) -> Cover:
    """The column of the fire defence table that applies (fire-defence)."""
    row = field.tables.fire_defence[field.ground.kind(target.hex)]
    if target.routed:
        return "rout"
    if target.disordered and not target.is_guns:
        return "disorder"
    if target.is_cavalry and target.formation is not Formation.ROAD:
        return "cavalry"
    if target.formation.value in row:
        return target.formation.value
    return "general" if "general" in row else "column"


def defence_of(field: Field, target: Unit) -> int:
    return field.tables.fire_defence[field.ground.kind(target.hex)][cover_of(field, target)]


class Aim(Struct, frozen=True):
    """All that is known of a fire attack before the roll, but for the target's hidden mass."""

    shares: tuple[Share, ...]
    attack: Fraction
    defence: int
    shifted: bool
    odds: str
    halved: bool

    def loss(self, field: Field, roll: int) -> int:
        charted = field.tables.fire_chart.cell(self.odds, roll)
        return charted // 2 if self.halved else charted


def aim(field: Field, firers: Sequence[Unit], target: Unit) -> Aim | None:
    """The odds of these units' fire on a target; None if they have nothing to fire."""
    shares = tuple(share for unit in firers if (share := share_of(field, unit, target.hex)))
    if not shares:
        return None
    attack = sum((product(share.factors) for share in shares), Fraction(0))
    defence = defence_of(field, target)
    firing = field.named(share.unit for share in shares)
    shifted = any(unit.is_guns and field.grid.distance(unit.hex, target.hex) <= 1 for unit in firing)
    odds = odds_column(field.tables.fire_chart.columns, attack, defence, shifted)
    return Aim(shares, attack, defence, shifted, odds, target.formation is Formation.UNLIMBERED)


def volley(field: Field, firers: Sequence[Unit], targets: Sequence[Unit], occasion: Occasion) -> None:
    """Resolve a fire attack on these units of one hex, the first of which sets the defence."""
    top, shot = targets[0], aim(field, firers, targets[0])
    if shot is None:
        return
    name, source = top.hex, field.units[shot.shares[0].unit].hex
    mass = sum(unit.increments for unit in field.troops(name, top.side)) - field.tables.fire.mass
    modifiers = (Modifier("massed target", mass, "fire-mass"),) if mass > 0 else ()
    roll = roll_pair(field.dice, "fire")
    result = modified(roll, modifiers)
    loss = shot.loss(field, result)
    field.emit(
        Fired(
            rule=_RULE_OF[occasion],
            occasion=occasion,
            units=tuple(share.unit for share in shot.shares),
            target=name,
            defenders=ids(targets),
            shares=shot.shares,
            attack=exact(shot.attack),
            defence=shot.defence,
            cover=cover_of(field, top),
            terrain=field.ground.terrain(name),
            shifted=shot.shifted,
            odds=shot.odds,
            roll=roll,
            modifiers=modifiers,
            modified=result,
            charted=field.tables.fire_chart.cell(shot.odds, result),
            loss=loss,
        )
    )
    for unit in targets:
        unit.fought = True
    losses = field.lose(targets, loss, "fire-odds")
    if roll in field.tables.leaders.fire:
        casualties.hit(field, [name], top.side, in_melee=False)
    for unit, lost in losses:
        unit.marks.hit |= occasion is Occasion.DEFENSIVE
        for _ in range(_checks_due(unit, lost)):
            if unit.at == name:
                check_morale(field, [unit], Check.FIRE, "lb-40f" if unit.is_cavalry else "fire-morale", source)


def _checks_due(unit: Unit, lost: int) -> int:
    """How many morale checks a loss by fire brings (fire-morale, lb-40f)."""
    if unit.is_cavalry:
        return 1
    so_far = unit.full - unit.increments
    return lost if unit.is_guns else so_far // 2 - (so_far - lost) // 2
