"""Every file under tests/cases/ is a test."""

from pathlib import Path

import pytest

from pbem.judge.cases import run_case_file

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize("path", sorted(CASES.rglob("*.toml")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_case(path):
    verdict = run_case_file(path)
    assert verdict.failures == [], verdict.report
