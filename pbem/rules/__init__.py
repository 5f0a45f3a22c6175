"""The rule sets: each folder with a `ruleset.py` and `scenarios/`. One is imported only when a game needs it."""

from importlib import import_module
from importlib.resources import files
from importlib.resources.abc import Traversable

from pbem.engine.ruleset import AnyRules
from pbem.errors import PbemError
from pbem.notation.text import fold, suggestion

_PACKAGES = {
    folder.name.replace("_", "-"): folder.name
    for folder in sorted(files(__name__).iterdir(), key=lambda folder: folder.name)
    if (folder / "ruleset.py").is_file() and (folder / "scenarios").is_dir()
}
NAMES = tuple(_PACKAGES)


def load(name: str) -> AnyRules:
    package = _PACKAGES.get(fold(name))
    if package is None:
        hint = suggestion(name, NAMES) or f"This version has: {', '.join(NAMES)}."
        raise PbemError(f'There is no rule set "{name}". {hint}')
    rules: AnyRules = import_module(f"{__name__}.{package}.ruleset").RULES
    return rules


def scenario_files() -> dict[str, Traversable]:
    """The built-in scenarios, by name."""
    return {
        file.name.removesuffix(".toml"): file
        for package in _PACKAGES.values()
        for file in sorted((files(__name__) / package / "scenarios").iterdir(), key=lambda file: file.name)
        if file.name.endswith(".toml")
    }
