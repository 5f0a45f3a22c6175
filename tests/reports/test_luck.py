"""`pbem dice`: every roll, whose it was, and the counts against chance."""

import json
import re
from collections import Counter

import pytest

from pbem.judge.game import Game
from pbem.reports.dice import chance_of_worse, throws

from support.commands import pbem
from support.turns import flat, move


def recorded(game):
    """Every die of the game, from the snapshots."""
    steps = (json.loads(path.read_bytes())["dice"]["rolls"] for path in game.glob("steps/*/state.json"))
    return Counter((purpose, face) for rolls in steps for purpose, faces in rolls.items() for face in faces)


def row(text, side):
    return [float(figure) for figure in re.search(rf"^ +{side} +([\d. ]+)$", text, re.M)[1].split()]


@pytest.mark.parametrize(
    ("counts", "chance"),
    [
        ([10] * 6, 1),
        ([15, 5, 10, 10, 10, 10], 0.4159),  # chi-square 5, 10 and 20, with their tails from a printed table
        ([15, 5, 15, 5, 10, 10], 0.0752),
        ([20, 0, 10, 10, 10, 10], 0.0012),
    ],
)
def test_the_chance_of_dice_as_uneven(counts, chance):
    assert chance_of_worse(counts) == pytest.approx(chance, abs=0.0001)


def test_a_roll_belongs_to_the_side_that_fired_whoever_is_moving(game):
    assert "no rolls" in pbem("dice", game)
    move(game, "1/92 move to 0508 then fire 0507")
    first = json.loads((game / "steps" / "0001" / "state.json").read_bytes())["dice"]["rolls"]["fire"]
    text = pbem("dice", game)
    assert f"fire allied {first[0]} {first[1]}: 1/92 against 0508" in flat(text)
    assert f"fire french {first[2]} {first[3]}: 1/92 against 0507" in flat(text)
    faces = [face for _, face in recorded(game).elements()]
    due = [len(faces), *(faces.count(face) for face in range(1, 7)), len(faces) / 6, sum(faces) / len(faces)]
    assert row(text, "All") == pytest.approx(due, abs=0.051)
    assert row(text, "French")[0] + row(text, "Allied")[0] == len(faces)
    assert "too few dice to judge" in text


@pytest.mark.parametrize(
    ("scenario", "steps"), [("gemioncourt", 5), ("shevardino", 5), ("jena-auerstedt", 3), ("raevsky", 5)]
)
def test_every_die_is_listed_once_and_has_a_side(tmp_path, scenario, steps):
    pbem("new", game := tmp_path / "g", "--scenario", scenario, "--seed", "luck")
    pbem("autoplay", game, "--steps", steps)
    opened = Game(game)
    thrown = [throw for step in range(steps + 1) for throw in throws(opened.rules, opened.view("umpire", step))]
    assert Counter((throw.purpose, face) for throw in thrown for face in throw.faces) == recorded(game) != Counter()
    assert {throw.side for throw in thrown} <= {seat.side for seat in opened.last.state.seats}


def test_sealed_dice_show_only_what_was_seen_until_the_game_is_over(tmp_path):
    pbem("new", game := tmp_path / "g", "--scenario", "waterloo-1815", "--seed", "luck")
    move(game, "pass", who=json.loads(pbem("status", game, "--json"))["waiting"][0])  # his blocks are dealt by lot
    dealt = recorded(game).total()
    assert dealt
    for reader in ([], ["--as", "french"]):
        assert "no rolls to show. The dice are sealed" in flat(pbem("dice", game, *reader))
    assert row(pbem("dice", game, "--as", "umpire"), "All")[0] == dealt
    pbem("end", game, "--reason", "Enough.")
    assert row(pbem("dice", game), "All")[0] == dealt
