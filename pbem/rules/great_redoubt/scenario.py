"""Reading a scenario into a position, and writing a position back as a scenario."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from pbem.board.facing import is_hexside
from pbem.engine.documents.faults import Faults, not_among
from pbem.engine.documents.tables import differences, plain_data
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.prose import listing
from pbem.engine.ruleset import Document
from pbem.engine.scenario import Heading, Turn, read_heading, unit_rows
from pbem.notation.text import fold, suggestion
from pbem.rules.common.drill.command import chain_faults
from pbem.rules.common.drill.scenario import unit_faults
from pbem.rules.common.drill.victory import Victory
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.hex.scenario import area_faults, off_map, on_the_map, read_map
from pbem.rules.great_redoubt.command.wings import form_wings
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.ground import HEXSIDES
from pbem.rules.great_redoubt.model.knowledge import TYPICAL
from pbem.rules.great_redoubt.model.options import UMPIRED
from pbem.rules.great_redoubt.model.orders import ENTRY, SET_UP
from pbem.rules.great_redoubt.model.position import Arrangements, Body, FlankMarch, Position, Setting, Time
from pbem.rules.great_redoubt.model.tables import Tables, standard_tables
from pbem.rules.great_redoubt.model.units import FORMATIONS_OF, FRENCH, SIDES, Formation, State, Unit
from pbem.rules.great_redoubt.turn.sequence import PHASE_NAMES, first_place

_MAY_RETURN = ("barclay", "bagration", "murat", "davout")
_JUDGED_BY = {
    "arm": ("formation", "facing", "order", "morale"),
    "at": ("formation",),
    "formation": ("facing",),
    "full": ("morale",),
}


class _Scenario(Heading, kw_only=True):
    start: Time = "06:00"
    turns: Turn = 24
    formations: dict[str, Body] = {}
    setup: Arrangements = msgspec.field(default_factory=Arrangements)
    placement: dict[str, list[str]] | None = None
    flank: FlankMarch | None = None
    victory: Victory = msgspec.field(default_factory=Victory)


def _usual(key: str, raw: Mapping[str, Any]) -> Document:
    """The values that a unit's fields have if the scenario leaves them out."""
    arm = Arm(raw["arm"]) if raw.get("arm") in list(Arm) else Arm.INFANTRY
    side, name = str(raw.get("side", FRENCH)), str(raw.get("name", key))
    row: Document = {"name": name, "side": side, "arm": arm, "nation": side, **TYPICAL[arm]}
    row["returns"] = arm is Arm.LEADER and any(fold(name).endswith(leader) for leader in _MAY_RETURN)
    if arm is Arm.ARTILLERY:
        row["formation"] = Formation.UNLIMBERED if "at" in raw else Formation.LIMBERED
    return row | {"full": raw.get("morale", row.get("morale", 0))}


def _fire_by_range(raw: object) -> object:
    """A unit's row with its fire as a list, if that is written as a battery's is printed: 5-3-2."""
    if isinstance(raw, dict) and re.fullmatch(r"[0-9]{1,3}(-[0-9]{1,3}){2}", fire := str(raw.get("fire"))):
        return raw | {"fire": [int(factors) for factors in fire.split("-")]}
    return raw


def _leader(units: list[Unit], given: str, name: str) -> str:
    """The id that is given, or else that of the French leader with this name; empty if there is none."""
    return given or next((u.id for u in units if u.is_leader and u.side == FRENCH and fold(u.name).endswith(name)), "")


def read_scenario(document: Document, version: int, options: Collection[str], faults: Faults) -> tuple[Position, Place]:
    top = read_heading(document, _Scenario, faults)
    top.keep_to(SIDES, PHASE_NAMES, faults)
    tables, setup = top.read_tables(Tables, standard_tables(), faults), top.setup
    spec = read_map(top.map, tables.movement.terrain, HEXSIDES, SIDES, faults)
    top.units = {key: _fire_by_range(raw) for key, raw in top.units.items()}
    units = top.read_units(Unit, _usual, _JUDGED_BY, faults)
    setup.wing_leader = _leader(units, setup.wing_leader, "eugene")
    setup.flank_leader = _leader(units, setup.flank_leader, "davout")
    for unit in (unit for unit in units if unit.expected and not (unit.entry or unit.flanking)):
        unit.entry = next(iter(spec.depots.get(unit.side, ())), None)
    on_map = on_the_map(units, spec.grid(), SIDES)
    named = [*(unit.command for unit in units), *(body.part_of for body in top.formations.values())]
    setting = Setting(
        title=top.title,
        description=top.description,
        start=top.start,
        turns=top.turns,
        umpired=UMPIRED in options,
        map=spec,
        setup=setup,
        placement=top.placement or {side: sorted({u.at for u in on_map if u.at and u.side == side}) for side in SIDES},
        tables=tables,
        victory=top.victory,
    )
    formations = {name: Body() for name in named if name} | top.formations
    position = Position(setting=setting, formations=formations, units=units, flank=top.flank)
    faults.add(position_faults(position))
    place = first_place(options, top.turn or 1)
    if top.side or top.phase:  # as in a case, which begins after the set-up
        place = Place(place.turn, top.side or FRENCH, top.phase or ENTRY, paused=top.phase not in (None, SET_UP, ENTRY))
    if not faults:
        _lay_out(Field(position, Play.idle(version, place, options)))
    return position, place


