"""A report that can be read in a minute: what it puts first, and what it puts last."""

import pytest

from pbem.engine.bulletin import Casualty, Harm
from pbem.reports.brief import toll

from support.commands import pbem
from support.turns import flat, move, report

RAID = """
rules = "borodino"
turns = 3
map.size = [9, 9]
objectives.Mill = { at = "0902", holder = "russian" }

[units]
Guard = { side = "french", strength = 12, move = 4, at = "0504" }
Scout = { side = "french", strength = 1, move = 4, at = "0901" }
Picket = { side = "russian", strength = 1, at = "0101" }
Reserve = { side = "russian", strength = 1, at = "0109" }
Left = { side = "french", strength = 12, move = 4, at = "0102" }
Right = { side = "french", strength = 12, move = 4, at = "0201" }
"""


def in_order(text, *phrases):
    places = [text.index(phrase) for phrase in phrases]
    return places == sorted(places)


def test_losses_objectives_score_and_dispatches_come_before_the_account(tmp_path):
    (tmp_path / "raid.toml").write_text(RAID, encoding="utf-8")
    pbem("new", game := tmp_path / "raid", "--scenario", tmp_path / "raid.toml", "--seed", "x")
    # At 24 to 1 he is eliminated, or must retreat and has nowhere to go.
    move(game, "Guard move 0505", "Scout move 0902", "Left, Right attack 0101", "dispatch russian: Yield.")
    text = report(game, "russian")
    brief = ["In brief", "Russian lost: Picket.", "takes Mill", "Russian 1.", "In this step:", "| Yield."]
    assert in_order(text, *brief, "What happened", "Routine moves", "Guard moves", "Your troops", "Order form")
    assert text.count("Yield.") == 1


def test_a_unit_that_is_lost_is_not_also_listed_as_weakened_or_routed():
    casualties = [
        Casualty("french", "A", Harm.WEAKENED, 1),
        Casualty("french", "B", Harm.WEAKENED, 2),
        Casualty("french", "B", Harm.ROUTED),
        Casualty("french", "A", Harm.ROUTED),
        Casualty("french", "A", Harm.WEAKENED, 2),
        Casualty("french", "B", Harm.LOST, fate="captured"),
    ]
    assert dict(toll(casualties)) == {Harm.LOST: ["B (captured)"], Harm.ROUTED: ["A"], Harm.WEAKENED: ["A by 3"]}


def test_many_routine_moves_are_told_in_short_and_the_log_keeps_their_paths(game):
    guns = "Foy-Art limber then move 1111"
    move(game, "1/92 move 0511 0510", "2/92 move 0711", "1/Léger move 0911", guns, "8Cuir move 1313")
    short = "French: 1/92 0512-0510, 2/92 0712-0711, 1/Léger 0912-0911, Foy-Art 1112-1111, 8Cuir 1314-1313."
    assert short in report(game, "allied")
    assert "0511 0510" in flat(pbem("log", game))


def test_a_move_into_the_fight_stays_in_the_account(game):
    move(game, "2/92 move 0711", "1/92 move to 0508 then fire 0507")
    assert in_order(report(game, "french"), "What happened", "1/92 moves", "fires on", "Routine moves", "2/92 moves")


def test_a_lapsed_order_is_in_its_owners_brief_alone(game):
    move(game, "1/92 move to 0508", "if 0508 friendly: 1/92 fire 0507", "if 0508 friendly: 2/92 fire 0507")
    assert in_order(report(game, "french"), "In brief", '"2/92 fire 0507" lapses', "What happened")
    assert "lapses" not in report(game, "allied")


@pytest.mark.parametrize(("rules", "enemy"), [("la-bataille", "allied"), ("great-redoubt", "russian")])
def test_the_form_gives_every_units_front(tmp_path, rules, enemy):
    units = [
        'A = { side = "french", at = "0303", facing = 6, formation = "column", order = "routed" }',
        f'C = {{ side = "french", at = "0707", formation = "{"carre" if enemy == "allied" else "square"}" }}',
        f'Z = {{ side = "{enemy}", at = "0909" }}',
    ]
    scenario = "\n".join([f'rules = "{rules}"', "options = []", "map.size = [9, 9]", "[units]", *units])
    (tmp_path / "s.toml").write_text(scenario, encoding="utf-8")
    pbem("new", tmp_path / "g", "--scenario", tmp_path / "s.toml")
    notes = {line.split()[1]: line for line in pbem("form", tmp_path / "g", "--as", "french").splitlines()[1:-1]}
    assert "routed" in notes["A"]
    assert set(notes["A"].partition("front ")[2].partition(",")[0].split()) == {"0203", "0304", "0403"}
    assert "front all round" in notes["C"]


@pytest.mark.parametrize(
    ("scenario", "tables"),
    [
        ("gemioncourt", ["Terrain costs", "1:3 1:2.5", "4.5:1 5:1"]),
        ("raevsky", ["Terrain costs", "woods 2", "divide by 6"]),
        ("shevardino", ["clear 1 MP", "Combat"]),
        ("jena-auerstedt", ["clear 1 MP", "Combat"]),
        ("waterloo-1815", ["major 10, minor 6", "infantry 6 5"]),
    ],
)
def test_a_replacement_is_briefed_as_the_first_player_was(tmp_path, scenario, tables):
    pbem("new", game := tmp_path / "g", "--scenario", scenario, "--seed", "x")
    first = report(game, "french")
    pbem("replace", game, "french", "--reason", "He has moved away.")
    for text in (first, report(game, "french")):
        assert all(words in text for words in ("The scenario", "Standing order Default", *tables))
    pbem("amend", game, "dice", "--reason", "A backup was restored.")
    assert "The scenario" not in report(game, "french")
