"""Hexes are called what the owner's printed map calls them, everywhere."""

import re
from importlib import import_module

import pytest

from pbem.board.hexes import Grid
from pbem.board.numbering import Numbering
from pbem.judge.autoplay import autoplay
from pbem.judge.game import Game
from pbem.judge.new_game import new_game

from support.commands import pbem, verify
from support.own_scenarios import faults, renumbered, written
from support.post import begin, collect, hand_in, reply, words
from support.turns import report, send


@pytest.mark.parametrize(
    ("size", "numbering", "north_west", "south_east", "extent"),
    [
        ((9, 12), {}, "0101", "0912", "0101 to 0912"),
        ((9, 12), {"first": "row"}, "0101", "1209", "0101 to 1209"),
        ((9, 12), {"columns_from": 0, "rows_from": 0}, "0000", "0811", "0000 to 0811"),
        ((9, 12), {"columns_from": 10}, "1001", "1812", "1001 to 1812"),
        ((9, 12), {"columns_run": "west", "rows_run": "north"}, "0912", "0101", "0101 to 0912"),
        ((24, 26), {"first": "row", "rows_from": 10, "rows_run": "north"}, "3501", "1024", "1001 to 3524"),
        ((28, 12), {"columns_from": "A"}, "A1", "AB12", "A1 to AB12"),
        ((28, 12), {"columns_from": "A", "doubled": True}, "A1", "BB12", "A1 to BB12"),
        ((27, 12), {"columns_from": "BB", "doubled": True, "digits": 2}, "BB01", "BBB12", "BB01 to BBB12"),
        ((200, 200), {"columns_from": "A"}, "A1", "GR200", "A1 to GR200"),
        ((9, 12), {"rows_from": "A", "first": "row"}, "A1", "L9", "A1 to L9"),
        ((9, 12), {"rows_from": "A"}, "1A", "9L", "1A to 9L"),
        ((200, 200), {}, "001001", "200200", "001001 to 200200"),
        ((120, 40), {"digits": 2}, "0101", "12040", "0101 to 12040"),
    ],
)
def test_the_corners_are_named_as_printed(size, numbering, north_west, south_east, extent):
    grid = Grid(*size, "even", Numbering(**numbering))
    assert (grid.name(1, 1), grid.name(*size), grid.extent) == (north_west, south_east, extent)
    assert len(set(grid)) == size[0] * size[1]


@pytest.mark.parametrize(
    ("numbering", "low", "name", "clockwise_from_north"),
    [
        ({"columns_from": 0, "rows_from": 0}, "even", "0202", "0201 0302 0303 0203 0103 0102"),
        ({"columns_from": 0, "rows_from": 0}, "odd", "0202", "0201 0301 0302 0203 0102 0101"),
        ({"columns_from": "A"}, "even", "B2", "B1 C2 C3 B3 A3 A2"),
        ({"columns_from": "B"}, "odd", "C2", "C1 D2 D3 C3 B3 B2"),
        ({"columns_run": "west"}, "even", "0202", "0201 0102 0103 0203 0303 0302"),
        ({"rows_run": "north"}, "even", "0202", "0203 0302 0301 0201 0101 0102"),
    ],
)
def test_the_low_columns_are_those_whose_printed_numbers_are_even_or_odd(numbering, low, name, clockwise_from_north):
    assert " ".join(Grid(6, 6, low, Numbering(**numbering)).neighbours(name).values()) == clockwise_from_north


@pytest.mark.parametrize(
    ("scenario", "numbering", "low", "style", "turns"),
    [
        ("gemioncourt", {"columns_from": "T", "doubled": True}, "odd", "purposeful", 2),
        ("shevardino", {"columns_from": 0, "rows_from": 0, "columns_run": "west"}, "odd", "purposeful", 4),
        ("jena-auerstedt", {"rows_from": "A", "rows_run": "north"}, "even", "random", 1),
        ("raevsky", {"first": "row", "columns_from": 95, "rows_from": 0}, "even", "random", 2),
    ],
)
def test_a_whole_game_is_played_on_a_renumbered_map(tmp_path, scenario, numbering, low, style, turns):
    document = renumbered(scenario, numbering, low) | {"turns": turns}
    game = new_game(tmp_path / "g", str(written(tmp_path, document)), seed="renumbered")
    for _ in autoplay(game, style=style):
        import_module(f"support.invariants.{game.rules.name.replace('-', '_')}").hold(game.last.state)
        assert game.rules.position_faults(game.last.state.position) == []
    assert game.last.state.outcome and verify(game).steps == game.number + 1
    pbem("case", "--from", tmp_path / "g", "--step", 2, tmp_path / "case.toml")
    assert pbem("case", tmp_path / "case.toml").startswith("PASS")


