"""What every counter on a hex map has."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from pbem.board.hexes import Hex


class Arm(StrEnum):
    INFANTRY = "infantry"
    CAVALRY = "cavalry"
    ARTILLERY = "artillery"
    LEADER = "leader"


# Python 3.11 is slow to look up a member of an enum, and route searches ask a unit's arm at every step.
INFANTRY, CAVALRY, ARTILLERY, LEADER = Arm.INFANTRY, Arm.CAVALRY, Arm.ARTILLERY, Arm.LEADER


class Counter(Struct, kw_only=True, eq=False, forbid_unknown_fields=True):
    """The fields that a unit has in every hex game. Two units are equal only if they are the same object."""

    id: str
    name: str
    side: str
    arm: Arm
    command: str = ""
    """The smallest formation that it belongs to."""
    at: Hex | None = None
    fate: str | None = None
    """Why it is out of play. Each rule set has its own words."""

    def duplicate(self) -> Self:
        """A copy that shares nothing which play changes."""
        return replace(self)

    @property
    def hex(self) -> Hex:
        """Its hex, for a unit that is known to be on the map."""
        assert self.at, f"{self.id} is not on the map"
        return self.at

    @property
    def is_leader(self) -> bool:
        return self.arm is LEADER

    @property
    def is_infantry(self) -> bool:
        return self.arm is INFANTRY

    @property
    def is_cavalry(self) -> bool:
        return self.arm is CAVALRY

    @property
    def is_guns(self) -> bool:
        return self.arm is ARTILLERY

    @property
    def expected(self) -> bool:
        """Whether it has yet to come onto the map."""
        return self.at is None and self.fate is None


def ids(units: Iterable[Counter]) -> tuple[str, ...]:
    return tuple(unit.id for unit in units)
