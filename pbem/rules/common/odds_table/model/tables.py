"""The figures of an odds-table game. A scenario may replace any of them, and add kinds of ground."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.odds_table import printed
from pbem.rules.common.odds_table.model.units import Count, Positive

MP = 12
"""Costs are counted in twelfths of a movement point."""
FACES = (1, 2, 3, 4, 5, 6)

Figure = (
    Count
    | Annotated[
        str,
        Meta(
            pattern=r"^[0-9]{1,3}/(2|3|4|6|12)$",
            description='halves, thirds, quarters, sixths or twelfths in quotes, such as "3/2"',
        ),
    ]
)
"""A whole number, or a fraction such as "1/2"."""
Odds = Annotated[str, Meta(pattern=r"^[1-9][0-9]?:[1-9][0-9]?$", description='odds in quotes, such as "3:2"')]
Shift = Annotated[int, Meta(ge=-9, le=9)]


class Result(StrEnum):
    AE = "AE"
    AR = "AR"
    EX = "EX"
    LOWER_EX = "EX*"
    DR = "DR"
    DE = "DE"
    NONE = "-"


class Figures(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Terrain(Figures, kw_only=True):
    """What one kind of terrain does."""

    cost: Figure = 1
    costs: dict[Arm, Figure] = {}
    """The cost for each arm that pays otherwise."""
    barred: bool = False
    road_only: bool = False
    """Whether it is entered and left only along a road."""
    defence: Figure = 1
    blocks: bool = False
    """Whether it stops guns from shooting across it."""


class Hexside(Figures, kw_only=True):
    """What one kind of hexside does."""

    cost: Figure = 0
    barred: bool = False
    """Whether it stops every move, zone and attack."""
    spans: list[str] = []
    """The kinds of hexside that it cancels."""
    attack: Figure = 1
    defence: Figure = 1
    into: str = ""
    """The terrain on the way into which it counts; empty if it always counts."""
    closed_to: list[str] = []
    shelters: list[str] = []
    """The sides whose defence it raises; all, if empty."""


class Movement(Figures, kw_only=True):
    road: Figure = 0
    """The cost of a hex along a road; 0 if roads are no faster."""
    exit: Figure = 1
    stack: Positive = 1
    stack_with_leader: Positive = 1


class CombatTable(Figures, kw_only=True, omit_defaults=True):
    columns: Annotated[list[Odds], Meta(min_length=1)]
    rows: dict[str, list[Result]]
    retreats: Literal["owner", "winner"]
    gun_range: Annotated[int, Meta(ge=1, le=20)]
    engaged_guns_bombard: bool = False
    """Whether guns in an enemy zone may bombard another hex, if a friend attacks their neighbour."""
    displace_attackers: bool = True
    """Whether a retreating attacker may displace a unit that took part in the same attack."""

    def result(self, odds: str, die: int) -> Result:
        return self.rows[str(die)][self.columns.index(odds)]

    def column(self, attack: int, defence: int, shift: int = 0) -> str:
        """The column for two strengths.

        Odds round in the defender's favour, and the end columns take the rest (odds).
        """
        terms = (ratio(odds).as_integer_ratio() for odds in self.columns)
        reached = sum(attack * theirs >= ours * defence for ours, theirs in terms)
        return self.columns[min(max(max(reached - 1, 0) + shift, 0), len(self.columns) - 1)]


class Tables(Figures, kw_only=True):
    terrain: dict[str, Terrain]
    hexsides: dict[str, Hexside]
    movement: Movement
    combat: CombatTable

    readers: ClassVar[printed.Readers] = {"combat.columns": printed.odds, "combat.rows": printed.result}
    """How the entries that an owner copies from printed charts are read."""
    options: ClassVar[Mapping[str, str]] = {}
    """By table, the option without which it is not used."""

    def option_faults(self, options: Collection[str], typed: Mapping[str, Any]) -> Iterator[str]:
        """The faults that the tables have only with these options. `typed` is what the owner gave of them."""
        yield from ()

    def faults(self) -> Iterator[str]:
        yield from chart_faults("combat", self.combat.columns, self.combat.rows, [str(face) for face in FACES])
        if any(ratio(left) >= ratio(right) for left, right in pairwise(self.combat.columns)):
            yield "tables.combat.columns: the odds should rise from left to right"
        if self.movement.stack_with_leader < self.movement.stack:
            yield "tables.movement.stack_with_leader: should be at least tables.movement.stack"
        for kind, ground in self.terrain.items():
            if not all(map(Fraction, (ground.cost, *ground.costs.values()))):
                yield f"tables.terrain.{kind}: a cost should be more than 0"
            yield from factor_faults(f"terrain.{kind}.defence", ground.defence)
        for kind, side in self.hexsides.items():
            yield from factor_faults(f"hexsides.{kind}.attack", side.attack)
            yield from factor_faults(f"hexsides.{kind}.defence", side.defence)
            if side.into and side.into not in self.terrain:
                yield f"tables.hexsides.{kind}.into: {side.into} is no terrain. They are: {', '.join(self.terrain)}"
            unknown = [other for other in side.spans if other not in self.hexsides]
            yield from (f"tables.hexsides.{kind}.spans: {other} is no hexside" for other in unknown)


def factor_faults(name: str, factor: int | str) -> list[str]:
    return [] if Fraction(factor) else [f"tables.{name}: a factor should be more than 0; 1 changes nothing"]


def chart_faults(
    name: str, columns: Sequence[object], rows: Mapping[str, Sequence[object]], keys: Collection[str]
) -> Iterator[str]:
    if set(rows) != set(keys):
        yield f"tables.{name}.rows: should have the rows {', '.join(keys)}"
    for key, row in rows.items():
        if len(row) != len(columns):
            yield f"tables.{name}.rows.{key}: has {len(row)} results for {len(columns)} columns. Give one for each"


@cache
def ratio(odds: str) -> Fraction:
    return Fraction(*map(int, odds.split(":")))


@cache
@cache
def twelfths(cost: int | str) -> int:
    """A cost in twelfths of a movement point."""
    return int(Fraction(cost) * MP)
