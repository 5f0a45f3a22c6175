"""The umpire's amendments in a game on a hex map: to a unit, a hex, a table, an arrival or the score."""

import re
from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

from pbem.board.hexmap import CLEAR, HEX_FIELDS, HexMap, MapSpec, compress, expand
from pbem.engine.amendments import Amendment, BaseAmendments, Values, find_unit, refuse
from pbem.engine.documents.faults import Faults
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.events import Change
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.common.hex.counters import Counter
from pbem.rules.common.hex.scenario import sound_map


class _Position(Protocol):
    setting: Any
    """A struct that has `map` and `tables`."""

    @property
    def units(self) -> Sequence[Any]: ...


class _Objective(Protocol):
    holder: str


P = TypeVar("P", bound=_Position)
U = TypeVar("U", bound=Counter)


class HexAmendments(BaseAmendments[P], Generic[P, U]):
    """The amendments that every hex game has. A rule set says what each means for its own units, ground and score."""

    def kinds(self) -> dict[str, Amendment]:
        return {"unit": self.unit, "hex": self.hex, "table": self.table, "arrival": self.arrival, "score": self.score}

    def make(self, what: str, name: str, values: Values) -> list[Change]:
        if what != "table":  # whose keys and results, such as DR, are spelt as the tables have them
            values = _tidied(self.position.setting.map, values)
        return super().make(what, name, values)

    def unit(self, name: str, values: Values) -> list[Change]:
        """Change fields of one unit."""
        return self.change_unit(find_unit(self.position.units, name), values)

    def arrival(self, name: str, values: Values) -> list[Change]:
        """Change the `turn` or `entry` of a unit, or of all of a formation's units, that have yet to arrive."""
        refuse(unknown_keys(values, ("turn", "entry"), name))
        waiting = [unit for unit in self.units_called(name) if unit.expected]
        if not waiting:
            raise PbemError(f"{name} is not waiting to arrive: it has already arrived.")
        return [change for unit in waiting for change in self.change_unit(unit, with_turn_as_arrives(values))]

    def units_called(self, name: str) -> list[U]:
        """The units of the formation with this name, or else the one unit. `SIDE:` may come before either."""
        side, _, formation = fold(name).rpartition(":")
        units = self.position.units
        members = [u for u in units if side in ("", u.side) and formation in map(fold, self.formations_of(u))]
        return members or [find_unit(units, name)]

    def hex(self, name: str, values: Values) -> list[Change]:
        """Change a hex or a hexside, and fit any units there to their new ground."""
        spec = self.position.setting.map
        name = as_printed(spec, name)
        changes = _amend_map(spec, name, values, *self.kinds_of_ground())
        for unit in self.units_in(name):
            before = unit.duplicate()
            self.fit_to_ground(unit)
            changes += self.changes_of(before, unit)
        return changes

    def units_in(self, name: str) -> list[U]:
        """The units that a change to this hex or hexside can affect."""
        return [unit for unit in self.position.units if unit.at == name]

    @abstractmethod
    def score(self, name: str, values: Values) -> list[Change]:
        """Change the score of the side, or the holder of the objective, with this name."""

    @abstractmethod
    def change_unit(self, unit: U, values: Values) -> list[Change]:
        """Replace a unit with one that has these fields, and whatever follows from them."""

    @abstractmethod
    def changes_of(self, old: U, new: U) -> list[Change]:
        """What differs between two states of a unit, each change marked with who may know of it."""

    @abstractmethod
    def formations_of(self, unit: U) -> Iterable[str]:
        """The names of the formations that a unit belongs to."""

    @abstractmethod
    def kinds_of_ground(self) -> tuple[Collection[str], Collection[str]]:
        """The kinds of terrain, and of hexside, that the rules know."""

    def fit_to_ground(self, unit: U) -> None:
        """Give a unit whatever formation its hex demands."""


def with_turn_as_arrives(values: Values) -> Values:
    """The values, with the umpire's `turn` under the name that a unit has for it."""
    return {"arrives" if key == "turn" else key: value for key, value in values.items()}


def amend_holder(objectives: Mapping[str, _Objective], name: str, values: Values) -> list[Change]:
    """Change who holds the objective with this name. There is no change if there is no such objective."""
    for label, objective in objectives.items():
        if fold(label) == fold(name):
            refuse(unknown_keys(values, ["holder"], name))
            old, objective.holder = objective.holder, "" if values["holder"] == "none" else values["holder"]
            return [Change(label, "holder", old or "none", objective.holder or "none")]
    return []


def as_printed(spec: MapSpec, typed: str) -> str:
    """A hex, a hexside or a run of hexes as the map spells it; any other text as it is."""
    grid = spec.grid()
    return "".join(grid.find(part) or part for part in re.split(r"(-|\.\.)", typed))


def _tidied(spec: MapSpec, values: Values) -> Values:
    """What the umpire typed, in small letters but for the hexes."""
    folded = {fold(key): fold(value) for key, value in values.items()}
    return folded | {key: as_printed(spec, folded[key]) for key in HEX_FIELDS if key in folded}


def _amend_map(
    spec: MapSpec, name: str, values: Values, terrains: Collection[str], hexsides: Collection[str]
) -> list[Change]:
    """Change the terrain or height of a hex, or what lies along a hexside, in place."""
    before = HexMap(spec)
    grid, ends = before.grid, name.split("-")
    changes = []
    if name in grid:
        refuse(unknown_keys(values, ("terrain", "height"), name))
        for key, value in values.items():
            layer, blank = (spec.terrain, CLEAR) if key == "terrain" else (spec.heights, "0")
            for kind, entries in layer.items():
                layer[kind] = compress(grid, (each for each in expand(grid, entries) if each != name))
            if value != blank:
                layer.setdefault(value, []).append(name)
            changes.append(
                Change(name, key, before.terrain(name) if key == "terrain" else str(before.height(name)), value)
            )
    elif len(ends) == 2 and ends[0] in grid and ends[1] in grid.neighbours(ends[0]).values():
        refuse(unknown_keys(values, hexsides, name))
        refuse([f"Write {kind}=yes or {kind}=no" for kind, value in values.items() if value not in ("yes", "no")])
        for kind, value in values.items():
            others = [entry for entry in spec.hexsides.get(kind, []) if sorted(entry.split("-")) != sorted(ends)]
            spec.hexsides[kind] = [*others, name] if value == "yes" else others
            changes.append(Change(name, kind, "yes" if before.between(kind, *ends) else "no", value))
    else:
        raise PbemError(
            f'"{name}" is neither a hex ({grid.extent}) nor a hexside: two hexes that touch, with a dash between.'
        )
    faults = Faults()
    sound_map(spec, terrains, hexsides, spec.depots, faults)
    refuse(faults.found)
    return changes
