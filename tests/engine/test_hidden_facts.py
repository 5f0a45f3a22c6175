"""With the dice held fixed, change facts that no rule has revealed to a commander: nothing he gets changes."""

from functools import cache
from hashlib import sha256
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.canonical import encode
from pbem.engine.check import check
from pbem.engine.dice import KeyedDice
from pbem.engine.drafts import QUICK_STYLES
from pbem.engine.setup import opening_state
from pbem.engine.step import awaited, copy_of, run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.judge.scenarios.catalogue import find, rules_of
from pbem.notation.blocks import statements

from support.commands import pbem
from support.secrecy import all_he_gets, generals_move, scramble_la_bataille, spared_in_la_bataille
from support.turns import key, move, report, send, view

SECRETS = {"gemioncourt": (scramble_la_bataille, spared_in_la_bataille)}
PROBES = ["all fire", "all assault", "1/42 halt", "1/92 fire 1/42", "if 1/42 routed: all halt", "8Cuir charge 6Hus"]


def dice(seed, number):
    return KeyedDice(sha256(f"{seed} {number}".encode()).digest())


@cache
def history(scenario, style, seed):
    """A whole game: for each step, the state before it and the orders that went into it."""
    document = find(scenario)
    rules = rules_of(document)
    state, steps = opening_state(rules, document), []
    while not state.outcome:
        sheets = {}
        for seat in (seat for seat in state.seats if seat.name in awaited(rules, state)):
            his = view_of(rules, state, (), {}, seat, Seal())
            lines = rules.draft(his, style, Random(f"{seed} {len(steps)}"))
            sheets[seat.name] = check(rules, his, list(statements("\n".join(lines)))).sheet()
        steps.append((state, sheets))
        state, _ = run_step(rules, state, sheets, dice(seed, len(steps)))
    return rules, steps


def moments(test):
    strategies = st.sampled_from(QUICK_STYLES), st.integers(0, 2), st.integers(0, 999), st.integers(0, 1), st.integers()
    return settings(max_examples=25)(given(st.tuples(*strategies))(test))


def pick(scenario, moment):
    style, seed, number, reader, scrambling = moment
    rules, steps = history(scenario, style, seed)
    number %= len(steps)
    state, sheets = steps[number]
    seat = state.seats[reader]
    enemy = next(side for side in rules.sides_of(state.position) if side != seat.side)
    return rules, state, sheets, seat, enemy, lambda: dice(seed, number + 1), Random(scrambling)


@pytest.mark.parametrize("scenario", SECRETS)
@moments
def test_between_steps_every_secret_can_change_unseen(scenario, moment):
    rules, state, _, seat, enemy, _, random = pick(scenario, moment)
    changed = copy_of(rules, state)
    SECRETS[scenario][0](changed, enemy, set(), random)
    assert encode(changed) != encode(state)
    assert all_he_gets(rules, changed, (), {}, seat, PROBES) == all_he_gets(rules, state, (), {}, seat, PROBES)


@pytest.mark.parametrize("scenario", SECRETS)
@moments
def test_through_a_step_the_secrets_that_it_does_not_use_can_change_unseen(scenario, moment):
    rules, state, sheets, seat, enemy, fixed_dice, random = pick(scenario, moment)
    scramble, spared = SECRETS[scenario]
    after, events = run_step(rules, state, sheets, fixed_dice())
    changed = copy_of(rules, state)
    scramble(changed, enemy, spared(state, events), random)
    changed_after, changed_events = run_step(rules, changed, sheets, fixed_dice())
    got = all_he_gets(rules, after, events, sheets, seat, PROBES)
    assert all_he_gets(rules, changed_after, changed_events, sheets, seat, PROBES) == got


def started(folder, scenario):
    folder.mkdir()
    (folder / "field.toml").write_text(scenario, encoding="utf-8")
    pbem("new", folder / "qb1", "--scenario", folder / "field.toml", "--seed", "tests")
    return folder / "qb1"


def without_digests(text):
    return [word for word in text.split() if len(word.strip('",')) != 64]


def test_commands_print_the_same_whatever_the_enemys_secrets(field, tmp_path):
    """The same seed gives the same dice. A standing order that repeats the default must not show either."""
    plain = field.read_text(encoding="utf-8")
    other = plain.replace('at = "0507"', 'at = "0507", increments = 9, morale = 11, melee = 40, fire = 9')
    other += 'Picton = { side = "allied", arrives = 5, entry = "0101" }\n'
    printed = []
    for name, scenario, standing in (
        ("a", plain, "dispatch umpire: Nothing."),
        ("b", other, "standing all square always"),
    ):
        game = started(tmp_path / name, scenario)
        send(game, standing, who="allied")
        outputs = [send(game, "8Cuir charge Picton", "1/92 move to 0508 then assault 1/92", command="check", exits=1)]
        move(game, "8Cuir charge 1/42")
        assert "sees the charge" in report(game, "french")
        outputs += [pbem("log", game), pbem("status", game), pbem("log", game, "--unit", "Picton", status=1)]
        for command in (["report"], ["report", "--format", "json"], ["form"], ["log"], ["moves", "1/92"]):
            outputs.append(pbem(command[0], game, "--as", "french", *command[1:]))
        printed.append([without_digests(output) for output in outputs])
    assert printed[0] == printed[1]


def test_combat_shows_the_enemy_rolls_and_totals_but_not_their_makings(game):
    move(game, "1/92 move to 0508 then fire 0507 then assault 0507")
    events = view(game, "allied")["events"]
    checks = [event for event in events if event["kind"] == "morale"]
    assert checks
    assert all((event["needs"] is None) == (event["side"] == "french") for event in checks)
    assert all(share["side"] == "allied" for event in events for share in event.get("shares", ()))
    assert not any("cost" in event for event in events)


def test_no_command_prints_a_key_without_as(game):
    keys = [key(game, who) for who in ("french", "allied")]
    printed = send(game, "pass") + pbem("status", game) + pbem("status", game, "--json") + pbem("log", game)
    printed += pbem("submit", game, "-", input="orders qb1 french step 7\npass\nend", status=1) + pbem("verify", game)
    assert not any(each in printed for each in keys)


@pytest.mark.usefixtures("hasty_general")
def test_the_generals_move_owes_nothing_to_secrets():
    rules, state, _, seat, enemy, _, random = pick("gemioncourt", ("purposeful", 0, 2, 0, 0))
    changed = copy_of(rules, state)
    scramble_la_bataille(changed, enemy, set(), random)
    assert generals_move(rules, changed, seat) == generals_move(rules, state, seat) != ["pass"]
