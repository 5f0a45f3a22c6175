"""The counters."""

from collections.abc import Collection, Iterable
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
    may_wait: bool = True
    """Whether its owner may keep it off the map when it is due."""
    fate: Fate | None = None
    march: tuple[Hex, ...] = ()
    """The goals of its march, if it is on one."""
    safely: bool = False
    """Whether its march keeps out of harm."""
    exiting: bool = False
    """Whether its march ends by leaving the map."""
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

    def keep_marching(self, goals: tuple[Hex, ...], safely: bool, exiting: bool) -> None:
        """Give the unit a march that goes on in later turns."""
        self.march, self.safely, self.exiting = goals, safely, exiting

    def end_march(self) -> None:
        self.keep_marching((), safely=False, exiting=False)

    def resume_march(self, earlier: "Unit", passed: Collection[Hex]) -> None:
        """Take up again the march that an earlier copy of the unit was on, less the waypoints that it has passed."""
        goals = earlier.march
        while len(goals) > 1 and goals[0] in passed:
            goals = goals[1:]
        self.keep_marching(goals, earlier.safely, earlier.exiting)


def called(units: Iterable[Unit]) -> str:
    """The units' names, with commas between."""
    return ", ".join(unit.name for unit in units)


def strength_of(units: Iterable[Unit]) -> int:
    return sum(unit.strength for unit in units)
