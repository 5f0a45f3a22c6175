"""What can happen in a battle, and which parts of it the enemy is not shown (hidden)."""

from enum import StrEnum
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.events import Event, UnitEvent
from pbem.engine.modifiers import Factor, Modifier, Number
from pbem.engine.seats import Seat
from pbem.rules.common.drill.encirclement import ShutIn
from pbem.rules.common.hex.marches import MarchEnd
from pbem.rules.la_bataille.model.units import Cohesion, Fate, Formation, Readiness


class Occasion(StrEnum):
    OFFENSIVE = "offensive"
    DEFENSIVE = "defensive"
    OPPORTUNITY = "opportunity"


class Check(StrEnum):
    """Why morale is checked."""

    FIRE = "fire"
    PRE_MELEE = "pre-melee"
    MELEE = "melee"
    STAND = "stand"
    PASSED_THROUGH = "passed-through"
    RECOVERY = "recovery"
    REACTION = "reaction"
    OPPORTUNITY = "opportunity"
    LEADER_DOWN = "leader-down"
    FORCED_MARCH = "forced-march"


class Closing(StrEnum):
    """Why a unit that stood in two hexes shrinks to one."""

    LOSSES = "losses"
    FORMATION = "formation"
    LEAVING = "leaving"
    CROWDED = "crowded"
    CARRE = "carre"


class Gait(StrEnum):
    """How a unit came to leave its hex other than by its own move."""

    ROUT = "rout"
    FALL_BACK = "fall-back"
    RETIRE = "retire"
    BOUNCE = "bounce"
    REPULSED = "repulsed"
    ADVANCE = "advance"
    PURSUE = "pursue"
    MAKE_ROOM = "make-room"
    ESCORT = "escort"
    ESCAPE = "escape"
    RETURN = "return"
    SHELTER = "shelter"


class Share(Struct, frozen=True, forbid_unknown_fields=True):
    """One unit's part of a side's total: the product of its factors."""

    unit: str
    side: str
    factors: tuple[Factor, ...]


def _known(shares: tuple[Share, ...], reader: Seat) -> tuple[Share, ...]:
    return tuple(share for share in shares if reader.knows_secrets_of(share.side))


class Moved(UnitEvent, frozen=True, kw_only=True, tag="move"):
    """A stretch of a move or charge, up to its end or to whatever interrupted it."""

    side: str
    origin: Hex | None
    path: tuple[Hex, ...]
    formation: Formation
    changed: bool
    facing: int
    charging: Hex | None = None
    cost: Number | None = None
    wing: Hex | None = None
    closed: bool = False
    """Whether it began the stretch in two hexes, and ends it in one."""
    wheeled: bool = False
    """Whether it stands in two hexes, and has only turned."""

    def redacted(self, reader: Seat) -> Self:
        return self if reader.knows_secrets_of(self.side) else replace(self, cost=None)


class Displaced(UnitEvent, frozen=True, kw_only=True, tag="displaced"):
    gait: Gait
    origin: Hex | None
    path: tuple[Hex, ...]
    wing: Hex | None = None


class ClosedUp(UnitEvent, frozen=True, kw_only=True, tag="closed-up"):
    """A unit that stood in two hexes has shrunk to one, other than by its own move."""

    at: Hex
    left: Hex
    why: Closing


class MarchEnded(UnitEvent, frozen=True, kw_only=True, tag="march-ended"):
    why: MarchEnd


class Due(Event, frozen=True, kw_only=True, tag="arrivals"):
    """These units may come on in the turn that has begun."""

    units: tuple[str, ...]

    def involves(self) -> tuple[str, ...]:
        return self.units


class _Combat(Event, frozen=True, kw_only=True):
    units: tuple[str, ...]
    target: Hex
    defenders: tuple[str, ...]
    attack: Number
    defence: Number
    odds: str
    roll: int
    shares: tuple[Share, ...]

    def redacted(self, reader: Seat) -> Self:
        return replace(self, shares=_known(self.shares, reader))

    def involves(self) -> tuple[str, ...]:
        return self.units + self.defenders


class Fired(_Combat, frozen=True, kw_only=True, tag="fire"):
    occasion: Occasion
    cover: str
    terrain: str
    shifted: bool
    modifiers: tuple[Modifier, ...]
    modified: int
    charted: int
    loss: int
    enfilade: bool = False
    """Whether a line was fired on through a flank."""
    shelter: tuple[Modifier, ...] = ()
    """What hexsides add to the defence."""


class Fought(_Combat, frozen=True, kw_only=True, tag="melee"):
    result: str
    modifiers: tuple[Modifier, ...] = ()
    modified: int | None = None


class Assaulted(Event, frozen=True, kw_only=True, tag="assault"):
    units: tuple[str, ...]
    target: Hex
    defenders: tuple[str, ...]

    def involves(self) -> tuple[str, ...]:
        return self.units + self.defenders


class Charged(UnitEvent, frozen=True, kw_only=True, tag="charge"):
    target: Hex
    defenders: tuple[str, ...]

    def involves(self) -> tuple[str, ...]:
        return (self.unit, *self.defenders)


class _Test(UnitEvent, frozen=True, kw_only=True):
    roll: int
    modifiers: tuple[Modifier, ...]
    modified: int | None
    needs: int | None


class Checked(_Test, frozen=True, kw_only=True, tag="morale"):
    side: str
    why: Check
    passed: bool

    def redacted(self, reader: Seat) -> Self:
        if reader.knows_secrets_of(self.side):
            return self
        public = tuple(modifier for modifier in self.modifiers if not modifier.secret)
        return replace(self, modifiers=public, modified=None, needs=None)


class CarreTried(_Test, frozen=True, kw_only=True, tag="carre"):
    distance: int
    result: str


class RecallTried(_Test, frozen=True, kw_only=True, tag="recall"):
    recalled: bool


class LimberTried(_Test, frozen=True, kw_only=True, tag="limber"):
    passed: bool


class PulledUp(UnitEvent, frozen=True, kw_only=True, tag="pulled-up"):
    """Cavalry has stopped short of a carré, as it was told to."""

    at: Hex
    target: Hex


class Cornered(UnitEvent, frozen=True, kw_only=True, tag="cornered"):
    """A unit that was to retire before melee has no way to."""


class Lost(UnitEvent, frozen=True, kw_only=True, tag="loss"):
    side: str
    lost: int
    left: int | None

    def redacted(self, reader: Seat) -> Self:
        return self if reader.knows_secrets_of(self.side) else replace(self, left=None)


class OrderChanged(UnitEvent, frozen=True, kw_only=True, tag="order"):
    order: Cohesion
    was: Cohesion
    formation: Formation | None = None
    """The formation that the change has put it in, if it has."""


class CarreBroken(Event, frozen=True, kw_only=True, tag="carre-broken"):
    at: Hex


class Countered(UnitEvent, frozen=True, kw_only=True, tag="reaction-charge"):
    """Cavalry has met a charge with one of its own."""


class Removed(UnitEvent, frozen=True, kw_only=True, tag="removed"):
    fate: Fate
    shut_in: ShutIn | None = None
    """What left it no path of retreat, if that is why."""


class LeaderHit(UnitEvent, frozen=True, kw_only=True, tag="leader-hit"):
    rolls: tuple[int, ...]
    result: str
    hours: int = 0


class ReadinessChanged(UnitEvent, frozen=True, kw_only=True, tag="readiness"):
    readiness: Readiness


class LevelChanged(Event, frozen=True, kw_only=True, tag="morale-level"):
    formation: str
    level: int
    lost: int
