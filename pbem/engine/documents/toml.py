"""Reading TOML that people write into typed values, with every fault named by its place."""

import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from itertools import zip_longest
from typing import Any, TypeVar

import msgspec

from pbem.errors import PbemError
from pbem.limits import ERRORS_LISTED, NESTING, TOML_MARKS
from pbem.notation.text import decode, suggestion

S = TypeVar("S", bound=msgspec.Struct)

_MOST_OFFERED = 12
_SHORT = 4_000
"""Characters, too few to keep `tomllib` busy."""


def parse_toml(data: bytes, source: str) -> dict[str, Any]:
    text = decode(data, source)
    too_deep = PbemError(f"{source} has tables or lists one within another beyond the limit of {NESTING}.")
    if len(text) > _SHORT:
        from pbem.notation.toml_text import measure

        marks, depth = measure(text)
        if depth > NESTING:
            raise too_deep
        if marks > TOML_MARKS:
            raise PbemError(f"{source} is over the limit of {TOML_MARKS:,} keys and values.")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        from pbem.notation.toml_text import syntax_errors

        errors = [f"{source}, {each}" for each in syntax_errors(text, error)]
        raise PbemError(f"{source} cannot be read:", errors) from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise PbemError(f"{source} holds a number of thousands of digits.") from None
    level: list[Any] = [document]
    for _ in range(NESTING):
        inner = (each for outer in level for each in (outer.values() if isinstance(outer, dict) else outer))
        level = [each for each in inner if isinstance(each, (dict, list))]
    if level:
        raise too_deep
    return document


def unknown_keys(given: Iterable[str], known: Iterable[str], place: str, suggest: bool = True) -> list[str]:
    known = list(known)
    offer = f"The keys here: {', '.join(known)}." * (0 < len(known) <= _MOST_OFFERED)
    unknown = [key for key in given if key not in known]
    hints = [suggestion(key, known) or offer for key in unknown[: ERRORS_LISTED * suggest]]
    return [
        f"{within(place, key)}: unknown key. {hint}".strip() for key, hint in zip_longest(unknown, hints, fillvalue="")
    ]


def exactly(raw: object, kind: type[S], strict: bool = True) -> S | None:
    """A table as a typed value; None if it has any fault."""
    if isinstance(raw, Mapping) and set(kind.__struct_fields__).issuperset(raw):
        with suppress(msgspec.ValidationError):
            return msgspec.convert(raw, kind, strict=strict)
    return None


def convert(raw: object, kind: type[S], place: str, faults: list[str], strict: bool = True) -> S | None:
    """Decode a table, or add all its faults to the list."""
    if (value := exactly(raw, kind, strict)) is not None:
        return value
    from pbem.engine.documents.decoder import Decoder

    Decoder(faults, strict).table(raw, kind, place)
    return None


def within(place: str, key: str) -> str:
    return f"{place}.{key}" if place else key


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
