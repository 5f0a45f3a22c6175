"""The story of a game, and what the end of a game opens."""

import json

import pytest

from support.commands import pbem
from support.turns import flat, move

TAGS = "<img src=x onerror=alert(1)>"
RACE = f"""
title = "{TAGS}"
rules = "la-bataille"
turns = 3
map.size = [9, 12]
victory.objectives.Mill = {{ at = "0103", points = 3, holder = "allied" }}
victory.objectives.Inn = {{ at = "0909", points = 1, holder = "allied" }}

[units]
Foot = {{ side = "french", at = "0105" }}
Guard = {{ side = "allied", at = "0901", facing = 6 }}
"""


@pytest.fixture
def race(tmp_path):
    """The French take the Mill in turn 2, and so go from 0-4 to 3-1."""
    (tmp_path / "race.toml").write_text(RACE, encoding="utf-8")
    pbem("new", game := tmp_path / "race", "--scenario", tmp_path / "race.toml", "--seed", "x")
    for who, line in (("french", "Foot move 0104"), ("allied", "pass"), ("french", "Foot move 0103")):
        move(game, line, who=who)
    return game


def story(*arguments):
    return json.loads(pbem("summary", *arguments, "--format", "json"))


def test_it_gives_the_score_by_turn_and_the_turn_in_which_the_lead_passed(race):
    told = story(race)
    assert [(turn["turn"], turn["steps"], turn["score"]) for turn in told["turns"]] == [
        (0, [0], {"french": 0, "allied": 4}),
        (1, [1, 2], {"french": 0, "allied": 4}),
        (2, [3], {"french": 3, "allied": 1}),
    ]
    (point,) = told["turning_points"]
    assert point["turn"] == 2
    assert "the French side takes the lead" in point["why"]
    assert "Mill falls to the French side." in point["events"]
    assert (told["over"], told["winner"], told["score_measure"]) == (False, None, "points")
    assert "In this step: French +3 for Mill." in flat(pbem("report", race, "--as", "allied"))


def test_the_text_has_a_table_and_a_chart_whose_bars_are_to_scale(race):
    text = pbem("summary", race)
    assert "2 3 3 - 1 0 - 0" in flat(text)
    rows = [line.split("|") for line in text.partition("Score (points)")[2].splitlines() if "#" in line]
    assert [[half.count("#") for half in row] for row in rows] == [[0, 26], [0, 26], [20, 7]]
    assert max(map(len, text.splitlines())) <= 72


def test_a_players_text_stays_text_on_the_page(race):
    page = pbem("summary", race, "--format", "html")
    assert page.count("<svg") == 2
    assert "&lt;img src=x" in page
    assert "<img" not in page
    assert "<script" not in page


def test_steps_that_a_rewind_has_undone_do_not_count(race):
    pbem("rewind", race, "--to", 2, "--reason", "A slip.")
    move(race, "pass")
    told = story(race)
    assert [turn["steps"] for turn in told["turns"]] == [[0], [1, 2], [5]]
    assert told["turning_points"] == []


def test_an_archive_or_a_players_views_tell_the_same_story(race, tmp_path):
    pbem("archive", race, "-o", tmp_path / "share.zip", "--as", "french")
    views = sorted(race.glob("steps/*/french/view.json"))
    assert story(tmp_path / "share.zip") == story(*views) == story(race, "--as", "french")
    assert story(views[-1])["turns"][0]["steps"] == [3]


def test_a_secret_score_is_told_to_nobody_until_the_end(tmp_path):
    pbem("new", game := tmp_path / "g", "--scenario", "raevsky", "--seed", "x")
    pbem("autoplay", game, "--steps", 1)
    for reader in ([], ["--as", "french"]):
        assert {turn["score"] for turn in story(game, *reader)["turns"]} == {None}
    pbem("end", game, "--reason", "Night falls.")
    assert all(turn["score"] for turn in story(game)["turns"])
    assert "hidden" in pbem("summary", game, "--as", "french")


def test_after_the_end_the_plain_log_hides_nothing_but_what_was_said_to_the_umpire(game):
    move(game, "1/92 move 0511", "dispatch french: Memo", "dispatch umpire: Aside", "protest Grievance")
    assert not any(word in pbem("log", game) for word in ("Memo", "Aside", "Grievance", "1 MP"))
    pbem("end", game, "--reason", "Night falls.")
    opened = pbem("log", game)
    assert [word in opened for word in ("Memo", "1 MP", "Aside", "Grievance")] == [True, True, False, False]
    assert "Memo" not in pbem("log", game, "--as", "allied")
    assert "Grievance" in pbem("log", game, "--as", "umpire")
