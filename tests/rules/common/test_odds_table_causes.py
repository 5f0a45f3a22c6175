"""Refusals, receipts and reports give the true cause, and teammates and computer players can use the choices."""

from random import Random

import pytest

from pbem import rules as rule_sets
from pbem.engine.check import check
from pbem.engine.dice import LoadedDice
from pbem.engine.seats import UMPIRE
from pbem.engine.setup import opening_state
from pbem.engine.step import run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.judge.cases.runner import run_case_file
from pbem.judge.simulation import SimulatedGame
from pbem.notation.blocks import statements
from pbem.reports.layout import as_text
from pbem.reports.log import log
from pbem.rules.common.odds_table.model.events import Fought

from support.paths import TESTS
from support.turns import flat

UNITS = {
    "a": {"at": "0503", "command": "Left"},
    "b": {"at": "0502", "command": "Right"},
    "c": {"at": "0603", "arm": "cavalry", "command": "Left"},
    "g": {"at": "0103", "arm": "artillery", "command": "Left"},
    "x": {"at": "0505", "side": "russian"},
}
MAP = {"terrain": {"forest": ["0101"]}, "hexsides": {"river": ["0404-0505"]}}


def opening(version=None, commands=None, **units):
    rules = rule_sets.load("borodino", version)
    return rules, opening_state(rules, {"map": MAP, "units": UNITS | units}, commands)


def checked(rules, state, lines, seat=0):
    return check(rules, view_of(rules, state, (), {}, state.seats[seat], Seal()), list(statements(lines)))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("c move 0602\nb move 0602", "full: c (after its move)"),
        ("b move 0503", "full: a."),
        ("a move 0403 then attack x", "a ends its move at 0403, which does not touch 0505"),
        ("a move 0403 0404 then attack x", "The river between 0404 and 0505"),
        ("g move to 0101", "forest is entered and left only along a road"),
        ("c charge x\nc attack x", "c is charging, and that is its attack"),
        ("Right attack x", "b, at 0502, does not touch 0505"),
        ("a move 0504 then bombard x", "a is not artillery"),
        ("a move 0504 then attack x advance b", "takes no part in this attack"),
    ],
)
def test_a_refusal_gives_its_true_cause_in_every_version(version, lines, reason):
    assert reason in checked(*opening(version), lines).entries[-1].refusal.reason


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("borodino/retreat-names-what-closed-it", "0102 and 0201: the enemy is there. It cannot retreat off the map."),
        ("borodino/attackers-are-displaced", "g is displaced from 0103 to 0102, to make room for a."),
        ("borodino/exchange-demoralises-both", "is lost at 0505, in the exchange"),
        ("borodino/exchange-demoralises-both", "wins a marginal victory: the enemy is demoralised"),
        ("borodino/square-unsupported-guns-at-two", "could be supported by French g"),
        ("borodino/safe-march-halts", "march to 0106 ends: it can go no nearer and keep out of"),
        ("campaign-1806/forced-advance-takes-the-willing", "must advance to 0505, as that die at those odds"),
        ("campaign-1806/bombard-three-against-four", "no unit there is as weak as 3"),
        ("campaign-1806/returned-strength-is-no-loss", "3 strength lost (6, less 3 that has returned)"),
        ("campaign-1806/leader-escapes", "having no troops to guard him"),
    ],
)
def test_a_report_gives_the_true_cause(case, words):
    assert words in flat(run_case_file(TESTS / "cases" / f"{case}.toml").report)


def test_a_units_log_has_the_canister_that_threw_it_back():
    rules, state = opening(x=UNITS["x"] | {"arm": "artillery"})
    sheets = {"french": checked(rules, state, "c charge x").sheet()}
    after, events = run_step(rules, state, sheets, LoadedDice({"canister": [4]}))
    assert "fires canister" in as_text(log(rules, [view_of(rules, after, events, sheets, UMPIRE, Seal())], ["c"], []))


