"""Numbers that explain themselves: totals are computed from the lists that reports print."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

Number = int | str
"""An exact number as the state holds it: whole, or a fraction such as "9/2"."""
Ratio = (
    Annotated[int, Meta(ge=1, le=999)]
    | Annotated[str, Meta(pattern=r"^[1-9][0-9]?/[1-9][0-9]?$", description='a fraction in quotes, such as "2/3"')]
)
"""A multiplier in a table."""


@lru_cache(maxsize=1000)
def fraction(value: Number) -> Fraction:
    """The value of a number that the state holds. Few figures occur, and each is slow to read."""
    return Fraction(value)


def exact(value: Fraction | int) -> Number:
    """A number in the form that the state holds."""
    return int(value) if value.denominator == 1 else str(value)


def mixed(value: Fraction | Number) -> str:
    """A number as people write it: 4, 2/3, 4 1/2."""
    if isinstance(value, int) or (isinstance(value, Fraction) and value.denominator == 1):
        return str(value)
    whole, part = divmod(Fraction(value), 1)
    return " ".join(str(piece) for piece in (whole, part) if piece) or "0"


class Modifier(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A number that is added to a roll or a column, with its reason and rule."""

    reason: str
    value: int
    rule: str
    secret: bool = False
    """Whether only the side that it applies to may know of it."""


class Factor(Struct, frozen=True, forbid_unknown_fields=True):
    """A number that a strength is multiplied by, with its reason and rule."""

    reason: str
    value: Number
    rule: str


def total(modifiers: Iterable[Modifier]) -> int:
    return sum(modifier.value for modifier in modifiers)


def product(factors: Iterable[Factor]) -> Fraction:
    return sum_of_products([factors])


def sum_of_products(terms: Iterable[Iterable[Factor]]) -> Fraction:
    """The total of several strengths, each given as its factors.

    It is worked out in whole numbers, since each operation on a `Fraction` is slow.
    """
    numerator, denominator = 0, 1
    for factors in terms:
        above = below = 1
        for factor in factors:
            top, bottom = _as_ratio(factor.value)
            above, below = above * top, below * bottom
        numerator, denominator = numerator * below + above * denominator, denominator * below
    return Fraction(numerator, denominator)


@lru_cache(maxsize=1000)
def _as_ratio(value: Number) -> tuple[int, int]:
    return fraction(value).as_integer_ratio()


def working(factors: Sequence[Factor]) -> str:
    """A product spelled out, as in "melee 15 x 2/3 (strength) x 2 (flank) = 20"."""
    first, *rest = factors
    text = f"{first.reason} {first.value}"
    text += "".join(f" x {factor.value} ({factor.reason})" for factor in rest)
    return f"{text} = {mixed(product(factors))}" if rest else text
