"""A campaign as it is stored."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from pbem.board.towns import Road, Site
from pbem.rules.napoleon.model.blocks import Army, Block, Town, opponent
from pbem.rules.napoleon.model.tables import Count, Positive, Tables

TURNS_A_DAY = 3
_FIRST_DAY = 15  # of June


def is_night(turn: int) -> bool:
    return turn % TURNS_A_DAY == 0


def date_of(turn: int) -> str:
    day, part = divmod(turn - 1, TURNS_A_DAY)
    when = ("morning", "afternoon", "night")[part]
    return f"{_FIRST_DAY + day} June, {when}" if _FIRST_DAY + day <= 30 else f"day {day + 1}, {when}"


class Setting(Struct, kw_only=True, forbid_unknown_fields=True):
    """All that both sides know from the start."""

    title: str
    description: str
    turns: Positive
    towns: dict[Town, Site]
    roads: list[Road]
    supply: dict[Town, list[Army]]
    ready: dict[Town, Count]
    """The ready set-up: how many blocks go to each town."""
    tables: Tables


class Battle(Struct, kw_only=True, forbid_unknown_fields=True):
    """A battle in one town. Both sides know all of this."""

    town: Town
    attacker: str
    approaches: list[Town] = []
    """The towns that the attacker came or reinforced from."""
    deployed: list[str] = []
    round: Positive = 1
    lull: Count = 0
    """How many rounds in a row have had no fire or reinforcement."""
    stirred: bool = False
    """Whether this round has had any fire or reinforcement."""
    pressed: bool = False
    """Whether in this round the attacker has done what a lull demands."""
    retreats: Count = 0
    """How many blocks have retreated in this battle turn."""
    drawn_on: list[Town] = []
    """The towns from which a block has come up in this battle turn."""

    def duplicate(self) -> Self:
        """A copy that shares nothing which play changes."""
        return replace(self, approaches=[*self.approaches], deployed=[*self.deployed], drawn_on=[*self.drawn_on])

    @property
    def defender(self) -> str:
        return opponent(self.attacker)


class Position(Struct, kw_only=True, forbid_unknown_fields=True):
    setting: Setting
    blocks: list[Block]
    mover: str
    """The side whose player turn it is. During battles the place names whose battle turn it is."""
    battles: list[Battle] = []
    asked: list[str] = []
    """The commanders who must give orders at this place, if they are not simply all of its side."""
