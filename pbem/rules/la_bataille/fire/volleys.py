"""One fire attack: who may fire at what, with how much, and to what effect."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import permutations

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Factor, Modifier, exact, sum_of_products, total
from pbem.engine.prose import counted
from pbem.engine.refusals import passes
from pbem.rules.common.hex.counters import ids
from pbem.rules.la_bataille.fire.sight import blocked_at
from pbem.rules.la_bataille.formation.fronts import Aspect, aspect, aspect_from
from pbem.rules.la_bataille.leaders import casualties
from pbem.rules.la_bataille.leaders.company import best_rating
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.dice import modified, roll_pair
from pbem.rules.la_bataille.model.events import Check, Fired, Occasion, Share
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.tables import Cover, odds_column
from pbem.rules.la_bataille.model.units import Formation, Unit
from pbem.rules.la_bataille.morale.retreats import check_morale
from pbem.rules.la_bataille.movement.zones import stands_in_carre
from pbem.rules.la_bataille.turn.eligibility import must_be_steady, must_not_be_forced

Plan = Mapping[Hex, Sequence[Unit]]
"""By hex, the units that fire at it in one phase."""

_RULE_OF = {
    Occasion.OFFENSIVE: "fire-odds",
    Occasion.DEFENSIVE: "defensive-fire",
    Occasion.OPPORTUNITY: "opportunity-fire",
}


def range_of(field: Field, unit: Unit) -> int:
    figures = field.tables.fire
    if unit.is_guns:
        return max(limit for limit, _ in figures.gun_ranges)
    return figures.skirmish_range if unit.formation is Formation.SKIRMISH and unit.is_infantry else 1


def must_be_armed(field: Field, unit: Unit) -> None:
    """Refuse a unit that cannot fire at anything as it stands."""
    if not field.has_fire(unit):
        raise no.CANNOT_FIRE(unit=unit.name, what="cavalry" if unit.is_cavalry else "a leader")
    must_be_steady(unit)
    must_not_be_forced(field, unit, "fire")
    if unit.formation in (Formation.LIMBERED, Formation.ROAD):
        what = "limbered" if unit.formation is Formation.LIMBERED else "in road march"
        mend = "Unlimber it first." if unit.is_guns else "Change its formation first."
        raise no.NOT_READY_TO_FIRE(unit=unit.name, what=what, mend=mend)


def must_bear(field: Field, unit: Unit, name: Hex) -> None:
    """Refuse unless the unit can fire at the hex."""
    must_be_armed(field, unit)
    if name == unit.at:
        return
    if field.inside_carre(unit):
        raise no.FIRE_INSIDE(unit=unit.name)
    if field.troops(name, unit.side):
        raise no.CARRE_MASKED(hex=name)
    if not (unit.wing and bearing_hexes(field, unit, name)):
        _must_bear_from(field, unit, field.nearest_hex(unit, name), name)


def _must_bear_from(field: Field, unit: Unit, own: Hex, name: Hex) -> None:
    distance, reach = field.grid.distance(own, name), range_of(field, unit)
    if distance > reach:
        cause = no.BEYOND_GUNS if unit.is_guns else no.BEYOND_MUSKETS
        raise cause(unit=unit.name, hex=name, distance=counted(distance, "hex", "hexes"), reach=reach)
    if aspect_from(field.grid, unit, own, name) is not Aspect.FRONT:
        raise no.NOT_IN_FRONT(unit=unit.name, hex=name, at=own, facing=unit.facing)
    if distance > 1 and (blocker := blocked_at(field, own, name)):
        raise no.NO_SIGHT(unit=unit.name, hex=name, blocker=blocker)


def bears(field: Field, unit: Unit, name: Hex) -> bool:
    return passes(must_bear, field, unit, name)


def bearing_hexes(field: Field, unit: Unit, name: Hex) -> list[Hex]:
    """The hexes of a unit that have a hex in front, in range and in sight."""
    return [own for own in unit.hexes if passes(_must_bear_from, field, unit, own, name)]


def paired_off(field: Field, unit: Unit, targets: Sequence[Hex]) -> dict[Hex, Hex]:
    """For two targets, the hex of a long line that fires at each; empty if its hexes cannot take one each."""
    for hexes in permutations(unit.hexes):
        pairs = dict(zip(targets, hexes, strict=True))
        if all(own in bearing_hexes(field, unit, name) for name, own in pairs.items()):
            return pairs
    return {}


def firing_hexes(field: Field, unit: Unit, name: Hex, plan: Plan) -> list[Hex]:
    """The hexes from which a unit fires at one of its targets (premier-long-line)."""
    if not unit.wing:
        return [unit.hex]
    targets = [target for target, firers in plan.items() if unit in firers]
    if len(targets) == 2 and name in (pairs := paired_off(field, unit, targets)):
        return [pairs[name]]
    hexes = bearing_hexes(field, unit, name)
    return hexes[:1] if unit.is_cavalry or len(targets) > 1 else hexes


def _increments_firing_from(field: Field, unit: Unit, own: Hex) -> int:
    stack = field.troops(own, unit.side)
    above = stack[: stack.index(unit)]
    if unit.is_guns and field.premier and stack[0].in_carre and any(other.is_guns for other in above):
        return 0  # premier-guns-in-carre
    if unit.is_guns or unit.in_carre:
        return unit.increments
    taken, figures = sum(other.increments_in(own) for other in above), field.tables.fire
    front = {Formation.LINE: figures.line_increments, Formation.SKIRMISH: figures.skirmish_increments}
    if unit.formation in front and unit.is_infantry:
        return max(min(front[unit.formation] - taken, unit.increments_in(own)), 0)
    return 0 if taken else unit.increments


def increments_firing(field: Field, unit: Unit) -> int:
    """How many of a unit's increments have room in the front of its hexes (fire-value, lb-11i, lb-11l)."""
    return sum(_increments_firing_from(field, unit, own) for own in unit.hexes)


