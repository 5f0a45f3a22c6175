"""The format page says enough: a verifier written from it accepts real games, and finds what was done to them."""

import json
import re
import shutil
import subprocess
import sys
from hashlib import sha256
from zipfile import ZipFile

import pytest

import outside_verifier
from outside_verifier import Fault, face, verify
from support.commands import pbem
from support.forgeries import resign, rewrite_history, rewrite_view
from support.paths import ROOT
from support.small_game import snapshot, stored

PAGE = ROOT / "docs/developer/format.md"
STEPS = 9  # the start, four of play, an amendment, a rewind, one more of play, and the end


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A folder with a finished game of open dice and one of sealed dice, and their archives."""
    folder = tmp_path_factory.mktemp("outside")
    for scenario in ("shevardino", "raevsky"):
        game = folder / scenario
        pbem("new", game, "--scenario", scenario, "--seed", "outside")
        pbem("autoplay", game, "--steps", 4)
        pbem("amend", game, "dice", "--reason", "Gérard saw them")
        pbem("rewind", game, "--to", 2, "--reason", "A wrong ruling")
        pbem("autoplay", game, "--steps", 1)
        pbem("end", game, "--reason", "Nightfall")
        pbem("archive", game, "-o", folder / f"{scenario}.zip")
    return folder


@pytest.fixture
def game(played, tmp_path):
    """A copy of the game with sealed dice, to spoil."""
    return shutil.copytree(played / "raevsky", tmp_path / "raevsky")


def fault(path):
    with pytest.raises(Fault) as caught:
        verify(path)
    return str(caught.value)


@pytest.mark.parametrize(("scenario", "is_open"), [("shevardino", True), ("raevsky", False)])
def test_real_games_and_their_archives_are_accepted(played, scenario, is_open):
    records = [snapshot(played / scenario, step)["dice"] for step in range(STEPS)]
    assert {record["open"] for record in records} == {is_open}
    assert any(record["rolls"] for record in records)
    assert verify(played / scenario) == verify(played / f"{scenario}.zip") == STEPS


def test_what_is_no_part_of_the_record_is_passed_over(game):
    for name in ("notes.txt", "steps/notes.txt", "steps/0001/french/.DS_Store"):
        (game / name).write_bytes(b"litter")
    assert verify(game) == STEPS


FILES = ["state.json", "state.json.sig", "orders/french-1.txt", "french/view.json", "russian/report.txt"]


@pytest.mark.parametrize("name", FILES)
def test_a_changed_byte_is_found(game, name):
    data = bytearray(stored(game, name, 1).read_bytes())
    data[len(data) // 2] ^= 1
    stored(game, name, 1).write_bytes(data)
    assert fault(game).startswith(f"steps/0001/{name}: ")


@pytest.mark.parametrize("name", FILES)
def test_a_missing_file_is_found(game, name):
    stored(game, name, 1).unlink()
    assert fault(game) == f"steps/0001/{name}: missing"


def test_a_missing_step_is_found(game):
    shutil.rmtree(game / "steps" / "0002")
    assert fault(game) == "steps/0002/state.json: missing"


def test_an_added_file_is_found(game):
    stored(game, "orders/french-2.txt", 1).write_bytes(b"end\n")
    assert fault(game) == "steps/0001/orders/french-2.txt: does not belong"


@pytest.mark.parametrize(
    ("name", "data", "complaint"),
    [
        ("rules/rules.md", b"The French win.", "not as SHA256SUMS lists it"),
        ("added.txt", b"", "not as SHA256SUMS lists it"),
        ("README.txt", None, "missing"),
        ("SHA256SUMS", b"", "does not match SHA256SUMS.sig"),
    ],
)
def test_an_archive_must_agree_with_its_manifest(played, tmp_path, name, data, complaint):
    with ZipFile(played / "shevardino.zip") as real, ZipFile(tmp_path / "forged.zip", "w") as forged:
        for member, content in ({member: real.read(member) for member in real.namelist()} | {name: data}).items():
            if content is not None:
                forged.writestr(member, content)
    assert fault(tmp_path / "forged.zip") == f"{name}: {complaint}"


def test_a_wrong_die_is_found_though_all_is_signed(game):
    step = max(step for step in range(STEPS) if snapshot(game, step)["dice"]["rolls"])
    purpose = max(snapshot(game, step)["dice"]["rolls"])

    def turn_over(document):
        faces = document["dice"]["rolls"][purpose]
        faces[-1] = 7 - faces[-1]

    rewrite_history(game, step, turn_over)
    assert fault(game) == f"steps/{step:04}/state.json: wrong {purpose} die"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda s: s["dice"].update(key="00" * 32, rolls={"fire": [6, 5, 3]}), "not the promised key"),
        (lambda s: s["dice"].update(scheme="hmac-sha256-v2"), "unknown dice scheme"),
        (lambda s: s["dice"].update(open=True), "open changed"),
        (lambda s: s.update(previous=sha256(b"another").hexdigest()), "broken link"),
        (lambda s: s.update(practice=False), "practice changed"),
        (lambda s: s.update(rules_version=s["rules_version"] - 1), "rules_version fell"),
        (lambda s: s.update(signer="SHA256:" + "A" * 43), "wrong signer"),
        (lambda s: s.update(act={"kind": "start"}), "wrong act"),
    ],
)
def test_a_false_snapshot_is_found_though_it_is_signed(game, change, complaint):
    resign(game, stored(game, "state.json", 2), change)
    assert fault(game) == f"steps/0002/state.json: {complaint}"


@pytest.mark.parametrize("link", ["snapshot", "previous_view"])
def test_a_broken_link_in_a_view_is_found(game, link):
    rewrite_view(game, 2, "french", lambda view: view["body"]["seal"].update({link: sha256(b"another").hexdigest()}))
    assert fault(game) == f"steps/0002/french/view.json: wrong seal.{link}"


def test_a_view_that_leaks_a_sealed_key_is_found(game):
    key = snapshot(game, 2)["dice"]["key"]
    rewrite_view(game, 2, "russian", lambda view: view["body"]["seal"]["dice"].update(key=key))
    assert fault(game) == "steps/0002/russian/view.json: wrong seal.dice"


@pytest.mark.parametrize("name", ["state.json", "french/view.json"])
def test_a_newer_format_is_refused_before_anything_else_is_read(game, name):
    def modernise(document):
        document.clear()
        document["format"] = 2

    resign(game, stored(game, name, 1), modernise)
    assert fault(game) == f"steps/0001/{name}: format 2 is not known"


def test_the_worked_example_of_the_page_is_true():
    example = re.search(r"32 zero bytes, the first six `fire` dice are ([1-6, ]+)\.", PAGE.read_text(encoding="utf-8"))
    assert [face(bytes(32), "fire", n) for n in range(6)] == json.loads(f"[{example[1]}]") == [6, 5, 3, 4, 4, 1]


def test_it_runs_as_a_script_without_pbem(played, game):
    def run(path):
        starter = "import runpy, sys; sys.modules['pbem'] = None; del sys.argv[0]; "
        starter += "runpy.run_path(sys.argv[0], run_name='__main__')"
        command = [sys.executable, "-c", starter, outside_verifier.__file__, path]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr

    assert run(played / "raevsky.zip") == (0, f"{STEPS} steps verified\n", "")
    (game / "allowed_signers").unlink()
    assert run(game) == (1, "", "allowed_signers: missing\n")
