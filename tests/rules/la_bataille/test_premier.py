"""The option premier beyond its cases: what is stored, amended, drawn and kept secret, and the scenario saalfeld."""

import json
import tomllib
from collections import Counter
from math import dist
from random import Random

import pytest

from pbem.engine.canonical import encode
from pbem.engine.step import copy_of
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.reports.drawing.shapes import Polygon, Text
from pbem.reports.frames import Wish
from pbem.reports.maps import map_drawing

import soak
from support.commands import pbem
from support.paths import ROOT
from support.secrecy import all_he_gets, scramble_la_bataille
from support.turns import flat, move, report, send, unit, view

OWN_FIELDS = {"wing", "limber", "skirmishes", "lance", "gunnery", "dash", "checks_every", "forced"}
OPENING = sorted((ROOT / "orders" / "saalfeld").glob("*.txt"))


@pytest.fixture
def saalfeld(tmp_path):
    pbem("new", tmp_path / "saalfeld", "--scenario", "saalfeld", "--seed", "saalfeld")
    return tmp_path / "saalfeld"


def stored(scenario, premier):
    return json.loads(encode(ScenarioFile.named(scenario).opening(switches={"premier": premier}).position))


@pytest.mark.parametrize("scenario", ["quatre-bras", "saalfeld"])
def test_a_game_without_the_option_stores_nothing_of_it(scenario):
    off, on = stored(scenario, False), stored(scenario, True)
    assert not any(OWN_FIELDS & set(each) for each in off["units"]) and "premier" not in off["setting"]["tables"]
    assert any(OWN_FIELDS & set(each) for each in on["units"]) and "premier" in on["setting"]["tables"]


def test_every_battery_at_quatre_bras_has_its_nations_limber_roll():
    rolls = {each["id"]: each["limber"] for each in stored("quatre-bras", True)["units"] if each["arm"] == "artillery"}
    french = {"Pire-Art": 2, **dict.fromkeys(["Bachelu-Art", "Foy-Art", "Jerome-Art"], 3)}
    horse, british = dict.fromkeys(["Bijleveld", "Kuhlmann"], 3), dict.fromkeys(["Rogers", "Lloyd", "Sandham"], 4)
    assert rolls == french | horse | british | dict.fromkeys(["Stevenart", "Braun", "Cleeves"], 5)


def test_the_opening_is_sound_and_each_step_makes_a_case(saalfeld, tmp_path):
    for number, path in enumerate(OPENING, start=1):
        pbem("adjudicate", saalfeld, path)
        pbem("case", "--from", saalfeld, "--step", number, tmp_path / f"{number}.toml")
    assert pbem("case", *tmp_path.glob("*.toml")).count("PASS") == len(OPENING) > 0
    log = flat(pbem("log", saalfeld, "--as", "umpire"))
    for words in ("forced march", "wheels on 1411", "to limber", "is dragged", "pulls up", "into cover", "dash"):
        assert words in log
    pbem("verify", saalfeld, "--strict")


def test_the_enemy_learns_none_of_the_options_values(saalfeld):
    pbem("adjudicate", saalfeld, OPENING[0])
    game = Game(saalfeld)
    rules, state = game.rules, game.last.state
    changed, probes = copy_of(rules, state), OPENING[1].read_text(encoding="utf-8").splitlines()[3:-1]
    scramble_la_bataille(changed, "french", set(), Random(1))
    seat = next(seat for seat in state.seats if seat.side == "allied")
    assert all_he_gets(rules, changed, (), {}, seat, probes) == all_he_gets(rules, state, (), {}, seat, probes)


def test_both_computer_players_use_the_options_orders_in_games_that_verify(tmp_path):
    for style, games in (("purposeful", 1), ("random", 2)):
        seen = Counter()
        for number in range(games):
            seen += soak.play(tmp_path / f"{style}{number}", "gemioncourt", style, f"p{number}", {"premier": True})[1]
        assert seen["move: long line"] and seen["move: premier-drag"], style


def test_the_purposeful_player_forces_a_march_from_afar_and_pulls_up_only_with_the_option():
    far = {"a": {"at": "0125"}, "h": {"at": "0908", "arm": "cavalry", "lancers": True}}
    units = far | {"x": {"side": "allied", "at": "0906", "facing": 6}}
    for premier in (True, False):
        file = ScenarioFile({"rules": "la-bataille", "map": {"size": [9, 26]}, "units": units})
        state = file.opening(switches={"premier": premier})
        lines = all_he_gets(file.rules, state, (), {}, state.seats[0])["receipt 0"][0]
        assert ("a force" in lines, "h charge 0906 unless square" in lines) == (premier, premier)
        assert ("h charge 0906" in lines) != premier


# Scenarios and amendments


def faults(units=None, **more):
    document = {"rules": "la-bataille", "options": ["premier"], "map": {}, "units": units or {}} | more
    with pytest.raises(PbemError) as raised:
        ScenarioFile(document).opening()
    return " ".join(raised.value.details)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"wing": "0506"}, "should be 0605 or 0404"),
        ({"wing": "9999"}, "9999 is not on the map"),
        ({"increments": 4}, "needs 5 inc"),
        ({"formation": "column"}, "only a line or skirmishers"),
        ({"order": "routed"}, "not routed"),
        ({"limber": 7}, "from 1 to 6"),
    ],
)
def test_a_scenario_names_what_is_wrong_with_a_long_line(fields, words):
    assert words in faults({"bn": {"at": "0505", "wing": "0605", "formation": "line"} | fields})


