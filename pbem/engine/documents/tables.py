"""Laying one table of plain data over another, and the reverse."""

from collections.abc import Mapping
from typing import Any

import msgspec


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
