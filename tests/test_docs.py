"""The manual says what the program does."""

import os
import re
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from pbem import __version__, rules
from pbem.board.hexes import Grid
from pbem.board.numbering import Numbering
from pbem.cli.main import main

from support.commands import pbem
from support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
OWNERS_PAGE = ROOT / "docs/games/scenarios.md"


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


def commands(page):
    return [line for block in fenced(page, "sh") for line in block.replace("\\\n", "").splitlines()]


def run(line):
    words = shlex.split(line, comments=True)
    if words[0] == "ssh-keygen":
        run_in_a_players_folder(line)
    elif words[0] != "pbem":
        assert words[:2] in (["make", "demo"], ["make", "test"], ["pipx", "install"]), "CI and test_packaging run these"
    elif ">" in words:
        Path(words[-1]).write_text(pbem(*words[1:-2]), encoding="utf-8")
    else:
        pbem(*words[1:])


def run_in_a_players_folder(line):
    if not shutil.which("ssh-keygen") and not os.environ.get("CI"):
        pytest.skip("ssh-keygen is not installed")
    pbem("new", "qb1", "--scenario", "gemioncourt")
    shutil.copy("qb1/allowed_signers", "qb1/steps/0000/french")
    subprocess.run(line, shell=True, cwd="qb1/steps/0000/french", check=True, capture_output=True)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) and page != OWNERS_PAGE], ids=lambda page: page.name
)
def test_the_commands_shown_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in commands(page):
        run(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_flags_and_make_targets_mentioned_exist(page):
    text = page.read_text(encoding="utf-8")
    for name, rest in re.findall(r"`pbem (scenario \w+|[a-z]+)([^`]*)`", text):
        assert set(re.findall(r"--[\w-]+", rest)) <= set(re.findall(r"--[\w-]+", pbem(*name.split(), "--help")))
    for target in re.findall(r"`make (\w+)", text):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text(encoding="utf-8")


def test_the_public_python_names_work():
    assert CliRunner().invoke(main, ["--version"]).output == f"pbem, version {__version__}\n"


def test_the_case_shown_passes(tmp_path):
    (text,) = fenced(ROOT / "docs/games/cases.md", "toml")
    (tmp_path / "case.toml").write_text(text, encoding="utf-8")
    assert pbem("case", tmp_path).startswith("PASS")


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