LETTERED = """
rules = "{rules}"
[map]
size = [30, 12]
numbering = {{ columns_from = "A", doubled = true }}
places.Mill = "AA2"
[units]
1B = {{ side = "french", at = "Z9" }}
2FT = {{ side = "french", at = "C9" }}
F40 = {{ side = "french", at = "E9" }}
H20-H21 = {{ side = "french", at = "G9" }}
foe = {{ side = "{enemy}", at = "A1" }}
"""
ENEMIES = {"la-bataille": "allied", "borodino": "russian", "campaign-1806": "prussian", "great-redoubt": "russian"}


@pytest.fixture
def lettered(tmp_path, request):
    rules = getattr(request, "param", "la-bataille")
    text = 'side = "french"\n' + LETTERED.format(rules=rules, enemy=ENEMIES[rules])
    pbem("new", tmp_path / "g", "--scenario", written(tmp_path, text), "--seed", "letters")
    return tmp_path / "g"


def at(game, name):
    game = Game(game)
    return game.rules.unit_facts(game.last.state.position, name)["at"]


@pytest.mark.parametrize("lettered", ENEMIES, indirect=True)
def test_orders_and_amendments_take_lettered_hexes_in_any_case(lettered):
    receipt = send(
        lettered,
        "1b move z8-Z07",
        "if c8 empty: 2ft move C8 -> c7",
        "F40 move E8\u2013E7",
        "H20-H21 move to g7",
        "standing all retreat toward a12",
    )
    assert "1B move Z8 Z7" in receipt and "if C8 empty: 2FT move C8 C7" in receipt and "toward A12" in receipt
    pbem("adjudicate", lettered)
    assert [at(lettered, name) for name in ("1B", "2FT", "F40", "H20-H21")] == ["Z7", "C7", "E7", "G7"]
    pbem("amend", lettered, "unit", "1b", "at=bb3", "--reason", "test")
    pbem("amend", lettered, "hex", "b2-b3", "stream=yes", "--reason", "test")
    assert at(lettered, "1B") == "BB3"
    assert "stream: B2-B3" in pbem("map", lettered, "--as", "french")


def test_a_hex_beyond_the_map_is_refused_as_one(lettered):
    assert "There is no hex Z13 on the map. It runs from A1 to DD12." in send(lettered, "1B move Z12-Z13", exits=1)
    assert "Hexes are written like O6" in send(lettered, "1B move north", exits=1)


def test_the_first_report_and_maps_use_the_printed_names(lettered):
    assert "A1 to DD12. Columns B, D and so on sit half a hex lower, so O6 touches O5 (N), P5" in report(
        lettered, "french"
    )
    shown = re.findall(r"\b[A-Z]+\d+\b", pbem("map", lettered, "--as", "french", "--around", "aa2", "--radius", "0"))
    assert set(shown) == {"AA2"}


def test_a_reply_by_mail_may_use_them_too(lettered):
    reports = begin(lettered)
    hand_in(lettered, reply(reports["french"], "1B move z8-z7\nend\nmoves 2ft\nmap around aa2"))
    (answer,) = collect(lettered)
    assert "1B move Z8 Z7" in words(answer) and " C8" in words(answer)
    assert "map-1.png" in [part.get_filename() for part in answer.walk()]


@pytest.mark.parametrize("rules", ENEMIES)
def test_a_name_that_is_a_hex_of_this_map_is_refused(tmp_path, rules):
    text = LETTERED.format(rules=rules, enemy=ENEMIES[rules]).replace("Mill", "D4")
    text += 'f1 = { at = "K9" }\nB2-B3 = { at = "M9" }\nx = { at = "O9", command = "CC1" }\n'
    _, *found = faults(written(tmp_path, text))
    assert [re.search(r"(\S+) would be read as a hex", fault)[1] for fault in found] == ["D4", "f1", "B2-B3", "CC1"]


@pytest.mark.parametrize(
    ("numbering", "cause"),
    [
        ('columns_from = "A", rows_from = "A"', "not both"),
        ("doubled = true", "doubled goes with letters"),
        ("digits = 1", "digits should be 2 or 3"),
        ("digits = 2, columns_from = 95, rows_from = 95", "digits should be 3"),
        ('columns_from = "a"', "capital letters"),
        ('rows_run = "up"', "should be north or south"),
    ],
)
def test_a_numbering_that_could_name_two_hexes_alike_is_refused_alone(tmp_path, numbering, cause):
    text = f'rules = "borodino"\nnumbering = {{ {numbering} }}\n[map]\n[units]\nx = {{ at = "A1" }}\n'
    heading, fault = faults(written(tmp_path, text))
    assert "its hexes will be checked once" in heading
    assert fault.startswith("mine.toml, line 2: numbering") and cause in fault
