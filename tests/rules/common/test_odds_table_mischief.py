"""Muddled orders on crowded fields, forced through: nothing may crash, and no position may break the rules."""

from importlib import import_module
from random import Random

import pytest

from pbem import rules as rule_sets
from pbem.board.hexes import Grid
from pbem.engine.check import check
from pbem.engine.dice import KeyedDice
from pbem.engine.setup import opening_state
from pbem.engine.step import awaited, run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.notation.blocks import statements
from pbem.reports.report import report_text

GRID = Grid(6, 6)
HEXES = list(GRID)
ENEMY = {"borodino": "russian", "campaign-1806": "prussian"}
DEEDS = [
    "move to {hex}",
    "move {near} then attack {foe} advance",
    "march {hex} {near}",
    "march to {foe} then attack {foe}",
    "charge {foe}",
    "charge {foe} via {near} at 1:1 advance {unit}",
    "attack {foe}",
    "attack {foe}, {hex} push {near}",
    "bombard {foe} at 2:1",
    "enter {hex} then move {near}",
    "exit {near}",
    "attack",
    "halt",
]


def scenario(name, random):
    units = {}
    kinds = [{"arm": arm, "strength": random.randint(1, 7)} for arm in ("infantry", "cavalry", "artillery")]
    extras = [{"arm": "leader", "rating": 1}, {"arm": "leader"}, {"arm": "cavalry", "strength": 0}]
    for at in [*random.sample(HEXES, 14), None, None]:
        side = random.choice(["french", ENEMY[name]])
        stack = [random.choice(kinds)] if name == "borodino" else random.sample(kinds + extras, random.randint(1, 2))
        for kind in stack:
            where = {"at": at} if at else {"entry": "west", "arrives": random.randint(1, 2)}
            nerve = {} if name == "borodino" else {"initiative": random.randint(2, 6)}
            units[f"u{len(units)}"] = {"side": side, "command": f"{side}-{random.randint(1, 2)}"} | kind | where | nerve
    rivers = [f"{at}-{random.choice(list(GRID.neighbours(at).values()))}" for at in random.sample(HEXES, 8)]
    return {
        "map": {"size": [6, 6], "terrain": {"town": random.sample(HEXES, 4)}, "hexsides": {"river": rivers}},
        "units": units,
        "turns": 4,
        "nights": [3],
        "exits": {"french": ["east"]},
        "tables": {"combat": {"retreats": random.choice(["owner", "winner"])}},
    }


def muddle(state, seat, random):
    own = [unit for unit in state.position.units if unit.id in seat.units]
    foes = [unit.at for unit in state.position.units if unit.side != seat.side and unit.at] or HEXES
    lines = [random.choice(["pause before combat", "standing all advance always", "standing all retreat toward 0101"])]
    for unit in own * 3:
        at = unit.at or "0103"
        words = {
            "hex": random.choice(HEXES),
            "near": random.choice(list(GRID.neighbours(at).values())),
            "foe": min(foes, key=lambda foe: GRID.distance(foe, at) + 2 * random.random()),
            "unit": random.choice(own).name,
        }
        subject = random.choice([unit.name, unit.name, f"{unit.name}, {words['unit']}", unit.command])
        condition = f"if {words['hex']} empty: " * (random.random() < 0.2)
        lines.append(f"{condition}{subject} {random.choice(DEEDS).format(**words)}")
    return lines


def play(name, seed):
    """Returns the kinds of event that came of it."""
    rules, random, seen = rule_sets.load(name), Random(seed), set()
    document = scenario(name, random)
    team = {"second": ["french-2"]} if any(u["command"] == "french-2" for u in document["units"].values()) else {}
    state = opening_state(rules, document, team, {option.name: random.random() < 0.7 for option in rules.options})
    while not state.outcome:
        sheets = {}
        for seat in (seat for seat in state.seats if seat.name in awaited(rules, state)):
            view = view_of(rules, state, (), {}, seat, Seal())
            sheets[seat.name] = check(rules, view, list(statements("\n".join(muddle(state, seat, random))))).sheet()
        state, events = run_step(rules, state, sheets, KeyedDice(random.randbytes(8)))
        import_module(f"support.invariants.{name.replace('-', '_')}").hold(state)
        assert rules.position_faults(state.position) == []
        report_text(rules, view_of(rules, state, events, sheets, random.choice(state.seats), Seal(step=1)))
        seen |= {event.kind() for event in events}
    return seen


@pytest.mark.parametrize("name", ENEMY)
def test_muddled_orders_leave_a_sound_position(name):
    seen = set().union(*(play(name, seed) for seed in range(15)))
    assert {"move", "combat", "lapsed", "regrouped", "paused", "retreat", "advance"} <= seen
