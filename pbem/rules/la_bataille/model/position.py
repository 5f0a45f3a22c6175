"""A battle as it is stored: its frozen setting, its units and its score."""

from typing import Annotated

from msgspec import Meta, Struct

from pbem.board.hexmap import MapSpec
from pbem.rules.common.drill import command
from pbem.rules.common.drill.victory import Victory
from pbem.rules.la_bataille.model.tables import Positive, Tables
from pbem.rules.la_bataille.model.units import Unit, Value

TURN_MINUTES = 20
TURNS_AN_HOUR = 60 // TURN_MINUTES
Time = Annotated[
    str,
    Meta(
        pattern=r"^([01]?[0-9]|2[0-3]):[024]0$",
        description='a time in quotes, on the hour or at 20 or 40 past, such as "14:20"',
    ),
]


class Command(Struct, kw_only=True, forbid_unknown_fields=True):
    """A formation: a brigade, a division or a corps."""

    part_of: str = ""
    thresholds: list[Positive] = []
    level: Value = 0


class Setting(Struct, kw_only=True, forbid_unknown_fields=True):
    """All that both sides know."""

    title: str
    description: str
    start: Time
    turns: Positive
    map: MapSpec
    tables: Tables
    victory: Victory

    def minutes(self, turn: int) -> int:
        hours, minutes = self.start.split(":")
        return int(hours) * 60 + int(minutes) + (turn - 1) * TURN_MINUTES

    def clock(self, turn: int) -> str:
        hours, minutes = divmod(self.minutes(turn), 60)
        return f"{hours % 24:02}:{minutes:02}"


class Position(Struct, kw_only=True, forbid_unknown_fields=True):
    setting: Setting
    formations: dict[str, Command]
    units: list[Unit]


def chain_of_command(formations: dict[str, Command], unit: Unit) -> tuple[str, ...]:
    """The formations that a unit belongs to, smallest first."""
    return command.chain_of_command(formations, unit.command)
