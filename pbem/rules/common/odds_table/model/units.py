"""The counters."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from pbem.board.hexes import Hex
from pbem.rules.common.hex.counters import Counter

Count = Annotated[int, Meta(ge=0, le=9999)]
Positive = Annotated[int, Meta(ge=1, le=9999)]


class Fate(StrEnum):
    LOST = "lost"
    EXITED = "exited"


class Unit(Counter, kw_only=True, omit_defaults=True):
    """A counter with a strength and a movement allowance."""

    nation: str
    strength: Annotated[int, Meta(ge=0, le=99)]
    move: Annotated[int, Meta(ge=0, le=99)]
    army: str = ""
    arrives: Positive = 1
    entry: str = ""
    """Where an arrival comes on: a hex, a run of hexes or an edge."""
    fate: Fate | None = None
    march: tuple[Hex, ...] = ()
    """The goals of its march, if it is on one."""
    moved: bool = False
    fought: bool = False
    """Whether it has attacked, been attacked or been displaced in this player turn."""

    @property
    def groups(self) -> tuple[str, ...]:
        """The formations that it belongs to, smallest first."""
        return tuple(name for name in (self.command, self.army) if name)

    @property
    def subjects(self) -> tuple[str, ...]:
        """The names that a standing order may reach it by, narrowest first."""
        return self.name, *self.groups


def called(units: Iterable[Unit]) -> str:
    """The units' names, with commas between."""
    return ", ".join(unit.name for unit in units)


def strength_of(units: Iterable[Unit]) -> int:
    return sum(unit.strength for unit in units)
