"""The rule sets: each folder with a `ruleset.py` and `scenarios/`. One is imported only when a game needs it."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path

from pbem.engine.corrections import FIRST_VERSION
from pbem.engine.ruleset import AnyRules
from pbem.errors import PbemError
from pbem.notation.text import fold, suggestion

_HERE = Path(__file__).parent
_PACKAGES = {
    folder.name.replace("_", "-"): folder.name
    for folder in sorted(_HERE.iterdir())
    if (folder / "ruleset.py").is_file() and (folder / "scenarios").is_dir()
}
NAMES = tuple(_PACKAGES)


def load(name: str, version: int | None = None) -> AnyRules:
    """A rule set at one of its versions; by default, the latest."""
    package = _PACKAGES.get(fold(name))
    if package is None:
        hint = suggestion(name, NAMES) or f"This pbem has: {', '.join(NAMES)}."
        raise PbemError(f'There is no rule set "{name}". {hint}')
    rules: AnyRules = import_module(f"{__name__}.{package}.ruleset").RULES
    latest = rules.latest_version
    if version is not None and version > latest:
        raise PbemError(f"This pbem has {rules.name} up to version {latest}, not {version}. A newer pbem may have it.")
    if version is not None and version < FIRST_VERSION:
        raise PbemError(f"There has never been a version {version} of {rules.name}.")
    return _at_version(type(rules), latest if version is None else version)


@cache
def _at_version(kind: Callable[[int], AnyRules], version: int) -> AnyRules:
    return kind(version)


def scenario_files() -> dict[str, Path]:
    """The built-in scenarios, by name."""
    return {
        file.stem: file
        for package in _PACKAGES.values()
        for file in sorted((_HERE / package / "scenarios").glob("*.toml"))
    }
