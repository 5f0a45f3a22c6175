"""What a reader knows of a battle (roster, and the umpired game), and a position imagined from that."""

from copy import deepcopy
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from pbem.board.hexes import Hex
from pbem.engine.seats import UMPIRE, Piece, Seat
from pbem.rules.common.drill.command import chain_of_command
from pbem.rules.common.hex.counters import Arm
from pbem.rules.great_redoubt.model.position import Body, FlankMarch, Position, Setting
from pbem.rules.great_redoubt.model.units import FRENCH, SIDES, Fate, Formation, State, Unit
from pbem.rules.great_redoubt.turn.victory import score

TYPICAL: dict[Arm, dict[str, Any]] = {
    Arm.INFANTRY: {"move": 4, "fire": 4, "melee": 4, "morale": 8},
    Arm.CAVALRY: {"move": 7, "melee": 4, "morale": 8},
    Arm.ARTILLERY: {"move": 4, "fire": (5, 3, 2), "melee": 1, "morale": 7},
    Arm.LEADER: {"move": 8, "bonus": 1},
}
"""A scenario's defaults, and the stand-ins for hidden values."""


class Sighting(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A unit that the reader does not command."""

    id: str
    name: str
    side: str
    arm: Arm
    nation: str
    at: Hex | None
    facing: int
    formation: Formation
    order: State
    fate: Fate | None
    reaction: bool
    command: str = ""
    """This and the next two are known to its own side."""
    wing: str = ""
    flanking: bool = False
    due: int | None = None
    """This and the next are known only if the game is not umpired."""
    losses: int | None = None


_SEEN_BY_ALL = Sighting.__struct_fields__[: Sighting.__struct_fields__.index("command")]
_SEEN_BY_FRIENDS = (*_SEEN_BY_ALL, "command", "wing", "flanking")


class Knowledge(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    setting: Setting
    formations: dict[str, Body]
    units: list[Unit]
    """Those that the reader knows in full."""
    sightings: list[Sighting]
    flank: FlankMarch | None
    score: dict[str, dict[str, int]] | None


def seen_fields(setting: Setting) -> tuple[str, ...]:
    return _SEEN_BY_ALL if setting.umpired else (*_SEEN_BY_ALL, "due")


def know(position: Position, reader: Seat) -> Knowledge:
    setting = position.setting
    secret = setting.umpired and reader.name != UMPIRE.name
    units, sightings, his = [], [], set(reader.units)
    for unit in position.units:
        friendly = reader.knows_secrets_of(unit.side)
        if unit.id in his or (friendly and not secret):  # gr-subordinate
            units.append(replace(unit, due=None) if secret else unit)  # gr-wounded, gr-captured
        elif friendly or not unit.expected:
            seen = {name: getattr(unit, name) for name in (_SEEN_BY_FRIENDS if friendly else seen_fields(setting))}
            sightings.append(Sighting(**seen, losses=None if secret else unit.full - unit.morale))
    flank = position.flank
    if flank and secret and not (flank.ready and reader.side == FRENCH):  # gr-secret-entry
        flank = FlankMarch(plan=flank.plan)
    commands = {unit.command for unit in units} | {seen.command for seen in sightings}
    bodies = {name for command in commands for name in chain_of_command(position.formations, command)}
    counting = secret and not position.ended  # gr-secret-points
    return Knowledge(
        setting=replace(setting, victory=replace(setting.victory, awarded={})) if counting else setting,
        formations={name: body for name, body in position.formations.items() if name in bodies},
        units=units,
        sightings=sightings,
        flank=flank,
        score=None if counting else {side: score(position, side) for side in SIDES},
    )


def stand_in(seen: Sighting) -> Unit:
    fields = {name: value for name, value in asdict(seen).items() if name != "losses"} | TYPICAL[seen.arm]
    unit = Unit(**fields)
    unit.full = unit.morale
    unit.morale = min(unit.full, max(unit.full - (seen.losses or 0), 1))
    return unit


def imagine(known: Knowledge) -> Position:
    """A rehearsal may destroy a bridge, so the hexsides are copied; the rest of the setting is shared."""
    spec = replace(known.setting.map, hexsides=deepcopy(known.setting.map.hexsides))
    units = [replace(unit, marks=replace(unit.marks, done=[*unit.marks.done])) for unit in known.units]
    return Position(
        setting=replace(known.setting, map=spec),
        formations=known.formations,
        units=[*units, *map(stand_in, known.sightings)],
        flank=known.flank and replace(known.flank),
    )


def pieces(known: Knowledge, turn: int) -> list[Piece]:
    def piece(unit: Unit | Sighting) -> Piece:
        states = () if unit.arm is Arm.LEADER else (unit.formation.value, unit.order.value)
        absence = f"is out of play ({unit.fate})" if unit.fate else ""
        if isinstance(unit, Unit) and unit.expected and (unit.arrives or 0) > turn:
            absence = f"does not arrive until turn {unit.arrives}"
        groups = chain_of_command(known.formations, unit.command)
        return Piece(unit.id, unit.name, unit.side, unit.at, groups, states, absence)

    return [*map(piece, known.units), *map(piece, known.sightings)]
