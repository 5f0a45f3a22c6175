"""The Great Redoubt's chain of command: teammates' orders, couriers, and the errata to its counters."""

import shutil
from itertools import permutations

import pytest

from pbem.engine.setup import opening_state
from pbem.judge.scenarios.catalogue import find

from support.commands import pbem
from support.redoubt import FIELD, RULES, SIX, Table, new_game
from support.turns import report, send, view


def of_kind(table, kind):
    return [event for event in table.events if event.kind() == kind]


def arrivals(table, text, turns=5):
    """For each commander, whose move it is in the report that brings him the text."""
    found = {}
    while table.state.place.turn <= turns:
        for who in SIX:
            if any(event.kind() == "dispatch" and event.text == text for event in table.view(who).events):
                assert who not in found
                found[who] = (table.state.place.turn, table.state.place.side)
        table.step()
    return found


def test_the_step_is_the_same_whoever_writes_first(tmp_path):
    """Guard and Lorge both want 1305. The commander who is listed first gets it."""
    first = new_game(tmp_path / "first")
    orders = {"french": "Guard move 1305", "Davout": "Friant fire 1406", "Murat": "Lorge move 1205 1305"}
    states = set()
    for number, writers in enumerate(permutations(orders)):
        game = shutil.copytree(first, tmp_path / str(number) / "gr")
        for who in writers:
            send(game, orders[who], f"dispatch all: {who} is ready.", who=who)
        pbem("adjudicate", game)
        states.add((game / "steps/0001/state.json").read_bytes())
    assert len(states) == 1
    assert "1305 has no room for Lorge, since Guard moves there first" in report(game, "Murat")
    hexes = {unit["id"]: unit["at"] for unit in view(game)["known"]["units"]}
    assert (hexes["Guard"], hexes["Lorge"]) == ("1305", "1205")


def test_teammates_attacks_on_one_hex_merge_and_each_sees_only_his_own_factors():
    """Fire: Guard's 4, halved in column, and Friant's 7. Melee: Guard's 4 and Friant's 13."""
    table = Table().step(
        french="Guard move 1305 then face 2 then fire 1406 then assault 1406",
        Davout="Friant fire Vorontsov then assault Vorontsov",
    )
    (fire,) = (event.blow for event in of_kind(table, "fire") if event.target == "1406")
    (melee,) = (event.attack for event in of_kind(table, "melee"))
    assert (fire.units, fire.factors) == (("Guard", "Friant"), 9)
    assert (melee.units, melee.factors) == (("Guard", "Friant"), 17)
    for who, own, other in (("french", "Guard", "Friant"), ("Davout", "Friant", "Guard")):
        assert f"{own}: melee" in table.report(who)
        assert f"{other}: melee" not in table.report(who)


def test_a_report_says_who_commands_what_and_how_far_off_he_is():
    said = Table("command-control").report("russian")
    assert "russian (you): Gen-Kutuzov, E. Barclay: First. A courier to him takes 1 turn." in said
    assert "Bagration: Second. A courier to him takes 2 turns." in said
    assert "I-Corps" not in said
    assert "courier to him" not in Table().report("russian")


@pytest.mark.parametrize(("headquarters", "turn"), [("1525", 2), ("1515", 2), ("1514", 3), ("1505", 3), ("1504", 4)])
def test_a_courier_rides_ten_hexes_a_turn_and_takes_at_least_one(headquarters, turn):
    """From Kutuzov at 1525 these are 0, 10, 11, 20 and 21 hexes."""
    scenario = FIELD.replace('"First", at = "1515"', f'"First", at = "{headquarters}"')
    table = Table("command-control", scenario=scenario).step().step(russian="dispatch Barclay: Hold.")
    assert arrivals(table, "Hold.") == {"russian": (2, "french"), "Barclay": (turn, "russian")}


def test_a_dispatch_to_all_reaches_each_teammate_by_his_own_courier_and_the_enemy_at_once():
    table = Table("command-control").step().step(russian="dispatch all: Hold.")
    at_once = dict.fromkeys(("russian", "french", "Davout", "Murat"), (2, "french"))
    assert arrivals(table, "Hold.") == at_once | {"Barclay": (2, "russian"), "Bagration": (3, "russian")}


def test_one_written_in_the_enemys_move_sets_out_with_the_next_of_his_own():
    table = Table("command-control").step().step(Davout="dispatch Murat: Charge.")
    assert "now on the road" in table.report("Davout")
    assert "Dispatch from Davout to Murat, written in turn 1 of 6" in table.until(3, "french").report("Murat")


@pytest.mark.parametrize("options", [(), ("command-control", "free-setup")])
def test_no_courier_is_needed_without_the_option_or_during_the_set_up(options):
    assert "Charge." in Table(*options).step(Davout="dispatch Murat: Charge.").report("Murat")


def test_what_is_still_on_the_road_arrives_when_the_game_ends():
    last = Table("command-control").until(6, "russian").step(russian="dispatch Bagration: Too late.")
    given_up = Table("command-control").step(russian="dispatch Bagration: Too late.")
    given_up.step(**dict.fromkeys(SIX, "offer draw"))
    for table in (last, given_up):
        assert table.state.outcome
        assert "Too late." in table.report("Bagration")


@pytest.mark.parametrize("scenario", ["great-redoubt", "raevsky"])
def test_gr_errata_2ft(scenario):
    """gr-errata-2ft"""
    units = {unit.id: unit for unit in opening_state(RULES, find(scenario)).position.units}
    assert (units["2FT"].side, units["2FT"].fire) == ("french", (4, 3, 1))


def test_the_errata_put_their_counters_in_the_right_corps():
    """gr-errata-1b, gr-errata-2ft"""
    commands = {"Fourth": ["Eugene"], "Seventh": ["Raevsky"], "Eighth": ["Borozdin"]}
    state = opening_state(RULES, find("great-redoubt"), commands)
    titles = [state.position.formations[name].title for (name,) in commands.values()]
    assert titles == ["IV Corps", "VII Corps", "VIII Corps"]
    holders = {unit: seat.name for seat in state.seats for unit in seat.units}
    assert (holders["2FT"], holders["1B-2G"]) == ("Fourth", "Eighth")
