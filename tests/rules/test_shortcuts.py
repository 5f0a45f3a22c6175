"""A search that is cut short for speed must find what the full one finds."""

from random import Random

import pytest

from pbem import rules as rule_sets
from pbem.board.hexes import Grid, crow_flight
from pbem.board.spread import share_out, slots
from pbem.engine.canonical import encode
from pbem.engine.check import check
from pbem.engine.dice import KeyedDice, NoDice
from pbem.engine.play import Play
from pbem.engine.setup import opening_state
from pbem.engine.standing import Standing
from pbem.engine.step import run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.notation.blocks import statements
from pbem.rules.common.odds_table.combat.resolution import Combat
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.la_bataille.morale import retreat_paths


@pytest.mark.parametrize("seed", range(30))
def test_a_routs_narrow_searches_choose_the_path_of_the_full_one(seed, monkeypatch):
    random, rules = Random(seed), rule_sets.load("la-bataille")
    hexes = random.sample(list(Grid(10, 14)), 60)
    units = {f"u{n}": {"side": "allied" if n % 4 == 1 else "french", "at": hexes[n]} for n in range(12)}
    depots = random.sample(hexes[:20], random.randint(1, 2))  # some are full, and some the enemy holds
    ground = {"terrain": {"woods": hexes[20:45], "marsh": hexes[45:]}, "depots": {"french": depots}}
    scenario = {"map": {"size": [10, 14], **ground}, "units": units, "tables": {"retreat": {"rout": 6}}}
    state = opening_state(rules, scenario)
    field = rules.field_of(state.position, Play(rules.version, state.place, state.seats, [], [], NoDice()))
    unit = field.units["u0"]

    def path():
        return retreat_paths.Retreater(field, unit, unit.formation, None).rout(may_stay=bool(seed % 2))

    quick = path()
    monkeypatch.setattr(retreat_paths, "_DETOUR", -1)
    assert quick == path()


@pytest.mark.parametrize("seed", range(30))
def test_a_march_pairs_units_with_hexes_as_a_list_of_all_pairs_would(seed):
    random, grid = Random(seed), Grid(14, 12)
    origins = random.choices(list(grid), k=random.randint(2, 25))
    hexes = slots(grid, random.choice(list(grid)), len(origins), random.choice([None, 1, 2]))[: len(origins)]
    pairs = [(index, name) for name in hexes for index in range(len(origins)) if random.random() > seed % 3 / 3]
    nearest_first = sorted(pairs, key=lambda pair: crow_flight(grid.point(origins[pair[0]]), grid.point(pair[1])))
    expected = {}
    for index, name in nearest_first:
        if index not in expected and name not in expected.values():
            expected[index] = name
    assert share_out(grid, origins, hexes, lambda index, name: (index, name) in pairs) == expected


def two_lines(enemy, random):
    """Face to face, with guns close behind the French, so that retreats and advances upset the plan."""
    units, lines = {}, []
    for column in range(1, 11):
        for row, side, arm in (
            (4, enemy, "infantry"),
            (5, enemy, "cavalry"),
            (6, "french", "cavalry"),
            (7, "french", "artillery"),
        ):
            if random.random() < 0.8:
                at = f"{column:02}{row:02}"
                units[f"u{at}x"] = {"side": side, "arm": arm, "strength": random.randint(1, 7), "at": at}
        verb = random.choice(["attack", "attack", "charge"])
        lines += [f"u{column:02}06x {verb} {column:02}05 advance", f"u{column:02}07x bombard {column + 1:02}05"]
    return units, random.sample(lines, len(lines))


@pytest.mark.parametrize(("name", "enemy"), [("borodino", "russian"), ("campaign-1806", "prussian")])
def test_looking_only_near_the_last_fight_misses_no_regrouping_and_no_zone(name, enemy, monkeypatch):
    rules, jobs = rule_sets.load(name), []
    for seed in range(30):
        units, lines = two_lines(enemy, Random(seed))
        options = {option.name: bool(seed % 2) for option in rules.options}
        state = opening_state(rules, {"map": {"size": [11, 9]}, "units": units}, switches=options)
        state.standing.append(Standing(enemy, "all", "advance", "always"))
        view = view_of(rules, state, (), {}, state.seats[0], Seal())
        jobs.append((state, {"french": check(rules, view, list(statements("\n".join(lines)))).sheet()}))

    def steps():
        return [encode(run_step(rules, *job, KeyedDice(bytes([seed])))) for seed, job in enumerate(jobs)]

    def upset_everything(combat):
        field = combat.field
        combat.plan.unsettled.update(field.position.units, field.grid)
        return False

    quick = steps()
    monkeypatch.setattr(Combat, "_is_still_whole", lambda combat: True)
    assert quick != steps(), "these battles should upset some plans"
    monkeypatch.setattr(Combat, "_is_still_whole", upset_everything)
    monkeypatch.setattr(Field, "_cover_afresh", lambda field, side, name: field._zones.pop(side))
    assert quick == steps()
