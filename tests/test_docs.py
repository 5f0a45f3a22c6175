"""The manual says what the program does."""

import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from pbem import __version__, api, rules
from pbem.board.hexes import Grid
from pbem.board.numbering import Numbering
from pbem.cli.main import main

from support.commands import pbem
from support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
OWNERS_PAGE = ROOT / "docs/games/scenarios.md"
PYTHON_PAGE = ROOT / "docs/developer/python.md"
TOPS = ("pbem", "tests", "bench", "docs")


def fenced(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize("name", rules.NAMES)
def test_the_rules_page_is_fresh(name):
    page = (ROOT / "docs" / "rules" / f"{name}.md").read_text(encoding="utf-8")
    assert page == pbem("rules", name, "--format", "markdown"), 'run "make docs"'


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), f"{link}#{anchor}"


def test_the_readme_leads_to_every_page():
    links = re.findall(r"\]\(([^)#]+)", PAGES[0].read_text(encoding="utf-8"))
    assert set(PAGES[1:]) - {ROOT / link for link in links} == set()


@pytest.mark.parametrize("page", sorted((ROOT / "docs/developer").glob("*.md")), ids=lambda page: page.name)
def test_the_source_files_mentioned_exist(page):
    for name in re.findall(r"`(\w+/[\w/]*(?:\.py|/))`", page.read_text(encoding="utf-8")):
        is_example = "my_game" in name or name.startswith(("steps/", "cases/"))
        assert is_example or any(next((ROOT / top).rglob(name.removeprefix(f"{top}/")), None) for top in TOPS), name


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


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in fenced(PYTHON_PAGE, "python"):
        exec(example, names)
    assert (names["game"].step, names["sim"].step) == (1, 2)


@pytest.mark.parametrize("kind", [api.Game, api.Simulation])
def test_the_python_page_has_every_member_with_its_parameters(kind):
    assert PYTHON_PAGE.relative_to(ROOT).as_posix() in api.__doc__
    table = PYTHON_PAGE.read_text(encoding="utf-8").split(f"| Of a `{kind.__name__}` |")[1].split("\n\n")[0]
    for name in (name for name in dir(kind) if not name.startswith("_")):
        member = getattr(kind, name)
        if callable(member):
            parameters = [each for each in inspect.signature(member).parameters if each != "self"]
            assert f"{name}({', '.join(parameters)})`" in table.replace("*, ", "")
        else:
            assert f"`{name}`" in table


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="it needs bash")
def test_the_line_shown_for_bash_completes_commands_and_flags():
    (line,) = re.findall(r"`(eval .*bash_source.*)`", (ROOT / "docs/umpire/running.md").read_text(encoding="utf-8"))
    press_tab = 'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); COMPREPLY=(); _pbem_completion pbem; echo "${COMPREPLY[@]}"'
    script = "\n".join([line, *(f"COMP_WORDS=({typed}); {press_tab}" for typed in ("pbem adj", "pbem verify --ag"))])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True)
    if "not supported for Bash" in done.stderr:
        pytest.skip("this bash is older than 4.4")
    assert done.stdout.split() == ["adjudicate", "--against"]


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
