"""The general: the search chooses by playing out, its orders are legal, and it keeps to its view."""

from random import Random

import pytest

from pbem.engine import search
from pbem.engine.canonical import encode
from pbem.engine.drafts import GENERAL, checked_draft
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.judge.simulation import SimulatedGame
from pbem.ledger.secrets import Secret

from support.paths import ROOT

HILL = """
rules = "borodino"
turns = {turns}
victory = [{{ side = "french", holds = ["Hill"] }}, {{ side = "russian", holds = ["Hill"] }}]
objectives.Hill = {{ at = "0505", holder = "{holder}" }}
[map]
size = [14, 9]
[units]
Foot = {{ side = "french", strength = 5, move = 4, at = "{at}" }}
Bait = {{ side = "russian", strength = 1, move = 4, at = "{bait}" }}
"""


def game_of(text):
    file = ScenarioFile.of(text.encode(), "mine.toml")
    return SimulatedGame("mine", file.rules, file.opening(), Secret.from_seed("general"))


def step(game, style=GENERAL):
    views = list(map(game.view, game.awaited))
    before = encode(views)
    drafts = {view.reader.name: checked_draft(game.rules, view, style) for view in views}
    assert all(draft.checked.sound for draft in drafts.values())
    assert encode(views) == before, "thinking has changed the view"
    game.advance({name: draft.checked.sheet() for name, draft in drafts.items()})


def test_the_search_finds_the_one_candidate_that_wins(monkeypatch):
    game = game_of(HILL.format(turns=1, holder="russian", at="0305", bait="1409"))
    moves = [["pass"], ["Foot move 0304"], ["Nobody move 0505"], ["Foot move to 0505"], ["Foot move 0306"]]
    view = game.view("french")
    monkeypatch.setattr(type(game.rules.adviser(view)), "candidates", lambda *_: iter(moves))
    assert search.best_draft(game.rules, view, Random(0)).lines == ["Foot move to 0505"]


def test_the_search_sees_the_enemys_answer(monkeypatch):
    """The hill is still French after either move, but one of them lets the enemy walk in."""
    game = game_of(HILL.format(turns=1, holder="french", at="0505", bait="0805"))
    view = game.view("french")
    monkeypatch.setattr(
        type(game.rules.adviser(view)), "candidates", lambda *_: iter([["Foot move to 0205"], ["pass"]])
    )
    assert search.best_draft(game.rules, view, Random(0)).lines == ["pass"]


def test_it_keeps_the_objective_that_wins_and_leaves_the_bait():
    game = game_of(HILL.format(turns=2, holder="french", at="0505", bait="0905"))
    step(game)
    assert next(unit.at for unit in game.state.position.units if unit.name == "Foot") == "0505"


@pytest.mark.usefixtures("hasty_general")
@pytest.mark.parametrize(
    ("scenario", "options", "steps"),
    [
        (str(ROOT / "tests/support/ridge.toml"), {}, 4),
        ("gemioncourt", {"premier": True}, 1),
        ("raevsky", {"flank-attack": True}, 2),
        ("waterloo-1815", {"three-players": True}, 4),
    ],
    ids=["ridge", "gemioncourt", "raevsky", "waterloo-1815"],
)
def test_its_orders_are_legal(scenario, options, steps):
    game = SimulatedGame.of(scenario, "general", options)
    for _ in range(steps):
        step(game)
    assert game.step == steps


@pytest.mark.parametrize("scenario", ["gemioncourt", "raevsky", "waterloo-1815", "jena-auerstedt"])
def test_what_is_hidden_is_sampled_and_the_rest_is_kept(scenario):
    game = SimulatedGame.of(scenario, "general")
    for _ in range(2):
        step(game, "random" if scenario == "gemioncourt" else "purposeful")
    rules, view = game.rules, game.view(game.awaited[0])
    samples = [rules.adviser(view).sample(Random(seed)) for seed in (1, 2)]
    assert encode(samples[0]) != encode(samples[1])
    for sample in samples:
        own = [unit for unit in rules.units_of(sample) if unit.id in view.reader.units]
        assert encode(own) == encode([u for u in rules.units_of(game.state.position) if u.id in view.reader.units])
