"""Reading a scenario into a position, and writing a position back as a scenario."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import Any, get_args

from msgspec import UNSET, field
from msgspec.structs import replace

from pbem.engine.documents.faults import Faults
from pbem.engine.documents.tables import differences, plain_data
from pbem.engine.place import Place
from pbem.engine.prose import listing
from pbem.engine.ruleset import Document
from pbem.engine.scenario import Heading, Turn, read_heading, unit_rows
from pbem.rules.common.drill.command import chain_faults
from pbem.rules.common.drill.orders import Side
from pbem.rules.common.drill.scenario import unit_faults
from pbem.rules.common.drill.victory import Victory
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.hex.scenario import off_map, read_map
from pbem.rules.la_bataille.formation.formations import (
    CORNER_FACING,
    formation_on,
    formations_of,
    least_for_two_hexes,
    reform,
    suits,
)
from pbem.rules.la_bataille.formation.fronts import wing_hex
from pbem.rules.la_bataille.model.ground import Ground, ground_of
from pbem.rules.la_bataille.model.knowledge import TYPICAL
from pbem.rules.la_bataille.model.options import PREMIER
from pbem.rules.la_bataille.model.position import Command, Position, Setting, Time
from pbem.rules.la_bataille.model.tables import Tables, standard_tables
from pbem.rules.la_bataille.model.units import PREMIER_FIELDS, SIDES, Formation, Unit, Weight
from pbem.rules.la_bataille.turn.sequence import PHASE_NAMES

_LIGHT_CAVALRY_MOVE = 14
_CARBINES = 2
"""The usual fire of cavalry that skirmishes."""
_JUDGED_BY = {
    "arm": ("formation", "facing", "order", "increments", "morale", "wing"),
    "at": ("formation", "wing"),
    "facing": ("wing",),
    "formation": ("facing", "wing"),
    "full": ("increments", "morale"),
    "weight": ("formation",),
}


class _Scenario(Heading, kw_only=True):
    start: Time = "12:00"
    turns: Turn = 12
    formations: dict[str, Command] = {}
    victory: Victory = field(default_factory=Victory)


def read_scenario(document: Document, options: Collection[str], faults: Faults) -> tuple[Position, Place]:
    top = read_heading(document, _Scenario, faults)
    top.keep_to(SIDES, PHASE_NAMES, faults)
    tables = top.read_tables(Tables, standard_tables(), faults)
    if PREMIER.name not in options:
        tables = replace(tables, premier=None)
    spec = read_map(top.map, tables.terrains(), tables.kinds_of_hexside(), SIDES, faults)
    setting = Setting(
        title=top.title,
        description=top.description,
        start=top.start,
        turns=top.turns,
        map=spec,
        tables=tables,
        victory=top.victory,
    )
    units = top.read_units(Unit, partial(_usual, setting), _JUDGED_BY, faults)
    if not tables.premier:
        units = [replace(unit, **dict.fromkeys(PREMIER_FIELDS, UNSET)) for unit in units]
    named = [*(unit.command for unit in units), *(command.part_of for command in top.formations.values())]
    formations = {name: Command() for name in named if name} | top.formations
    position = Position(setting=setting, formations=formations, units=units)
    _lay_out(position, given={unit.id for unit in units if "pile" in top.units[unit.id]})
    faults.add(position_faults(position))
    phase = top.phase or PHASE_NAMES[0]
    return position, Place(top.turn or 1, top.side or SIDES[0], phase, paused=phase != PHASE_NAMES[0])


def _usual(setting: Setting, key: str, raw: Mapping[str, Any]) -> Document:
    """The values that a unit's fields have if the scenario leaves them out."""
    arm = Arm(raw["arm"]) if raw.get("arm") in list(Arm) else Arm.INFANTRY
    side = str(raw.get("side", SIDES[0]))
    row: Document = {"name": key, "side": side, "arm": arm, "nation": side, **TYPICAL[arm]}
    if arm is Arm.CAVALRY:
        light = raw.get("weight", Weight.LIGHT) == Weight.LIGHT
        row |= {"weight": Weight.LIGHT, "move": _LIGHT_CAVALRY_MOVE} if light else {}
    if setting.tables.premier:
        if raw.get("formation") == Formation.SKIRMISH:
            row["skirmishes"] = True
        if arm is Arm.CAVALRY and raw.get("skirmishes", row.get("skirmishes")):
            row["fire"] = _CARBINES
    if arm is Arm.ARTILLERY:
        row["formation"] = Formation.UNLIMBERED if "at" in raw else Formation.LIMBERED
    if "at" not in raw and "fate" not in raw:
        row |= {"arrives": 1, "entry": next(iter(setting.map.depots.get(side, ())), None)}
    row["facing"] = 1 if raw.get("formation") in CORNER_FACING else 12
    return row | {"full": raw.get("increments", row.get("increments", 0))}


