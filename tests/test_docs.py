"""The manual says what the program does."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
from helpers import pbem

from pbem import rules
from pbem.board.hexes import Grid
from pbem.board.numbering import Numbering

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


def test_the_case_shown_passes(tmp_path):
    (text,) = fenced(ROOT / "docs" / "cases.md", "toml")
    (tmp_path / "case.toml").write_text(text, encoding="utf-8")
    assert pbem("case", tmp_path).startswith("PASS")


OWNERS_PAGE = ROOT / "docs" / "scenarios.md"


def test_an_owner_who_follows_his_page_gets_a_running_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, text in re.findall(r"```(sh|toml|csv)\n(.*?)```", OWNERS_PAGE.read_text(encoding="utf-8"), re.S):
        if language == "sh":
            for line in text.splitlines():
                pbem(*shlex.split(line)[1:])
        else:
            assert Path(f"mill.{language}").exists()
            Path(f"mill.{language}").write_text(text, encoding="utf-8")
    assert "The game is over" in pbem("status", "trial")
    assert "waiting for french" in pbem("status", "mill")

    for name, old, new in (("mill.toml", "turns", "turms"), ("mill.toml", ". t .", ". T ."), ("mill.csv", "B3", "B33")):
        Path(name).write_text(Path(name).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert [pbem("scenario", "check", "mill.toml", status=1)] == fenced(OWNERS_PAGE, "text")


def test_the_numberings_shown_give_the_corners_shown():
    rows = re.findall(r"(?m)^\| `(\{.*\})` \| (\w+) \| (\w+) \|$", OWNERS_PAGE.read_text(encoding="utf-8"))
    assert len(rows) == 7
    for numbering, *corners in rows:
        grid = Grid(28, 12, "even", Numbering(**tomllib.loads(f"it = {numbering}")["it"]))
        assert [grid.name(1, 1), grid.name(28, 12)] == corners
