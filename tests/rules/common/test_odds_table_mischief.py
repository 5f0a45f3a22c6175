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
    "move {near}",
    "move {friend}",
    "move {near} {friend}",
    "march to {hex} safely",
    "march to 0603 then exit",
    "attack {foe} advance {unit} {foe}",
]


def scenario(name, random):
    units = {}
    kinds = [{"arm": arm, "strength": random.randint(1, 7)} for arm in ("infantry", "cavalry", "artillery")]
    extras = [{"arm": "leader", "rating": 1}, {"arm": "leader"}, {"arm": "cavalry", "strength": 0}]
    for at in [*random.sample(HEXES, 14), None, None]:
        side = random.choice(["french", ENEMY[name]])
        stack = [random.choice(kinds)] if name == "borodino" else random.sample(kinds + extras, random.randint(1, 2))
        for kind in stack:
            where = (
                {"at": at}
                if at
                else {"entry": "west", "arrives": random.randint(1, 2), "may_wait": random.random() < 0.5}
            )
            nerve = {} if name == "borodino" else {"initiative": random.randint(2, 6)}
            units[f"u{len(units)}"] = {"side": side, "command": f"{side}-{random.randint(1, 2)}"} | kind | where | nerve
    rivers = [f"{at}-{random.choice(list(GRID.neighbours(at).values()))}" for at in random.sample(HEXES, 8)]
    return {
        "map": {"size": [6, 6], "terrain": {"town": random.sample(HEXES, 4)}, "hexsides": {"river": rivers}},
        "units": units,
        "turns": 4,
        "nights": [3],
        "exits": {"french": ["east"]},
        "tables": {
            "combat": {
                "retreats": random.choice(["owner", "winner"]),
                "engaged_guns_bombard": random.random() < 0.5,
                "displace_attackers": random.random() < 0.5,
            }
        },
        "demoralisation": {"losses": 12},
        "victory": [{"side": side, "sudden": True, "enemy_losses": 15} for side in ("french", ENEMY[name])],
    }


def muddle(state, seat, random):
    own = [unit for unit in state.position.units if unit.id in seat.units]
    foes = [unit.at for unit in state.position.units if unit.side != seat.side and unit.at] or HEXES
    lines = [random.choice(["pause before combat", "standing all advance always", "standing all retreat toward 0101"])]
    lines.append(f"standing all {random.choice(['fire at-will', 'advance toward 0303', 'advance never'])}")
    for unit in own * 3:
        at = unit.at or "0103"
        words = {
            "hex": random.choice(HEXES),
            "near": random.choice(list(GRID.neighbours(at).values())),
            "foe": min(foes, key=lambda foe: GRID.distance(foe, at) + 2 * random.random()),
            "friend": random.choice(own).at or at,
            "unit": random.choice(own).name,
        }
        subject = random.choice([unit.name, unit.name, f"{unit.name}, {words['unit']}", unit.command])
        condition = f"if {words['hex']} empty: " if random.random() < 0.2 else ""
        lines.append(f"{condition}{subject} {random.choice(DEEDS).format(**words)}")
    return lines


def play(name, seed, version=None):
    """Returns the kinds of event that came of it."""
    rules, random, seen = rule_sets.load(name, version), Random(seed), set()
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


@pytest.mark.parametrize(("version", "games"), [(1, 5), (2, 15)])
@pytest.mark.parametrize("name", ENEMY)
def test_muddled_orders_leave_a_sound_position(name, version, games):
    seen = set().union(*(play(name, seed, version) for seed in range(games)))
    assert {"move", "combat", "lapsed", "regrouped", "paused", "retreat", "advance"} <= seen