@pytest.mark.parametrize(
    ("line", "advised"),
    [
        ("g march to 0305", True),
        ("g march to 0305 safely", False),
        ("g march to 0102", False),
        ("b march to 0305", False),
    ],
)
def test_the_receipt_suggests_a_safe_march_to_guns_that_near_the_enemy(line, advised):
    assert ('Add "safely"' in " ".join(checked(*opening(), line).entries[0].notes)) == advised


@pytest.mark.parametrize(
    ("line", "warned"),
    [("pass", True), ("g attack x", False), ("standing g fire never", False), ("standing g fire at-will", False)],
)
def test_guns_that_would_stay_silent_are_warned_of(line, warned):
    assert any("g (which could fire at 0505)" in text for text in checked(*opening(), line).warnings) == warned


@pytest.mark.parametrize(("reply", "ends"), [("b move 0503", ["0502", "0503"]), ("pass", ["0503", "0502"])])
def test_teammates_change_places_or_the_first_lapses_back(reply, ends):
    rules, state = opening(commands={"left": ["Left"], "right": ["Right"]})
    seats = [seat.name for seat in state.seats]
    first, second = (
        checked(rules, state, line, seats.index(name)) for name, line in [("left", "a move 0502"), ("right", reply)]
    )
    assert first.sound and second.sound and "unless a teammate makes room at 0502" in " ".join(first.notes)
    after, _ = run_step(rules, state, {"left": first.sheet(), "right": second.sheet()}, LoadedDice({}))
    assert [unit.at for unit in after.position.units[:2]] == ends


@pytest.mark.parametrize(("version", "end"), [(1, "0506"), (2, "0505")])
def test_the_second_of_two_teammates_in_one_attack_advances_as_he_wishes(version, end):
    touching = {"a": UNITS["a"] | {"at": "0504"}, "b": UNITS["b"] | {"at": "0506"}}
    rules, state = opening(version, {"left": ["Left"], "right": ["Right"]}, **touching)
    seats = [seat.name for seat in state.seats]
    lines = {"left": "a attack x at 1:1", "right": "b attack x advance b"}
    sheets = {name: checked(rules, state, line, seats.index(name)).sheet() for name, line in lines.items()}
    after, events = run_step(rules, state, sheets, LoadedDice({"combat": [2]}))
    assert [event.odds for event in events if isinstance(event, Fought)] == ["1:1"]
    assert after.position.units[1].at == end


def first_thoughts(scenario, style, seed, version=None, steps=99):
    """The verdict on each set of lines as the computer player first writes it, through one game."""
    game = SimulatedGame.of(scenario, seed, rules_version=version)
    while game.awaited and game.step < steps:
        view = game.view(game.awaited[0])
        lines = game.rules.draft(view, style, Random(f"{seed} {game.step}"))
        verdict = check(game.rules, view, list(statements("\n".join(lines))))
        yield verdict
        game.advance({view.reader.name: verdict.sheet()})


@pytest.mark.parametrize(("scenario", "seeds"), [("shevardino", "abcd"), ("jena-auerstedt", "a")])
def test_the_purposeful_players_first_thoughts_are_legal(scenario, seeds):
    for verdict in (each for seed in seeds for each in first_thoughts(scenario, "purposeful", seed, steps=16)):
        assert verdict.sound, [(entry.text, entry.refusal.reason) for entry in verdict.entries if entry.refusal]


@pytest.mark.parametrize("version", [1, 2])
def test_the_random_player_uses_the_choices_from_version_2(version):
    ridge = str(TESTS / "support" / "ridge.toml")
    verdicts = (each for seed in "abcd" for each in first_thoughts(ridge, "random", seed, version))
    text = "\n".join(line for verdict in verdicts for line in verdict.sheet().lines)
    for words in ("safely", "advance toward", "fire at-will", "square unsupported"):
        assert (words in text) == (version == 2), words
