"""The figures of the game, typed. They live in `data/tables.toml`; a game keeps its own frozen copy."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from pbem.board.hexes import Hex
from pbem.engine.documents.toml import packaged
from pbem.engine.modifiers import Ratio

Count = Annotated[int, Meta(ge=0, le=999)]
Positive = Annotated[int, Meta(ge=1, le=999)]
Hexes = Annotated[int, Meta(ge=1, le=30)]
Flight = Annotated[int, Meta(ge=1, le=12)]
"""The length of a retreat, in hexes. The search for the best path grows steeply with it."""
FlankPlan = Literal["shallow", "deep"]


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Movement(_Table, frozen=True):
    road: Positive
    line: Positive
    change: Count
    change_guns: Count
    terrain: dict[str, Positive]
    hexsides: dict[Literal["stream", "ford"], Count]
    destroy: dict[Literal["pontoon", "bridge"], Count]


class Combat(_Table, frozen=True):
    factors_a_hit: Positive
    gun_ranges: tuple[Hexes, Hexes, Hexes]
    cramped_fire: Ratio
    dense_target: Ratio
    cover: Ratio
    flank: Ratio
    cavalry_against_infantry: Ratio
    cavalry_against_square: Ratio
    routed: Ratio
    reaction_range: Hexes


class Morale(_Table, frozen=True):
    retire_margin: Count
    retire: Flight
    rout: Flight
    pursuit: Positive
    leader_falls: Positive
    leader_returns: Count


class Command(_Table, frozen=True):
    radius: Count
    courier: Positive


class Flank(_Table, frozen=True):
    cavalry_corps: Count
    delay: dict[FlankPlan, Count]
    hexes: dict[FlankPlan, list[Hex]]


class Tables(_Table, frozen=True):
    movement: Movement
    combat: Combat
    morale: Morale
    command: Command
    flank: Flank


def standard_tables() -> dict[str, Any]:
    return packaged("pbem.rules.great_redoubt", "tables.toml")
