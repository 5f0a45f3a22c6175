"""Every file under tests/cases/ is a test."""

import pytest

from pbem.judge.cases.runner import run_case_file

from support.paths import TESTS

CASES = TESTS / "cases"


@pytest.mark.parametrize("path", sorted(CASES.rglob("*.toml")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_case(path):
    verdict = run_case_file(path)
    assert verdict.failures == [], verdict.report