def _lay_out(field: Field) -> None:
    for unit in field.position.units:
        field.ground.fit(unit)
    if flank := field.position.flank:
        flank.ready = (flank.turn or 0) <= field.play.place.turn
    if field.play.place.phase != SET_UP and not any(unit.wing for unit in field.position.units):
        form_wings(field)


def position_faults(position: Position) -> Iterator[str]:
    """The faults that make a position meaningless. Stacking is judged apart, since a case may break it."""
    setting, grid = position.setting, position.setting.map.grid()
    yield from setting.victory.faults(grid, SIDES)
    yield from chain_faults(position.formations, position.units, grid, SIDES)
    areas = {"setup.french": setting.setup.french, "setup.north": setting.setup.north}
    for place, entries in areas.items():
        yield from area_faults(grid, place, entries)
    for side, hexes in setting.placement.items():
        yield from not_among(f"placement.{side}", side, SIDES) + off_map(grid, f"placement.{side}", *hexes)
    if list(setting.tables.combat.gun_ranges) != sorted(setting.tables.combat.gun_ranges):
        yield "tables.combat.gun_ranges: should rise from left to right"
    sides = {unit.id: unit.side for unit in position.units}
    known = {"", *sides}
    for key, leader in (("wing_leader", setting.setup.wing_leader), ("flank_leader", setting.setup.flank_leader)):
        if leader not in known:
            yield f"setup.{key}: there is no unit {leader}. {suggestion(leader, known)}"
    for unit in position.units:
        yield from (f"units.{unit.id}{fault}" for fault in unit_faults(grid, unit, SIDES, Formation))
        yield from (f"units.{unit.id}{fault}" for fault in _own_faults(position, unit))
        if any(sides.get(other) != unit.side for other in (unit.follows, unit.wing) if other):
            yield f"units.{unit.id}: follows, or is in the wing of, no unit of its side"


def _own_faults(position: Position, unit: Unit) -> Iterator[str]:
    """The faults of a unit by this game's own rules. Each begins with its field."""
    if unit.expected and not (unit.entry or (unit.flanking and position.flank)):
        yield ".at: needs a hex, or else an entry on the edge of the map"
    if unit.is_leader and unit.due and not unit.entry:
        yield ".entry: needs the hex where he fell"
    if unit.formation not in FORMATIONS_OF[unit.arm]:
        yield f".formation: should be {listing(FORMATIONS_OF[unit.arm], 'or')}"
    if not is_hexside(unit.facing):
        yield ".facing: should be a hexside (an even hour)"
    if not (unit.is_leader or unit.fate or 1 <= unit.morale <= unit.full):
        yield f".morale: should be from 1 to {unit.full}"
    if unit.order is State.CAPTURED and not unit.is_guns:
        yield ".order: only guns are captured"


def ground_faults(position: Position, version: int) -> Iterator[str]:
    """The faults of stacking and of the flank entries, which a case may ignore but a game may not."""
    on_map = replace(position, units=on_the_map(position.units, position.setting.map.grid(), SIDES))
    field = Field(on_map, Play.idle(version, Place(1, FRENCH, ENTRY)))
    crowded = {}
    for unit in (unit for side in SIDES for unit in field.on_map(side)):
        if other := field.rival(unit, unit.hex) or next(iter(field.foes(unit.hex, unit.side)), None):
            crowded[unit.hex] = f"units.{unit.id}.at: {unit.hex} holds both {other.name} and {unit.name}. Move one"
    yield from crowded.values()
    if position.flank or any(body.flank for body in position.formations.values()):
        for plan, hexes in position.setting.tables.flank.hexes.items():
            if wrong := [name for name in hexes if name not in field.grid] if hexes else ["an entry"]:
                hint = f'Under [tables], write flank.hexes.{plan} = ["HEX", ...]'
                yield f"tables.flank.hexes.{plan}: the map lacks {listing(wrong)}, for the flank attack. {hint}"


def write_scenario(position: Position, place: Place) -> Document:
    units = unit_rows(position.units, _usual, ("name", "side", "arm", "at", "formation", "morale"))
    setting = differences(
        plain_data(position.setting), {"tables": standard_tables(), "umpired": position.setting.umpired}
    )
    return {
        **setting,
        **{key: getattr(place, key) for key in ("turn", "side", "phase")},
        **differences(plain_data({"formations": position.formations, "flank": position.flank}), {}),
        "units": units,
    }
