"""The figures of the game, typed. They live in `data/tables.toml`; a game keeps its own frozen copy."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, Generic, Literal, TypeVar, get_args

from msgspec import Meta, Struct
from msgspec.structs import asdict

from pbem.engine.documents.toml import packaged
from pbem.engine.modifiers import Ratio
from pbem.rules.la_bataille.model.dice import ROLLS

Count = Annotated[int, Meta(ge=0, le=999)]
Positive = Annotated[int, Meta(ge=1, le=999)]
Hexes = Annotated[int, Meta(ge=1, le=30)]
TwoOrMore = Annotated[int, Meta(ge=2, le=999)]
Face = Annotated[int, Meta(ge=1, le=6)]
Odds = Annotated[
    str, Meta(pattern=r"^[1-9][0-9]?(\.[0-9])?:[1-9][0-9]?(\.[0-9])?$", description='odds in quotes, such as "1.5:1"')
]
MeleeResult = Annotated[
    str,
    Meta(
        pattern=r"^(-|AD|AR|DD|DR|DS|[0-9]\*?/[0-9]\*?)$", description='-, AD, AR, DD, DR, DS or losses such as "1/2*"'
    ),
]
Pair = tuple[int, int]
ArmName = Literal["infantry", "cavalry", "artillery"]
Terrain = Literal["clear", "crops", "village", "farm", "woods", "marsh"]
Hexside = Literal["slope", "stream"]
Cover = Literal[
    "column", "line", "carre", "general", "skirmish", "disorder", "rout", "limbered", "unlimbered", "road", "cavalry"
]
BARRED = "-"
Cost = Positive | Literal["-"]
Extra = Count | Literal["-"]
Distances = dict[Annotated[str, Meta(pattern="^[1-9]$", description="a distance from 1 to 9")], Pair]
"""By distance: the highest roll that forms a carré, and the highest that only disorders."""
Cell = TypeVar("Cell")


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Movement(_Table, frozen=True):
    road: Positive | Literal["1/2"]
    turn: Count
    line_penalty: Count
    enter_carre: Positive
    change: dict[ArmName, Count]
    terrain: dict[Terrain, dict[ArmName, Cost]]
    """The cost of each terrain, by arm. An arm with no figure, or with "-", is barred."""
    hexsides: dict[Hexside, dict[ArmName, Count]]


class OwnTerrain(_Table, frozen=True):
    """A kind of hex that a scenario adds (lb-own-ground)."""

    cost: Cost | dict[ArmName, Cost] = 1
    """One figure for all arms, or one for each. An arm with no figure, or with "-", is barred."""
    general_order: bool = False
    blocks_sight: bool = False
    stacking: Positive | None = None
    """The increments that it holds, in place of the usual limit."""
    fire_defence: Positive | dict[Cover, Positive] = {}
    """One figure for all targets, or those that differ from clear ground's or, in general order, from woods'."""
    melee: Ratio = 1
    """What an attack on it is multiplied by."""
    morale: int = 0


class OwnHexside(_Table, frozen=True):
    """A kind of hexside that a scenario adds (lb-own-ground)."""

    cost: Extra | dict[ArmName, Extra] = 0
    bridge: bool = False
    """Whether units in road march, leaders and retreats cross it, whatever bars the hexside to others."""
    protects: Literal["both", "first", "second"] = "both"
    """Which of its two hexes, as the map names them, has the benefit of the figures below."""
    fire_defence: Count = 0
    melee: Ratio = 1
    morale: int = 0


class Arrivals(_Table, frozen=True):
    spread: Hexes


class Stacking(_Table, frozen=True):
    troops: Positive
    guns: Positive
    with_battery: Positive
    road: Positive
    carre: Positive


class Fire(_Table, frozen=True):
    line_increments: Positive
    skirmish_increments: Positive
    skirmish_range: Hexes
    skirmish_at_range: Ratio
    carre: Ratio
    carre_targets: Positive
    disorder: Ratio
    mass: Count
    gun_ranges: Annotated[list[tuple[Hexes, Ratio]], Meta(min_length=1)]


class Morale(_Table, frozen=True):
    disordered: int
    routed: int
    half_strength: int
    road_march: int
    level: int


class PreMelee(_Table, frozen=True):
    odds: dict[Odds, Pair]
    flank: Pair
    rear: Pair
    line: Pair
    obstacle: Pair
    hit: Pair
    line_increments: Positive
    carre_against_cavalry: int


class Melee(_Table, frozen=True):
    flank: Ratio
    rear: Ratio
    infantry_against_carre: Ratio
    cavalry_against_carre: Ratio
    cavalry_into_general: Ratio
    straight_charge: Ratio
    heavy_against_light: Ratio
    disordered: Ratio
    skirmish: Ratio
    road: Ratio
    limbered: Ratio
    tired: Ratio
    exhausted: Ratio
    routed: Ratio


class Charge(_Table, frozen=True):
    bonus: Count
    turn: Count
    straight: Hexes
    opportunity_range: Hexes


class CarreRoll(_Table, frozen=True):
    leader: int
    light: int
    lancers: int
    militia: int
    distances: Distances


class Stand(_Table, frozen=True):
    flank: int
    rear: int
    lancers: int
    heavy: int


class Recall(_Table, frozen=True):
    needs: dict[str, int]
    others: int
    leader: int
    pursuit: Count
    pursuit_loss: Count


class Retreat(_Table, frozen=True):
    rout: Hexes
    fall_back: Hexes
    retire: Hexes
    bounce: Hexes
    depot_overflow: Hexes


class Leaders(_Table, frozen=True):
    fire: list[int]
    attacker: list[int]
    defender: list[int]


class Premier(_Table, frozen=True):
    """The figures of the option `premier`."""

    long_line: TwoOrMore
    cavalry_each_hex: Positive
    long_skirmish: TwoOrMore
    extend: Count
    limber_foot: Face
    limber_horse: Face
    limber_leader: int
    limber_artillery_leader: int
    guns_in_carre: Ratio
    lance_in_line: Ratio
    forced_check: int
    forced_allowance: Annotated[int, Meta(ge=1, le=4)]
    forced_charged: Count
    carre: dict[str, Distances] = {}
    """By nation, the rows of the carré table that differ from the usual ones."""


class Chart(_Table, Generic[Cell], frozen=True):
    columns: Annotated[list[Odds], Meta(min_length=1)]
    rows: dict[str, list[Cell]]

    def cell(self, odds: str, roll: int) -> Cell:
        return self.rows[str(roll)][self.columns.index(odds)]

    def faults(self, place: str) -> Iterator[str]:
        if sorted(self.rows) != [str(roll) for roll in ROLLS]:
            yield f"{place}.rows: there must be one for each roll from 11 to 66, and no other"
        for roll, row in self.rows.items():
            if len(row) != len(self.columns):
                yield f"{place}.rows.{roll}: has {len(row)} cells for {len(self.columns)} columns"
        if self.columns != ascending(set(self.columns)):
            yield f"{place}.columns: must rise from left to right"


class Tables(_Table, frozen=True, omit_defaults=True):
    movement: Movement
    arrivals: Arrivals
    stacking: Stacking
    fire: Fire
    fire_defence: dict[Terrain, dict[Cover, Positive]]
    morale: Morale
    pre_melee: PreMelee
    melee: Melee
    charge: Charge
    carre_roll: CarreRoll
    stand: Stand
    recall: Recall
    retreat: Retreat
    leaders: Leaders
    fire_chart: Chart[Count]
    melee_chart: Chart[MeleeResult]
    terrain: dict[str, OwnTerrain] = {}
    hexsides: dict[str, OwnHexside] = {}
    premier: Premier | None = None
    """None in a game without that option."""

    def terrains(self) -> tuple[str, ...]:
        """The kinds of hex that a map may have."""
        return tuple(dict.fromkeys((*get_args(Terrain), *self.terrain)))

    def kinds_of_hexside(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*get_args(Hexside), *self.hexsides)))

    def faults(self) -> Iterator[str]:
        yield from self.fire_chart.faults("tables.fire_chart")
        yield from self.melee_chart.faults("tables.melee_chart")
        if any(near >= far for (near, _), (far, _) in pairwise(self.fire.gun_ranges)):
            yield "tables.fire.gun_ranges: the ranges should rise from left to right"
        if BARRED in self.movement.terrain["clear"].values():
            yield "tables.movement.terrain.clear: no arm can be barred from it"
        carre_tables = {"carre_roll.distances": self.carre_roll.distances}
        if self.premier:
            carre_tables |= {f"premier.carre.{nation}": rows for nation, rows in self.premier.carre.items()}
        for place, rows in carre_tables.items():
            for distance, (forms, disorders) in rows.items():
                if forms > disorders:
                    yield f"tables.{place}.{distance}: the first roll should not be above the second"
        for name, own, standard in (("terrain", self.terrain, Terrain), ("hexsides", self.hexsides, Hexside)):
            for kind in (kind for kind in own if kind in get_args(standard)):
                yield f"tables.{name}.{kind}: is a standard kind. Change tables.movement.{name}.{kind}, or rename it"
        for key, rolls in asdict(self.leaders).items():
            if not set(rolls) <= set(ROLLS):
                yield f"tables.leaders.{key}: should be rolls from 11 to 66, each digit from 1 to 6"


def standard_tables() -> dict[str, Any]:
    return packaged("pbem.rules.la_bataille", "tables.toml")


@cache
def ratio(odds: str) -> Fraction:
    attack, defence = odds.split(":")
    return Fraction(attack) / Fraction(defence)


@cache
def _whole_odds(odds: str) -> tuple[int, int]:
    """Odds in whole numbers, which are quicker to compare than fractions: "1.5:1" is (3, 2)."""
    return ratio(odds).as_integer_ratio()


def ascending(columns: Iterable[str]) -> list[str]:
    return sorted(columns, key=ratio)


def odds_column(columns: Sequence[str], attack: Fraction | int, defence: Fraction | int, shift: int = 0) -> str:
    """The column for two strengths. Odds round down, and the end columns take the rest (fire-odds)."""
    ours, theirs = attack.numerator * defence.denominator, defence.numerator * attack.denominator
    reached = sum([ours * against >= theirs * odds for odds, against in map(_whole_odds, columns)])
    return columns[min(max(reached - 1, 0) + shift, len(columns) - 1)]
