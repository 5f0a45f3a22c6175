"""The figures of the game, typed. They live in `data/tables.toml`; a game keeps its own frozen copy."""

from typing import Annotated

from msgspec import Meta, Struct

from pbem.rules.napoleon.model.blocks import Arm, Army

Count = Annotated[int, Meta(ge=0, le=999)]
Positive = Annotated[int, Meta(ge=1, le=999)]
Pips = Annotated[int, Meta(ge=1, le=6)]
Needs = tuple[Pips, Pips]
"""The lowest die that hits: normally, and against a square."""


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class SetUp(_Table, frozen=True):
    french: Positive
    allied: Positive


class Movement(_Table, frozen=True):
    major: Positive
    minor: Positive
    straggle: Annotated[int, Meta(ge=0, le=6)]
    groups: dict[Army, Count]
    towns: dict[Arm, Annotated[int, Meta(ge=1, le=5)]]


class Fighting(_Table, frozen=True):
    overrun: Annotated[int, Meta(ge=2, le=999)]
    retreats: Positive
    cavalry_moves: Annotated[int, Meta(ge=1, le=20)]  # as many as a block can count
    lull: Positive
    rounds: Positive


class Hits(_Table, frozen=True):
    infantry: Needs
    cavalry: Needs
    cavalry_first: Needs
    guns_at_range: Needs
    guns_engaged: Needs
    guns_engaged_first: Needs


class Attrition(_Table, frozen=True):
    infantry: Count
    cavalry: Count
    guns: Count


class Tables(_Table, frozen=True):
    set_up: SetUp
    movement: Movement
    battle: Fighting
    hits: Hits
    attrition: Attrition
