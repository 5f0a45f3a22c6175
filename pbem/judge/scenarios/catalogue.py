"""Finding a scenario, built in or in a file."""

from pathlib import Path

from pbem import rules as rule_sets
from pbem.engine.documents.toml import parse_toml
from pbem.engine.ruleset import AnyRules, Document
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.limits import SCENARIO_BYTES
from pbem.notation.text import fold, suggestion


def built_in() -> dict[str, Document]:
    return {name: parse_toml(file.read_bytes(), name) for name, file in rule_sets.scenario_files().items()}


def read_scenario(name: str) -> bytes:
    """A built-in name wins; `./NAME` reaches a file that is called like one."""
    files = rule_sets.scenario_files()
    if fold(name) in files:
        return files[fold(name)].read_bytes()
    if Path(name).is_file():
        return read_file(Path(name), SCENARIO_BYTES)
    hint = suggestion(name, files) or '"pbem scenarios" lists the built-in ones.'
    hint = f"Did you mean {name}.toml?" if Path(f"{name}.toml").is_file() else hint
    raise PbemError(f'There is no scenario or file "{name}". {hint}')


def find(name: str) -> Document:
    """As it is written. `ScenarioFile` makes a game of it."""
    return parse_toml(read_scenario(name), name)


def rules_of(document: Document, version: int | None = None) -> AnyRules:
    name = document.get("rules")
    if not isinstance(name, str):
        hint = f"This pbem has: {', '.join(rule_sets.NAMES)}."
        raise PbemError(f'A line such as rules = "{rule_sets.NAMES[0]}" must come before the first [table]. {hint}')
    return rule_sets.load(name, version)
