"""Every file under tests/cases/ is a test, and those that cover a correction are run on both sides of it."""

import tomllib
from functools import cache

import pytest

from pbem import rules as rule_sets
from pbem.judge.cases.runner import run_case_file

from support.paths import TESTS

CASES = sorted((TESTS / "cases").rglob("*.toml"))


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


@cache
def document(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


def covering(rules, correction):
    """The cases of a rule set that name a correction."""
    own = (path for path in CASES if document(path)["rules"] == rules)
    return [path for path in own if correction in document(path).get("covers", ())]


def passes(path, version):
    return not run_case_file(path, version).failures


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_case(path):
    verdict = run_case_file(path)
    assert verdict.failures == [], verdict.report


CORRECTIONS = [(name, each) for name in rule_sets.NAMES for each in rule_sets.load(name).corrections]


@pytest.mark.parametrize(("rules", "correction"), CORRECTIONS, ids=lambda value: getattr(value, "id", value))
def test_a_correction_has_a_case_that_only_its_version_passes(rules, correction):
    new, old = correction.version, correction.version - 1
    assert any(passes(path, new) and not passes(path, old) for path in covering(rules, correction.id))


@pytest.mark.parametrize(("rules", "correction"), CORRECTIONS, ids=lambda value: getattr(value, "id", value))
def test_a_case_that_pins_the_ruling_before_a_correction_fails_after_it(rules, correction):
    pinned = [
        path for path in covering(rules, correction.id) if document(path).get("version") == correction.version - 1
    ]
    assert [name_of(path) for path in pinned if passes(path, correction.version)] == []
