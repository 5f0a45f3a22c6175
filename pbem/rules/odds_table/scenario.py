"""Reading a scenario into a position, and writing a position back as a scenario."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from pbem.board.hexes import Grid
from pbem.board.hexmap import MapSpec, map_faults
from pbem.engine.documents import convert, differences, merged, packaged, plain_data, unknown_keys
from pbem.engine.names import name_fault
from pbem.engine.place import Place
from pbem.engine.prose import listing
from pbem.engine.ruleset import Document
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.odds_table.ground import EDGES, is_stretch
from pbem.rules.odds_table.position import Position, Setting, Tally
from pbem.rules.odds_table.tables import Figures, Tables
from pbem.rules.odds_table.units import Arm, Positive, Unit

_STRETCH = f"should be a hex or a run of hexes on the rim of the map, or {listing(EDGES, 'or')}"


class _Start(Figures, kw_only=True):
    units: dict[str, Any]
    map: dict[str, Any]
    tables: dict[str, Any] = {}
    turn: Positive = 1
    side: str = ""
    phase: str = ""


class Format(Struct, frozen=True):
    """One rule set's scenarios. Its package holds `data/tables.toml` and `data/defaults.toml`."""

    package: str
    position: type[Position]
    setting: type[Setting]
    tables: type[Tables]
    unit: type[Unit]

    @property
    def standard_tables(self) -> Document:
        return packaged(self.package, "tables.toml")

    @property
    def defaults(self) -> Document:
        return packaged(self.package, "defaults.toml")

    def read(self, document: Document, phases: Sequence[str]) -> tuple[Position, Place]:
        def part(keys: Sequence[str]) -> Document:
            return {key: value for key, value in document.items() if key in keys}

        own = [key for key in self.position.__struct_fields__ if key not in ("setting", "units")]
        faults = unknown_keys(document, (*_Start.__struct_fields__, *self.setting.__struct_fields__, *own), "")
        start = convert(part(_Start.__struct_fields__), _Start, "", faults)
        spec = convert(start.map, MapSpec, "map", faults) if start else None
        tables = start and convert(merged(self.standard_tables, start.tables), self.tables, "tables", faults)
        if not (start and spec and tables):
            raise PbemError("The scenario has faults:", faults)
        usual = {
            key: value for key, value in self.defaults["scenario"].items() if key != "exits" or "sides" not in document
        }
        given = usual | part(self.setting.__struct_fields__) | {"map": spec, "tables": tables}
        setting = convert(given, self.setting, "", faults)
        sides = setting.sides if setting else usual["sides"]
        rows = (
            convert(self._row(key, raw, sides[0]), self.unit, f"units.{key}", faults)
            for key, raw in start.units.items()
        )
        units = [unit for unit in rows if unit]
        position = setting and convert(part(own) | {"setting": setting, "units": units}, self.position, "", faults)
        place = Place(start.turn, start.side or sides[0], start.phase or phases[0], start.phase not in ("", phases[0]))
        for key, value, known in (("side", place.side, sides), ("phase", place.phase, phases)):
            faults += [f"{key}: should be {listing(known, 'or')}"] * (value not in known)
        if position:
            position.score = {side: Tally() for side in sides} | position.score
            faults += self.faults(position)
        if faults or not position:
            raise PbemError("The scenario has faults:", faults)
        return position, place

    def _row(self, key: str, raw: object, first_side: str) -> object:
        if not isinstance(raw, Mapping):
            return raw
        side, arm = raw.get("side", first_side), raw.get("arm", Arm.INFANTRY.value)
        usual = self.defaults["units"].get(str(arm), {"strength": 1, "move": 1})
        return {"name": key, "side": side, "nation": str(side), "arm": arm, **usual, **raw, "id": key}

    def write(self, position: Position, place: Place) -> Document:
        document = differences(plain_data(position), {})
        setting, units = document.pop("setting"), {}
        for row in document.pop("units"):
            key, essentials = row.pop("id"), {"side": row["side"], "arm": row["arm"]}
            usual = self._row(key, essentials, "")
            assert isinstance(usual, dict)
            units[key] = essentials | differences(row, usual)
        standard = plain_data(convert(self.standard_tables, self.tables, "", []))
        start = {"turn": place.turn, "side": place.side, "phase": place.phase}
        return {**setting, "tables": differences(setting["tables"], standard), **start, **document, "units": units}

    def faults(self, position: Position) -> Iterator[str]:
        """What would make a position meaningless. Stacking is judged apart, since a case may break it."""
        setting = position.setting
        grid, sides, tables = setting.map.grid(), setting.sides, setting.tables
        yield from tables.faults()
        yield from map_faults(setting.map, tables.terrain, tables.hexsides, sides)
        if sides[0] == sides[1] or not all(_names_a_side(side) for side in sides):
            yield "sides: should be two different words in small letters, and not all, umpire or orders"
        yield from unknown_keys(setting.exits, sides, "exits")
        yield from unknown_keys(position.score, sides, "score")
        for side, entries in setting.exits.items():
            yield from (f'exits.{side}: "{entry}" {_STRETCH}' for entry in entries if not is_stretch(grid, entry))
        for name, objective in position.objectives.items():
            if objective.at not in grid or objective.holder not in ("", *sides):
                yield f"objectives.{name}: needs a hex on the map and, if it has a holder, {listing(sides, 'or')}"
        for index, term in enumerate(setting.victory):
            yield from [f"victory[{index}].side: should be {listing(sides, 'or')}"] * (term.side not in sides)
            yield from (
                f"victory[{index}].holds: {n} is no objective" for n in term.holds if n not in position.objectives
            )
        names: dict[tuple[str, str], str] = {}
        holders: dict[str, str] = {}
        for unit in position.units:
            yield from (f"units.{unit.id}{fault}" for fault in self._unit_faults(unit, grid, sides))
            for label, owner in ((unit.name, f"units.{unit.id}"), *((g, f"the formation {g}") for g in unit.groups)):
                if names.setdefault((unit.side, fold(label)), owner) != owner:
                    yield f"{owner}: has the same name as {names[unit.side, fold(label)]}"
            if unit.at and holders.setdefault(unit.at, unit.side) != unit.side:
                yield f"units.{unit.id}.at: {unit.at} holds the enemy"

    def _unit_faults(self, unit: Unit, grid: Grid, sides: Sequence[str]) -> Iterator[str]:
        yield from (f": {name}: {fault}" for name in unit.subjects if (fault := name_fault(name)))
        if unit.side not in sides:
            yield f".side: should be {listing(sides, 'or')}"
        if unit.arm not in self.defaults["units"]:
            yield f".arm: should be {listing(self.defaults['units'], 'or')}"
        elif unit.is_leader and unit.strength:
            yield ".strength: a leader has none"
        elif not (unit.strength or unit.arm in self.defaults.get("may_have_no_strength", ())):
            yield ".strength: should be at least 1"
        hexes = [name for name in (unit.at, *unit.march) if name is not None]
        yield from (f": {name} is not on the map ({grid.extent})" for name in hexes if name not in grid)
        if unit.at and unit.fate:
            yield ": is on the map and has a fate"
        if unit.expected and not is_stretch(grid, unit.entry):
            yield f": needs a hex (at), or an entry, which {_STRETCH}"


def _names_a_side(word: str) -> bool:
    return word == fold(word) and word.replace("-", "").isalpha() and not name_fault(word) and word != "umpire"