def _factors(field: Field, unit: Unit, own: Hex, distance: int) -> Iterator[Factor]:
    figures = field.tables.fire
    if unit.is_guns:
        yield Factor("fire", unit.fire, "fire-guns")
        if unit.increments != unit.full:
            yield Factor("strength", exact(Fraction(unit.increments, unit.full)), "fire-guns")
        share = next(share for limit, share in sorted(figures.gun_ranges, key=lambda r: r[0]) if distance <= limit)
        if share != 1:
            yield Factor(f"range {distance}", share, "fire-guns")
        if field.premier and stands_in_carre(field, unit):
            yield Factor("in a carre", field.premier.guns_in_carre, "premier-guns-in-carre")
    elif unit.is_cavalry:
        yield Factor("fire", unit.fire, "premier-cavalry-screen")
    elif unit.formation in (Formation.COLUMN, Formation.GENERAL):
        yield Factor("fire", unit.fire, "fire-value")
    else:
        increments = _increments_firing_from(field, unit, own)
        if unit.wing:
            yield Factor(f"from {own}, inc", increments, "premier-long-line")
        else:
            yield Factor("inc", increments, "lb-11i" if unit.in_carre else "fire-value")
        yield Factor("multiple", unit.multiple, "fire-value")
        if unit.in_carre:
            yield Factor("carre", figures.carre, "fire-carre")
        if distance > 1:
            yield Factor(f"range {distance}", figures.skirmish_at_range, "fire-value")
    if unit.disordered:
        yield Factor("disordered", figures.disorder, "fire-value")


def _shares(field: Field, unit: Unit, name: Hex, plan: Plan) -> Iterator[tuple[Hex, Share]]:
    """What each of a unit's hexes adds to the fire on a hex. One that has nothing to fire is left out."""
    for own in firing_hexes(field, unit, name, plan):
        if _increments_firing_from(field, unit, own):
            factors = tuple(_factors(field, unit, own, field.grid.distance(own, name)))
            if all(factor.value for factor in factors):
                yield own, Share(unit.id, unit.side, factors)


def fire_of(field: Field, unit: Unit, name: Hex) -> Fraction:
    """The fire that a unit could give on a hex, if that were its only target."""
    return sum_of_products(share.factors for _, share in _shares(field, unit, name, {}))


def cover_of(field: Field, target: Unit, name: Hex) -> Cover:
    """The column of the fire defence table that applies to a unit in one of its hexes (fire-defence)."""
    row = field.ground.defences(name)
    if target.routed:
        return "rout"
    if target.disordered and not target.is_guns:
        return "disorder"
    if target.is_cavalry and target.formation is not Formation.ROAD:
        return "cavalry"
    if target.formation.value in row:
        return target.formation.value
    return "general" if "general" in row else "column"


def defence_of(field: Field, target: Unit, name: Hex) -> int:
    """A unit's fire defence in one of its hexes, wherever the fire comes from."""
    return field.ground.defences(name)[cover_of(field, target, name)]


class Aim(Struct, frozen=True):
    """All that is known of a fire attack before the roll, but for the target's hidden mass."""

    shares: tuple[Share, ...]
    attack: Fraction
    defence: int
    cover: Cover
    enfilade: bool
    shelter: tuple[Modifier, ...]
    shifted: bool
    odds: str
    gunnery: tuple[Modifier, ...]
    halved: bool

    def loss(self, field: Field, roll: int) -> int:
        charted = field.tables.fire_chart.cell(self.odds, roll)
        return charted // 2 if self.halved else charted


