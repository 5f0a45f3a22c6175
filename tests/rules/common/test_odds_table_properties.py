"""Losses against brute force; compulsory attacks can always be completed; displacement always ends."""

from itertools import combinations
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem import rules as rule_sets
from pbem.board.hexes import Grid
from pbem.engine.check import check
from pbem.engine.dice import KeyedDice, LoadedDice
from pbem.engine.setup import opening_state
from pbem.engine.step import run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.notation.blocks import statements

ENEMY = {"borodino": "russian", "campaign-1806": "prussian"}
AROUND = ["0504", "0604", "0605", "0506", "0405", "0404"]
stacks = st.lists(st.integers(1, 12), min_size=1, max_size=3)


class Battle:
    def __init__(self, name, units, size=(9, 12), **keys):
        self.rules = rule_sets.load(name)
        self.state = opening_state(self.rules, {"map": {"size": list(size)}, "units": units, **keys})

    def check(self, lines):
        view = view_of(self.rules, self.state, (), {}, self.state.seats[0], Seal())
        return check(self.rules, view, list(statements("\n".join(lines))))

    def run(self, lines, dice):
        after, self.events = run_step(self.rules, self.state, {"french": self.check(lines).sheet()}, dice)
        self.units = {unit.id: unit for unit in after.position.units}
        return self

    def of_kind(self, kind):
        return [event for event in self.events if event.kind() == kind]

    def lost(self, side):
        return sum(unit.strength for unit in self.units.values() if unit.side == side and unit.fate)


def totals(strengths):
    """Of every set that is not empty."""
    return [sum(each) for size in range(1, len(strengths) + 1) for each in combinations(strengths, size)]


def fought(attackers, defenders, result, arm="infantry"):
    """An attack, or with guns a bombardment, on a table that has only this result."""
    posts = ["0503"] if arm == "artillery" else AROUND * 2
    units = {f"a{n}": {"strength": s, "arm": arm, "at": posts[n]} for n, s in enumerate(attackers)}
    line = f"{', '.join(units)} attack 0505"
    units |= {f"x{n}": {"side": "prussian", "strength": s, "at": "0505"} for n, s in enumerate(defenders)}
    table, width = ("bombard", 6) if arm == "artillery" else ("combat", 10)
    battle = Battle("campaign-1806", units, tables={table: {"rows": {"3": [result] * width}}})
    battle.run([line], LoadedDice({}))
    return battle.lost("french"), battle.lost("prussian")


@given(st.lists(st.integers(1, 12), min_size=1, max_size=8), stacks)
def test_an_exchange_costs_the_least_that_covers_the_defenders(attackers, defenders):
    price = min((total for total in totals(attackers) if total >= sum(defenders)), default=sum(attackers))
    assert fought(attackers, defenders, "EX") == (price, sum(defenders))


@given(st.lists(st.integers(1, 12), min_size=1, max_size=8), stacks)
def test_partial_losses_are_the_nearest_pair_and_then_the_smallest(attackers, defenders):
    ours, theirs = fought(attackers, defenders, "EX*")
    assert ours in totals(attackers) and theirs in totals(defenders)
    best = min((abs(a - d), a + d) for a in totals(attackers) for d in totals(defenders))
    assert (abs(ours - theirs), ours + theirs) == best


@given(st.integers(1, 30), stacks)
def test_bombardment_losses(guns, defenders):
    light = max((total for total in totals(defenders) if total <= guns), default=0)
    heavy = min((total for total in totals(defenders) if total >= guns), default=sum(defenders))
    assert fought([guns], defenders, "L", "artillery") == (0, light)
    assert fought([guns], defenders, "*", "artillery") == (0, heavy)


def crowd(name, random):
    """A small field, thick with both sides."""
    units = {}
    for at in Grid(5, 5):
        side = random.choice(["french", ENEMY[name], None])
        for _ in range(random.choice([1, 1, 2 if name == "campaign-1806" else 1]) if side else 0):
            arm = random.choice(["infantry", "cavalry", "artillery"])
            units[f"u{len(units)}"] = {"side": side, "arm": arm, "strength": random.randint(1, 8), "at": at}
    return units


