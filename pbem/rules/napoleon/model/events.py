"""What can happen in a campaign. The enemy is never shown a block's id (fog)."""

from enum import StrEnum
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from pbem.engine.events import Event
from pbem.engine.seats import Seat
from pbem.rules.napoleon.model.blocks import Army, Face, Post, Town


class Bar(StrEnum):
    """What closes a town to a retreat (nap-retreat-2). Both sides can see each of these."""

    NO_ROAD = "no-road"
    BATTLE = "battle"
    ENEMY = "enemy"
    NO_APPROACH = "no-approach"
    APPROACH = "approach"


class Motive(StrEnum):
    """Why a battle plan retreats, or acts although its commander has given orders."""

    OUTNUMBERED = "outnumbered"
    BELOW = "below"
    BREAKING = "breaking"
    STUCK = "stuck"
    MUST_PRESS = "must-press"


class _Ours(Event, frozen=True, kw_only=True):
    """Something that blocks of one side did or suffered."""

    side: str
    units: tuple[str, ...] = ()

    def redacted(self, reader: Seat) -> Self:
        return self if reader.knows_secrets_of(self.side) else replace(self, units=())

    def involves(self) -> tuple[str, ...]:
        return self.units


class _Counted(_Ours, frozen=True, kw_only=True):
    """Something that a lot of blocks did, of which the enemy sees only how many and of which army."""

    army: Army
    count: int
    town: Town


class Placed(_Counted, frozen=True, kw_only=True, tag="place"):
    pass


class Moved(_Counted, frozen=True, kw_only=True, tag="move"):
    origin: Town


class Reinforced(_Counted, frozen=True, kw_only=True, tag="reinforce"):
    origin: Town


class Retreated(_Counted, frozen=True, kw_only=True, tag="retreat"):
    to: Town


class Eliminated(_Counted, frozen=True, kw_only=True, tag="eliminated"):
    """Blocks are lost. Its rule says why."""

    barred: dict[Town, Bar] = {}
    """If they had no retreat, what closed each neighbouring town."""


class ForcedMarch(_Ours, frozen=True, kw_only=True, tag="forced-march"):
    roll: int
    lost: bool


class Worn(_Ours, frozen=True, kw_only=True, tag="attrition"):
    steps: int
    left: int


class Attacked(Event, frozen=True, kw_only=True, tag="attack"):
    town: Town
    side: str
    attackers: int
    defenders: int
    approaches: tuple[Town, ...]
    overrun: bool


class Deployed(Event, frozen=True, kw_only=True, tag="deploy"):
    town: Town
    side: str
    counts: dict[Post, int]


class Revealed(Event, frozen=True, kw_only=True, tag="columns"):
    town: Town
    faces: tuple[Face, ...]


class Planned(Event, frozen=True, kw_only=True, tag="plan"):
    """A commander's battle plan has deployed for him or, if it has a motive, acted on that. He alone is told."""

    town: Town
    motive: Motive | None = None


class Manoeuvred(_Ours, frozen=True, kw_only=True, tag="manoeuvre"):
    town: Town
    face: Face
    """The block as the move leaves it."""
    deed: str
    column: Post


class Shot(Struct, frozen=True, forbid_unknown_fields=True):
    roll: int
    needs: int
    target: Face
    """The block that is fired at, as it was before the die."""
    unit: str = ""

    @property
    def hit(self) -> bool:
        return self.roll >= self.needs


class Fired(_Ours, frozen=True, kw_only=True, tag="fire"):
    town: Town
    face: Face
    way: str
    """The row of the table of hits that applies."""
    shots: tuple[Shot, ...]
    hits: int

    def redacted(self, reader: Seat) -> Self:
        hit_his = all(reader.knows_secrets_of(shot.target.army.side) for shot in self.shots)
        shots = self.shots if hit_his else tuple(replace(shot, unit="") for shot in self.shots)
        return replace(super().redacted(reader), shots=shots)

    def involves(self) -> tuple[str, ...]:
        return (*self.units, *(shot.unit for shot in self.shots if shot.unit))


class Routed(Event, frozen=True, kw_only=True, tag="rout"):
    town: Town
    side: str
    column: Post | None = None


class Won(Event, frozen=True, kw_only=True, tag="battle-won"):
    town: Town
    side: str


class Beaten(Event, frozen=True, kw_only=True, tag="beaten"):
    army: Army
    lost: int
    of: int


class CutOff(Event, frozen=True, kw_only=True, tag="supply"):
    town: Town
    army: Army
