"""A game keeps its version of the rules until it is upgraded, and every step of every version is replayed."""

import pytest

from pbem import rules
from pbem.engine.corrections import Correction
from pbem.engine.dice import KeyedDice
from pbem.engine.play import Play

from support import small_game
from support.commands import pbem
from support.forgeries import resign, rewrite_history, rewrite_view
from support.small_game import snapshot, stored
from support.turns import flat, status

OLD = rules.load("la-bataille").version
NEW = OLD + 1
QUIET = Correction("fix-quiet", NEW, before="Each phase is announced.", now="No phase is announced.")
CASE = """
rules = "la-bataille"
side = "french"
{version}
[map]
size = [5, 5]
[units]
a = {{ side = "french", at = "0101" }}
b = {{ side = "allied", at = "0505" }}
[expect]
events = [{{ kind = "phase" }}]
"""


@pytest.fixture
def game(tmp_path):
    return small_game.start(tmp_path, steps=2)


@pytest.fixture
def new_release(monkeypatch):
    """Call it to install a pbem whose La Bataille has one more version, which changes every step's events."""

    def install():
        kind, emit = type(rules.load("la-bataille")), Play.emit
        monkeypatch.setattr(kind, "corrections", (*kind.corrections, QUIET))
        monkeypatch.setattr(
            Play,
            "emit",
            lambda play, event: None if play.applies(QUIET) and event.kind() == "phase" else emit(play, event),
        )

    return install


def announces_phases(game):
    return any(event["kind"] == "phase" for event in snapshot(game)["events"])


def test_a_running_game_goes_on_under_its_own_version(game, new_release):
    new_release()
    small_game.play(game, "french", "pass")
    assert (status(game)["rules_version"], announces_phases(game)) == (OLD, True)
    assert "full replay" in pbem("verify", game, "--strict")


@pytest.mark.parametrize(("flags", "version"), [((), NEW), (("--rules-version", OLD), OLD)])
def test_a_new_game_has_the_newest_version_unless_it_asks_for_another(tmp_path, new_release, flags, version):
    new_release()
    game = small_game.start(tmp_path, *flags, steps=1)
    assert (snapshot(game)["rules_version"], announces_phases(game)) == (version, version == OLD)


@pytest.mark.parametrize(("version", "cause"), [(0, "never been a version 0"), (-1, "never"), (99, "newer pbem")])
def test_no_game_starts_with_a_version_that_does_not_exist(tmp_path, version, cause):
    assert cause in pbem("new", tmp_path / "g", "--scenario", "gemioncourt", "--rules-version", version, status=1)
    assert not (tmp_path / "g").exists()


def test_an_upgrade_is_a_step_that_tells_everyone_what_changes(game, new_release):
    assert "already" in pbem("upgrade", game, "--reason", "Agreed.", status=1)
    new_release()
    pbem("submit", game, "-", input=small_game.block(game, "french", "Spare move 0108"))
    said = flat(pbem("upgrade", game, "--reason", "Agreed."))
    for text in (said, *(flat(small_game.report(game, name)) for name in small_game.COMMANDERS)):
        assert all(words in text for words in (f"to version {NEW}", QUIET.now, QUIET.before, "fix-quiet", "Agreed."))
    assert "\nSpare move 0108\nend" in small_game.report(game, "french")
    small_game.play(game, "french", "pass")
    assert not announces_phases(game)
    pbem("rewind", game, "--to", 1, "--reason", "r")
    assert [snapshot(game, step)["rules_version"] for step in range(6)] == [OLD] * 3 + [NEW] * 3
    assert "full replay" in pbem("verify", game, "--strict")
    pbem("verify", *(stored(game, "french/view.json", step) for step in range(6)))


def test_a_doctored_ruling_of_an_older_version_fails_without_strict(game, new_release):
    def doctor(document):
        next(event for event in document["events"] if event["kind"] == "fire")["roll"] += 1

    rewrite_history(game, 1, doctor)
    new_release()
    assert "step 1" in pbem("verify", game, status=1)
    pbem("upgrade", game, "--reason", "r")
    assert "otherwise than its orders and dice" in pbem("verify", game, status=1)


