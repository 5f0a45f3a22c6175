"""The hidden-facts test: a pad, written or served, is the same whatever the enemy's secrets are."""

import msgspec
import pytest

from pbem.desk.pad.tables import Question, ViewTable
from pbem.judge.game import Game
from pbem.reports.pad.html import pad_html

from support.commands import pbem
from support.pad import contents_of

HEXES = """
rules = "{rules}"
[map]
size = [4, 6]
[units]
Ours = {{ side = "french", at = "0205" }}
Theirs = {{ side = "{enemy}", at = "{at}", {secrets} }}
"""
TOWNS = """
rules = "{rules}"
[map]
roads = [["Charleroi", "Ligny"], ["Charleroi", "Fosses"], ["Ligny", "Fosses"]]
[units]
Ours = {{ at = "Charleroi" }}
Theirs = {{ army = "prussian", at = "{at}", {secrets} }}
"""
ATTACK = ("Ours move to 0203 then attack 0202",)
GAMES = [
    ("la-bataille", "allied", ATTACK, "increments = 3, melee = 9", "increments = 8, melee = 40, morale = 11, fire = 9"),
    ("great-redoubt", "russian", ATTACK, "melee = 2, morale = 5", "melee = 7, morale = 9, fire = 8"),
    ("campaign-1806", "prussian", ATTACK, "strength = 2", 'strength = 9, arm = "cavalry", name = "Ruchel"'),
    ("borodino", "russian", ATTACK, "strength = 4", "strength = 4"),
    ("napoleon", "allied", ("Ours move Ligny",), "strength = 1", 'strength = 4, arm = "cavalry", name = "Jagow"'),
]


def all_the_pad_tells(folder, scenario, lines, enemy, standing):
    """After the enemy has given a standing order, and the French have their turn still before them."""
    folder.mkdir()
    (folder / "s.toml").write_text(scenario, encoding="utf-8")
    pbem("new", folder / "g", "--scenario", folder / "s.toml", "--seed", "x")
    pbem("submit", folder / "g", "-", input=f"orders g {enemy} step 1\n{standing}\nend")
    pbem("amend", folder / "g", "dice", "--reason", "so that the standing order takes effect")
    game = Game(folder / "g")
    table = ViewTable(game.rules, game.view("french"))
    answers = [table.answer("check", Question(1, lines)), table.answer("choices", Question(1, units=("Ours",)))]
    assert answers[1][0]["choices"]
    return contents_of(pad_html(table.rules, table.view)), contents_of(table.page()), msgspec.to_builtins(answers)


@pytest.mark.parametrize(("rules", "enemy", "lines", "secrets", "others"), GAMES, ids=[each[0] for each in GAMES])
def test_secrets_change_nothing_in_a_pad_but_what_is_in_sight_does(tmp_path, rules, enemy, lines, secrets, others):
    layout, here, there = (TOWNS, "Ligny", "Fosses") if rules == "napoleon" else (HEXES, "0202", "0302")

    def told(name, at, secrets, refuge):
        scenario = layout.format(rules=rules, enemy=enemy, at=at, secrets=secrets)
        return all_the_pad_tells(tmp_path / name, scenario, lines, enemy, f"standing all retreat toward {refuge}")

    plain = told("a", here, secrets, here)
    assert told("b", here, others, there) == plain
    assert told("c", there, secrets, here) != plain
