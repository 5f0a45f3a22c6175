"""The public Python names, which are promised for good."""

import json

import pytest

from pbem import api
from pbem.api import Game, PbemError, Simulation

from support.commands import pbem
from support.post import begin, collect
from support.post import without_delays as without_delays
from support.turns import contents, send

GAME = "adjudicate check commanders draft new open over report step submit verify view waiting winner"
SIMULATION = "advance check commanders draft over step view waiting winner"


def public(kind):
    return " ".join(name for name in dir(kind) if not name.startswith("_"))


def test_these_are_the_names():
    assert (api.__all__, public(Game), public(Simulation)) == (
        ["Game", "PbemError", "Receipt", "Simulation"],
        GAME,
        SIMULATION,
    )


def test_a_script_sees_what_the_commands_show_and_do(game):
    opened = Game.open(game)
    send(game, "1/92 move 0511", command="adjudicate")
    assert (opened.step, opened.waiting, opened.over, opened.winner) == (1, ["allied"], False, None)
    assert opened.report("allied", 0) == pbem("report", game, "--as", "allied", "--step", 0)
    assert opened.view("french") == json.loads(pbem("report", game, "--as", "french", "--format", "json"))
    assert opened.verify() == 2


def test_check_stores_nothing_and_faulty_orders_run_no_step(game):
    opened = Game.open(str(game))
    assert opened.check(opened.draft("french")).sound
    assert contents(game / "pending") == {}
    for orders, cause in (("orders qb1 french step 1\n1/92 fly\nend", "fly"), ("1/92 halt", "no block")):
        receipt = opened.submit(orders)
        assert (receipt.sound, cause in receipt.text) == (False, True)
    with pytest.raises(PbemError, match="waiting for error-free orders from french"):
        opened.adjudicate()
    opened.adjudicate(force=True)
    assert opened.step == 1


def test_a_step_made_by_a_script_is_mailed(game):
    begin(game)
    Game.open(game).adjudicate(force=True)
    assert len(collect(game)) == 2


@pytest.mark.parametrize(
    "mistake",
    [
        lambda game: Game.open(game / "none"),
        lambda game: Game.new(game, "gemioncourt"),
        lambda game: Game.open(game).draft("allied"),
        lambda game: Game.open(game).draft("french", "cunning"),
        lambda game: Game.open(game).report("prussian"),
        lambda game: Game.open(game).view("french", 7),
        lambda game: Simulation("none"),
        lambda game: Simulation("shevardino", options=["none"]),
        lambda game: Simulation("shevardino", rules_version=0),
        lambda game: Simulation("shevardino").advance({"umpire": "pass"}),
    ],
)
def test_a_mistake_is_a_pbem_error(game, mistake):
    with pytest.raises(PbemError):
        mistake(game)


def test_verify_names_what_was_altered(game):
    (game / "steps/0000/french/report.txt").write_bytes(b"Altered")
    with pytest.raises(PbemError, match=r"report\.txt"):
        Game.open(game).verify()


@pytest.mark.parametrize("scenario", ["gemioncourt", "waterloo-1815", "shevardino", "jena-auerstedt", "raevsky"])
def test_a_simulation_plays_the_game_that_a_folder_with_its_seed_does(tmp_path, scenario):
    game, simulation = Game.new(tmp_path / "g", scenario, seed="twin"), Simulation(scenario, seed="twin")
    for _ in range(4):
        for name in game.waiting:
            assert game.submit(game.draft(name)).sound
        game.adjudicate()
        simulation.advance({name: simulation.draft(name) for name in simulation.waiting})
    for name in game.commanders:
        assert simulation.view(name) | {"seal": None} == game.view(name) | {"seal": None}


def test_a_simulation_takes_bare_lines_and_is_unchanged_by_faulty_or_missing_ones(field):
    simulation = Simulation(field)
    before = simulation.view("umpire")
    for orders, cause in (({"french": "1/92 fly"}, "fly"), ({}, "waiting for orders from french")):
        with pytest.raises(PbemError, match=cause):
            simulation.advance(orders)
    assert (simulation.view("umpire"), simulation.check("french", "1/92 fly").sound) == (before, False)
    simulation.advance({"french": "1/92 move 0511\n2/92 fly"}, force=True)
    assert next(unit["at"] for unit in simulation.view("french")["known"]["units"] if unit["id"] == "1/92") == "0511"
    simulation.advance({"french": "resign simulation"})
    assert (simulation.over, simulation.winner, simulation.waiting) == (True, "allied", [])
    with pytest.raises(PbemError, match="over"):
        simulation.advance({})
