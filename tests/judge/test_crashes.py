"""A judge that is killed, runs out of disk or runs twice at once leaves a sound game, and loses no accepted order."""

import multiprocessing
import os
import shutil
import stat
from itertools import count

import pytest

from pbem.ledger.store import Store

from support import small_game
from support.commands import pbem
from support.mishaps import PATIENCE, full_at, killed_at, run, watch_disk

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="these tests fork the judge")

MOVE = ("Foot fire Guard", "Spare move 0109")


@pytest.fixture(autouse=True)
def without_waiting_for_the_disk(monkeypatch):
    """Only a power cut could tell. The order of the syncs has a test of its own."""
    monkeypatch.setattr(os, "fsync", lambda handle: None)


every_mishap = pytest.mark.parametrize("mishap", [killed_at, full_at])


def wrecks(mishap, template, folder, command, *arguments):
    """The game and the output after the mishap at each point of a command in turn."""
    for point in count():
        game = small_game.copy(template, folder / str(point)) if template else folder / str(point) / "drill"
        if (output := mishap(point, [command, game, *arguments])) is None:
            assert point > 5
            return
        yield game, output
        shutil.rmtree(game.parent)


def steps(game):
    return small_game.contents(game / "steps")


def private_modes(game):
    return {stat.S_IMODE(path.stat().st_mode) for path in (game / "private", *(game / "private").iterdir())}


