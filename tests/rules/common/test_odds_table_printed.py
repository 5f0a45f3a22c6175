"""An owner types his tables as they are printed, and a fault names only what he has typed."""

import pytest

from pbem import rules as rule_sets
from pbem.engine.documents.tables import plain_data
from pbem.engine.setup import opening_state
from pbem.errors import PbemError

from support.commands import pbem
from support.turns import flat, send

DICE = "123456"


def tables_of(typed, rules="borodino", options=()):
    scenario = {"map": {}, "units": {}, "tables": typed, "options": list(options)}
    return opening_state(rule_sets.load(rules), scenario, of_game=True).position.setting.tables


def faults_of(*args, **keys):
    with pytest.raises(PbemError) as refusal:
        tables_of(*args, **keys)
    return refusal.value.details


def chart(columns, row):
    return {"columns": columns, "rows": dict.fromkeys(DICE, row)}


@pytest.mark.parametrize(
    ("printed", "standard"),
    [
        *((odds, "1:2") for odds in ("1-2", "1 to 2", "1 TO 2", "1/2", "1\u20132", " 1 : 2 ", "1:2 or less")),
        *((odds, "3:2") for odds in ("3-2", "1.5:1", "1,5-1", "1½ to 1")),
        ("6-1+", "6:1"),
    ],
)
def test_a_column_is_read_in_any_spelling(printed, standard):
    assert tables_of({"combat": chart([printed], ["DR"])}).combat.columns == [standard]


def test_a_result_is_read_in_any_spelling():
    printed = {
        "DR": ("Dr", "dr", "D R", "D Back", "Defender retreats"),
        "AE": ("Ae", "A Elim", "a-elim."),
        "EX": ("Ex", "Ee", "Exchange"),
        "EX*": ("Ex*", "ex *"),
        "-": ("", "\u2014", "•", "NE", "no effect"),
    }
    for standard, spellings in printed.items():
        for spelling in spellings:
            assert tables_of({"combat": chart(["1:1"], [spelling])}).combat.rows["6"] == [standard], spelling


def test_the_other_charts_are_read_as_printed_too():
    typed = {"combined": {"rows": {"Dr": ["Ex", "de", "Ex", "De", "Ae"]}}, "charges": {"canister": "2-1"}}
    tables = tables_of(typed, options=["charges"])
    assert (tables.combined.rows["DR"], tables.charges.canister) == (["EX", "DE", "EX", "DE", "AE"], "2:1")
    typed = {
        "bombard": chart(["1 \u2013 7", "8 to 11", "12 or more"], ["", "l", "*"]),
        "advance": {"must_from": "3 to 1"},
    }
    tables = tables_of(typed, "campaign-1806", ["artillery-table"])
    assert (tables.bombard.columns, tables.bombard.rows["1"]) == (["1-7", "8-11", "12+"], ["-", "L", "*"])
    assert tables.advance.must_from == "3:1"


def test_what_cannot_be_read_is_quoted_as_it_was_typed():
    columns, row = faults_of({"combat": {"columns": ["Evens"], "rows": {die: ["Dr"] for die in DICE} | {"2": ["Dx"]}}})
    assert columns.startswith("tables.combat.columns[0]") and '"Evens"' in columns
    assert row.startswith("tables.combat.rows.2[0]") and '"Dx"' in row


def test_rows_that_were_not_typed_are_asked_for_and_not_blamed():
    (fault,) = faults_of({"combat": {"columns": ["1-1", "2-1"], "rows": {die: ["Dr", "De"] for die in "1234"}}})
    assert fault.startswith("tables.combat.columns:") and "rows.5 and rows.6" in fault


def test_a_table_without_even_odds_is_faulty_only_with_charges():
    typed = {"combat": chart(["1-2", "2-1"], ["Ar", "Dr"])}
    assert tables_of(typed).combat.columns == ["1:2", "2:1"]
    (fault,) = faults_of(typed, options=["charges"])
    assert fault.startswith("tables.combat.columns: charged guns throw on 1:1")
    (fault,) = faults_of(typed | {"charges": {"canister": "3-1"}}, options=["charges"])
    assert fault.startswith("tables.charges.canister:")


@pytest.mark.parametrize(
    ("rules", "option", "typed"),
    [
        ("borodino", "charges", {"combined": {"rows": {"DR": ["DE"]}}}),
        ("borodino", "long-range", {"long_range": {"factor": 0}}),
        ("campaign-1806", "artillery-table", {"bombard": {"columns": ["many"]}}),
    ],
)
def test_the_table_of_an_option_that_is_off_has_no_faults(rules, option, typed):
    assert tables_of(typed, rules) == tables_of({}, rules)
    assert all(fault.startswith(f"tables.{next(iter(typed))}.") for fault in faults_of(typed, rules, [option]))


def test_a_larger_stack_needs_no_figure_for_leaders():
    assert tables_of({"movement": {"stack": 2}}).movement.stack_with_leader == 2


def test_the_switches_are_stored_only_when_they_are_thrown():
    assert set(plain_data(tables_of({}).combat)) == {"columns", "rows", "retreats", "gun_range"}
    assert plain_data(tables_of({"combat": {"displace_attackers": False}}).combat)["displace_attackers"] is False


def test_the_umpire_amends_a_printed_cell_and_a_switch(tmp_path):
    game = tmp_path / "shev"
    pbem("new", game, "--scenario", "shevardino", "--seed", "x")
    pbem("amend", game, "table", "combat.rows.6.2-1=De", "combat.engaged_guns_bombard=true", "--reason", "As printed.")
    assert "engaged_guns_bombard was false, is now true" in flat(pbem("report", game, "--as", "french"))
    assert "is 2:1: DE 17%" in send(game, "Compans move to 0705 then attack 0805", command="check")
    pbem("verify", game, "--strict")


def test_the_umpire_who_raises_the_stack_need_not_name_that_with_a_leader(tmp_path):
    game = tmp_path / "shev"
    pbem("new", game, "--scenario", "shevardino", "--seed", "x")
    amend = ["amend", game, "table", "--reason", "As printed."]
    assert "should be at least" in pbem(*amend, "movement.stack=3", "movement.stack_with_leader=2", status=1)
    assert "stack_with_leader was 1, is now 2" in flat(pbem(*amend, "movement.stack=2"))
    assert "stack_with_leader" not in pbem(*amend, "movement.stack=1")
    pbem("verify", game, "--strict")
