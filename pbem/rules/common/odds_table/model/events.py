"""What can happen in any odds-table game."""

from enum import StrEnum
from math import ceil, floor
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.events import Event, UnitEvent
from pbem.engine.modifiers import Factor, Modifier, Number, fraction
from pbem.rules.common.hex.marches import MarchEnd
from pbem.rules.common.odds_table.model.tables import Result


class Share(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What one attacker, or one defending hex, counts for."""

    units: tuple[str, ...]
    printed: int
    value: int
    factors: tuple[Factor, ...] = ()

    def times(self, factor: Number, reason: str, rule: str, round_up: bool = False) -> Self:
        """The share multiplied by one more factor. It is rounded at each step, and never below 1 (halving)."""
        if factor == 1 or fraction(factor) == 1:
            return self
        value = max((ceil if round_up else floor)(self.value * fraction(factor)), 1)
        return replace(self, value=value, factors=(*self.factors, Factor(reason, factor, rule)))


class Moved(UnitEvent, frozen=True, kw_only=True, tag="move"):
    origin: Hex | None
    """The hex that it left; None for an arrival."""
    path: tuple[Hex, ...]
    exited: bool = False


class MarchEnded(UnitEvent, frozen=True, kw_only=True, tag="march-ended"):
    why: MarchEnd
    goal: Hex | None = None
    """Its last goal. This and `at` are left out in version 1."""
    at: Hex | None = None


class Regrouped(Event, frozen=True, kw_only=True, tag="regrouped"):
    """The default made or changed an attack."""

    attackers: tuple[str, ...]
    targets: tuple[Hex, ...]

    def involves(self) -> tuple[str, ...]:
        return self.attackers


class Fought(Event, frozen=True, kw_only=True, tag="combat"):
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]
    origins: tuple[Hex, ...]
    targets: tuple[Hex, ...]
    attack: int
    defence: int
    attack_shares: tuple[Share, ...]
    defence_shares: tuple[Share, ...]
    shifts: tuple[Modifier, ...]
    lowered: bool
    odds: str
    roll: int
    result: Result

    def involves(self) -> tuple[str, ...]:
        return self.attackers + self.defenders


class Gait(StrEnum):
    """Why a unit gave up its hex."""

    RETREAT = "retreat"
    DISPLACED = "displaced"
    FALL_BACK = "fall-back"


class Retreated(UnitEvent, frozen=True, kw_only=True, tag="retreat"):
    origin: Hex
    to: Hex
    gait: Gait
    making_way_for: str = ""
    """The id of the friend that displaced it, if all who see this may know. It is left out in version 1."""

    def involves(self) -> tuple[str, ...]:
        return (self.unit, self.making_way_for) if self.making_way_for else (self.unit,)


class Advanced(UnitEvent, frozen=True, kw_only=True, tag="advance"):
    origin: Hex
    to: Hex
    forced: bool = False


class Hindrance(StrEnum):
    """What closes a hex to a retreat."""

    ENEMY = "enemy"
    GROUND = "ground"
    ZONE = "zone"
    FRIENDS = "friends"
    ATTACKERS = "attackers"


class Closed(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A neighbouring hex into which a unit could not retreat."""

    at: Hex
    by: Hindrance
    detail: str = ""
    """For ground, what bars the step; for a zone, the hex of an enemy who covers it."""


class Lost(UnitEvent, frozen=True, kw_only=True, tag="lost"):
    name: str
    side: str
    at: Hex
    strength: int
    trapped: bool = False
    closed: tuple[Closed, ...] = ()
    """What shut it in, if it was trapped. It is left out in version 1."""


class Demoralised(Event, frozen=True, kw_only=True, tag="demoralised"):
    side: str


class ObjectiveTaken(Event, frozen=True, kw_only=True, tag="objective"):
    name: str
    side: str
