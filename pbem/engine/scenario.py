"""What the scenarios of all rule sets have in common: their first keys, their tables, and a row for each unit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, Protocol, TypeVar

import msgspec
from msgspec import Meta, Struct

from pbem.engine.documents.faults import Faults, not_among
from pbem.engine.documents.tables import differences, merged, plain_data
from pbem.engine.ruleset import Document
from pbem.limits import TURNS

Turn = Annotated[int, Meta(ge=1, le=TURNS)]
Usual = Callable[[str, Mapping[str, Any]], Document]
"""A function from a unit's key and the fields given, to the values that its fields have by default."""
JudgedBy = Mapping[str, Sequence[str]]
"""For a field of a unit, the other fields of which nothing can be said if it cannot be read."""


class _Keyed(Protocol):
    id: str


S = TypeVar("S", bound=Struct)


class Heading(Struct, kw_only=True):
    """The keys that every scenario has at its top. A rule set's subclass adds its own."""

    map: dict[str, Any]
    units: dict[str, Any]
    tables: dict[str, Any] = {}
    title: str = "Untitled"
    description: str = ""
    turn: Turn | None = None
    side: str | None = None
    phase: str | None = None

    def keep_to(self, sides: Sequence[str], phases: Sequence[str], faults: Faults) -> None:
        """Report a side or phase that the game does not have, and go on without it."""
        faults.add(not_among("side", self.side, sides) + not_among("phase", self.phase, phases))
        self.side = self.side if self.side in sides else None
        self.phase = self.phase if self.phase in phases else None

    def read_tables(self, kind: type[S], standard: Document, faults: Faults) -> S:
        """The standard tables, with the scenario's own figures laid over them."""
        return faults.read(merged(standard, self.tables), kind, "tables", standard)

    def read_units(self, kind: type[S], usual: Usual, judged_by: JudgedBy, faults: Faults) -> list[S]:
        """The units that can be read, with the usual values for the fields that they leave out."""
        units = []
        for key, raw in self.units.items():
            path = f"units.{key}"
            if not isinstance(raw, Mapping):
                faults.unreadable([f'{path}: should be a table, such as {{ side = "french" }}'])
                continue
            standard = usual(key, raw)
            if "full" not in raw:  # it copies another field, whose fault is reported
                faults.excuse(f"{path}.full")
            unit = faults.attempt(standard | dict(raw) | {"id": key}, kind, path, standard)
            for field in raw.keys() & judged_by if faults else ():
                if faults.is_excused(f"{path}.{field}"):
                    faults.excuse(*(f"{path}.{other}" for other in judged_by[field]))
            units += [unit] if unit else []
        return units


H = TypeVar("H", bound=Heading)


def read_heading(document: Document, kind: type[H], faults: Faults) -> H:
    return faults.read(document, kind, "", {"map": {}, "units": {}})


def unit_rows(units: Iterable[_Keyed], usual: Usual, essentials: Sequence[str]) -> Document:
    """The units as a scenario writes them: the essential fields, and those that are not as usual."""
    rows = {}
    for unit in units:
        row = differences(plain_data(unit), {})
        given = {key: row[key] for key in essentials if key in row}
        default = msgspec.convert(usual(unit.id, given) | given | {"id": unit.id}, type(unit))
        rows[unit.id] = given | differences(row, plain_data(default))
    return rows
