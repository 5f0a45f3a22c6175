"""Every ruling and refusal gives its true cause, and a charge's receipt its true chances."""

import pytest

from pbem.engine.check import check
from pbem.engine.dice import LoadedDice
from pbem.engine.seats import UMPIRE
from pbem.engine.step import run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.notation.blocks import statements
from pbem.reports.layout import as_text
from pbem.reports.log import log

from support.turns import flat

GUNS, HORSE = {"arm": "artillery"}, {"arm": "cavalry"}
BOTH_VERSIONS = pytest.mark.parametrize("version", [1, 2])


def foe(at, **fields):
    return {"side": "allied", "at": at, "facing": 6} | fields


def checked(orders, units, version=2, **ground):
    file = ScenarioFile({"rules": "la-bataille", "version": version, "map": {"size": [9, 26]} | ground, "units": units})
    state = file.opening()
    view = view_of(file.rules, state, (), {}, state.seats[0], Seal())
    return file.rules, state, check(file.rules, view, list(statements(orders)))


def refusal(*arguments, **ground):
    (reason,) = (entry.refusal.reason for entry in checked(*arguments, **ground)[2].entries if entry.refusal)
    return reason


def notes(*arguments):
    return " ".join(note for entry in checked(*arguments)[2].entries for note in entry.notes)


def told(orders, units, version=2, of=(), ground=None, **dice):
    """The umpire's log of the step, or of these units in it."""
    rules, state, verdict = checked(orders, units, version, **ground or {})
    assert verdict.sound
    after, events = run_step(rules, state, {"french": verdict.sheet()}, LoadedDice(dice, 3))
    return flat(as_text(log(rules, [view_of(rules, after, events, {}, UMPIRE, Seal(step=1))], of, ())))


# Refusals


@BOTH_VERSIONS
def test_a_line_of_sight_names_the_charge_that_will_block_it(version):
    units = {"g": GUNS | {"at": "0515"}, "h": HORSE | {"at": "0514"}, "x": foe("0510")}
    reason = refusal("h charge x\ng fire x", units, version)
    assert reason == "g cannot see 0510: 0511 is in the way. It holds h, whose charge ends there."


@pytest.mark.parametrize(
    ("ground", "others", "words"),
    [
        ({"terrain": {"woods": ["0513"]}}, {}, "It is woods."),
        ({"heights": {"1": ["0513"]}}, {}, "It is higher than both ends of the line."),
        ({}, {"y": foe("0513")}, "It holds the enemy's y."),
        ({}, {"bn": {"at": "0513"}}, "It holds bn."),
    ],
)
def test_a_line_of_sight_names_whatever_else_blocks_it(ground, others, words):
    assert refusal("g fire x", {"g": GUNS | {"at": "0515"}, "x": foe("0510")} | others, **ground).endswith(words)


def test_a_full_hex_names_the_unit_whose_move_fills_it():
    units = {"a": {"at": "0515", "increments": 10}, "b": {"at": "0513", "facing": 6, "increments": 10}}
    assert refusal("a move 0514\nb move 0514", units).endswith("It holds a in column, whose move ends there.")


def test_an_attack_out_of_reach_says_that_it_is_judged_after_the_move():
    reason = refusal("bn move 0514 then assault x", {"bn": {"at": "0515"}, "x": foe("0510")})
    assert reason.endswith("That is after its move from 0515 to 0514.")


def test_a_move_into_enemy_cavalry_is_no_mixed_assault():
    units = {"h": HORSE | {"at": "0514"}, "bn": {"at": "0610", "facing": 10}, "x": foe("0510", **HORSE)}
    assert "the enemy holds it" in refusal("h charge x\nbn move 0510", units)


@pytest.mark.parametrize(
    ("name", "words"),
    [("0525", "not on the edge"), ("0926", "4 hexes from its entry"), ("0626", "zone of the enemy's x")],
)
def test_a_bad_entry_says_what_is_wrong_with_that_hex(name, words):
    assert words in refusal(f"bn enter {name}", {"bn": {"entry": "0526"}, "x": foe("0625")})