def orders_file(folder, game, commander, *lines):
    path = folder / f"{commander}-{len(list(folder.iterdir()))}.txt"
    path.write_text(small_game.block(game, commander, *lines), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    return small_game.start(tmp_path_factory.mktemp("fresh"))


@pytest.fixture(scope="module")
def ready(fresh, tmp_path_factory):
    """A move and a standing order are accepted for step 1."""
    game = small_game.copy(fresh, tmp_path_factory.mktemp("ready"))
    pbem("submit", game, "-", input=small_game.block(game, "french", *MOVE))
    pbem("submit", game, "-", input=small_game.block(game, "allied", "standing all square never"))
    return game


def undisturbed(template, folder, *commands):
    """The steps that the commands make when nothing goes wrong. They verify, so whatever equals them does."""
    game = small_game.copy(template, folder)
    for command, *arguments in commands:
        pbem(command, game, *arguments)
    pbem("verify", game)
    return steps(game)


@every_mishap
def test_adjudicate_makes_the_whole_step_or_none_and_then_the_same_one(ready, tmp_path, mishap):
    template = small_game.copy(ready, tmp_path / "template")
    orders_file(template / "inbox", template, "allied", "standing all retire on")
    done = undisturbed(template, tmp_path / "done", ["adjudicate"])
    outcomes = set()
    for game, output in wrecks(mishap, template, tmp_path, "adjudicate"):
        assert steps(game) in (steps(template), done)
        outcomes.add(written := steps(game) == done)
        if output:
            assert ("is written" in output) == written, "he must know whether to run it again"
        if written:
            assert "waiting for allied" in pbem("status", game)
        else:
            pbem("adjudicate", game)
            assert steps(game) == done
    assert outcomes == {False, True}


@every_mishap
def test_submit_keeps_the_old_orders_or_the_new_and_gives_no_receipt_before_storing(ready, tmp_path, mishap):
    second = orders_file(tmp_path, ready, "french", "Spare move 0111")
    old = undisturbed(ready, tmp_path / "old", ["adjudicate"])
    new = undisturbed(ready, tmp_path / "new", ["submit", second], ["adjudicate"])
    outcomes = set()
    for game, output in wrecks(mishap, ready, tmp_path, "submit", second):
        pbem("adjudicate", game)
        assert steps(game) in ([new] if "accepted" in output else [old, new])
        outcomes.add(steps(game) == new)
    assert outcomes == {False, True}


@every_mishap
def test_new_makes_the_whole_game_or_none(fresh, tmp_path, mishap):
    options = ("--scenario", small_game.scenario_in(tmp_path), "--seed", "drill")
    outcomes = set()
    for game, output in wrecks(mishap, None, tmp_path, "new", *options):
        outcomes.add(game.exists())
        if output:
            assert not list(game.parent.glob(".*")), "a full disk is left no fuller"
        for left in game.parent.glob(".*/private"):
            assert stat.S_IMODE(left.stat().st_mode) == 0o700
        if not game.exists():
            pbem("new", game, *options)
        assert small_game.contents(game).keys() == small_game.contents(fresh).keys()
        assert steps(game) == steps(fresh)
        pbem("adjudicate", game, "--force")
    assert outcomes == {False, True}


@every_mishap
def test_amend_dice_leaves_a_game_whose_secret_matches_its_commitment(tmp_path, mishap):
    """Without a seed, since a secret that is drawn afresh cannot be made a second time."""
    template = small_game.start(tmp_path / "template", seed=None)
    pbem("submit", template, "-", input=small_game.block(template, "french", *MOVE))
    done = undisturbed(template, tmp_path / "done", ["adjudicate"])
    outcomes = set()
    for game, _ in wrecks(mishap, template, tmp_path, "amend", "dice", "--reason", "restored"):
        outcomes.add(renewed := small_game.last_step(game) == 1)
        if renewed:
            assert small_game.view(game, "french")["carried"] == list(MOVE)
            small_game.play(game, "french", *MOVE)
            pbem("verify", game)
        else:
            pbem("adjudicate", game)
            assert steps(game) == done
        assert private_modes(game) == {0o700, 0o600}
    assert outcomes == {False, True}


def test_all_of_a_step_is_synced_before_it_appears_and_before_its_orders_are_deleted(ready, tmp_path, monkeypatch):
    game, log = small_game.copy(ready, tmp_path), []
    watch_disk(monkeypatch, lambda name, target, *_: log.append(os.fstat(target).st_ino if name == "fsync" else name))
    pbem("adjudicate", game)
    step, appears = small_game.stored(game, "", 1), log.index("rename")
    assert {path.stat().st_ino for path in (step, *step.rglob("*"))} <= set(log[:appears])
    assert log[appears + 1] == (game / "steps").stat().st_ino


# Two judges at once.


def at_once(*commands, meeting=(Store, "locked")):
    """Run each command in a process of its own. None goes past the meeting point until all have reached it."""
    context = multiprocessing.get_context("fork")
    barrier, results = context.Barrier(len(commands)), context.Queue()

    def judge(index):
        def meet(*arguments, real=getattr(*meeting)):  # noqa: B008
            barrier.wait(PATIENCE)
            return real(*arguments)

        setattr(*meeting, meet)
        try:
            results.put((index, run(*commands[index])))
        except Exception as error:
            results.put((index, (None, repr(error))))

    children = [context.Process(target=judge, args=(index,), daemon=True) for index in range(len(commands))]
    for child in children:
        child.start()
    outcomes = dict(results.get(timeout=PATIENCE) for _ in children)
    for child in children:
        child.join(PATIENCE)
    return [outcomes[index] for index in range(len(commands))]


@pytest.mark.parametrize("options", [[], ["--force"]])
def test_of_three_judges_at_once_one_makes_the_step(ready, tmp_path, options):
    game = small_game.copy(ready, tmp_path)
    results = sorted(at_once(*[["adjudicate", game, *options]] * 3))
    assert [status for status, _ in results] == [0, 1, 1]
    assert all("already been adjudicated" in output for _, output in results[1:])
    assert steps(game) == undisturbed(ready, tmp_path / "done", ["adjudicate"])


def test_a_judge_told_its_step_does_not_force_the_next(ready, tmp_path):
    game = small_game.copy(ready, tmp_path)
    pbem("adjudicate", game, "--force", "--step", 1)
    assert "already been adjudicated" in pbem("adjudicate", game, "--force", "--step", 1, status=1)
    assert small_game.last_step(game) == 1


@pytest.mark.parametrize("attempt", range(6))
def test_orders_that_race_the_judge_are_used_or_refused(ready, tmp_path, attempt):
    game = small_game.copy(ready, tmp_path)
    commands = [["submit", game, orders_file(tmp_path, game, "french", "Spare move 0111")], ["adjudicate", game]]
    turn = -1 if attempt % 2 else 1
    (submitted, _), (adjudicated, _) = at_once(*commands[::turn])[::turn]
    assert adjudicated == 0
    assert (submitted, small_game.unit(small_game.snapshot(game, 1), "Spare")["at"]) in [(0, "0111"), (1, "0109")]
    pbem("verify", game)


def test_blocks_submitted_at_once_are_all_kept(ready, tmp_path):
    game = small_game.copy(ready, tmp_path)
    lines = [f"standing {name} square never" for name in ("Foot", "Spare", "Twin")]
    results = at_once(*[["submit", game, orders_file(tmp_path, game, "french", line)] for line in lines])
    assert [status for status, _ in results] == [0, 0, 0]
    pbem("adjudicate", game)
    assert sorted(small_game.view(game, "french")["orders"]["french"]) == sorted([*MOVE, *lines])


def test_renewals_at_once_are_a_step_each(tmp_path):
    game = small_game.start(tmp_path, seed=None)
    assert [status for status, _ in at_once(*[["amend", game, "dice", "--reason", "r"]] * 2)] == [0, 0]
    small_game.play(game, "french", *MOVE)
    assert "steps 0 to 3" in pbem("verify", game)


@pytest.mark.parametrize("folder_exists", [False, True])
def test_of_two_new_games_in_one_place_one_is_made(tmp_path, folder_exists):
    game = tmp_path / "drill"
    if folder_exists:
        game.mkdir()
    command = ["new", game, "--scenario", small_game.scenario_in(tmp_path)]
    (won, _), (lost, output) = sorted(at_once(command, command, meeting=(os, "rename")))
    assert (won, lost) == (0, 1)
    assert "already exists" in output
    small_game.play(game, "french", *MOVE)
    pbem("verify", game)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["drill", "drill.toml"]


# The folder.


def test_new_overwrites_nothing(ready, tmp_path):
    game = small_game.copy(ready, tmp_path)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / ".hidden").write_bytes(b"mine")
    scenario = small_game.scenario_in(tmp_path)
    before = small_game.contents(tmp_path)
    for target in (game, tmp_path / "notes", scenario):
        assert "already exists" in pbem("new", target, "--scenario", scenario, status=1)
    assert small_game.contents(tmp_path) == before


def test_private_is_for_its_owner_alone_whatever_the_umask(tmp_path):
    umask = os.umask(0)
    try:
        game = small_game.start(tmp_path, steps=1)
        pbem("amend", game, "dice", "--reason", "r")
    finally:
        os.umask(umask)
    assert private_modes(game) == {0o700, 0o600}
    assert {"signing_key", "dice-0000.secret", "dice-0002.secret"} <= set(small_game.contents(game / "private"))


def test_a_judge_that_waits_too_long_for_the_lock_says_so(ready, monkeypatch):
    monkeypatch.setattr("pbem.ledger.store._LOCK_SECONDS", 0.1)
    with Store(ready).locked():
        assert "Another pbem" in pbem("adjudicate", ready, "--force", status=1)
