"""A battle as it is stored: its setting, its units and its score."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.board.hexmap import MapSpec
from pbem.engine.scenario import Turn
from pbem.limits import LARGEST_NUMBER
from pbem.rules.common.odds_table.model.tables import Figure, Figures, Shift, Tables
from pbem.rules.common.odds_table.model.units import Count, Positive, Unit

Strength = Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)]
"""The strength of many units together."""


class Objective(Figures, kw_only=True):
    at: Hex
    holder: str = ""


class Demoralisation(Figures, kw_only=True):
    """The losses at which a side is demoralised, and what that does to the odds."""

    losses: Positive
    first_only: bool = True
    attack: Shift = 0
    """The columns that the side's own attacks move to the right."""
    defence: Shift = 0
    """The columns that attacks on the side move to the right."""


class Term(Figures, kw_only=True):
    """One way to win. Every condition that is given must hold."""

    side: str
    level: str = "marginal"
    rank: Positive = 1
    sudden: bool = False
    """Whether it can end the game before the last turn is over."""
    holds: list[str] = []
    holds_any: Count = 0
    """How many of `holds` are enough; 0 for all."""
    enemy_losses: Strength = 0
    loss_ratio: Figure = 0
    fewer_losses: bool = False
    enemy_demoralised: bool = False
    exited: Strength = 0
    exited_units: Count = 0


class Tally(Figures, kw_only=True):
    """One side's score, which everybody knows."""

    lost: Strength = 0
    exited: Strength = 0
    exited_units: Count = 0
    demoralised: bool = False


class Setting(Figures, kw_only=True):
    """All that is fixed, and known to both sides."""

    map: MapSpec
    tables: Tables
    sides: tuple[str, str]
    title: str = "Untitled"
    description: str = ""
    turns: Turn = 12
    times: list[str] = []
    nights: list[Positive] = []
    exits: dict[str, list[str]] = {}
    demoralisation: Demoralisation | None = None
    victory: list[Term] = []

    def opponent(self, side: str) -> str:
        first, second = self.sides
        return second if side == first else first


class Position(Figures, kw_only=True):
    setting: Setting
    units: Sequence[Unit]
    objectives: dict[str, Objective] = {}
    score: dict[str, Tally] = {}


class Knowledge(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What one reader knows of a battle."""

    position: Position
    """The position, without what he may not know."""


P = TypeVar("P", bound=Position)


def copied(position: P, units: Sequence[Unit]) -> P:
    """A copy of a position with copies of these units, which shares nothing that play changes."""
    return replace(
        position,
        units=[unit.duplicate() for unit in units],
        objectives={name: replace(each) for name, each in position.objectives.items()},
        score={side: replace(tally) for side, tally in position.score.items()},
    )
