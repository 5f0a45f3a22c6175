"""The counters, and what is marked on them."""

from enum import StrEnum
from typing import Annotated, Self

from msgspec import UNSET, Meta, Struct, UnsetType, field
from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.rules.common.drill.troops import LaterTurn, Troops

SIDES = ("french", "allied")
Value = Annotated[int, Meta(ge=0, le=999)]
Rating = Annotated[int, Meta(ge=-35, le=35)]
PREMIER_FIELDS = ("wing", "limber", "skirmishes", "lance", "gunnery", "dash", "checks_every", "forced")
"""The fields of a unit that only a game with the option `premier` has. They are not stored while they are unset."""


def opponent(side: str) -> str:
    return SIDES[1 - SIDES.index(side)]


def split(increments: int, in_wing: bool) -> int:
    """One hex's part of the increments of a unit that stands in two. The odd one is not in the wing."""
    return increments // 2 if in_wing else increments - increments // 2


class Formation(StrEnum):
    COLUMN = "column"
    LINE = "line"
    CARRE = "carre"
    GENERAL = "general"
    SKIRMISH = "skirmish"
    ROAD = "road"
    LIMBERED = "limbered"
    UNLIMBERED = "unlimbered"


class Cohesion(StrEnum):
    GOOD = "good"
    DISORDERED = "disordered"
    ROUTED = "routed"


# Python 3.11 is slow to look up a member of an enum, and these are asked about for every enemy near a route.
_CARRE, _DISORDERED, _ROUTED = Formation.CARRE, Cohesion.DISORDERED, Cohesion.ROUTED


class Weight(StrEnum):
    LIGHT = "light"
    HEAVY = "heavy"


class Readiness(StrEnum):
    FRESH = "fresh"
    TIRED = "tired"
    EXHAUSTED = "exhausted"


class Fate(StrEnum):
    DESTROYED = "destroyed"
    SURRENDERED = "surrendered"
    FLED = "fled"
    KILLED = "killed"
    CAPTURED = "captured"
    WOUNDED = "wounded"


class Forcing(StrEnum):
    """How a unit's check for a forced march has gone."""

    PASSED = "passed"
    FAILED = "failed"


class Marks(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a unit has done and suffered in this player turn. A pause stores it with the game."""

    done: list[str] = []
    """The verbs that it has obeyed."""
    spent: Annotated[int, Meta(ge=0)] = 0
    """The half points that it has spent."""
    began: Formation | None = None
    """The formation in which it began its move."""
    halted: bool = False
    trail: list[Hex] = []
    """The hexes that it has left, in order."""
    charging: Hex | None = None
    straight: bool = False
    """Whether its charge ended in a straight run (melee-value)."""
    countered: bool = False
    """Whether it has met a charge with one of its own."""
    tried: bool = False
    """Whether it has rolled for a carré or, if cavalry, for an opportunity charge; or, if guns, failed to limber."""
    fired_at: list[Hex] = []
    assaulting: Hex | None = None
    hit: bool = False
    """Whether it has had a loss from defensive fire."""
    shaken: bool = False
    """Whether its order has been tested by a failure or a rally, so that it does not recover this turn."""
    forcing: Forcing | None = None


class Unit(Troops, kw_only=True):
    """A battalion, a regiment of cavalry, a battery or a leader."""

    pile: int = 0
    """How deep it lies in its stack: the lowest number is on top."""
    formation: Formation = Formation.COLUMN
    order: Cohesion = Cohesion.GOOD
    increments: Value = 0
    full: Value = 0
    losses: Annotated[int, Meta(ge=0)] = 0
    """The increments that it has been seen to lose."""
    move: Annotated[int, Meta(ge=0, le=40)] = 0
    fire: Value = 0
    multiple: Value = 0
    melee: Value = 0
    morale: Annotated[int, Meta(ge=0, le=66)] = 0
    weight: Weight | None = None
    readiness: Readiness = Readiness.FRESH
    rank: Value = 0
    bonus: Value = 0
    nation: str = ""
    lancers: bool = False
    militia: bool = False
    horse: bool = False
    leads_cavalry: bool = True
    arrives: LaterTurn | None = None
    """The turn on which it comes on or, if a wounded leader, comes back."""
    entry: Hex | None = None
    fate: Fate | None = None
    fought: bool = False
    """Whether it has been in combat since its last recovery phase."""
    marks: Marks = field(default_factory=Marks)
    wing: Hex | UnsetType = UNSET
    """Its second hex, if it stands in two. Ask `hexes` and `increments_in`, and change it only through the field."""
    limber: Annotated[int, Meta(ge=1, le=6)] | UnsetType = UNSET
    """The least roll on which guns limber."""
    skirmishes: bool | UnsetType = UNSET
    lance: Value | UnsetType = UNSET
    gunnery: Rating | UnsetType = UNSET
    dash: Rating | UnsetType = UNSET
    checks_every: Annotated[int, Meta(ge=1, le=3)] | UnsetType = UNSET
    """At every how many increments lost it checks morale under fire."""
    forced: Annotated[int, Meta(ge=1)] | UnsetType = UNSET
    """For how many turns running it has forced its march, up to its last movement phase."""

    def duplicate(self) -> Self:
        marks = self.marks
        return replace(self, marks=replace(marks, done=[*marks.done], trail=[*marks.trail], fired_at=[*marks.fired_at]))

    @property
    def hexes(self) -> tuple[Hex, ...]:
        """The ground that it stands on: `at`, and then any wing. Off the map it has none."""
        if not self.at:
            return ()
        return (self.at, self.wing) if self.wing else (self.at,)

    def increments_in(self, name: Hex) -> int:
        """How many of its increments are in one of its hexes."""
        return split(self.increments, name == self.wing) if self.wing else self.increments

    @property
    def is_artillery_leader(self) -> bool:
        return self.is_leader and (self.gunnery or 0) > 0

    @property
    def origin(self) -> Hex:
        """The hex from which its next move sets out: for an arrival, its entry."""
        return self.at or self.entry or ""

    @property
    def in_carre(self) -> bool:
        return self.formation is _CARRE

    @property
    def disordered(self) -> bool:
        return self.order is _DISORDERED

    @property
    def routed(self) -> bool:
        return self.order is _ROUTED