def test_only_from_version_2_does_a_lapse_store_its_circumstances():
    units = {"g": GUNS | {"at": "0515"}, "bn": {"at": "0514"}, "x": foe("0510")}
    orders = "if 0101 empty: bn halt\nif 0101 empty: g fire x"
    assert "0514 is in the way. It holds bn. [line-of-sight]" in told(orders, units, 2)
    assert "0514 is in the way. [line-of-sight]" in told(orders, units, 1)


# Rulings

STACK = {"bn": {"at": "0511"}, "top": foe("0510", increments=3), "mate": foe("0510", increments=3)}


@BOTH_VERSIONS
def test_a_units_log_shows_the_stack_mates_check_that_disordered_it(version):
    text = told("bn assault 0510", STACK, version, of={"mate"}, morale=[1, 1], fire=[1, 1])
    assert "top fails its pre-melee check. roll 11" in text
    assert "mate is disordered, since Allied top rolled for their whole stack" in text
    assert "top is disordered" not in text and "bn advances" not in text


def test_a_units_log_shows_the_roll_for_a_carre_that_routed_it():
    text = told("h charge 0510", STACK | {"bn": {"at": "0126"}, "h": HORSE | {"at": "0516"}}, of={"mate"}, carre=[6, 6])
    assert "top sees the charge at 4 hexes and breaks" in text and "mate routs, since Allied top rolled" in text


def test_a_units_log_shows_whose_rout_ran_through_it():
    units = {"r": {"at": "0510", "order": "routed", "morale": 66}, "bn": {"at": "0511"}}
    text = told("pass", units, of={"bn"}, ground={"depots": {"french": ["0513"]}})
    assert "r runs 0511 0512 0513" in text and "bn passes its morale check, as French r retreats through it" in text


@pytest.mark.parametrize(
    ("defender", "words"),
    [
        (GUNS, "is captured, since unlimbered guns cannot retreat"),
        (HORSE, "routs, as cavalry does that gives way"),
        ({"order": "disordered", "morale": 11}, "routs, being already disordered"),
    ],
)
def test_a_lost_melee_says_why_it_is_worse_for_some(defender, words):
    units = {"bn": {"at": "0511", "melee": 1, "morale": 11}, "x": foe("0510", melee=1, fire=1, **defender)}
    assert words in told("bn assault x", units, melee=[6, 2], fire=[1, 1])


def test_a_leaders_log_shows_the_fire_that_hit_him():
    units = {"bn": {"at": "0511"}, "x": foe("0510", facing=12), "chief": foe("0510", arm="leader")}
    text = told("bn fire x", units, of={"chief"}, fire=[6, 5], leader=[1])
    assert "bn fires on Allied x" in text and "chief is hit by the unmodified roll of 65: killed" in text


def test_cavalry_says_what_has_tired_or_rested_it():
    units = {"h": HORSE | {"at": "0516"}, "k": HORSE | {"at": "0126", "readiness": "tired"}, "x": foe("0510")}
    text = told("h charge x unless square", units, carre=[1, 1])
    assert "h is now tired, after its charge" in text and "k is now fresh, having rested" in text


# The receipt of a charge


def test_a_charges_receipt_gives_the_chance_of_a_carre_and_the_odds_with_and_without():
    units = {"h": HORSE | {"at": "0516", "weight": "heavy"}, "x": foe("0510")}
    text = notes("h charge x", units)
    assert "at 4 hexes" in text and "carre 92%, disorder 6%, rout 3%" in text  # 11-63, 64-65 and 66
    without, against = text.split("With a carre:")
    assert "= 36" in without and "odds are 2:1" in without  # 18, doubled, against a typical 15
    assert "= 12" in against and "odds are 1:2" in against
    assert "you pull up at 0514, tired, and fight no melee" in notes("h charge x unless square", units)


def test_a_charges_receipt_says_why_no_carre_can_form():
    units = {"h": HORSE | {"at": "0516"}, "x": foe("0510", order="disordered")}
    assert "No chance of a carre: he is not in good order." in notes("h charge x", units)
