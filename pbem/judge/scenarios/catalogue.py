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


def is_built_in(name: str) -> bool:
    return fold(name) in rule_sets.scenario_files()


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


def find(name: str, version: int | None = None) -> Document:
    """A scenario as it is written; a built-in one, as it stood under a version of its rules, by default the latest.

    What has changed since is kept beside it, in `version-N/`. A key there replaces the scenario's whole, but for
    `units`, where each unit does. `ScenarioFile` makes a game of the result.
    """
    document = parse_toml(read_scenario(name), name)
    file = rule_sets.scenario_files().get(fold(name))
    if file and (changes := file.parent / f"version-{version}" / file.name).is_file():
        former = parse_toml(changes.read_bytes(), name)
        return document | former | {"units": document["units"] | former.get("units", {})}
    return document


def rules_of(document: Document, version: int | None = None) -> AnyRules:
    name = document.get("rules")
    if not isinstance(name, str):
        hint = f"This pbem has: {', '.join(rule_sets.NAMES)}."
        raise PbemError(f'A line such as rules = "{rule_sets.NAMES[0]}" must come before the first [table]. {hint}')
    return rule_sets.load(name, version)
