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
"""From a unit's key and the fields given, the fields that it has unless they are given."""

_BY_ARM = ("formation", "facing", "order", "increments", "strength", "morale", "forward", "square")
_JUDGED_BY = {
    "arm": _BY_ARM,
    "army": ("side",),
    "at": ("formation", "post"),
    "formation": ("facing",),
    "full": ("increments", "strength", "morale"),
    "weight": ("formation",),
}
"""If the first field cannot be read, nothing can be said of the others."""


class _Keyed(Protocol):
    id: str


S = TypeVar("S", bound=Struct)


class Heading(Struct, kw_only=True):
    """A rule set adds its own keys."""

    map: dict[str, Any]
    units: dict[str, Any]
    tables: dict[str, Any] = {}
    title: str = "Untitled"
    description: str = ""
    turn: Turn | None = None
    side: str | None = None
    phase: str | None = None

    def keep_to(self, sides: Sequence[str], phases: Sequence[str], faults: Faults) -> None:
        """Forget a side or phase that the game does not have."""
        faults.add(not_among("side", self.side, sides) + not_among("phase", self.phase, phases))
        self.side = self.side if self.side in sides else None
        self.phase = self.phase if self.phase in phases else None

    def read_tables(self, kind: type[S], standard: Document, faults: Faults) -> S:
        return faults.read(merged(standard, self.tables), kind, "tables", standard)

    def read_units(self, kind: type[S], usual: Usual, faults: Faults) -> list[S]:
        units = []
        for key, raw in self.units.items():
            place = f"units.{key}"
            if not isinstance(raw, Mapping):
                faults.unreadable([f'{place}: should be a table, such as {{ side = "french" }}'])
                continue
            standard = usual(key, raw)
            derived = [f"{place}.full"] * ("full" not in raw)
            faults.excuse(*derived)
            unit = faults.attempt(standard | dict(raw) | {"id": key}, kind, place, standard)
            for field in raw.keys() & _JUDGED_BY if faults else ():
                if faults.is_excused(f"{place}.{field}"):
                    faults.excuse(*(f"{place}.{other}" for other in _JUDGED_BY[field]))
            units += [unit] if unit else []
        return units


H = TypeVar("H", bound=Heading)


def read_heading(document: Document, kind: type[H], faults: Faults) -> H:
    return faults.read(document, kind, "", {"map": {}, "units": {}})


def unit_rows(units: Iterable[_Keyed], usual: Usual, essentials: Sequence[str]) -> Document:
    """The reverse of `read_units`: the essential fields, and those that are not as usual."""
    rows = {}
    for unit in units:
        row = differences(plain_data(unit), {})
        given = {key: row[key] for key in essentials if key in row}
        default = msgspec.convert(usual(unit.id, given) | given | {"id": unit.id}, type(unit))
        rows[unit.id] = given | differences(row, plain_data(default))
    return rows
