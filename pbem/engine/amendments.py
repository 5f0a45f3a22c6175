"""What every rule set needs for the umpire's corrections: finding a unit, and changing fields and table figures."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

import msgspec

from pbem.engine.documents.decoder import convert
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.documents.tables import plain_data
from pbem.engine.events import Change
from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.notation.text import fold, suggestion

Values = Mapping[str, str]


class _Named(Protocol):
    id: str
    name: str
    side: str


class _Tabled(Protocol):
    setting: Any
    """A struct with `tables`."""


U = TypeVar("U", bound=_Named)
S = TypeVar("S", bound=msgspec.Struct)


def refuse(faults: list[str]) -> None:
    if faults:
        raise PbemError("That cannot be amended so:", faults)


def shown(value: object) -> str:
    return "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def toml_value(text: str) -> object:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def find_unit(units: Sequence[U], name: str) -> U:
    """By name, by `SIDE:NAME`, or by id."""
    side, _, bare = name.rpartition(":")
    found = [unit for unit in units if fold(unit.name) == fold(bare) and fold(side) in ("", unit.side)]
    found = found or [unit for unit in units if unit.id == name]
    if len(found) > 1:
        raise PbemError(f"Both sides have a {name}. Write {listing((f'{u.side}:{u.name}' for u in found), 'or')}.")
    if not found:
        raise PbemError(f'There is no unit "{name}". {suggestion(bare, (unit.name for unit in units))}'.strip())
    return found[0]


def amended_fields(old: S, values: Mapping[str, object], allowed: Iterable[str], place: str) -> S:
    """A copy with some fields set from what the umpire typed."""
    faults = unknown_keys(values, allowed, place)
    refuse(faults)
    new = convert(plain_data(old) | dict(values), type(old), place, faults, strict=False)
    refuse(faults)
    assert new
    return new


def amend_tables(position: _Tabled, name: str, values: Values) -> list[Change]:
    """Each key is the dotted path of one figure, under `name` if that is given."""
    old = position.setting.tables
    tables = plain_data(old)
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
    position.setting = msgspec.structs.replace(position.setting, tables=new)
    return changes


def _figure(tables: dict[str, Any], path: str) -> tuple[Any, Any]:
    """What holds a figure, and its key there."""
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
