"""A scene: the table as one reader sees it after a step, as plain data that needs no rule set to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pbem.board.hexmap import MapSpec
from pbem.board.towns import Road, Site


class Symbol(StrEnum):
    INFANTRY = "infantry"
    CAVALRY = "cavalry"
    ARTILLERY = "artillery"
    HORSE_ARTILLERY = "horse artillery"
    LEADER = "leader"
    UNKNOWN = "not identified"


@dataclass(frozen=True, kw_only=True)
class Counter:
    at: str
    """A hex or town; empty for a piece that waits beside the board."""
    side: str
    name: str
    """As orders spell it. For a piece that the reader cannot name, what he sees of it."""
    symbol: Symbol
    values: str = ""
    formation: str = ""
    """In five letters or fewer."""
    facing: int | None = None
    """A clock hour."""
    states: tuple[str, ...] = ()
    """Such as "routed", the gravest first."""
    nation: str = ""
    """Whose emblem it bears: for leaders, and for blocks that belong to one of several armies."""
    count: int = 1
    """How many hidden pieces it stands for."""


class Deed(StrEnum):
    MOVE = "move"
    RETREAT = "retreat or rout"
    FIRE = "fire"
    ATTACK = "attack"


@dataclass(frozen=True)
class Arrow:
    deed: Deed
    side: str
    path: tuple[str, ...]


@dataclass(frozen=True)
class Objective:
    name: str
    at: str
    holder: str = ""


@dataclass(frozen=True)
class TownBoard:
    towns: Mapping[str, Site]
    roads: Sequence[Road]


@dataclass(frozen=True)
class Rank:
    """A row of a battle board: a cell for each column, or one cell across them all."""

    label: str
    cells: Sequence[Sequence[Counter]]


@dataclass(frozen=True)
class BattleBoard:
    at: str
    title: str
    columns: Sequence[str]
    ranks: Sequence[Rank]


@dataclass(frozen=True)
class Throw:
    """Dice that the reader saw thrown, and whose luck they were."""

    purpose: str
    side: str
    faces: tuple[int, ...]
    """Empty if he was told only their total."""
    about: str


@dataclass(frozen=True, kw_only=True)
class Scene:
    board: MapSpec | TownBoard
    sides: Sequence[str]
    counters: Sequence[Counter]
    """Those of one place from the top of the stack down."""
    key: str = ""
    """What the values on a counter mean."""
    arrows: Sequence[Arrow] = ()
    objectives: Sequence[Objective] = ()
    battles: Sequence[BattleBoard] = ()
    throws: Sequence[Throw] = ()
