"""The general's first plan in the odds-table games, on positions in which the tables leave one good move."""

from random import Random

import pytest

from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.judge.simulation import SimulatedGame
from pbem.ledger.secrets import Secret


def first_plan(units, top="turns = 6", rules="borodino", ground=""):
    rows = [f"{name} = {{ {fields} }}" for name, fields in units.items()]
    text = "\n".join([f'rules = "{rules}"', top, "[map]", "size = [20, 12]", ground, "[units]", *rows])
    file = ScenarioFile.of(text.encode(), "mine.toml")
    game = SimulatedGame("mine", file.rules, file.opening(), Secret.from_seed("general"))
    return next(game.rules.adviser(game.view("french")).candidates(Random(0)))


def unit(side, strength, at, arm="infantry", move=4):
    return f'side = "{side}", arm = "{arm}", strength = {strength}, move = {move}, at = "{at}"'


def test_guns_combine_for_a_certain_kill():
    """12 against 2 is 6:1, where every die is DE; 6 against 2 kills only one time in three."""
    guns = {"A": unit("french", 6, "0505", "artillery", 3), "B": unit("french", 6, "0506", "artillery", 3)}
    lines = first_plan(guns | {"Foe": unit("russian", 2, "0705")})
    assert [sorted(line.split(" attack ")[0].split(", ")) for line in lines if "attack 0705" in line] == [["A", "B"]]


def test_it_cuts_off_a_retreat():
    """Attackers on opposite sides cover all six hexes, which makes every DR a kill."""
    ours = {"A": unit("french", 5, "0803"), "B": unit("french", 5, "0807")}
    lines = first_plan(ours | {"Foe": unit("russian", 4, "0805")})
    posts = {line.split()[-1] for line in lines if " move " in line}
    assert posts in ({"0804", "0806"}, {"0705", "0906"}, {"0706", "0905"})


def test_cavalry_charges_rather_than_attacks():
    """A charge of 4 on infantry of 3 in line is 8 against 2; a plain attack is only 1:1."""
    lines = first_plan({"Horse": unit("french", 4, "0505", "cavalry", 6), "Foe": unit("russian", 3, "0805")})
    assert [line.split()[:3] for line in lines] == [["Horse", "charge", "0805"]]


@pytest.mark.parametrize("rules", ["borodino", "campaign-1806"])
def test_it_makes_no_attack_at_hopeless_odds(rules):
    enemy = "russian" if rules == "borodino" else "prussian"
    ours = {"Weak": unit("french", 1, "0505"), "Far": unit("french", 12, "2012")}
    lines = first_plan(ours | {"Foe": unit(enemy, 9, "0705")}, rules=rules)
    assert not [line for line in lines if "attack" in line]


def test_a_battery_does_not_come_alone_within_reach_of_an_army():
    """Two divisions of 8 that reach it attack at 5:1 or better. They strike five hexes off."""
    foes = {"A": unit("russian", 8, "1205"), "B": unit("russian", 8, "1206")}
    lines = first_plan({"Guns": unit("french", 3, "0405", "artillery", 3)} | foes)
    assert all(int(line.split()[-1][:2]) <= 6 for line in lines)
