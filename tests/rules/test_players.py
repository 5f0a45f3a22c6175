"""The computer players, and a quick sample of the soak."""

from collections import Counter
from random import Random

import pytest

from pbem.engine.check import check
from pbem.engine.drafts import QUICK_STYLES
from pbem.judge.autoplay import autoplay
from pbem.judge.new_game import new_game
from pbem.notation.blocks import statements

import soak
from support.commands import pbem
from support.turns import key, move, send, status, unit


def test_whole_games_end_verify_and_have_some_of_everything(tmp_path):
    seen = Counter()
    for number in range(16):
        seen += soak.play(tmp_path / str(number), "gemioncourt", QUICK_STYLES[number % 2], f"quick-{number}")[1]
    for wanted in ("carre: carre", "charge", "displaced: rout", "order: routed to disordered", "melee", "leader-hit"):
        assert seen[wanted], wanted


@pytest.mark.parametrize("style", QUICK_STYLES)
def test_a_whole_quatre_bras_ends_and_verifies(tmp_path, style):
    winner, seen = soak.play(tmp_path, "quatre-bras", style, "quick")
    assert winner in ("french", "allied", "draw")
    assert seen["arrivals"] and seen["fire"]


def test_the_purposeful_players_first_thoughts_are_already_legal(tmp_path):
    for seed in "abc":
        game = new_game(tmp_path / seed, "gemioncourt", seed=seed)
        for _ in autoplay(game):
            for view in map(game.view, game.view(None).awaited):
                lines = game.rules.draft(view, "purposeful", Random(seed))
                entries = check(game.rules, view, list(statements("\n".join(lines)))).entries
                assert [(entry.text, entry.refusal.reason) for entry in entries if entry.refusal] == []


def test_the_random_player_tries_every_kind_of_order(tmp_path):
    words = set()
    for seed in range(8):
        game = new_game(tmp_path / str(seed), "gemioncourt", seed=str(seed))
        for _ in autoplay(game, style="random"):
            words |= {word for sheet in game.last.sheets.values() for line in sheet.lines for word in line.split()}
    kinds = "move march face form limber unlimber enter halt fire assault charge via unless if standing dispatch pause"
    assert {*kinds.split(), "at-will", "safely"} <= words


def test_the_purposeful_player_beats_one_who_does_nothing(tmp_path):
    wins = 0
    for seed in "abcdef":
        game = tmp_path / seed
        pbem("new", game, "--scenario", "gemioncourt", "--seed", seed)
        while pbem("autoplay", game, "--as", "french") and not status(game)["over"]:
            move(game, "pass", who="allied")
        wins += status(game)["winner"] == "french"
    assert wins >= 4


def test_a_draft_is_a_whole_block_with_the_key(game):
    draft = pbem("draft", game, "--as", "french")
    assert draft.startswith(f"orders qb1 french step 1 key {key(game, 'french')}\n")
    assert status(game)["waiting"] == ["french"]
    assert "not awaited" in pbem("draft", game, "--as", "allied", status=1)
    pbem("adjudicate", game, "-", input=draft)


def test_autoplay_keeps_a_players_own_move_and_stops_when_told(game):
    send(game, "1/92 move 0611")
    pbem("autoplay", game, "--steps", 1)
    assert (status(game)["step"], unit(game, "1/92")["at"]) == (1, "0611")
    pbem("autoplay", game, "--as", "allied")
    assert (status(game)["step"], status(game)["waiting"]) == (2, ["french"])