def _lay_out(position: Position, given: set[str]) -> None:
    """Stack units as they are listed, and let rough ground put them in general order."""
    ground = ground_of(position.setting)
    piles: Counter[str] = Counter()
    for unit in position.units:
        if unit.at and unit.at in ground.grid:
            unit.pile = unit.pile if unit.id in given else max(piles[name] for name in unit.hexes)
            piles.update(unit.hexes)
            take_ground(ground, unit)


def take_ground(ground: Ground, unit: Unit) -> None:
    """Put a unit that stands in rough ground into general order, if its formation cannot be kept there."""
    if ground.is_rough(unit.hex) and unit.formation is not Formation.GENERAL:
        formation = formation_on(unit, unit.formation, rough=True, on_road=ground.has_road(unit.hex))
        if formation is not unit.formation:
            reform(unit, formation)


def position_faults(position: Position) -> Iterator[str]:
    """The faults that make a position meaningless. Stacking is judged apart, since a case may break it."""
    setting = position.setting
    ground = ground_of(setting)
    yield from setting.tables.faults()
    yield from setting.victory.faults(ground.grid, SIDES)
    yield from chain_faults(position.formations, position.units, ground.grid, SIDES)
    sides = {unit.id: unit.side for unit in position.units}
    for unit in position.units:
        if unit.follows and sides.get(unit.follows) != unit.side:
            yield f"units.{unit.id}.follows: there is no such unit on its side"
        yield from (f"units.{unit.id}{fault}" for fault in _unit_faults(ground, unit))
        if unit.wing:
            yield from (f"units.{unit.id}{fault}" for fault in wing_faults(setting, ground, unit))


def _unit_faults(ground: Ground, unit: Unit) -> Iterator[str]:
    grid, marks = ground.grid, unit.marks
    yield from unit_faults(grid, unit, SIDES, Formation)
    yield from off_map(grid, ".marks", marks.charging, marks.assaulting, *marks.trail, *marks.fired_at)
    if unit.expected and unit.entry is None:
        yield ".at: needs a hex, or else an entry on the edge of the map"
    elif unit.expected and unit.entry in grid and not grid.on_edge(unit.entry or ""):
        yield f".entry: {unit.entry} is not on the edge of the map"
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


def wing_faults(setting: Setting, ground: Ground, unit: Unit) -> list[str]:
    """The fault of a unit's second hex, if it has one that it cannot have (premier-long-line)."""
    grid, wing = ground.grid, unit.wing
    if not wing or (unit.at and unit.at not in grid):
        return []
    if wing not in grid:
        return off_map(grid, ".wing", wing)
    least = least_for_two_hexes(setting.tables.premier, unit, unit.formation)
    if not unit.at or least is None or unit.routed:
        return [".wing: only a line or skirmishers on the map, and not routed, can stand in two hexes"]
    if unit.increments < least:
        return [f".wing: it needs {least} inc to stand in two hexes, and has {unit.increments}"]
    beside = [name for side in get_args(Side) if (name := wing_hex(grid, unit.at, unit.facing, side))]
    if beside and wing not in beside:
        return [f".wing: should be {listing(beside, 'or')}, beside {unit.at} as it faces {unit.facing}"]
    if not beside or not ground.joins(unit.at, wing, unit.arm):
        return [f".wing: it cannot reach {wing} from {unit.at}"]
    if unit.formation is Formation.LINE and ground.is_rough(wing):
        return [f".wing: a line cannot stand in the {ground.terrain(wing)} at {wing}"]
    return []


def write_scenario(position: Position, place: Place) -> Document:
    setting = position.setting
    essentials = ("side", "arm", "at", "fate", "formation", "increments", "pile", "skirmishes")
    units = unit_rows(position.units, partial(_usual, setting), essentials)
    return {
        **differences(plain_data(setting), {"tables": standard_tables()}),
        "turn": place.turn,
        "side": place.side,
        "phase": place.phase,
        "formations": plain_data(position.formations),
        "units": units,
    }
