"""Figures at the ends of what a scenario may give: the game goes on, and what comes of them can be stored."""

from random import Random

import pytest

from pbem import rules as rule_sets
from pbem.engine.check import check
from pbem.engine.dice import LoadedDice
from pbem.engine.step import awaited, copy_of, run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.errors import PbemError
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.limits import TURNS
from pbem.notation.blocks import statements


def opened(scenario):
    """The rules, the opening state, and the view of the commander who is to move."""
    rules, state = (
        rule_sets.load(scenario["rules"]),
        ScenarioFile({"map": {}} | scenario).opening(commands={}, of_game=False),
    )
    mover = next(seat for seat in state.seats if seat.name in awaited(rules, state))
    return rules, state, view_of(rules, state, (), {}, mover, Seal())


def stored_after(scenario, orders, rest=3, **dice):
    """The position after one step, as it is read back from its stored form."""
    rules, state, view = opened(scenario)
    checked = check(rules, view, list(statements(orders)))
    assert [entry.refusal.reason for entry in checked.entries if entry.refusal] == []
    after, _ = run_step(rules, state, {view.reader.name: checked.sheet()}, LoadedDice(dice, rest))
    return copy_of(rules, after).position


def by_id(units):
    return {unit.id: unit for unit in units}


def routing(hexes):
    return {
        "rules": "great-redoubt",
        "tables": {"morale": {"rout": hexes}},
        "map": {"size": [9, 30], "depots": {"french": ["0530"]}},
        "units": {"a": {"at": "0505", "order": "routed"}, "b": {"at": "0503", "side": "russian"}},
    }


def test_the_longest_rout_of_the_great_redoubt_is_run():
    assert by_id(stored_after(routing(12), "pass", rest=6).units)["a"].at == "0517"


def test_a_longer_rout_is_refused_before_play():
    with pytest.raises(PbemError) as raised:
        opened(routing(13))
    assert any("tables.morale.rout" in fault and "from 1 to 12" in fault for fault in raised.value.details)


def test_losses_are_counted_past_the_largest_strength():
    units = {"a": {"at": "0505", "facing": 12}, "b": {"at": "0504", "side": "allied", "facing": 12, "losses": 999}}
    scenario = {"rules": "la-bataille", "units": units, "tables": {"fire_chart": {"rows": {"33": [1] * 16}}}}
    assert by_id(stored_after(scenario, "a fire 0504").units)["b"].losses == 1000


def test_the_random_player_can_close_with_an_enemy_on_a_map_of_one_hex():
    units = {"a": {"at": "0101"}, "b": {"at": "0101", "side": "allied", "formation": "carre"}}
    rules, _, view = opened({"rules": "la-bataille", "map": {"size": [1, 1]}, "units": units})
    lines = [line for seed in range(20) for line in rules.draft(view, "random", Random(seed))]
    assert any("a move 0101" in line for line in lines)


def test_a_leader_may_be_wounded_until_after_the_last_possible_turn():
    units = {
        "a": {"at": "0505", "facing": 12},
        "b": {"at": "0504", "side": "allied", "facing": 12},
        "chief": {"at": "0504", "side": "allied", "arm": "leader"},
    }
    scenario = {"rules": "la-bataille", "turns": TURNS, "turn": TURNS, "units": units}
    position = stored_after(scenario, "a fire 0504", fire=[6, 6], leader=[3, 6, 6])
    assert by_id(position.units)["chief"].arrives == TURNS + 12 * 3


def test_guns_may_be_captured_until_after_the_last_possible_turn():
    units = {
        "a": {"at": "0505", "facing": 12, "melee": 30},
        "b": {"at": "0504", "side": "russian", "arm": "artillery", "facing": 12, "morale": 20},
    }
    scenario = {"rules": "great-redoubt", "turns": TURNS, "turn": TURNS, "units": units}
    assert by_id(stored_after(scenario, "a assault 0504", captured=[6]).units)["b"].due == TURNS + 6


def test_the_longest_delay_of_a_flank_march_is_kept():
    scenario = {
        "rules": "great-redoubt",
        "options": ["flank-attack"],
        "tables": {"flank": {"delay": {"deep": 999}, "hexes": {"shallow": ["0112"], "deep": ["0212"]}}},
        "formations": {"first": {"flank": "infantry"}},
        "units": {"a": {"at": "0505", "command": "first"}, "b": {"at": "0101", "side": "russian"}},
    }
    assert stored_after(scenario, "a flank deep", entry=[6, 6]).flank.turn == 12 + 999


def test_the_dearest_charge_can_be_paused():
    units = {
        "a": {"at": "0505", "arm": "cavalry", "facing": 12},
        "b": {"at": "0503", "side": "allied", "arm": "cavalry", "facing": 12},
    }
    tables = {"charge": {"bonus": 999}, "movement": {"terrain": {"clear": {"cavalry": 999}}}}
    position = stored_after(
        {"rules": "la-bataille", "tables": tables, "units": units}, "a charge b\npause before melee"
    )
    assert by_id(position.units)["a"].marks.spent == 2 * 999  # in half points


def test_cavalry_gets_no_more_moves_in_battle_than_a_block_can_count():
    with pytest.raises(PbemError, match="cavalry_moves"):
        opened({"rules": "napoleon", "units": {}, "tables": {"battle": {"cavalry_moves": 21}}})