def some_orders(units, random):
    """Attacks and charges on nearby enemies. Many are illegal, and together they are seldom complete."""
    grid, lines = Grid(5, 5), []
    for name, unit in units.items():
        near = [u["at"] for u in units.values() if u["side"] != "french" and grid.distance(u["at"], unit["at"]) <= 2]
        if unit["side"] == "french" and near and random.random() < 0.7:
            friends = [key for key, u in units.items() if u["side"] == "french" and random.random() < 0.1]
            targets = ", ".join(random.sample(near, min(len(near), random.choice([1, 1, 2]))))
            lines += [f"{name} charge {near[0]}", f"{', '.join([name, *friends])} attack {targets} advance"]
    return lines


@settings(max_examples=150)
@given(st.sampled_from(list(ENEMY)), st.integers())
def test_the_lines_offered_always_complete_the_orders(name, seed):
    random = Random(seed)
    units = crowd(name, random)
    if seed % 2:  # a thinner field, on which cavalry is free to charge
        units = {key: unit for key, unit in units.items() if random.random() < 0.5} or units
    battle = Battle(name, units, (5, 5), tables={"combat": {"engaged_guns_bombard": seed % 3 == 0}})
    checked = battle.check(some_orders(units, random))
    replaced = [line.removeprefix("# in place of: ") for line in checked.completion if line.startswith("#")]
    kept = [line for line in checked.sheet().lines if not any(line.startswith(old) for old in replaced)]
    assert bool(checked.completion) == bool(checked.missing)
    assert battle.check(kept + checked.completion).sound


@settings(max_examples=150)
@given(st.sampled_from(list(ENEMY)), st.integers())
def test_whatever_the_orders_and_dice_every_duty_is_met_and_none_twice(name, seed):
    random = Random(seed)
    units = crowd(name, random)
    lines = [line for line in some_orders(units, random) if "charge" not in line]
    battle = Battle(name, units, (5, 5), options=[]).run(lines, KeyedDice(str(seed).encode()))
    attackers = [unit for event in battle.of_kind("combat") for unit in event.attackers]
    defenders = [unit for event in battle.of_kind("combat") for unit in event.defenders]
    assert len(set(attackers)) == len(attackers) and len(set(defenders)) == len(defenders)
    for a, d in combinations(sorted(units, key=lambda key: units[key]["side"] != "french"), 2):
        if units[a]["side"] != units[d]["side"] and Grid(5, 5).distance(units[a]["at"], units[d]["at"]) == 1:
            assert a in attackers or d in defenders
    first = battle.of_kind("combat")[:1]
    for event in first:
        adjacent = [a for a in event.attackers if units[a]["arm"] != "artillery"]
        assert all(Grid(5, 5).distance(units[a]["at"], at) == 1 for a in adjacent for at in event.targets)


@settings(max_examples=150)
@given(st.sampled_from(list(ENEMY)), st.integers(), st.sampled_from([0.8, 0.95, 1]))
def test_a_displacement_chain_ends_and_fails_only_if_no_room_can_be_reached(name, seed, density):
    grid, random, limit = Grid(5, 5), Random(seed), 1 if name == "borodino" else 2
    closed = {"0301", *grid.neighbours("0301").values()}
    lakes = [at for at in grid if at not in closed and random.random() < 0.25]
    full = [at for at in grid if at not in closed and at not in lakes and random.random() < density]
    units = {"a": {"strength": 8, "at": "0301"}, "x": {"side": ENEMY[name], "strength": 4, "at": "0302"}}
    units |= {f"u{at}-{n}": {"side": ENEMY[name], "at": at} for at in full for n in range(limit)}
    ground = {"map": {"size": [5, 5], "terrain": {"lake": lakes}}, "tables": {"terrain": {"lake": {"barred": True}}}}
    battle = Battle(name, units, **ground).run(["a attack 0302"], LoadedDice({"combat": [2]}))

    reached, rim, steps = {"0302"}, {"0302"}, 0
    while rim and rim <= {"0302", *full}:
        rim = {near for at in rim for near in grid.neighbours(at).values()} - closed - set(lakes) - reached
        reached, steps = reached | rim, steps + 1
    assert [unit.id for unit in battle.units.values() if unit.fate] == ([] if rim else ["x"])
    assert len(battle.of_kind("retreat")) == (steps if rim else 0)
    hexes = [unit.at for unit in battle.units.values() if unit.at and unit.id != "a"]
    assert all(hexes.count(at) <= limit and at not in closed for at in hexes)
