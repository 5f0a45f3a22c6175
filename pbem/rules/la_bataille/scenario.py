"""Reading a scenario into a position, and writing a position back as a scenario."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from pbem.board.hexmap import MapSpec, map_faults
from pbem.engine.documents import convert, differences, merged, plain_data
from pbem.engine.place import Place
from pbem.engine.prose import listing
from pbem.engine.ruleset import Document
from pbem.errors import PbemError
from pbem.rules.drill.command import chain_faults
from pbem.rules.drill.scoring import Victory
from pbem.rules.la_bataille.facing import CORNER_FACING, formation_on, formations_of, reform, suits
from pbem.rules.la_bataille.ground import HEXSIDES, TERRAINS, Ground, ground_of
from pbem.rules.la_bataille.hidden import TYPICAL
from pbem.rules.la_bataille.position import Command, Position, Setting, Time
from pbem.rules.la_bataille.sequence import PHASE_NAMES
from pbem.rules.la_bataille.tables import Positive, Tables, standard_tables
from pbem.rules.la_bataille.units import SIDES, Arm, Formation, Unit, Weight

_LIGHT_CAVALRY_MOVE = 14


class _Scenario(Struct, kw_only=True):
    map: dict[str, Any]
    units: dict[str, Any]
    title: str = "Untitled"
    description: str = ""
    start: Time = "12:00"
    turns: Positive = 12
    turn: Positive = 1
    side: str = SIDES[0]
    phase: str = PHASE_NAMES[0]
    formations: dict[str, Any] = {}
    victory: dict[str, Any] = {}
    tables: dict[str, Any] = {}


def read_scenario(document: Document) -> tuple[Position, Place]:
    faults: list[str] = []
    top = convert(document, _Scenario, "", faults)
    if top is None:
        raise PbemError("The scenario has faults:", faults)
    spec = convert(top.map, MapSpec, "map", faults)
    tables = convert(merged(standard_tables(), top.tables), Tables, "tables", faults)
    victory = convert(top.victory, Victory, "victory", faults)
    commands = {name: convert(raw, Command, f"formations.{name}", faults) for name, raw in top.formations.items()}
    rows = (convert(_with_defaults(key, raw, spec), Unit, f"units.{key}", faults) for key, raw in top.units.items())
    units = [unit for unit in rows if unit]
    for key, value, known in (("side", top.side, SIDES), ("phase", top.phase, PHASE_NAMES)):
        faults += [f"{key}: should be {listing(known, 'or')}"] * (value not in known)
    faults += (ground_faults := list(map_faults(spec, TERRAINS, HEXSIDES, SIDES)) if spec else [])
    if not (spec and tables and victory) or ground_faults:
        raise PbemError("The scenario has faults:", faults)

    formations = {unit.command: Command() for unit in units if unit.command}
    formations |= {command.part_of: Command() for command in commands.values() if command and command.part_of}
    formations |= {name: command for name, command in commands.items() if command}
    setting = Setting(
        title=top.title,
        description=top.description,
        start=top.start,
        turns=top.turns,
        map=spec,
        tables=tables,
        victory=victory,
    )
    position = Position(setting=setting, formations=formations, units=units)
    _lay_out(position, given={key for key, raw in top.units.items() if isinstance(raw, dict) and "pile" in raw})
    if faults := faults + list(position_faults(position)):
        raise PbemError("The scenario has faults:", faults)
    return position, Place(top.turn, top.side, top.phase, paused=top.phase != PHASE_NAMES[0])


def _with_defaults(key: str, raw: object, spec: MapSpec | None) -> object:
    if not isinstance(raw, Mapping):
        return raw
    arm = Arm(raw["arm"]) if raw.get("arm") in list(Arm) else Arm.INFANTRY
    side = str(raw.get("side", SIDES[0]))
    row: Document = {"name": key, "side": side, "arm": arm, "nation": side, **TYPICAL[arm]}
    if arm is Arm.CAVALRY:
        light = raw.get("weight", Weight.LIGHT) == Weight.LIGHT
        row |= {"weight": Weight.LIGHT, "move": _LIGHT_CAVALRY_MOVE} if light else {}
    if arm is Arm.ARTILLERY:
        row["formation"] = Formation.UNLIMBERED if "at" in raw else Formation.LIMBERED
    if "at" not in raw and "fate" not in raw:
        depots = spec.depots.get(side, []) if spec else []
        row |= {"arrives": 1, "entry": depots[0] if depots else None}
    row["facing"] = 1 if raw.get("formation") in CORNER_FACING else 12
    row |= raw
    increments = row.get("increments", 0)
    return {"full": increments if isinstance(increments, int) else 0, **row, "id": key}


def _lay_out(position: Position, given: set[str]) -> None:
    """Stack units as they are listed, and let rough ground put them in general order."""
    ground = ground_of(position.setting)
    piles: Counter[str] = Counter()
    for unit in position.units:
        if unit.at and unit.at in ground.grid:
            unit.pile = unit.pile if unit.id in given else piles[unit.at]
            piles[unit.at] += 1
            take_ground(ground, unit)


def take_ground(ground: Ground, unit: Unit) -> None:
    if ground.is_rough(unit.hex) and unit.formation is not Formation.GENERAL:
        formation = formation_on(unit, unit.formation, rough=True, on_road=ground.has_road(unit.hex))
        if formation is not unit.formation:
            reform(unit, formation)


def position_faults(position: Position) -> Iterator[str]:
    """What would make a position meaningless. Stacking is judged apart, since a case may break it."""
    setting = position.setting
    ground = ground_of(setting)
    yield from setting.tables.faults()
    yield from setting.victory.faults(ground.grid, SIDES)
    yield from chain_faults(position.formations, position.units)
    for unit in position.units:
        if unit.follows and not any(u.id == unit.follows and u.side == unit.side for u in position.units):
            yield f"units.{unit.id}.follows: there is no such unit on its side"
        yield from (f"units.{unit.id}{fault}" for fault in _unit_faults(ground, unit))


def _unit_faults(ground: Ground, unit: Unit) -> Iterator[str]:
    grid = ground.grid
    if unit.side not in SIDES:
        yield f".side: should be {listing(SIDES, 'or')}"
    marks = unit.marks
    hexes = [unit.at, unit.entry, marks.charging, *marks.trail, *(unit.march.goals if unit.march else ())]
    yield from (
        f": {name} is not on the map ({grid.extent})" for name in hexes if name is not None and name not in grid
    )
    if unit.march and not {unit.march.formation, unit.march.deploy} <= {None, *Formation}:
        yield ".march: names an unknown formation"
    if unit.at and unit.fate:
        yield ": is on the map and has a fate"
    if unit.expected and not (unit.entry in grid and grid.on_edge(unit.entry or "")):
        yield ": needs a hex (at), or an entry on the edge of the map"
    if unit.expected and unit.formation in (Formation.UNLIMBERED, Formation.CARRE):
        yield f".formation: cannot arrive {unit.formation}"
    if unit.is_leader:
        return
    if unit.formation not in formations_of(unit):
        yield f".formation: should be {listing(formations_of(unit), 'or')}"
    if not suits(unit.formation, unit.facing):
        kind = "a corner (an odd hour)" if unit.formation in CORNER_FACING else "a hexside (an even hour)"
        yield f".facing: {unit.formation} faces {kind}"
    if not (0 if unit.fate else 1) <= unit.increments <= unit.full:
        yield f".increments: should be from 1 to its full strength of {unit.full}"
    if unit.in_carre and unit.order != "good":
        yield f".order: a {unit.order} unit cannot be in carre"


def write_scenario(position: Position, place: Place) -> Document:
    setting = position.setting
    units = {}
    for unit in position.units:
        row = {key: value for key, value in plain_data(unit).items() if value is not None}
        essentials = {key: row[key] for key in ("side", "arm", "at", "fate", "formation", "increments") if key in row}
        default = convert(_with_defaults(unit.id, essentials, setting.map), Unit, "", [])
        units[unit.id] = essentials | differences(row, plain_data(default) | {"pile": None})
    return {
        **differences(plain_data(setting), {"tables": standard_tables()}),
        "turn": place.turn,
        "side": place.side,
        "phase": place.phase,
        "formations": plain_data(position.formations),
        "units": units,
    }
