"""The general in Napoleon: the supply towns, its set-up and its battles."""

from collections import Counter
from random import Random

import pytest

from pbem.engine.drafts import GENERAL, checked_draft
from pbem.engine.mending import mended
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.judge.simulation import SimulatedGame
from pbem.ledger.secrets import Secret

MAP = """
rules = "napoleon"
[map]
roads = [
  ["Liege", "Huy", "major"], ["Huy", "Namur", "major"], ["Namur", "Ligny", "major"], ["Ligny", "Charleroi", "major"],
  ["Charleroi", "Thuin", "major"], ["Liege", "Tongres"], ["Huy", "Hannut"], ["Thuin", "Beaumont"], ["Paris", "Laon"],
  ["Tongres", "Hasselt"], ["Hasselt", "Maastricht"],
]
"""
ARMS = {"i": "infantry", "c": "cavalry", "g": "artillery"}
REAR = ("french", "Paris", "i" * 11)
"""Blocks that no road brings to the war, so that the loss of a few others does not beat the French."""


def game_of(heading, *bodies):
    """Each body is an army, a town, and a letter for the arm of each block."""
    units = [
        f'{town}-{army[0]}{number} = {{ army = "{army}", arm = "{ARMS[arm]}", at = "{town}" }}'
        for army, town, arms in bodies
        for number, arm in enumerate(arms)
    ]
    file = ScenarioFile.of("\n".join([heading, MAP, "[units]", *units]).encode(), "mine.toml")
    return SimulatedGame("mine", file.rules, file.opening(), Secret.from_seed("general"))


def play_turn(game, side):
    """The general plays one side, and the other gives no order, until the turn ends."""
    turn = game.state.place.turn
    while game.state.place.turn == turn and not game.state.outcome:
        views = (view for view in map(game.view, game.awaited) if view.reader.side == side)
        game.advance({view.reader.name: checked_draft(game.rules, view, GENERAL).checked.sheet() for view in views})


def counts(game, side):
    return Counter(block.at for block in game.state.position.blocks if block.side == side and block.at)


def test_it_leaves_three_blocks_of_bait_and_frees_liege():
    bait, besiegers = ("french", "Ligny", "iii"), ("french", "Liege", "iiii")
    game = game_of("turn = 8", ("prussian", "Namur", "iiiiiiiiiccc"), bait, besiegers, REAR)
    play_turn(game, "allied")
    assert counts(game, "french")["Ligny"] == 3
    assert counts(game, "french")["Liege"] == 0


def test_it_keeps_raiders_out_of_liege_with_bait_next_door():
    bait, raiders = ("french", "Huy", "iii"), ("french", "Maastricht", "ccc")
    game = game_of("turn = 10", ("prussian", "Liege", "iiiiiiiiiicc"), bait, raiders, REAR)
    play_turn(game, "allied")
    play_turn(game, "french")
    assert counts(game, "french")["Liege"] == 0


def test_the_french_take_an_empty_supply_town_and_stay_there():
    game = game_of("", ("french", "Namur", "ccc"), ("prussian", "Beaumont", "i" * 12), REAR)
    for _ in range(3):
        play_turn(game, "french")
        assert counts(game, "french")["Liege"] > 0


@pytest.mark.parametrize("side", ["allied", "french"])
def test_its_set_up_varies_and_places_every_block(side):
    game = SimulatedGame.of("waterloo-1815", "general")
    if side == "french":
        game.advance({})
    view, layouts = game.view(side), set()
    for seed in range(6):
        lines = next(game.rules.adviser(view).candidates(Random(seed)))
        assert mended(game.rules, view, lines).lines == lines
        placed = [line.split(" place ") for line in lines if " place " in line]
        seen = Counter(town for names, town in placed for _ in names.split(", "))
        assert seen.total() == len(view.reader.units)
        layouts.add(frozenset(seen.items()))
    assert len(layouts) >= 4


def test_in_battle_it_masses_against_the_weakest_column():
    game = game_of("", ("french", "Namur", "iiiiiiccgg"), ("prussian", "Ligny", "iiiii"), REAR)
    game.play({"french": "standing all battle ask\nall in Namur move Ligny"})
    for _ in ("deployment", "first battle turn"):
        game.advance({"french": checked_draft(game.rules, game.view("french"), GENERAL).checked.sheet()})
    engaged = Counter(event.column for event in game.events if getattr(event, "deed", "") == "engage")
    assert engaged["right"] >= 4  # the plan deploys five blocks from the left: two, two and one


def test_it_leaves_a_hopeless_battle_guns_first():
    game = game_of("", ("french", "Namur", "i" * 10), ("prussian", "Ligny", "iiiigg"), REAR)
    game.play({"french": "standing all battle auto\nall in Namur move Ligny", "allied": "standing all battle ask"})
    game.advance({})
    lines = checked_draft(game.rules, game.view("allied"), GENERAL).lines
    assert {"Ligny-p4 retreat Charleroi", "Ligny-p5 retreat Charleroi"} <= set(lines)


@pytest.mark.parametrize("version", [1, 2])
def test_three_generals_fight_a_battle_and_no_order_is_refused(version):
    game = SimulatedGame.of("waterloo-1815", "general", {"three-players": True}, rules_version=version)
    while not any(event.kind() == "rout" for event in game.events):
        sheets = {}
        for view in map(game.view, game.awaited):
            lines = next(game.rules.adviser(view).candidates(Random(game.step)))
            draft = mended(game.rules, view, lines)
            assert [line for line in draft.lines if line != "pass"] == lines
            sheets[view.reader.name] = draft.checked.sheet()
        game.advance(sheets)
        assert not game.state.outcome
