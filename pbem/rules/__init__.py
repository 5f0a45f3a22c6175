"""The rule sets: each folder with a `ruleset.py` and `scenarios/`. One is imported only when a game needs it."""

from importlib import import_module
from pathlib import Path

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


def load(name: str) -> AnyRules:
    package = _PACKAGES.get(fold(name))
    if package is None:
        hint = suggestion(name, NAMES) or f"This version has: {', '.join(NAMES)}."
        raise PbemError(f'There is no rule set "{name}". {hint}')
    rules: AnyRules = import_module(f"{__name__}.{package}.ruleset").RULES
    return rules


def scenario_files() -> dict[str, Path]:
    """The built-in scenarios, by name."""
    return {
        file.stem: file
        for package in _PACKAGES.values()
        for file in sorted((_HERE / package / "scenarios").glob("*.toml"))
    }
