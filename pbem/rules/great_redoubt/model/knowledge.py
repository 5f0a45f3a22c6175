"""What a reader knows of a battle (roster, and the umpired game), and a position imagined from that."""

from copy import deepcopy
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from pbem.engine.place import Place
from pbem.engine.seats import UMPIRE, Piece, Seat
from pbem.rules.common.drill.command import chain_of_command
from pbem.rules.common.drill.troops import SeenTroops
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


class Sighting(SeenTroops, frozen=True, kw_only=True):
    """What a reader knows of a unit that he does not command."""

    formation: Formation
    order: State
    fate: Fate | None
    reaction: bool

    # Known only to its own side
    command: str = ""
    wing: str = ""
    flanking: bool = False

    # Known only if the game is not umpired
    due: int | None = None
    losses: int | None = None


_SEEN_BY_ALL = (*SeenTroops.__struct_fields__, "formation", "order", "fate", "reaction")
_SEEN_BY_FRIENDS = (*_SEEN_BY_ALL, "command", "wing", "flanking")


class Knowledge(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    setting: Setting
    formations: dict[str, Body]
    units: list[Unit]
    """The units that the reader knows in full."""
    sightings: list[Sighting]
    flank: FlankMarch | None
    score: dict[str, dict[str, int]] | None


def seen_fields(setting: Setting) -> tuple[str, ...]:
    """The names of the fields of a unit that its enemy sees."""
    return _SEEN_BY_ALL if setting.umpired else (*_SEEN_BY_ALL, "due")


def known_to(position: Position, reader: Seat) -> Knowledge:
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
    """A unit that looks like a sighting, with typical values for what is hidden."""
    fields = {name: value for name, value in asdict(seen).items() if name != "losses"} | TYPICAL[seen.arm]
    unit = Unit(**fields)
    unit.full = unit.morale
    unit.morale = min(unit.full, max(unit.full - (seen.losses or 0), 1))
    return unit


def imagine(known: Knowledge) -> Position:
    """A position made from what is known. It shares the setting but for the hexsides, as a bridge may be destroyed."""
    spec = replace(known.setting.map, hexsides=deepcopy(known.setting.map.hexsides))
    units = [unit.duplicate() for unit in known.units]
    return Position(
        setting=replace(known.setting, map=spec),
        formations=known.formations,
        units=[*units, *map(stand_in, known.sightings)],
        flank=known.flank and replace(known.flank),
    )


def pieces_in(known: Knowledge, place: Place) -> list[Piece]:
    def piece(unit: Unit | Sighting) -> Piece:
        states = () if unit.arm is Arm.LEADER else (unit.formation.value, unit.order.value)
        absence = f"is out of play ({unit.fate})" if unit.fate else ""
        if isinstance(unit, Unit) and unit.expected and (unit.arrives or 0) > place.turn:
            absence = f"does not arrive until turn {unit.arrives}"
        groups = chain_of_command(known.formations, unit.command)
        return Piece(unit.id, unit.name, unit.side, unit.at, groups, states, absence)

    return [*map(piece, known.units), *map(piece, known.sightings)]
