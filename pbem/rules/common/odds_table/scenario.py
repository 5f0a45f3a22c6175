"""Reading a scenario into a position, and writing a position back as a scenario."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from pbem.board.hexes import Grid
from pbem.board.hexmap import MapSpec
from pbem.engine.documents.decoder import convert
from pbem.engine.documents.faults import Faults, not_among
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.documents.tables import differences, plain_data
from pbem.engine.documents.toml import packaged
from pbem.engine.names import name_fault, naming_faults
from pbem.engine.place import Place
from pbem.engine.prose import listing
from pbem.engine.ruleset import Document
from pbem.engine.scenario import Heading, read_heading, unit_rows
from pbem.notation.text import fold
from pbem.rules.common.hex.counters import Arm
from pbem.rules.common.hex.scenario import landmark_faults, off_map, on_the_map, read_map
from pbem.rules.common.odds_table.model.ground import EDGES, is_stretch
from pbem.rules.common.odds_table.model.position import Position, Setting, Tally
from pbem.rules.common.odds_table.model.tables import Tables
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.owners_tables import read_tables

_STRETCH = f"should be a hex or a run of hexes on the rim of the map, or {listing(EDGES, 'or')}"
_JUDGED_BY = {"arm": ("strength",)}


class Format(Struct, frozen=True):
    """The types in which one rule set's scenarios are read.

    Its package has `data/tables.toml` and `data/defaults.toml`.
    """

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

    def read(
        self, document: Document, phases: Sequence[str], options: Collection[str], faults: Faults
    ) -> tuple[Position, Place]:
        """The position that a scenario sets up, and the place at which play begins."""

        def part(keys: Sequence[str]) -> Document:
            return {key: value for key, value in document.items() if key in keys}

        own = [key for key in self.position.__struct_fields__ if key not in ("setting", "units")]
        faults.add(unknown_keys(document, {*Heading.__struct_fields__, *self.setting.__struct_fields__, *own}, ""))
        top = read_heading(part(Heading.__struct_fields__), Heading, faults)
        tables = read_tables(self.tables, top.tables, self.standard_tables, options, faults)
        usual = {
            key: value for key, value in self.defaults["scenario"].items() if key != "exits" or "sides" not in document
        }
        read = {"map": MapSpec(), "tables": tables}
        setting = faults.read(usual | part(self.setting.__struct_fields__) | read, self.setting, "", usual | read)
        sides = setting.sides
        setting.map = read_map(top.map, tables.terrain, tables.hexsides, sides, faults)
        top.keep_to(sides, phases, faults)
        whole = {
            "setting": setting,
            "units": top.read_units(self.unit, partial(self._usual, sides[0]), _JUDGED_BY, faults),
        }
        position = faults.read(part(own) | whole, self.position, "", whole)
        position.score = {side: Tally() for side in sides} | position.score
        faults.add(self.faults(position))
        phase = top.phase or phases[0]
        return position, Place(top.turn or 1, top.side or sides[0], phase, phase != phases[0])

    def _usual(self, first_side: str, key: str, raw: Mapping[str, Any]) -> Document:
        side = str(raw.get("side", first_side))
        arm = raw["arm"] if raw.get("arm") in list(Arm) else Arm.INFANTRY.value
        figures = self.defaults["units"].get(arm, {"strength": 1, "move": 1})
        return {"name": key, "side": side, "nation": side, "arm": arm, **figures}

    def write(self, position: Position, place: Place) -> Document:
        document = differences(plain_data(position), {})
        setting, units = document.pop("setting"), unit_rows(position.units, partial(self._usual, ""), ("side", "arm"))
        standard = plain_data(convert(self.standard_tables, self.tables, "", []))
        start = {"turn": place.turn, "side": place.side, "phase": place.phase}
        return {**setting, "tables": differences(setting["tables"], standard), **start, **document, "units": units}

    def faults(self, position: Position) -> Iterator[str]:
        """The faults that make a position meaningless. Stacking is judged apart, since a case may break it."""
        setting = position.setting
        grid, sides, tables = setting.map.grid(), setting.sides, setting.tables
        yield from tables.faults()
        if sides[0] == sides[1] or not all(_names_a_side(side) for side in sides):
            yield "sides: should be two different words in small letters, and not all, umpire or orders"
        for kind, hexside in tables.hexsides.items():
            for key, named in (("closed_to", hexside.closed_to), ("shelters", hexside.shelters)):
                for side in set(named) - set(self.standard_tables["hexsides"].get(kind, {}).get(key, ())):
                    yield from not_among(f"tables.hexsides.{kind}.{key}", side, sides)
        yield from unknown_keys(setting.exits, sides, "exits")
        yield from unknown_keys(position.score, sides, "score")
        for side, entries in setting.exits.items():
            wrong = (entry for entry in dict.fromkeys(entries) if not is_stretch(grid, entry))
            yield from (f'exits.{side}: "{entry}" {_STRETCH}' for entry in wrong)
        for name, objective in position.objectives.items():
            yield from landmark_faults(grid, f"objectives.{name}", name, objective.at, ".at")
            yield from not_among(f"objectives.{name}.holder", objective.holder or None, sides)
        for index, term in enumerate(setting.victory):
            yield from not_among(f"victory[{index}].side", term.side, sides)
            for name in (name for name in term.holds if name not in position.objectives):
                yield f"victory[{index}].holds: {name} is no objective. Add it under [objectives]"
        yield from naming_faults(position.units, lambda unit: unit.groups, grid)
        for unit in position.units:
            yield from (f"units.{unit.id}{fault}" for fault in self._unit_faults(unit, grid, sides))
        holders: dict[str, str] = {}
        for unit in on_the_map(position.units, grid, sides):
            if holders.setdefault(unit.hex, unit.side) != unit.side:
                yield f"units.{unit.id}.at: {unit.at} holds the enemy. Move one of them"

    def _unit_faults(self, unit: Unit, grid: Grid, sides: Sequence[str]) -> Iterator[str]:
        yield from not_among(".side", unit.side, sides)
        if unit.arm not in self.defaults["units"]:
            yield f".arm: should be {listing(self.defaults['units'], 'or')}"
        elif unit.is_leader and unit.strength:
            yield ".strength: a leader has none"
        elif not (unit.strength or unit.arm in self.defaults.get("may_have_no_strength", ())):
            yield ".strength: should be at least 1"
        yield from off_map(grid, ".at", unit.at) + off_map(grid, ".march", *unit.march)
        if unit.at and unit.fate:
            yield ".fate: a unit on the map has none"
        if unit.expected and not unit.entry:
            yield f".at: needs a hex, or else an entry, which {_STRETCH}"
        elif unit.expected and not is_stretch(grid, unit.entry):
            yield f'.entry: "{unit.entry}" {_STRETCH}'


def _names_a_side(word: str) -> bool:
    return word == fold(word) and word.replace("-", "").isalpha() and not name_fault(word) and word != "umpire"
