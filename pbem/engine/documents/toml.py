"""Parsing TOML: that which people write, within limits, and that which comes with a rule set."""

from functools import cache
from typing import Any

from pbem.errors import PbemError
from pbem.limits import NESTING, TOML_MARKS
from pbem.notation.text import decode

_SHORT = 4_000
"""Characters, too few to keep `tomllib` busy."""


def parse_toml(data: bytes, source: str) -> dict[str, Any]:
    import tomllib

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


@cache
def packaged(package: str | None, name: str) -> dict[str, Any]:
    """A TOML file in a rule set's `data/`. The result is shared, and must not be changed."""
    import tomllib
    from importlib.resources import files

    return tomllib.loads((files(package or "") / "data" / name).read_text(encoding="utf-8"))
