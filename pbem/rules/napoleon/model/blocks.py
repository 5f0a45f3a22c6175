"""The blocks, and as much of one as an enemy sees in battle."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

Town = str
FRENCH, ALLIED = SIDES = ("french", "allied")
Steps = Annotated[int, Meta(ge=0, le=20)]


def opponent(side: str) -> str:
    return ALLIED if side == FRENCH else FRENCH


class Army(StrEnum):
    FRENCH = "french"
    ANGLO_DUTCH = "anglo-dutch"
    PRUSSIAN = "prussian"

    @property
    def side(self) -> str:
        return FRENCH if self is Army.FRENCH else ALLIED


class Arm(StrEnum):
    INFANTRY = "infantry"
    CAVALRY = "cavalry"
    ARTILLERY = "artillery"
    HORSE_ARTILLERY = "horse-artillery"


class Post(StrEnum):
    LEFT = "left"
    CENTRE = "centre"
    RIGHT = "right"
    RESERVE = "reserve"


COLUMNS = (Post.LEFT, Post.CENTRE, Post.RIGHT)


class Fate(StrEnum):
    ELIMINATED = "eliminated"
    WITHDRAWN = "withdrawn"
    """The fate of a block that left with its beaten army."""


class Face(Struct, frozen=True, kw_only=True, order=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the enemy sees of a block in a column. Faces sort by what they show, so their order tells nothing."""

    army: Army
    arm: Arm
    strength: int
    post: Post | None = None
    forward: bool = False
    square: bool = False
    blooded: bool = False


class Block(Struct, kw_only=True, eq=False, forbid_unknown_fields=True):
    """One wooden block, whose face only its own side sees outside battle."""

    id: str
    name: str
    side: str
    army: Army
    arm: Arm = Arm.INFANTRY
    strength: Steps = 3
    full: Steps = 3
    command: str = ""
    at: Town | None = None
    fate: Fate | None = None

    # The rest is forgotten at the end of each player turn.
    trail: tuple[Town, ...] = ()
    """The towns of its move, from the one where it began."""
    fought_at: Town | None = None
    retreated: bool = False
    post: Post | None = None
    forward: bool = False
    """Whether it has advanced into the enemy's column."""
    square: bool = False
    stood: bool = False
    """Whether it has spent a battle turn engaged, so that its chance to form square is gone."""
    blooded: bool = False
    """Whether it has used its better first fire of this battle."""
    moves: Steps = 0
    """How many moves it has made in this battle turn."""
    fired: bool = False

    @property
    def town(self) -> Town:
        assert self.at, f"{self.id} is not on the map"
        return self.at

    @property
    def is_guns(self) -> bool:
        return self.arm in (Arm.ARTILLERY, Arm.HORSE_ARTILLERY)

    @property
    def is_cavalry(self) -> bool:
        return self.arm is Arm.CAVALRY

    @property
    def unplaced(self) -> bool:
        return self.at is None and self.fate is None

    @property
    def face(self) -> Face:
        return Face(**{name: getattr(self, name) for name in Face.__struct_fields__})

    def leave_battle(self) -> None:
        self.post, self.moves = None, 0
        self.forward = self.square = self.stood = self.blooded = self.fired = False


def ids(blocks: Iterable[Block]) -> tuple[str, ...]:
    return tuple(block.id for block in blocks)


def strength(blocks: Iterable[Block]) -> int:
    return sum([block.strength for block in blocks])


def strongest_first(blocks: Iterable[Block]) -> list[Block]:
    """Blocks sorted by what they show and where they stand.

    Who they are never comes into it, so that their order gives nothing away (fog).
    """
    arms, posts = list(Arm), [*Post, None]

    def rank(b: Block) -> tuple[int | str, ...]:
        whereabouts = (b.at or "", posts.index(b.post), b.forward)
        return -b.strength, b.square, arms.index(b.arm), b.army, b.blooded, *whereabouts, b.stood

    return sorted(blocks, key=rank)


def town_by_town(blocks: Iterable[Block]) -> list[Block]:
    """Blocks sorted by town, and the strongest first in each. Which town has the strongest is not given away."""
    return sorted(strongest_first(blocks), key=lambda block: block.at or "")
