"""Reading TOML that people write into typed values, with every fault named by its place."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import cache
from typing import Any, TypeVar, get_args

import msgspec

from pbem.errors import PbemError
from pbem.notation.text import decode, suggestion

S = TypeVar("S", bound=msgspec.Struct)

_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a decimal",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def parse_toml(data: bytes, source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(data, source))
    except (ValueError, RecursionError) as error:
        raise PbemError(f"{source} is not valid TOML: {error}") from None


def unknown_keys(given: Iterable[str], known: Iterable[str], place: str) -> list[str]:
    known = list(known)
    return [f"{_at(place, key)}: unknown key. {suggestion(key, known)}".strip() for key in given if key not in known]


def convert(raw: object, kind: type[S], place: str, faults: list[str], strict: bool = True) -> S | None:
    """Decode a table field by field, so that one fault does not hide the next."""
    if not isinstance(raw, Mapping):
        faults.append(f"{place}: should be a table")
        return None
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    found = unknown_keys(raw, fields, place)
    values = {}
    for name, field in fields.items():
        if name in raw:
            try:
                values[name] = msgspec.convert(raw[name], field.type, strict=strict)
            except msgspec.ValidationError as error:
                found.append(_fault(_at(place, name), field.type, error))
        elif field.required:
            found.append(f"{_at(place, name)}: is missing")
    faults += found
    return None if found else kind(**values)


def _at(place: str, key: str) -> str:
    return f"{place}.{key}" if place else key


def _fault(place: str, kind: Any, error: msgspec.ValidationError) -> str:
    message, _, path = str(error).partition(" - at `$")
    for member in (kind, *get_args(kind)):
        if isinstance(member, type) and issubclass(member, Enum):
            return f"{place}: should be one of {', '.join(choice.value for choice in member)}"
    message = re.sub(r"`(\w+)(?: \| null)?`", lambda m: _TYPE_WORDS.get(m[1], f'"{m[1]}"'), message)
    return f"{place}{path.rstrip('`')}: {message[0].lower()}{message[1:]}"


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, table within table."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        result[key] = merged(base[key], value) if both_tables else value
    return result


def differences(value: Any, default: Any) -> Any:
    """The reverse of `merged`, less what TOML cannot hold: the part of `value` that is neither default nor null."""
    if not isinstance(value, dict):
        return value
    defaults = default if isinstance(default, dict) else {}
    kept = {key: each for key, each in value.items() if each is not None and each != defaults.get(key)}
    return {key: differences(each, defaults.get(key)) for key, each in kept.items()}


def plain_data(value: object) -> Any:
    """A typed value as tables, lists, text and numbers."""
    return msgspec.json.decode(msgspec.json.encode(value))


@cache
def packaged(package: str | None, name: str) -> dict[str, Any]:
    """A TOML file in a rule set's `data/`. The result is shared, and must not be changed."""
    from importlib.resources import files

    return tomllib.loads((files(package or "") / "data" / name).read_text(encoding="utf-8"))
