"""Finding a scenario, built in or in a file."""

from pathlib import Path

from pbem import rules as rule_sets
from pbem.engine.documents import parse_toml
from pbem.engine.ruleset import AnyRules, Document
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.notation.text import fold, suggestion


def built_in() -> dict[str, Document]:
    return {name: parse_toml(file.read_bytes(), name) for name, file in rule_sets.scenario_files().items()}


def find(name: str) -> Document:
    """A built-in name wins; `./NAME` reaches a file that is called like one."""
    files = rule_sets.scenario_files()
    if fold(name) in files:
        return parse_toml(files[fold(name)].read_bytes(), name)
    if Path(name).is_file():
        return parse_toml(read_file(Path(name)), name)
    hint = suggestion(name, files) or '"pbem scenarios" lists the built-in ones.'
    raise PbemError(f'There is no scenario or file "{name}". {hint}')


def rules_of(document: Document) -> AnyRules:
    name = document.get("rules")
    if not isinstance(name, str):
        raise PbemError(f'rules: should name a rule set, as in rules = "{rule_sets.NAMES[0]}"')
    return rule_sets.load(name)
