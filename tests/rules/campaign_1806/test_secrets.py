"""The hidden-facts test for 1806: change what is in the enemy's hidden stacks, and nothing that he gets changes."""

from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pbem.engine.canonical import encode
from pbem.engine.check import check
from pbem.engine.dice import KeyedDice
from pbem.engine.drafts import QUICK_STYLES
from pbem.engine.setup import opening_state
from pbem.engine.standing import Standing
from pbem.engine.step import awaited, copy_of, run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.judge.scenarios.catalogue import find, rules_of
from pbem.notation.blocks import statements
from pbem.rules.common.hex.counters import Arm

from support.secrecy import all_he_gets, generals_move

PROBES = ["all attack", "Suchet attack Grawert", "Grawert attack Suchet", "Gazan move to 1516 then attack 1515"]
STEPS = 12


def dice(number):
    return KeyedDice(f"secrets {number}".encode())


@cache
def history(style):
    document = find("jena-auerstedt")
    rules = rules_of(document)
    state, steps = opening_state(rules, document), []
    for number in range(STEPS):
        seat = next(seat for seat in state.seats if seat.name in awaited(rules, state))
        view = view_of(rules, state, (), {}, seat, Seal())
        lines = rules.draft(view, style, Random(number))
        steps.append((state, {seat.name: check(rules, view, list(statements("\n".join(lines)))).sheet()}))
        state, _ = run_step(rules, *steps[-1], dice(number))
    return rules, steps


def scramble(state, side, spared, random, recruit):
    """With `recruit`, stacks also gain units, and the enemy's list is shuffled."""
    units = list(state.position.units)
    for unit in [unit for unit in units if unit.side == side and unit.id not in spared and not unit.revealed]:
        unit.initiative, unit.move = random.randint(1, 6), random.randint(1, 9)
        state.standing.append(Standing(side, unit.name, "loss", "first"))
        if unit.expected and unit.arrives > state.place.turn + 1:
            unit.arrives, unit.entry = unit.arrives + random.randint(0, 3), "north"
        if unit.is_leader or unit.reorganised:  # the strength that has returned is public (fix-rebuilt-losses)
            continue
        unit.name, unit.arm = f"Phantom{random.randrange(10**9)}", random.choice([Arm.INFANTRY, Arm.CAVALRY])
        unit.strength = random.randint(1 if unit.arm is Arm.INFANTRY else 0, 12) if recruit else unit.strength
        if recruit and unit.at:
            unit.march = ("0101",)
            units.insert(random.randrange(len(units)), replace(unit, id=f"extra-{unit.id}"))
    state.position.units = units


moments = given(st.sampled_from(QUICK_STYLES), st.integers(0, STEPS - 1), st.integers(0, 1), st.integers())


@settings(max_examples=10)
@moments
def test_between_steps_every_hidden_stack_can_change_unseen(style, number, reader, seed):
    rules, steps = history(style)
    state = steps[number][0]
    seat, changed = state.seats[reader], copy_of(rules, state)
    scramble(changed, state.seats[1 - reader].side, set(), Random(seed), recruit=True)
    assert encode(changed) != encode(state)
    assert all_he_gets(rules, changed, (), {}, seat, PROBES) == all_he_gets(rules, state, (), {}, seat, PROBES)


@settings(max_examples=10)
@moments
def test_through_a_step_the_secrets_that_it_does_not_use_can_change_unseen(style, number, reader, seed):
    rules, steps = history(style)
    state, sheets = steps[number]
    seat, changed = state.seats[reader], copy_of(rules, state)
    after, events = run_step(rules, state, sheets, dice(number))
    struck = {event.target for event in events if event.kind() == "bombard"}
    spared = {unit for event in events for unit in event.involves()}
    spared |= {unit.id for unit in state.position.units if unit.at in struck or unit.march}
    scramble(changed, state.seats[1 - reader].side, spared, Random(seed), recruit=False)
    assert encode(changed) != encode(state)
    changed_after, changed_events = run_step(rules, changed, sheets, dice(number))
    got = all_he_gets(rules, after, events, sheets, seat, PROBES)
    assert all_he_gets(rules, changed_after, changed_events, sheets, seat, PROBES) == got


def test_the_enemy_is_shown_no_move_initiative_or_command():
    rules, steps = history("purposeful")
    state, sheets = steps[0]
    after, events = run_step(rules, state, sheets, dice(0))
    own, enemy = (
        {e.kind() for e in view_of(rules, after, events, sheets, seat, Seal()).events} for seat in state.seats
    )
    assert {"move", "initiative", "command"} <= own - enemy


@pytest.mark.usefixtures("hasty_general")
def test_the_generals_move_owes_nothing_to_secrets():
    rules, steps = history("purposeful")
    state = steps[4][0]
    seat, changed = state.seats[0], copy_of(rules, state)
    scramble(changed, state.seats[1].side, set(), Random(0), recruit=True)
    assert generals_move(rules, changed, seat) == generals_move(rules, state, seat) != ["pass"]
