"""The umpire's amendments: what every rule set needs to find a unit, and to change fields and table figures."""

import tomllib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

import msgspec
from msgspec.structs import asdict

from pbem.engine.documents.decoder import convert
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.documents.tables import plain_data
from pbem.engine.events import Change
from pbem.engine.names import Named
from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.notation.text import fold, suggestion

Values = Mapping[str, str]
"""The FIELD=VALUE pairs that the umpire typed."""


class _Tabled(Protocol):
    setting: Any
    """A struct that has `tables`."""


U = TypeVar("U", bound=Named)
S = TypeVar("S", bound=msgspec.Struct)
P = TypeVar("P", bound=_Tabled)
Amendment = Callable[[str, Values], list[Change]]
"""Changes the thing of this name, and returns the changes; or raises a `PbemError`."""


class BaseAmendments(ABC, Generic[P]):
    """The amendments that can be made to one position. A rule set's subclass adds all but that of a table."""

    def __init__(self, position: P) -> None:
        self.position = position

    @abstractmethod
    def kinds(self) -> dict[str, Amendment]:
        """Each amendment, under the word by which the umpire asks for it."""

    def make(self, what: str, name: str, values: Values) -> list[Change]:
        """Change the position in place, and return the changes; or raise a `PbemError`."""
        kinds = self.kinds()
        if what not in kinds:
            raise PbemError(f'"{what}" cannot be amended. Choose {listing([*kinds, "dice"], "or")}.')
        if not values:
            raise PbemError("Nothing to change: give at least one FIELD=VALUE.")
        if not name and what != "table":
            raise PbemError(f'Name what to amend, as in "{what} NAME FIELD=VALUE".')
        return kinds[what](name, values)

    def table(self, name: str, values: Values) -> list[Change]:
        """Change figures of the tables. Each key is the dotted path of one, under `name` if that is given."""
        old = self.position.setting.tables
        tables = self.table_figures()
        changes = []
        for key, text in values.items():
            path = f"{name}.{key}".strip(".")
            holder, last = _figure(tables, path)
            was, value = holder.get(last) if isinstance(holder, dict) else holder[last], toml_value(text)
            if isinstance(was, dict) or isinstance(value, dict):  # the rules count on every entry that a table has
                raise PbemError(f"{path}: amend one figure at a time, as in TABLE.FIGURE=VALUE.")
            holder[last] = value
            changes.append(Change("tables", path, shown(was), text))
        faults: list[str] = []
        new = convert(tables, type(old), "tables", faults)
        refuse(faults)
        self.position.setting = msgspec.structs.replace(self.position.setting, tables=new)
        return changes

    def table_figures(self) -> dict[str, Any]:
        """Every figure of the tables that can be amended, as plain data."""
        figures: dict[str, Any] = plain_data(self.position.setting.tables)
        return figures


def refuse(faults: list[str]) -> None:
    """Raise a `PbemError` if there are any faults."""
    if faults:
        raise PbemError("That cannot be amended so:", faults)


def shown(value: object) -> str:
    """A value as the umpire would type it."""
    if value is None or value is msgspec.UNSET:
        return "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def toml_value(text: str) -> object:
    """The value that a text has in TOML, or else the text itself."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def find_unit(units: Sequence[U], name: str) -> U:
    """The one unit that has this name, this `SIDE:NAME`, or this id."""
    side, _, bare = name.rpartition(":")
    found = [unit for unit in units if fold(unit.name) == fold(bare) and fold(side) in ("", unit.side)]
    found = found or [unit for unit in units if unit.id == name]
    if len(found) > 1:
        raise PbemError(f"Both sides have a {name}. Write {listing((f'{u.side}:{u.name}' for u in found), 'or')}.")
    if not found:
        raise PbemError(f'There is no unit "{name}". {suggestion(bare, (unit.name for unit in units))}'.strip())
    return found[0]


def amended_fields(old: S, values: Mapping[str, object], allowed: Iterable[str], path: str) -> S:
    """A copy of a struct, with some of its `allowed` fields set from what the umpire typed."""
    faults = unknown_keys(values, allowed, path)
    refuse(faults)
    new = convert(plain_data(old) | dict(values), type(old), path, faults, strict=False)
    refuse(faults)
    assert new
    return new


def changed_fields(subject: str, old: S, new: S) -> list[Change]:
    """A change, as yet known to all, for each field in which two structs differ."""
    before, after = asdict(old), asdict(new)
    return [Change(subject, key, shown(before[key]), shown(after[key])) for key in before if before[key] != after[key]]


def _figure(tables: dict[str, Any], path: str) -> tuple[Any, Any]:
    """The table or row that holds the figure with this dotted path, and its key or index there."""
    *outer, last = path.split(".", 3)  # a fourth part may be odds with a point in them
    holder: Any = tables
    for depth, part in enumerate(outer):
        refuse(unknown_keys([part], holder if isinstance(holder, dict) else (), ".".join(outer[:depth])))
        holder = holder[part]
    if isinstance(holder, dict):
        if len(outer) < 2:  # deeper tables may gain an entry, such as a nation or an arm
            refuse(unknown_keys([last], holder, ".".join(outer)))
        return holder, last
    columns = tables[outer[0]].get("columns")
    is_row = outer[1:2] == ["rows"] and isinstance(holder, list) and isinstance(columns, list)
    if is_row and last in columns[: len(holder)]:
        return holder, columns.index(last)  # one cell of a chart, by roll and odds
    raise PbemError(f"{path}: there is no such figure.")
