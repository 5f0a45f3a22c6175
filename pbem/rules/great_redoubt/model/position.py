"""A battle as it is stored."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from pbem.board.hexmap import MapSpec
from pbem.rules.common.drill.troops import LaterTurn
from pbem.rules.common.drill.victory import Victory
from pbem.rules.great_redoubt.model.tables import FlankPlan, Positive, Tables
from pbem.rules.great_redoubt.model.units import Unit

Time = Annotated[
    str,
    Meta(
        pattern=r"^([01]?[0-9]|2[0-3]):[03]0$",
        description='a time in quotes, on the hour or half hour, such as "06:30"',
    ),
]
_TURN_MINUTES = 30


class Body(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A formation in the chain of command."""

    part_of: str = ""
    title: str = ""
    level: Literal["army", "wing", "corps", "division"] = "corps"
    flank: Literal["", "infantry", "cavalry"] = ""
    """Whether it may join the flank attack: as I Corps, or as a reserve cavalry corps."""


class Arrangements(Struct, kw_only=True, forbid_unknown_fields=True):
    """The ground and the leaders that the set-up options refer to."""

    french: list[str] = []
    """The hexes behind the French start line. If none is given, those on or beside where the French start."""
    north: list[str] = []
    wing_leader: str = ""
    flank_leader: str = ""


class Setting(Struct, kw_only=True, forbid_unknown_fields=True):
    """All that everyone knows."""

    title: str
    description: str
    start: Time
    turns: Positive
    umpired: bool
    map: MapSpec
    setup: Arrangements
    placement: dict[str, list[str]]
    """By side, the hexes where the scenario puts its units."""
    tables: Tables
    victory: Victory

    def clock(self, turn: int) -> str:
        hours, minutes = map(int, self.start.split(":"))
        hours, minutes = divmod(hours * 60 + minutes + (turn - 1) * _TURN_MINUTES, 60)
        return f"{hours % 24:02}:{minutes:02}"


class FlankMarch(Struct, kw_only=True, forbid_unknown_fields=True):
    """The French force that is marching round the flank."""

    plan: FlankPlan
    turn: LaterTurn | None = None
    """The turn from which it may enter; None in the view of anyone who may not know yet."""
    ready: bool = False


class Position(Struct, kw_only=True, forbid_unknown_fields=True):
    setting: Setting
    formations: dict[str, Body]
    units: list[Unit]
    flank: FlankMarch | None = None
    ended: bool = False
