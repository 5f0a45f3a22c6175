"""How La Bataille's general behaves, in small scenarios that it has never seen."""

from random import Random

import pytest

from pbem.engine.mending import mended
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.judge.simulation import SimulatedGame
from pbem.ledger.secrets import Secret

FIELD = """
rules = "la-bataille"
turns = {turns}
[map]
size = [12, 30]
terrain.farm = ["0520"]
roads = [[{road}]]
[victory]
objectives.Farm = {{ at = "0520", points = 5, holder = "{holder}" }}
[units]
{units}
"""
ROAD = ", ".join(f'"05{row:02}"' for row in range(1, 31))


def game_of(holder, *units, turns=6):
    text = FIELD.format(turns=turns, road=ROAD, holder=holder, units="\n".join(units))
    file = ScenarioFile.of(text.encode(), "mine.toml")
    return SimulatedGame("mine", file.rules, file.opening(), Secret.from_seed("general"))


def unit(name, side, at, more=""):
    return f'{name} = {{ side = "{side}", at = "{at}", facing = {12 if side == "french" else 6}{more} }}'


def candidates(game):
    view = game.view(game.awaited[0])
    return list(game.rules.adviser(view).candidates(Random(0)))


def after_its_move(game):
    """The units by name, once the general has moved."""
    game.play({game.awaited[0]: game.drafted(game.awaited[0], "general")})
    return {each.name: each for each in game.state.position.units}


def test_the_garrison_keeps_its_objective_and_leaves_the_bait():
    garrison = unit("Garrison", "french", "0520", ', formation = "general"')
    bait = unit("Bait", "allied", "0717", ', arm = "artillery", formation = "limbered"')
    game = game_of("french", garrison, bait, unit("Foe", "allied", "0415"))
    assert after_its_move(game)["Garrison"].at == "0520"


def test_a_weak_garrison_is_relieved_by_a_strong_one():
    militia = unit("Militia", "french", "0520", ', formation = "general", melee = 8, morale = 43')
    guard = unit("Guard", "french", "0521", ", melee = 24, morale = 14")
    game = game_of("french", militia, guard, unit("Foe", "allied", "0512"))
    assert after_its_move(game)["Guard"].at == "0520"


def test_a_side_that_leads_and_is_outnumbered_makes_no_assault():
    ours = unit("Garrison", "french", "0520", ', formation = "general"'), unit("Support", "french", "0620")
    theirs = [unit(f"Foe{column}", "allied", f"0{column}16") for column in range(3, 9)]
    assert not [line for lines in candidates(game_of("french", *ours, *theirs)) for line in lines if "assault" in line]


@pytest.mark.parametrize(("lancers_at", "on_the_road"), [("0101", True), ("0116", False)])
def test_cavalry_keeps_to_the_road_only_beyond_the_reach_of_lancers(lancers_at, on_the_road):
    """A charge has 17 MP. The hussars are 31 hexes from the first place, and 16 from the second."""
    hussars = unit("Hussars", "french", "0530", ', arm = "cavalry", formation = "road", move = 4')
    lancers = unit("Lancers", "allied", lancers_at, ', arm = "cavalry", lancers = true')
    assert (after_its_move(game_of("allied", hussars, lancers))["Hussars"].formation == "road") == on_the_road


def test_it_storms_an_objective_with_all_that_it_has():
    """One battalion has 1:1, two have 2:1, and three 3:1, at which most rolls drive the garrison out."""
    ours = [unit(f"Foot{column}", "french", f"0{column}23") for column in (4, 5, 6)]
    game = game_of("allied", *ours, unit("Garrison", "allied", "0520", ', formation = "general"'), turns=1)
    (assault,) = (line for line in candidates(game)[0] if "assault" in line)
    assert sorted(assault.removesuffix(" assault 0520").split(", ")) == ["Foot4", "Foot5", "Foot6"]


@pytest.mark.parametrize(("scenario", "version"), [("gemioncourt", 1), ("saalfeld", 2)])
def test_no_line_of_any_candidate_is_refused(scenario, version):
    game = SimulatedGame.of(scenario, "general", rules_version=version)
    for _ in range(2):
        view = game.view(game.awaited[0])
        moves = candidates(game)
        assert [mended(game.rules, view, lines).lines for lines in moves] == moves
        game.play({view.reader.name: "\n".join(moves[0])})