@pytest.mark.parametrize("version", [0, -1, 99])
def test_a_game_of_an_unknown_version_fails_even_against_its_own_views(tmp_path, monkeypatch, version):
    """The cheat signs every step as a version that nobody can replay, and reads each die as a 6."""
    with monkeypatch.context() as cheat:
        forged = type(rules.load("la-bataille"))(version)
        cheat.setattr(rules, "load", lambda name, version=None: forged)
        cheat.setattr(KeyedDice, "roll", lambda dice, purpose: 6)
        game = small_game.start(tmp_path, steps=2)
        pbem("archive", game, "--as", "french", "-o", tmp_path / "share.zip")
    view = stored(game, "french/view.json")
    assert (snapshot(game)["rules_version"], snapshot(game)["dice"]["rolls"]) == (version, {})
    for target in ([game], [game, "--against", view], [view], [tmp_path / "share.zip"]):
        assert str(version) in pbem("verify", *target, status=1)


@pytest.mark.parametrize("step", [0, 1, 2])
def test_no_single_step_escapes_the_replay_by_naming_version_0(game, step):
    resign(game, stored(game, "state.json", step), lambda document: document.update(rules_version=0))
    assert f"step {step}" in pbem("verify", game, status=1)


def test_the_version_changes_only_by_an_upgrade(game, new_release):
    new_release()
    rewrite_history(game, 2, lambda document: document.update(rules_version=NEW))
    views = [stored(game, "french/view.json", step) for step in (1, 2)]
    for target in ([game], views):
        assert "with no upgrade" in pbem("verify", *target, status=1)


def test_an_upgrade_cannot_go_back(tmp_path, new_release):
    new_release()
    game = small_game.start(tmp_path)
    pbem("replace", game, "french", "--reason", "r")
    act = {"kind": "upgrade", "old": NEW, "new": OLD, "reason": "r"}
    rewrite_history(game, 1, lambda document: document.update(rules_version=OLD, act=act))
    assert "is no upgrade" in pbem("verify", game, status=1)


def test_a_view_cannot_name_another_version_than_its_snapshot(game, new_release):
    new_release()
    rewrite_view(game, 2, "french", lambda view: view["body"]["seal"].update(rules_version=NEW))
    assert "french/view.json" in pbem("verify", game, status=1)


@pytest.mark.parametrize(
    ("own", "flag", "verdict"), [(None, None, "FAIL"), (OLD, None, "PASS"), (None, OLD, "PASS"), (OLD, NEW, "FAIL")]
)
def test_a_case_runs_under_the_flag_or_else_its_own_version(tmp_path, new_release, own, flag, verdict):
    new_release()
    (tmp_path / "case.toml").write_text(CASE.format(version=f"version = {own}" if own else ""), encoding="utf-8")
    flags = ("--rules-version", flag) if flag else ()
    assert pbem("case", tmp_path, *flags, status=int(verdict == "FAIL")).startswith(verdict)


@pytest.mark.parametrize("version", ["0", "99", '"1"', "true"])
def test_a_case_with_an_impossible_version_fails_at_its_line(tmp_path, version):
    (tmp_path / "case.toml").write_text(CASE.format(version=f"version = {version}"), encoding="utf-8")
    assert "line 4: version:" in pbem("case", tmp_path, status=1)


def test_a_step_that_is_written_out_as_a_case_keeps_its_version(game, new_release, tmp_path):
    new_release()
    pbem("case", "--from", game, "--step", 1, tmp_path / "step.toml")
    assert f"\nversion = {OLD}\n" in (tmp_path / "step.toml").read_text(encoding="utf-8")


def test_the_rules_page_lists_what_the_versions_rule_differently(new_release):
    new_release()
    for name in ((), ("fix-quiet",)):
        assert QUIET.now in flat(pbem("rules", "la-bataille", *name))
    assert f"version {NEW}" in pbem("rules", "la-bataille").splitlines()[0]
