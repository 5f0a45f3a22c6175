"""Reading a scenario into a position, and writing a position back as a scenario."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from msgspec import Struct

from pbem.board.facing import is_hexside
from pbem.board.hexmap import MapSpec, map_faults
from pbem.engine.dice import NoDice
from pbem.engine.documents import convert, differences, merged, plain_data
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.prose import listing
from pbem.engine.ruleset import Document
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.drill.command import chain_faults
from pbem.rules.drill.scoring import Victory
from pbem.rules.great_redoubt.field import Field
from pbem.rules.great_redoubt.ground import HEXSIDES
from pbem.rules.great_redoubt.hidden import TYPICAL
from pbem.rules.great_redoubt.options import UMPIRED
from pbem.rules.great_redoubt.orders import ENTRY, SET_UP
from pbem.rules.great_redoubt.position import Arrangements, Body, FlankMarch, Position, Setting, Time
from pbem.rules.great_redoubt.sequence import PHASE_NAMES, opening
from pbem.rules.great_redoubt.setting_up import form_wings
from pbem.rules.great_redoubt.tables import Positive, Tables, standard_tables
from pbem.rules.great_redoubt.units import FORMATIONS_OF, FRENCH, SIDES, Arm, Formation, State, Unit

_MAY_RETURN = ("barclay", "bagration", "murat", "davout")


class _Scenario(Struct, kw_only=True):
    map: dict[str, Any]
    units: dict[str, Any]
    numbering: dict[str, Any] | None = None
    title: str = "Untitled"
    description: str = ""
    start: Time = "06:00"
    turns: Positive = 24
    turn: Positive = 1
    side: str | None = None
    phase: str | None = None
    formations: dict[str, Body] = {}
    setup: dict[str, Any] = {}
    placement: dict[str, list[str]] | None = None
    flank: FlankMarch | None = None
    victory: dict[str, Any] = {}
    tables: dict[str, Any] = {}


def _with_defaults(key: str, raw: object) -> object:
    if not isinstance(raw, Mapping):
        return raw
    arm = Arm(raw["arm"]) if raw.get("arm") in list(Arm) else Arm.INFANTRY
    side, name = str(raw.get("side", FRENCH)), str(raw.get("name", key))
    row: Document = {"name": name, "side": side, "arm": arm, "nation": side, **TYPICAL[arm]}
    row["returns"] = arm is Arm.LEADER and any(fold(name).endswith(leader) for leader in _MAY_RETURN)
    if arm is Arm.ARTILLERY:
        row["formation"] = Formation.UNLIMBERED if "at" in raw else Formation.LIMBERED
    row |= raw
    if isinstance(fire := row.get("fire"), str) and re.fullmatch(r"[0-9]{1,3}(-[0-9]{1,3}){2}", fire):  # as printed
        row["fire"] = [int(factors) for factors in fire.split("-")]
    return {"full": row["morale"] if isinstance(row.get("morale"), int) else 0, **row, "id": key}


def _leader(units: list[Unit], given: str, name: str) -> str:
    return given or next((u.id for u in units if u.is_leader and u.side == FRENCH and fold(u.name).endswith(name)), "")


def read_scenario(document: Document, options: Collection[str]) -> tuple[Position, Place]:
    faults: list[str] = []
    top = convert(document, _Scenario, "", faults)
    if top is None:
        raise PbemError("The scenario has faults:", faults)
    spec = convert(top.map | ({"numbering": top.numbering} if top.numbering else {}), MapSpec, "map", faults)
    tables = convert(merged(standard_tables(), top.tables), Tables, "tables", faults)
    victory, setup = convert(top.victory, Victory, "victory", faults), convert(top.setup, Arrangements, "setup", faults)
    rows = (convert(_with_defaults(key, raw), Unit, f"units.{key}", faults) for key, raw in top.units.items())
    units = [unit for unit in rows if unit]
    for key, value, known in (("side", top.side, SIDES), ("phase", top.phase, PHASE_NAMES)):
        faults += [f"{key}: should be {listing(known, 'or')}"] * (value not in (None, *known))
    faults += map_faults(spec, tables.movement.terrain, HEXSIDES, SIDES) if spec and tables else ()
    if faults or not (spec and tables and victory and setup):
        raise PbemError("The scenario has faults:", faults)

    setup.wing_leader = _leader(units, setup.wing_leader, "eugene")
    setup.flank_leader = _leader(units, setup.flank_leader, "davout")
    for unit in (unit for unit in units if unit.expected and not (unit.entry or unit.flanking)):
        unit.entry = next(iter(spec.depots.get(unit.side, ())), None)
    named = [*(unit.command for unit in units), *(body.part_of for body in top.formations.values())]
    setting = Setting(
        title=top.title,
        description=top.description,
        start=top.start,
        turns=top.turns,
        umpired=UMPIRED in options,
        map=spec,
        setup=setup,
        placement=top.placement or {side: sorted({u.at for u in units if u.at and u.side == side}) for side in SIDES},
        tables=tables,
        victory=victory,
    )
    formations = {name: Body() for name in named if name} | top.formations
    position = Position(setting=setting, formations=formations, units=units, flank=top.flank)
    if faults := list(position_faults(position)):
        raise PbemError("The scenario has faults:", faults)
    place = opening(options, top.turn)
    if top.side or top.phase:  # as in a case, which begins after the set-up
        place = Place(top.turn, top.side or FRENCH, top.phase or ENTRY, paused=top.phase not in (None, SET_UP, ENTRY))
    _lay_out(Field(position, Play(place, (), (), options, NoDice())))
    return position, place


def _lay_out(field: Field) -> None:
    for unit in field.position.units:
        if unit.at:
            unit.formation = field.formation_at(unit, unit.formation, unit.at, field.ground.has_road(unit.at))
    if flank := field.position.flank:
        flank.ready = (flank.turn or 0) <= field.play.place.turn
    if field.play.place.phase != SET_UP and not any(unit.wing for unit in field.position.units):
        form_wings(field)


def position_faults(position: Position) -> Iterator[str]:
    """What would make a position meaningless. Stacking is judged apart, since a case may break it."""
    setting, grid = position.setting, position.setting.map.grid()
    yield from setting.victory.faults(grid, SIDES)
    yield from chain_faults(position.formations, position.units)
    areas = {"setup.french": setting.setup.french, "setup.north": setting.setup.north}
    areas |= {f"placement.{side}": hexes for side, hexes in setting.placement.items()}
    for place, entries in areas.items():
        corners = (corner for entry in entries for corner in entry.split(".."))
        yield from (f"{place}: {corner} is not on the map ({grid.extent})" for corner in corners if corner not in grid)
    known = {unit.id for unit in position.units}
    for unit in position.units:
        hexes = [unit.at, unit.entry, *(unit.march.goals if unit.march else ())]
        formations = {unit.march.formation, unit.march.deploy} if unit.march else set()
        faults = {
            f".side: should be {listing(SIDES, 'or')}": unit.side not in SIDES,
            f": names a hex that is not on the map ({grid.extent})": any(
                h is not None and h not in grid for h in hexes
            ),
            ": is on the map and has a fate": unit.at and unit.fate,
            ": needs a hex (at), or an entry": unit.expected and not (unit.entry or (unit.flanking and position.flank)),
            ": needs the hex where he fell (entry)": unit.is_leader and unit.due and not unit.entry,
            f".formation: should be {listing(FORMATIONS_OF[unit.arm], 'or')}": unit.formation
            not in FORMATIONS_OF[unit.arm],
            ".facing: should be a hexside (an even hour)": not is_hexside(unit.facing),
            f".morale: should be from 1 to {unit.full}": not (
                unit.is_leader or unit.fate or 1 <= unit.morale <= unit.full
            ),
            ".order: only guns are captured": unit.order is State.CAPTURED and not unit.is_guns,
            ": follows, or is in the wing of, no known unit": not {unit.follows or "", unit.wing} <= {"", *known},
            ".march: names an unknown formation": not formations <= {None, *Formation},
        }
        yield from (f"units.{unit.id}{fault}" for fault, applies in faults.items() if applies)


def ground_faults(position: Position) -> Iterator[str]:
    """What a case may ignore, but a game may not."""
    field = Field(position, Play(Place(1, FRENCH, ENTRY), (), (), (), NoDice()))
    for unit in (unit for side in SIDES for unit in field.on_map(side)):
        if other := field.rival(unit, unit.hex) or next(iter(field.foes(unit.hex, unit.side)), None):
            yield f"{unit.hex} holds both {unit.name} and {other.name}"
    if any(body.flank for body in position.formations.values()):
        entries = (name for hexes in position.setting.tables.flank.hexes.values() for name in hexes)
        yield from (f"tables.flank.hexes: {name} is not on the map" for name in entries if name not in field.grid)


def write_scenario(position: Position, place: Place) -> Document:
    units = {}
    for unit in position.units:
        row = differences(plain_data(unit), {})
        essentials = {key: row[key] for key in ("name", "side", "arm", "at", "formation", "morale") if key in row}
        default = convert(_with_defaults(unit.id, essentials), Unit, "", [])
        units[unit.id] = essentials | differences(row, plain_data(default))
    setting = differences(
        plain_data(position.setting), {"tables": standard_tables(), "umpired": position.setting.umpired}
    )
    return {
        **setting,
        **{key: getattr(place, key) for key in ("turn", "side", "phase")},
        **differences(plain_data({"formations": position.formations, "flank": position.flank}), {}),
        "units": units,
    }
