"""Whole campaigns, the computer players and the commented opening."""

import re
from collections import Counter
from random import Random

import pytest

from pbem.engine.check import check
from pbem.judge.autoplay import autoplay
from pbem.judge.new_game import new_game
from pbem.notation.blocks import statements

import soak
from support.commands import pbem, verify
from support.paths import ROOT
from support.turns import flat, status


def words_of(game):
    return {word for sheet in game.last.sheets.values() for line in sheet.lines for word in line.split()}


def test_with_battle_auto_a_campaign_takes_one_mail_for_each_turn_and_set_up(tmp_path):
    """The purposeful player orders `battle auto`, and its first thoughts are already legal."""
    game, mails, seen = new_game(tmp_path / "g", "waterloo-1815", seed="auto"), 0, Counter()
    for _ in autoplay(game):
        mails += len(game.last.sheets)
        seen.update(event.kind() for event in game.last.events)
        seen["two towns"] += any(len(getattr(o, "towns", ())) == 2 for s in game.last.sheets.values() for o in s.orders)
        for view in map(game.view, game.view(None).awaited):
            lines = game.rules.draft(view, "purposeful", Random(0))
            assert check(game.rules, view, list(statements("\n".join(lines)))).sound
    assert mails == game.number == 2 + game.last.state.place.turn
    assert seen["columns"] and seen["fire"] and seen["forced-march"] and seen["two towns"]
    assert game.last.state.outcome and verify(game).steps == game.number + 1


@pytest.mark.parametrize(("seed", "winner"), [("a", "french"), ("b", "allied")])
def test_each_side_can_win_a_three_player_campaign(tmp_path, seed, winner):
    assert soak.play(tmp_path, "waterloo-1815", "purposeful", seed, {"three-players": True})[0] == winner


def test_the_random_player_tries_every_kind_of_order(tmp_path):
    kinds = "place move force deploy engage withdraw fire square hold retreat reinforce then if standing dispatch pause"
    wanted = set(kinds.split())
    for seed in range(4):
        game = new_game(tmp_path / str(seed), "waterloo-1815", seed=str(seed))
        for _ in autoplay(game, style="random"):
            wanted -= words_of(game)
            if not wanted:
                break
        if not wanted:
            break
    assert wanted == set()


def test_the_commented_opening_plays(tmp_path):
    game = tmp_path / "waterloo"
    pbem("new", game, "--scenario", "waterloo-1815", "--seed", "opening")
    for path in sorted((ROOT / "orders" / "waterloo-1815").glob("*.txt")):
        pbem("adjudicate", game, path)
    assert (status(game)["step"], status(game)["waiting"]) == (7, ["french"])
    log = flat(pbem("log", game, "--as", "allied"))
    assert "from Charleroi to Ligny" in log and "The French side holds Charleroi" in log and "lapses" not in log


def test_the_case_in_the_manual_passes(tmp_path):
    [case] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/games/napoleon.md").read_text(encoding="utf-8"), re.S)
    (tmp_path / "case.toml").write_text(case, encoding="utf-8")
    assert pbem("case", tmp_path / "case.toml").startswith("PASS")
