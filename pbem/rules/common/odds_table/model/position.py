"""A battle as it is stored: its setting, its units and its score."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from pbem.board.hexes import Hex
from pbem.board.hexmap import MapSpec
from pbem.engine.scenario import Turn
from pbem.limits import LARGEST_NUMBER
from pbem.rules.common.odds_table.model.tables import Figure, Figures, Shift, Tables
from pbem.rules.common.odds_table.model.units import Count, Positive, Unit

Strength = Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)]
"""Of many units together."""


class Objective(Figures, kw_only=True):
    at: Hex
    holder: str = ""


class Demoralisation(Figures, kw_only=True):
    losses: Positive
    first_only: bool = True
    attack: Shift = 0
    """Columns that the side's own attacks move to the right."""
    defence: Shift = 0
    """Likewise for attacks on it."""


class Term(Figures, kw_only=True):
    """One way to win. Every condition that is given must hold."""

    side: str
    level: str = "marginal"
    rank: Positive = 1
    sudden: bool = False
    """It ends the game after any player turn."""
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
        return self.sides[side == self.sides[0]]


class Position(Figures, kw_only=True):
    setting: Setting
    units: Sequence[Unit]
    objectives: dict[str, Objective] = {}
    score: dict[str, Tally] = {}


class Stack(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An enemy hex whose contents are hidden."""

    at: Hex
    side: str
    leader: str = ""
    nation: str = ""
    """The leader's."""

    @property
    def id(self) -> str:
        return f"stack-{self.at}"


class Knowledge(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    position: Position
    """Without what the reader may not know."""
    stacks: list[Stack] = []