def aim(field: Field, firers: Sequence[Unit], target: Unit, name: Hex, plan: Plan | None = None) -> Aim | None:
    """The odds of these units' fire on a target in one of its hexes; None if they have nothing to fire."""
    sources = [each for unit in firers for each in _shares(field, unit, name, plan or {})]
    if not sources:
        return None
    origins, shares = zip(*sources, strict=True)
    attack = sum_of_products(share.factors for share in shares)
    cover = cover_of(field, target, name)
    flanked = (aspect(field.grid, target, origin) is Aspect.FLANK for origin in origins)
    enfilade = bool(field.premier) and cover == "line" and any(flanked)  # premier-flank-fire
    if enfilade:
        cover = "column"
    hexsides = field.ground.shelter(name, origins).items()
    shelter = tuple(Modifier(kind, side.fire_defence, "lb-own-ground") for kind, side in hexsides if side.fire_defence)
    defence = field.ground.defences(name)[cover] + total(shelter)
    guns = [unit for unit in field.named(share.unit for share in shares) if unit.is_guns]
    shifted = any(field.grid.distance(unit.hex, name) <= 1 for unit in guns)
    odds = odds_column(field.tables.fire_chart.columns, attack, defence, shifted)
    rating = best_rating((leader for unit in guns for leader in field.leaders_with(unit)), "gunnery")
    gunnery = (Modifier("gunnery", rating, "premier-leaders"),) if rating else ()
    halved = target.formation is Formation.UNLIMBERED
    return Aim(shares, attack, defence, cover, enfilade, shelter, shifted, odds, gunnery, halved)


def volley(
    field: Field, firers: Sequence[Unit], targets: Sequence[Unit], name: Hex, occasion: Occasion, plan: Plan
) -> None:
    """Resolve a fire attack on these units of one hex, the first of which sets the defence."""
    top, shot = targets[0], aim(field, firers, targets[0], name, plan)
    if shot is None:
        return
    source, posts = field.units[shot.shares[0].unit].hex, {unit: unit.at for unit in targets}
    mass = sum(unit.increments_in(name) for unit in field.troops(name, top.side)) - field.tables.fire.mass
    modifiers = (Modifier("massed target", mass, "fire-mass"), *shot.gunnery) if mass > 0 else shot.gunnery
    roll = roll_pair(field.dice, "fire")
    result = modified(roll, modifiers)
    loss = shot.loss(field, result)
    field.emit(
        Fired(
            rule=_RULE_OF[occasion],
            occasion=occasion,
            units=tuple(dict.fromkeys(share.unit for share in shot.shares)),
            target=name,
            defenders=ids(targets),
            shares=shot.shares,
            attack=exact(shot.attack),
            defence=shot.defence,
            cover=shot.cover,
            enfilade=shot.enfilade,
            shelter=shot.shelter,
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
    exposed = field.leaders(name, top.side)
    losses = _take_losses(field, targets, loss)
    fallen = casualties.hit(field, exposed, in_melee=False) if roll in field.tables.leaders.fire else None
    for unit, lost in losses:
        unit.marks.hit |= occasion is Occasion.DEFENSIVE
        for _ in range(_checks_due(unit, lost)):
            if unit.at == posts[unit]:
                rule = "lb-40f" if unit.is_cavalry else "premier-national" if unit.checks_every else "fire-morale"
                check_morale(field, [unit], Check.FIRE, rule, source)
    casualties.shake_troops(field, fallen)


def _take_losses(field: Field, targets: Sequence[Unit], loss: int) -> list[tuple[Unit, int]]:
    """Take a loss from the top down, but for the half that falls on guns with infantry (premier-guns-losses)."""
    guns = [unit for unit in targets if unit.is_guns]
    if not (field.premier and guns and targets[0].is_infantry):
        return field.lose(targets, loss, "fire-odds")
    theirs = min(loss // 2, sum(unit.increments for unit in guns))
    losses = Counter(dict(field.lose(targets, loss - theirs, "fire-odds")))
    losses.update(dict(field.lose(guns, theirs, "premier-guns-losses")))
    return list(losses.items())


def _checks_due(unit: Unit, lost: int) -> int:
    """How many morale checks a loss by fire brings (fire-morale, lb-40f, premier-national)."""
    if unit.is_cavalry:
        return 1
    so_far, every = unit.full - unit.increments, unit.checks_every or (1 if unit.is_guns else 2)
    return so_far // every - (so_far - lost) // every
