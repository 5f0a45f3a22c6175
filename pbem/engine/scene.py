"""A scene: the table as one reader sees it after a step, as plain data that needs no rule set to draw."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from msgspec import Struct

from pbem.board.hexmap import MapSpec
from pbem.board.towns import Road, Site


class Symbol(StrEnum):
    INFANTRY = "infantry"
    CAVALRY = "cavalry"
    ARTILLERY = "artillery"
    HORSE_ARTILLERY = "horse artillery"
    LEADER = "leader"
    UNKNOWN = "not identified"


class Counter(Struct, frozen=True, kw_only=True):
    """One piece as it is drawn."""

    at: str
    """A hex or town; empty for a piece that waits beside the board."""
    side: str
    name: str
    """As orders spell it. For a piece that the reader cannot name, what he sees of it."""
    symbol: Symbol
    values: str = ""
    formation: str = ""
    """Its formation, in five letters or fewer."""
    facing: int | None = None
    """A clock hour."""
    states: tuple[str, ...] = ()
    """Its states, such as "routed", the gravest first."""
    nation: str = ""
    """The nation whose emblem it bears: for leaders, and for blocks that belong to one of several armies."""
    count: int = 1
    """How many hidden pieces it stands for."""
    id: str = ""
    """The id of its unit, if the reader knows it."""
    wing: str = ""
    """The second hex of a piece that stands in two."""
    is_wing: bool = False
    """Whether this is how such a piece is drawn in that hex. A scene lists only the piece itself."""


class Deed(StrEnum):
    MOVE = "move"
    RETREAT = "retreat or rout"
    FIRE = "fire"
    ATTACK = "attack"
    REFUSED = "refused line"


class Arrow(Struct, frozen=True):
    deed: Deed
    side: str
    path: tuple[str, ...]


class Trace(Struct, frozen=True, kw_only=True):
    """What one event did on the board, by which a replay steps move by move."""

    event: int
    """Its index among the view's events."""
    arrow: Arrow
    """A unit that only turns, or changes formation, has a path of one place."""
    units: tuple[str, ...] = ()
    """The ids of the pieces that went along the arrow, or struck along it."""
    formation: str = ""
    facing: int | None = None
    """This and `formation` are as the move leaves them, if the event tells."""
    nation: str = ""
    count: int = 0
    """For pieces that have no ids, how many of that `nation` went."""


class Aim(Struct, frozen=True):
    """A tag on a place in a receipt's picture: the odds against a target, or a line that fails there."""

    at: str
    text: str
    refused: bool = False


class Intentions(Struct, frozen=True):
    """What a commander's orders would do, beyond the events that their rehearsal makes."""

    arrows: Sequence[Arrow]
    aims: Sequence[Aim]


class Threats(Struct, frozen=True):
    """The hexes that a reader's enemy covers, as far as he can see."""

    zones: frozenset[str] = frozenset()
    fronts: frozenset[str] = frozenset()


class Objective(Struct, frozen=True):
    name: str
    at: str
    holder: str = ""


class TownBoard(Struct, frozen=True):
    towns: Mapping[str, Site]
    roads: Sequence[Road]


class Rank(Struct, frozen=True):
    """A row of a battle board: a cell for each column, or one cell across them all."""

    label: str
    cells: Sequence[Sequence[Counter]]


class BattleBoard(Struct, frozen=True):
    at: str
    title: str
    columns: Sequence[str]
    ranks: Sequence[Rank]


class Throw(Struct, frozen=True):
    """Dice that the reader saw thrown, and whose luck they were."""

    purpose: str
    side: str
    faces: tuple[int, ...]
    """The faces; none if he was told only their total."""
    about: str


class Scene(Struct, frozen=True, kw_only=True):
    board: MapSpec | TownBoard
    sides: Sequence[str]
    counters: Sequence[Counter]
    """The pieces, those of one hex or town from the top of the stack down."""
    key: str = ""
    """What the values on a counter mean."""
    arrows: Sequence[Arrow] = ()
    objectives: Sequence[Objective] = ()
    battles: Sequence[BattleBoard] = ()
    throws: Sequence[Throw] = ()
    traces: Sequence[Trace] = ()
    aims: Sequence[Aim] = ()
