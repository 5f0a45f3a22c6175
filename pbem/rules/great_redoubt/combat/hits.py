"""The factors of a fire or a strike, and the hits that they give (hits). Nothing here changes the field."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from pbem.board.hexes import Hex
from pbem.engine.modifiers import Factor, exact, mixed, sum_of_products, working
from pbem.engine.prose import from_to
from pbem.rules.common.hex.counters import Arm
from pbem.rules.great_redoubt.model.events import Blow, Share
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Formation, Unit

CRAMPED = (Formation.COLUMN, Formation.SQUARE)


def _cover(field: Field, unit: Unit, name: Hex) -> Iterator[Factor]:
    if cover := field.ground.shelters(name, unit.hex):
        yield Factor(cover, field.tables.combat.cover, "hits")


def fire_share(field: Field, unit: Unit, target: Unit) -> Share:
    """What one unit's fire on a target counts for (fire)."""
    figures, distance = field.tables.combat, field.grid.distance(unit.hex, target.hex)
    band = sum(distance > limit for limit in figures.gun_ranges)
    factors = [Factor("fire", unit.fire if isinstance(unit.fire, int) else unit.fire[band], "fire")]
    if unit.formation in CRAMPED:
        factors.append(Factor(f"from {unit.formation}", figures.cramped_fire, "fire"))
    if target.formation in CRAMPED or not field.faces(target, unit.hex):
        factors.append(
            Factor(f"at a {target.formation if target.formation in CRAMPED else 'flank'}", figures.dense_target, "hits")
        )
    return Share(unit.id, (*factors, *_cover(field, unit, target.hex)))


def melee_share(field: Field, unit: Unit, target: Unit, attacking: bool) -> Share:
    """What one unit's strike at another counts for (melee)."""
    figures = field.tables.combat
    factors = [Factor("melee", unit.melee, "melee")]
    if attacking and not field.faces(target, unit.hex):
        factors.append(Factor("flank or rear", figures.flank, "melee"))
    if unit.is_cavalry and target.formation is Formation.SQUARE:
        factors.append(Factor("against a square", figures.cavalry_against_square, "melee"))
    elif unit.is_cavalry and target.arm is Arm.INFANTRY and not field.ground.shelters(target.hex, unit.hex):
        factors.append(Factor("against infantry in the open", figures.cavalry_against_infantry, "melee"))
    if unit.routed:
        factors.append(Factor("routed", figures.routed, "melee"))
    return Share(unit.id, (*factors, *(_cover(field, unit, target.hex) if attacking else ())))


def total(shares: Sequence[Share]) -> Fraction:
    return sum_of_products(share.factors for share in shares)


def hits_of(field: Field, factors: Fraction, die: int) -> int:
    return (factors + die - 1) // field.tables.combat.factors_a_hit


def strike(field: Field, shares: Sequence[Share], purpose: str) -> Blow:
    """Roll for the hits of one side's fire or strike."""
    roll, factors = field.roll(purpose), total(shares)
    units = tuple(share.unit for share in shares)
    return Blow(
        units=units, shares=tuple(shares), factors=exact(factors), roll=roll, hits=hits_of(field, factors, roll)
    )


def prospects(field: Field, shares: Sequence[Share]) -> str:
    """What a receipt says of a blow: its factors, and its hits on each die. A teammate's factors are hidden."""
    own = [share for share in shares if field.play.reader.commands(share.unit)]
    factors = total(own)
    runs = groupby(range(1, 7), lambda die: hits_of(field, factors, die))
    chances = ", ".join(f"{hits} on {from_to(list(dice))}" for hits, dice in runs)
    sums = "; ".join(f"{field.units[share.unit].name}: {working(share.factors)}" for share in own)
    if len(own) > 1:
        sums += f"; in all {mixed(factors)}"
    return f"{sums}. Hits, by the die: {chances}."
