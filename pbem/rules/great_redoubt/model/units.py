"""The counters, and what is marked on them."""

from enum import StrEnum
from typing import Annotated, Self

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.rules.common.drill.troops import LaterTurn, Troops
from pbem.rules.common.hex.counters import LEADER, Arm

FRENCH, RUSSIAN = SIDES = ("french", "russian")
Value = Annotated[int, Meta(ge=0, le=999)]
# Not a tuple of three: msgspec 0.23 crashes on a union of that and a bounded number.
ByRange = Annotated[tuple[Value, ...], Meta(min_length=3, max_length=3)]


def opponent(side: str) -> str:
    return RUSSIAN if side == FRENCH else FRENCH


class Formation(StrEnum):
    LINE = "line"
    COLUMN = "column"
    SQUARE = "square"
    ALL_AROUND = "all-around"
    LIMBERED = "limbered"
    UNLIMBERED = "unlimbered"


FORMATIONS_OF = {
    Arm.INFANTRY: (Formation.LINE, Formation.COLUMN, Formation.SQUARE, Formation.ALL_AROUND),
    Arm.CAVALRY: (Formation.LINE, Formation.COLUMN, Formation.ALL_AROUND),
    Arm.ARTILLERY: (Formation.LIMBERED, Formation.UNLIMBERED),
    Arm.LEADER: (Formation.COLUMN,),
}
ALL_ROUND = (Formation.SQUARE, Formation.ALL_AROUND)


class State(StrEnum):
    GOOD = "good"
    ROUTED = "routed"
    CAPTURED = "captured"


# Python 3.11 is slow to look up a member of an enum, and these are asked about for every enemy near a route.
_CAPTURED, _ROUTED = State.CAPTURED, State.ROUTED


class Fate(StrEnum):
    LOST = "lost"
    FALLEN = "fallen"
    """A leader's fate, whether or not he will return."""


class Marks(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a unit has done in this portion of the turn. A pause stores it with the game."""

    done: list[str] = []
    spent: Value = 0
    halted: bool = False
    arrival: Annotated[int, Meta(ge=0)] = 0
    """Its number among the units that have ended a move; 0 if it has not."""
    out_of_command: bool = False
    obeys: bool | None = None
    """The result of its roll for obedience, once it has made one."""


class Unit(Troops, kw_only=True):
    """A brigade, a battery or a leader."""

    wing: str = ""
    """The id of the leader who commands it by an optional arrangement (gr-wing, gr-davout)."""
    nation: str = ""
    formation: Formation = Formation.COLUMN
    order: State = State.GOOD
    move: Annotated[int, Meta(ge=0, le=40)] = 0
    fire: Value | ByRange = 0
    melee: Value = 0
    morale: Value = 0
    full: Value = 0
    """Its starting morale, which is also what it is worth to the enemy."""
    bonus: Value = 0
    pioneers: bool = False
    returns: bool = False
    """Whether it is a leader who may come back after he has fallen."""
    reaction: bool = False
    """Whether it bears the marker that shows it set for reaction. An umpired game has none."""
    flanking: bool = False
    arrives: Value | None = None
    entry: Hex | None = None
    fate: Fate | None = None
    due: LaterTurn | None = None
    """The turn on which a fallen leader returns, or captured guns are eliminated."""
    moved: bool = False
    """Whether it moved in its side's latest portion of the turn."""
    marks: Marks = field(default_factory=Marks)

    def duplicate(self) -> Self:
        return replace(self, marks=replace(self.marks, done=[*self.marks.done]))

    @property
    def is_troops(self) -> bool:
        """Whether it holds its hex, being neither a leader nor a captured battery."""
        return self.arm is not LEADER and self.order is not _CAPTURED

    @property
    def routed(self) -> bool:
        return self.order is _ROUTED
