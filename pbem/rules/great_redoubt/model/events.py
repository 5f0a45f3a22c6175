"""What can happen in a battle, and which parts of it the umpire keeps to himself."""

from enum import StrEnum
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from pbem.board.hexes import Hex
from pbem.engine.events import Event, UnitEvent
from pbem.engine.modifiers import Factor, Number
from pbem.engine.seats import UMPIRE, Seat
from pbem.rules.common.drill.encirclement import ShutIn
from pbem.rules.great_redoubt.model.tables import FlankPlan
from pbem.rules.great_redoubt.model.units import FRENCH, Fate, Formation


class Gait(StrEnum):
    """How a unit came to be in a hex other than by its own move."""

    PLACED = "place"
    ENTER = "enter"
    RETIRE = "retire"
    ROUT = "rout"
    ADVANCE = "advance"
    PURSUE = "pursue"
    REACT = "react"
    ESCORT = "escort"
    RETURN = "return"
    TURN_BACK = "turn-back"


class Moved(UnitEvent, frozen=True, kw_only=True, tag="move"):
    origin: Hex
    path: tuple[Hex, ...]
    formation: Formation
    changed: bool
    facing: int


class Displaced(UnitEvent, frozen=True, kw_only=True, tag="displaced"):
    gait: Gait
    origin: Hex | None
    path: tuple[Hex, ...]


class MarchEnded(UnitEvent, frozen=True, kw_only=True, tag="march-ended"):
    why: str
    particulars: str = ""
    """Who or what stopped it, as words to follow `why`."""


class Destroyed(UnitEvent, frozen=True, kw_only=True, tag="destroy"):
    hexside: tuple[Hex, Hex]
    was: str
    leaves: str


class Share(Struct, frozen=True, forbid_unknown_fields=True):
    """What one unit adds to a blow: the product of its factors."""

    unit: str
    factors: tuple[Factor, ...]


class Blow(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One side's fire or strike (hits)."""

    units: tuple[str, ...]
    shares: tuple[Share, ...]
    factors: Number | None
    roll: int | None
    hits: int | None

    def seen_by(self, reader: Seat) -> Self:
        """The blow as a reader may know it: his own factors, but never the die or what it did (gr-secret-hits)."""
        if reader.name == UMPIRE.name:
            return self
        shares = tuple(share for share in self.shares if reader.commands(share.unit))
        return replace(
            self, shares=shares, factors=self.factors if shares == self.shares else None, roll=None, hits=None
        )


class Fired(Event, frozen=True, kw_only=True, tag="fire"):
    target: Hex
    defenders: tuple[str, ...]
    blow: Blow
    secret: bool

    def redacted(self, reader: Seat) -> Self:
        return replace(self, blow=self.blow.seen_by(reader)) if self.secret else self

    def involves(self) -> tuple[str, ...]:
        return self.blow.units + self.defenders


class Fought(Event, frozen=True, kw_only=True, tag="melee"):
    target: Hex
    attack: Blow
    defence: Blow
    won: bool
    secret: bool

    def redacted(self, reader: Seat) -> Self:
        return (
            replace(self, attack=self.attack.seen_by(reader), defence=self.defence.seen_by(reader))
            if self.secret
            else self
        )

    def involves(self) -> tuple[str, ...]:
        return self.attack.units + self.defence.units


class Hit(UnitEvent, frozen=True, kw_only=True, tag="loss"):
    hits: int
    morale: int | None

    def redacted(self, reader: Seat) -> Self:
        return self if reader.commands(self.unit) else replace(self, morale=None)


class Tested(UnitEvent, frozen=True, kw_only=True):
    """The base of the events in which a unit rolls two dice against its morale."""

    roll: int
    needs: int | None
    passed: bool
    bonus: int = 0
    """How much of what it needs is a leader's bonus."""

    def redacted(self, reader: Seat) -> Self:
        return self if reader.commands(self.unit) else replace(self, needs=None, bonus=0)


class Checked(Tested, frozen=True, kw_only=True, tag="morale"):
    pass


class Obeyed(Tested, frozen=True, kw_only=True, tag="obedience"):
    pass


class Rallied(UnitEvent, frozen=True, kw_only=True, tag="rally"):
    pass


class Captured(UnitEvent, frozen=True, kw_only=True, tag="captured"):
    retaken: bool = False


class Removed(UnitEvent, frozen=True, kw_only=True, tag="removed"):
    fate: Fate
    shut_in: ShutIn | None = None
    """What left it no path of retreat, if that is why."""
    fled: bool = False
    """Whether its retreat took it off the map."""
    overrun: bool = False
    """Whether it is a leader whom the enemy caught alone, with no troops to ride to."""


class SecretRoll(Event, frozen=True, kw_only=True, tag="roll"):
    """A roll that the umpire keeps to himself, unless the game is not umpired."""

    purpose: str
    unit: str = ""
    roll: int
    turn: int | None = None
    """The turn that it fixes, if it fixes one."""

    def involves(self) -> tuple[str, ...]:
        return (self.unit,) if self.unit else ()


class Flanked(Event, frozen=True, kw_only=True, tag="flank"):
    plan: FlankPlan
    units: tuple[str, ...]

    def redacted(self, reader: Seat) -> Self:
        return self if reader.knows_secrets_of(FRENCH) else replace(self, units=())


class FlankReady(Event, frozen=True, kw_only=True, tag="flank-ready"):
    hexes: tuple[Hex, ...]


class WingFormed(UnitEvent, frozen=True, kw_only=True, tag="wing"):
    units: tuple[str, ...]
