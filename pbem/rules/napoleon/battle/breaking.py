"""How likely a column is to be emptied in the enemy's next battle turn (choice-battle-alarm).

It is worked out from the blocks in the columns, which both sides can see.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from pbem.rules.napoleon.battle.fire import die_needed, way_of_firing
from pbem.rules.napoleon.model.blocks import COLUMNS, Block, Post, opponent, strength, strongest_first
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import Battle

BREAKING = Fraction(1, 3)
"""The chance of being emptied at which a column counts as breaking. It is less than even, since a rout costs dear."""


def _chance_to_destroy(field: Field, firers: Sequence[Block], targets: Sequence[Block]) -> Fraction:
    """The chance that one fire from each of these blocks takes every step of the targets."""
    if not targets:
        return Fraction(1)
    steps, target = strength(targets), strongest_first(targets)[0]
    if strength(firers) < steps:
        return Fraction(0)
    # The chance of no hit so far, of one, and so on up to one short of all the steps.
    short_of_all = [Fraction(1), *(Fraction(0) for _ in range(steps - 1))]
    for firer in firers:
        hit = Fraction(7 - die_needed(way_of_firing(field, firer)[1], target), 6)
        for _ in range(firer.strength):
            one_fewer = [Fraction(0), *short_of_all[:-1]]
            short_of_all = [same * (1 - hit) + fewer * hit for same, fewer in zip(short_of_all, one_fewer, strict=True)]
    return 1 - sum(short_of_all, Fraction(0))


def risk_to(field: Field, battle: Battle, side: str, column: Post) -> Fraction:
    """The chance that a side's column is emptied if every enemy block that can fire at it does."""
    ours, theirs = field.posted(battle.town, side, column), field.posted(battle.town, opponent(side), column)
    home, forward = [block for block in ours if not block.forward], [block for block in ours if block.forward]
    assailants = [foe for foe in theirs if foe.forward]
    if home and not assailants:  # his guns are not masked
        assailants = [foe for foe in theirs if foe.is_guns]
    defenders = [foe for foe in theirs if not (foe.forward or foe in assailants)]
    return _chance_to_destroy(field, assailants, home) * _chance_to_destroy(field, defenders, forward)


def breaking_columns(field: Field, battle: Battle, side: str) -> dict[Post, Fraction]:
    """A side's columns that are breaking, each with its chance of being emptied, the likeliest first."""
    risks = {column: risk_to(field, battle, side, column) for column in COLUMNS}
    return {column: risk for column, risk in sorted(risks.items(), key=lambda item: -item[1]) if risk >= BREAKING}


def alarms(field: Field, battle: Battle, side: str) -> Iterator[str]:
    """A clause on each of a side's columns that is breaking, for a report or a receipt."""
    for column, risk in breaking_columns(field, battle, side).items():
        yield f"the {column} column is breaking: {round(100 * risk)}% that the enemy's next fire empties it"