def test_a_wing_counts_for_a_scenarios_ground_and_stacking():
    line = {"bn": {"at": "0505", "wing": "0605", "formation": "line"}}
    assert "cannot stand in the woods at 0605" in faults(line, map={"terrain": {"woods": ["0605"]}})
    assert "0605 would hold two formations" in faults(line | {"other": {"at": "0605"}})
    assert "0605 holds both sides" in faults(line | {"x": {"at": "0605", "side": "allied"}})


def test_an_owners_ground_must_be_described_and_have_a_name_of_its_own():
    assert "map.terrain.orchard: not one of" in faults(map={"terrain": {"orchard": ["0505"]}})
    assert "tables.terrain.woods: is a standard kind" in faults(tables={"terrain": {"woods": {"cost": 2}}})
    assert "tables.hexsides.wall.cost" in faults(tables={"hexsides": {"wall": {"cost": "never"}}})


def test_the_ground_that_the_manual_shows_is_read_and_told_to_the_players(tmp_path):
    shown = (ROOT / "docs/games/la-bataille.md").read_text(encoding="utf-8").split("```toml\n")[1].split("```")[0]
    path = tmp_path / "own.toml"
    path.write_text(f'rules = "la-bataille"\nmap.terrain.chateau = ["0505"]\nunits = {{}}\n{shown}', encoding="utf-8")
    pbem("new", tmp_path / "own", "--scenario", path)
    told = report(tmp_path / "own", "french")
    assert all(f"{kind}: " in told for kinds in tomllib.loads(shown)["tables"].values() for kind in kinds)
    assert "chateau: MP 3; general order; holds 12 inc; fire defence 24; attacks x 1/2; morale checks +6" in told


def amend(game, *words, status=0):
    return flat(pbem("amend", game, *words, "--reason", "a test", status=status))


@pytest.mark.parametrize(
    "words",
    [
        ("unit", "1/Xavier", "wing=none"),
        ("unit", "1/Xavier", "increments=4"),
        ("unit", "1/Xavier", "formation=column"),
        ("unit", "1/Xavier", "at=0410"),
        ("hex", "1313", "terrain=town"),
        ("hex", "1212-1313", "river=yes"),
    ],
)
def test_an_amendment_that_leaves_no_place_for_a_wing_takes_it_away(saalfeld, words):
    amend(saalfeld, *words)
    assert "wing" not in unit(saalfeld, "1/Xavier")
    assert "wing was 1313, is now none" in report(saalfeld, "french")


def test_the_umpire_gives_a_wing_only_where_one_can_be(saalfeld, game):
    assert "should be" in amend(saalfeld, "unit", "1/Muffling", "wing=1310", status=1)
    amend(saalfeld, "unit", "1/Muffling", "wing=1210", "checks_every=3")
    assert unit(saalfeld, "1/Muffling")["wing"] == "1210"
    assert "checks_every" not in report(saalfeld, "french")
    assert "unknown key" in amend(game, "unit", "french:1/92", "wing=0608", status=1)


# What a player gets


def test_a_long_line_is_drawn_in_both_hexes_on_one_base(saalfeld):
    game = Game(saalfeld)
    shapes = [s for group in map_drawing(game.rules, game.view("french"), Wish("1212", radius=1)).groups for s in group]
    names = [shape.at for shape in shapes if isinstance(shape, Text) and shape.text == "1/Xavier"]
    assert len(names) == 2 and dist(*names) == pytest.approx(76, abs=1)

    def spans(polygon):
        xs, ys = zip(*polygon.points, strict=True)
        return max(xs) - min(xs) < 150 and all(min(xs) < x < max(xs) and min(ys) < y < max(ys) for x, y in names)

    assert sum(spans(shape) for shape in shapes if isinstance(shape, Polygon)) == 1


def test_a_map_that_shows_only_the_wing_still_names_the_unit(saalfeld, tmp_path):
    pbem("map", saalfeld, "--as", "french", "--around", "1715", "--radius", 0, "-o", tmp_path / "map.svg")
    assert "1/Kurfurst" in (tmp_path / "map.svg").read_text(encoding="utf-8")


def test_the_terminal_map_and_the_report_show_both_hexes(saalfeld):
    shown = pbem("map", saalfeld, "--as", "french", "--around", "1212", "--radius", 1)
    assert "@1/Xav\\" in shown and "\\@1/Xav" in shown and "1313 @1/Xavier wing, from 1212" in shown
    assert "1/Xavier 1212+1313 infantry line 7" in report(saalfeld, "french")
    assert next(each for each in view(saalfeld, "french")["known"]["sightings"] if each["id"] == "1/Xavier")["wing"]


def test_the_receipt_gives_the_chance_of_limbering_and_of_a_forced_march(saalfeld):
    # Morale 31 at -6 needs 42 or more: 17 rolls of 36.
    assert "1/40: 47% to pass, and have 14 MP." in send(saalfeld, "Reille force", command="check")
    move(saalfeld, "pass")
    assert "It limbers on 5 or more: 33%." in send(saalfeld, "Hoyer limber", command="check", who="allied")
