"""The counters."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from pbem.board.hexes import Hex

Count = Annotated[int, Meta(ge=0, le=9999)]
Positive = Annotated[int, Meta(ge=1, le=9999)]


class Arm(StrEnum):
    INFANTRY = "infantry"
    CAVALRY = "cavalry"
    ARTILLERY = "artillery"
    LEADER = "leader"


class Fate(StrEnum):
    LOST = "lost"
    EXITED = "exited"


class Unit(Struct, kw_only=True, eq=False, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    name: str
    side: str
    nation: str
    arm: Arm
    strength: Annotated[int, Meta(ge=0, le=99)]
    move: Annotated[int, Meta(ge=0, le=99)]
    at: Hex | None = None
    command: str = ""
    """Its corps."""
    army: str = ""
    arrives: Positive = 1
    entry: str = ""
    """Where an arrival comes on: a hex, a run of hexes or an edge."""
    fate: Fate | None = None
    march: tuple[Hex, ...] = ()
    moved: bool = False
    fought: bool = False
    """It has attacked, been attacked or been displaced in this player turn."""

    @property
    def hex(self) -> Hex:
        assert self.at, f"{self.id} is not on the map"
        return self.at

    @property
    def is_leader(self) -> bool:
        return self.arm is Arm.LEADER

    @property
    def is_guns(self) -> bool:
        return self.arm is Arm.ARTILLERY

    @property
    def expected(self) -> bool:
        return not (self.at or self.fate)

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(name for name in (self.command, self.army) if name)

    @property
    def subjects(self) -> tuple[str, ...]:
        """The names that a standing order may reach it by, narrowest first."""
        return self.name, *self.groups


def ids(units: Iterable[Unit]) -> tuple[str, ...]:
    return tuple(unit.id for unit in units)


def called(units: Iterable[Unit]) -> str:
    return ", ".join(unit.name for unit in units)


def strength_of(units: Iterable[Unit]) -> int:
    return sum(unit.strength for unit in units)
