"""The manual says what the program does."""

import re
import shlex
from pathlib import Path

import pytest
from helpers import pbem

from pbem import rules

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def fenced(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize("name", rules.NAMES)
def test_the_rules_page_is_fresh(name):
    page = (ROOT / "docs" / "rules" / f"{name}.md").read_text(encoding="utf-8")
    assert page == pbem("rules", name, "--format", "markdown"), 'run "make docs"'


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", ["README.md", "docs/umpire.md"])
def test_the_commands_shown_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [line for block in fenced(ROOT / page, "sh") for line in block.splitlines() if line.startswith("pbem ")]
    assert lines
    for line in lines:
        words = shlex.split(line, comments=True)[1:]
        if ">" in words:
            Path(words[-1]).write_text(pbem(*words[:-2]), encoding="utf-8")
        else:
            pbem(*words)


def test_the_scenario_and_case_shown_work(tmp_path):
    for number, text in enumerate(fenced(ROOT / "docs" / "scenarios.md", "toml")):
        (tmp_path / f"{number}.toml").write_text(text, encoding="utf-8")
    pbem("new", tmp_path / "game" / "g", "--scenario", tmp_path / "0.toml")
    assert pbem("case", *tmp_path.glob("*.toml")).count("PASS") == 2
