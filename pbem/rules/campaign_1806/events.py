"""What only 1806 brings about."""

from enum import StrEnum

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.engine.events import Event, UnitEvent
from pbem.engine.modifiers import Modifier
from pbem.rules.campaign_1806.position import Hit
from pbem.rules.common.hex.counters import Arm


class Commanded(UnitEvent, frozen=True, kw_only=True, tag="command"):
    officers: tuple[str, ...]


class Initiative(UnitEvent, frozen=True, kw_only=True, tag="initiative"):
    roll: int
    needs: int
    passed: bool
    demoralised: bool = False
    """Whether its corps' losses have changed what it needs. It is left out in version 1."""


class Sighting(Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    name: str
    arm: Arm
    strength: int


class Revealed(Event, frozen=True, kw_only=True, tag="revealed"):
    side: str
    at: Hex
    units: tuple[Sighting, ...]

    def involves(self) -> tuple[str, ...]:
        return tuple(seen.id for seen in self.units)


class Bombarded(Event, frozen=True, kw_only=True, tag="bombard"):
    guns: tuple[str, ...]
    origins: tuple[Hex, ...]
    target: Hex
    strength: int
    shifts: tuple[Modifier, ...]
    column: str | None
    """The column; None if the shifts took it off the table, and then there is no roll."""
    roll: int | None
    result: Hit
    lost: int
    victims: tuple[str, ...] = ()
    """The ids of the units that are lost. They are left out in version 1."""

    def involves(self) -> tuple[str, ...]:
        return self.guns + self.victims


class Urge(StrEnum):
    FREE = "free"
    NOBODY = "nobody"
    MUST = "must"


class Impetus(Event, frozen=True, kw_only=True, tag="impetus"):
    roll: int
    result: Urge


class Reorganised(UnitEvent, frozen=True, kw_only=True, tag="reorganised"):
    at: Hex
    strength: int
