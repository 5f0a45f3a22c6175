"""A game of the family that is only a scenario file: tests/support/ridge.toml."""

import tomllib

import pytest

from pbem.engine.documents.tables import merged
from pbem.judge.cases.runner import run_case

import soak
from support.commands import pbem
from support.paths import TESTS

RIDGE = TESTS / "support" / "ridge.toml"
OVER = [{"kind": "game-over"}]


def holds(**changes):
    verdict = run_case(merged(tomllib.loads(RIDGE.read_text(encoding="utf-8")), changes))
    assert verdict.failures == [], verdict.report


def combat(**fields):
    return {"events": [{"kind": "combat", **fields}]}


@pytest.mark.parametrize("to", ["0403", "0503", "0603"])
def test_the_winner_chooses_the_retreat(to):
    holds(
        orders=f"F3 move to 0505 then attack B2 push {to}",
        standing="standing B2 retreat toward 0101",
        expect={"units": {"B2": {"at": to}}},
    )


def test_a_winning_defender_chooses_by_his_standing_order():
    holds(
        orders="F3 move to 0505 then attack B2\nstanding F3 retreat toward 0110",
        standing="standing all push toward 1210",
        dice={"combat": [5]},
        expect={"units": {"F3": {"at": "0605"}}},
    )


def test_its_own_ground_and_table_apply():
    holds(orders="F1 move 0306 then attack B1", expect=combat(attack=9, defence=24, odds="1:2", result="AR"))
    holds(orders="F7 move to 0905 then attack B4", expect=combat(defence=16))
    holds(orders="F3 move to 0505 then attack B2", dice={"combat": [4]}, expect=combat(odds="1:1", result="-"))
    holds(orders="F1 move to 0109", expect={"refused": [{"line": 1}]})


@pytest.mark.parametrize("entry", ["1201", "1206", "1210"])
def test_the_third_army_arrives_anywhere_on_its_edge_on_turn_two(entry):
    holds(side="allied", turn=2, orders=f"P1 enter {entry}", expect={"units": {"P1": {"at": entry}}})
    holds(side="allied", orders=f"P1 enter {entry}", expect={"refused": [{"line": 1}], "units": {"P1": {"at": "gone"}}})


def test_it_arrives_by_no_other_edge():
    holds(side="allied", turn=2, orders="P1 enter 0101", expect={"refused": [{"line": 1, "rule": "arrivals"}]})


KILL = {"orders": "F3 move to 0505\nF10 move to 0506\nF3, F10 attack B2", "dice": {"combat": [1]}}


def test_the_first_side_to_lose_forty_is_demoralised():
    demoralised = [{"kind": "demoralised", "side": "allied"}]
    holds(**KILL, score={"allied": {"lost": 32}}, expect={"events": demoralised})
    holds(**KILL, score={"allied": {"lost": 31}}, expect={"absent": demoralised})
    holds(**KILL, score={"allied": {"lost": 32}, "french": {"demoralised": True}}, expect={"absent": demoralised})


def test_demoralisation_shifts_a_column_both_ways():
    score = {"allied": {"demoralised": True}}
    holds(orders="F3 move to 0505 then attack B2", score=score, expect=combat(attack=9, defence=8, odds="3:2"))
    attack = {"side": "allied", "units": {"F3": {"at": "0505", "strength": 8}}, "orders": "B2 attack F3"}
    holds(**attack, expect=combat(odds="1:1"))
    holds(**attack, score=score, expect=combat(odds="1:2"))


@pytest.mark.parametrize(("gone", "demoralised", "wins"), [(6, True, True), (5, True, False), (6, False, False)])
def test_the_other_wins_only_if_it_also_exits_seven_units(gone, demoralised, wins):
    holds(
        units={"F1": {"at": "0101"}},
        orders="F1 exit",
        score={"french": {"exited_units": gone}, "allied": {"demoralised": demoralised}},
        expect={"events": [{"kind": "game-over", "outcome": {"winner": "french"}}]} if wins else {"absent": OVER},
    )


@pytest.mark.parametrize("style", ["purposeful", "random"])
def test_it_plays_to_the_end_and_verifies(tmp_path, style):
    _, seen = soak.play(tmp_path, str(RIDGE), style, "ridge")
    assert seen["combat"]


def test_the_third_army_may_have_a_commander_of_its_own(tmp_path):
    game = tmp_path / "ridge"
    pbem("new", game, "--scenario", RIDGE, "--commander", "Blucher=Prussians", "--seed", "team")
    pbem("autoplay", game)
    pbem("verify", game)
    assert "The game is over" in pbem("report", game, "--as", "Blucher")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('exits.french = ["north"]', 'exits.french = ["0505"]', 'exits.french: "0505" should be a hex or a run'),
        ('"1:1", "3:2"', '"3:2", "1:1"', "tables.combat.columns: the odds should rise"),
        ('rows.6 = ["AE", "AE",', 'rows.6 = ["AE",', "tables.combat.rows.6: has 4 results for 5 columns"),
        ("terrain.farm = [", "terrain.barn = [", "map.terrain.barn: not one of"),
        ('{ side = "allied", level', '{ side = "dutch", level', "victory[1].side: should be french or allied"),
        ('at = "0407"', 'at = "0307"', "0307 holds too many units: F1, F2"),
        ('arm = "artillery"', 'arm = "leader"', "units.F10.arm: should be infantry, cavalry or artillery"),
        ("turns = 8", "turms = 8", "turms: unknown key. Did you mean turns"),
    ],
)
def test_a_fault_is_named_by_its_place(tmp_path, old, new, complaint):
    path = tmp_path / "faulty.toml"
    path.write_text(RIDGE.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert complaint in " ".join(pbem("new", tmp_path / "g", "--scenario", path, status=1).split())
