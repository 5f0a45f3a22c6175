"""Borodino and 1806 through the commands: the example orders, receipts, corrections and whole games."""

from collections import Counter

import pytest

import soak
from support.commands import pbem
from support.paths import ROOT
from support.turns import flat, move, report, send, status


def started(folder, scenario, name="shev"):
    pbem("new", folder / name, "--scenario", scenario, "--seed", "opening")
    return folder / name


@pytest.fixture
def shev(tmp_path):
    return started(tmp_path, "shevardino")


@pytest.mark.parametrize(
    ("scenario", "name"),
    [("shevardino", "shev"), ("borodino", "boro"), ("borodino-grand", "grand"), ("jena-auerstedt", "jena")],
)
def test_the_example_orders_are_sound_and_each_step_makes_a_case(tmp_path, scenario, name):
    game, files = started(tmp_path, scenario, name), sorted((ROOT / "orders" / scenario).glob("*.txt"))
    for number, path in enumerate(files, start=1):
        pbem("adjudicate", game, path)
        pbem("case", "--from", game, "--step", number, tmp_path / f"{number}.toml")
    assert status(game)["step"] == len(files) > 0
    assert pbem("case", *tmp_path.glob("*.toml")).count("PASS") == len(files)
    pbem("verify", game)


def test_the_receipt_gives_odds_and_chances(shev):
    receipt = send(shev, "Compans move to 0705 then attack Jägers", command="check")
    assert "7 against 3 is 2:1: DR 67%, EX 17%, AR 17%." in receipt


def test_the_receipt_names_what_is_missing_and_offers_a_line(shev):
    receipt = send(shev, "Compans move to 0705", command="check", exits=1)
    assert "Compans must still attack; Jägers at 0805 must still be attacked." in receipt
    assert "Compans attack 0805" in receipt
    send(shev, "Compans move to 0705", "Compans attack 0805")


def test_the_receipt_gives_a_charge_against_both_line_and_square(tmp_path):
    game = started(tmp_path, ROOT / "tests" / "cases" / "borodino" / "two-retreats-eliminate.toml")
    receipt = send(game, "cav charge inf", "guns attack inf", command="check")
    assert "If he forms square (on 4 or more, 50%), 6 against 6 is 1:1: DR 50%, AR 50%." in receipt
    assert "If he stays in line, 6 against 2 is 3:1: DE 17%, DR 67%, EX 17%." in receipt
    # 1:1 is half DR and half AR; 4:1 is a third each of DE, DR and EX.
    assert "Combined with the charge: DE 33%, DR 17%, EX 50%." in receipt


def test_a_march_goes_on_until_it_is_halted(shev):
    move(shev, "Friant march to 0312")
    move(shev, "pass", who="russian")
    assert "marching to 0312" in report(shev, "french")
    assert "marching" not in report(shev, "russian")
    assert "It goes on to 0312" in send(shev, "pass", command="check")
    move(shev, "Friant halt")
    assert "marching" not in report(shev, "french")


def test_a_pause_puts_off_the_compulsory_attacks(tmp_path):
    game = started(tmp_path, ROOT / "tests" / "cases" / "borodino" / "two-retreats-eliminate.toml")
    move(game, "guns move 0506", exits=1)
    move(game, "guns move 0506", "pause before combat")
    assert "guns attack" in move(game, "pass", exits=1)


def test_a_pause_keeps_the_charge_and_the_square(tmp_path):
    game = started(tmp_path, ROOT / "tests" / "cases" / "borodino" / "two-retreats-eliminate.toml")
    move(game, "cav charge inf", "pause before combat")
    assert "charging 0505" in report(game, "french")
    assert "If he" not in move(game, "guns attack inf")
    assert "combine" in report(game, "russian")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("Compans attack Jagerz", "Did you mean Jägers"),
        ("Compans attack 0805 at two", '"at" needs odds'),
        ("Compans attack 0805 then move 0506", "A unit moves, then attacks once"),
        ("Compans move", "A hex is missing"),
        ("Compans move 9999", "There is no hex 9999"),
        ("Compans advance", "A unit moves, then attacks once"),
        ("Compans enter 0101", "already on the map"),
        ("Bruyères move 0507 then charge 0805", "whole move"),
        ("standing all square sometimes", "square always|never|unsupported"),
        ("Compans move to 0506 safely", "march to 0506 safely"),
        ("Compans march to 0506 then exit 0101", "march A B then exit"),
    ],
)
def test_a_bad_line_is_told_why(shev, line, complaint):
    assert complaint in send(shev, line, command="check", exits=1)


def test_the_umpire_corrects_units_ground_tables_arrivals_and_score(shev):
    for words in (
        ("unit", "Emanuel", "at=gone"),
        ("hex", "0805", "terrain=town"),
        ("table", "combat.rows.6.1:1=DE"),
        ("arrival", "Morand", "turn=5"),
        ("score", "Redoubt", "holder=french"),
    ):
        pbem("amend", shev, *words, "--reason", "A test.")
    text = report(shev, "french")
    assert "Russian: 2 strength lost" in text and "Turn 5, French" in text and "Redoubt 0907 French" in text
    assert "7 against 6 is 1:1: DE 17%" in send(shev, "Compans move to 0705 then attack 0805", command="check")
    assert "too many units" in flat(pbem("amend", shev, "unit", "Friant", "at=0406", "--reason", "No.", status=1))
    pbem("verify", shev)


def test_a_correction_to_a_hidden_unit_stays_hidden(tmp_path):
    game = started(tmp_path, "jena-auerstedt")
    pbem("amend", game, "unit", "Grawert", "strength=3", "--reason", "A test.")
    assert "Grawert" not in report(game, "french")
    assert "strength was 10, is now 3" in report(game, "prussian")


def test_whole_games_of_shevardino_end_verify_and_each_side_wins(tmp_path):
    winners, seen = Counter(), Counter()
    for number in range(8):
        style = "purposeful" if number < 6 else "random"
        winner, events = soak.play(tmp_path / str(number), "shevardino", style, f"quick-{number}")
        if style == "purposeful":
            winners[winner] += 1
        seen += events
    assert winners["french"] and winners["russian"]
    assert all(seen[kind] for kind in ("charge", "square", "combined", "retreat", "advance", "lost"))


def test_a_whole_jena_ends_and_verifies(tmp_path):
    _, seen = soak.play(tmp_path, "jena-auerstedt", "purposeful", "quick", {"impetus": True})
    assert all(seen[kind] for kind in ("bombard", "combat", "initiative", "revealed", "impetus"))
