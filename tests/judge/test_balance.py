"""`pbem balance`: its games are the real ones, its figures are right, and a seed repeats."""

import json
import subprocess
import sys

import pytest

from pbem.judge.balance.findings import Share, Spread

from support.commands import pbem

QUICK = ("--style", "french=purposeful", "--style", "Russian = Purposeful")


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"), [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)]
)
def test_the_margin_of_error_is_wilsons(wins, games, low, high):
    share = Share.of(wins, games)
    assert (share.low, share.high) == (low, high)
    assert share.margin == pytest.approx(high - wins / games, abs=1e-4)


def test_a_spread():
    assert Spread.of([1, 2, 9]) == Spread(mean=4, deviation=round(19**0.5, 2), least=1, median=2, most=9)
    assert Spread.of([5]) == Spread(mean=5, deviation=0, least=5, median=5, most=5)


def test_a_seed_repeats_whatever_the_number_of_processes():
    arguments = ["balance", "shevardino", "--games", "3", "--seed", "s", "--json", *QUICK]
    spawned = subprocess.run([sys.executable, "-m", "pbem", *arguments, "--jobs", "2"], capture_output=True, check=True)
    found = json.loads(pbem(*arguments, "--jobs", 1))
    assert json.loads(spawned.stdout) == found
    assert list(found["wins"]) == ["french", "russian"]
    assert sum(found["wins"].values()) + found["draws"] == 3


def test_a_game_is_the_practice_game_of_its_seed(tmp_path):
    found = json.loads(pbem("balance", "shevardino", "--games", 1, "--seed", "s", "--json", *QUICK))
    pbem("new", tmp_path / "one", "--scenario", "shevardino", "--seed", "s-1")
    pbem("autoplay", tmp_path / "one")
    lost = {side: spread["most"] for side, spread in found["losses"]["by_side"].items()}
    report = " ".join(pbem("report", tmp_path / "one", "--as", "french").split())
    assert f"Strength lost so far: French {lost['french']}, Russian {lost['russian']}." in report


def test_the_text_gives_the_seed_that_was_drawn():
    text = pbem("balance", "shevardino", "--games", 1, *QUICK)
    assert "21% to 100%" in text and "0% to 79%" in text
    assert "Russian strength lost" in text
    assert pbem("balance", "shevardino", "--games", 1, *QUICK, "--seed", text.split("Seed:")[1].split()[0]) == text


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["shevardino", "--style", "allied=random"], 2, 'no side "allied". It has french and russian'),
        (["shevardino", "--style", "french=bold"], 2, 'no style "bold"'),
        (["shevardino", "--style", "random"], 2, "should be SIDE=STYLE"),
        (["shevardino", "--style", "french=random", "--style", "French=purposeful"], 2, "given twice"),
        (["shevardino", "--games", 0], 2, "--games"),
        (["shevardino", "--option", "fog"], 1, "fog"),
        (["shevardin"], 1, "Did you mean shevardino?"),
    ],
)
def test_a_slip_is_named(arguments, status, message):
    assert message in " ".join(pbem("balance", *arguments, status=status).split())
