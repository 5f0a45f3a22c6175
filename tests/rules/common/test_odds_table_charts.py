"""Every cell of the Borodino and 1806 tables, each reached through a case."""

from itertools import product

import pytest

from pbem.judge.cases.runner import run_case

ODDS = ["1:5", "1:4", "1:3", "1:2", "1:1", "2:1", "3:1", "4:1", "5:1", "6:1"]
COMBAT = {
    "borodino": """
        AE AR AR DR DR DR DE DE DE DE
        AE AE AR AR DR DR DR DE DE DE
        AE AE AE AR DR DR DR DR DE DE
        AE AE AE AR AR DR DR DR DE DE
        AE AE AE AR AR EX DR EX EX DE
        AE AE AE AE AR AR EX EX EX DE""",
    "campaign-1806": """
        AR AR DR DR DR  DR  DR DE DE DE
        AR AR AR DR DR  DR  DR DR DE DE
        AE AR AR AR EX* DR  DR DR DR DE
        AE AR AR AR EX  EX* DR DR DR DR
        AE AE AR AR AR  EX  DR DR EX EX
        AE AE AE AR AR  AR  EX EX EX EX""",
}
RESULTS = ["AR", "DR", "EX", "DE", "AE"]
COMBINED = """
    AE DR EX EX AE
    DR DE EX DE AE
    EX EX EX EX EX
    EX DE EX DE EX
    AE EX EX EX AE"""
BANDS = [(1, 7), (8, 11), (12, 15), (16, 19), (20, 23), (24, 40)]
BOMBARD = """
    L * * * * *
    - L * * * *
    - - L L L *
    - - - L L L
    - - - - L L
    - - - - - L"""
THROWS = {"AR": (2, 4), "DR": (2, 1), "EX": (4, 5), "DE": (6, 1), "AE": (1, 6)}
"""For each result, an attack against a defence of 2 and a die that give it."""


def cell(table, row, column):
    return table.strip().splitlines()[row].split()[column]


def unit(side, arm, strength, at):
    return {"side": side, "arm": arm, "strength": strength, "at": at}


def holds(rules, units, orders, dice, event, **more):
    case = {"rules": rules, "map": {}, "units": units, "orders": orders, "dice": dice, "expect": {"events": [event]}}
    assert run_case(case | more).failures == []


@pytest.mark.parametrize(("rules", "enemy"), [("borodino", "russian"), ("campaign-1806", "prussian")])
@pytest.mark.parametrize("odds", ODDS)
def test_the_combat_tables(rules, enemy, odds):
    attack, defence = map(int, odds.split(":"))
    units = {"a": unit("french", "infantry", attack, "0504"), "x": unit(enemy, "infantry", defence, "0505")}
    for die in range(1, 7):
        result = cell(COMBAT[rules], die - 1, ODDS.index(odds))
        holds(rules, units, "a attack 0505", {"combat": [die]}, {"kind": "combat", "odds": odds, "result": result})


@pytest.mark.parametrize(("first", "second"), list(product(RESULTS, RESULTS)))
def test_the_combined_results(first, second):
    (charge, one), (support, other) = THROWS[first], THROWS[second]
    units = {
        "c": unit("french", "cavalry", charge, "0503"),
        "a": unit("french", "infantry", 2 * support, "0506"),
        "x": unit("russian", "cavalry", 4, "0505"),
    }
    result = cell(COMBINED, RESULTS.index(second), RESULTS.index(first))
    event = {"kind": "combined", "first": first, "second": second, "result": result}
    holds("borodino", units, "c charge x\na attack x", {"combat": [one, other]}, event)


@pytest.mark.parametrize(("band", "die"), list(product(range(6), range(1, 7))))
def test_the_bombardment_table_at_both_ends_of_each_column(band, die):
    for strength in BANDS[band]:
        units = {"g": unit("french", "artillery", strength, "0503"), "x": unit("prussian", "infantry", 4, "0505")}
        event = {"kind": "bombard", "strength": strength, "result": cell(BOMBARD, die - 1, band)}
        holds("campaign-1806", units, "g bombard 0505", {"bombard": [die]}, event, options=["artillery-table"])
