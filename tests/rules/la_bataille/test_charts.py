"""La Bataille's arcs, dice and tables, cell by cell. The figures here are restated from the rules, not imported."""

from fractions import Fraction

import pytest

from pbem.board.hexes import Grid
from pbem.engine.modifiers import Modifier
from pbem.judge.cases.runner import run_case
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.formation.fronts import aspect
from pbem.rules.la_bataille.model.dice import modified
from pbem.rules.la_bataille.model.tables import odds_column, standard_tables
from pbem.rules.la_bataille.model.units import Formation, Unit, Weight

ROLLS = [roll for roll in range(11, 67) if 1 <= roll % 10 <= 6]
FIRE_COLUMNS = "1:3 1:2.5 1:2 1:1.5 1:1 1.5:1 2:1 2.5:1 3:1 4:1 5:1 6:1 7:1 8:1 9:1 10:1"
MELEE_COLUMNS = "1:2 1:1 1.5:1 2:1 2.5:1 3:1 3.5:1 4:1 4.5:1 5:1"


def failures(orders, units, expect, ground=None, **more):
    document = {"rules": "la-bataille", "map": {"size": [9, 26], **(ground or {})}, "units": units}
    return run_case({**document, "orders": orders, "expect": expect, **more}).failures


def test_a_modifier_steps_along_the_36_rolls_and_stops_at_the_ends():
    for roll in ROLLS:
        up = down = roll
        for steps in range(40):
            assert modified(roll, [Modifier("test", steps, "dice-11-66")]) == up
            assert modified(roll, [Modifier("test", -steps, "dice-11-66")]) == down
            up = min((each for each in ROLLS if each > up), default=66)
            down = max((each for each in ROLLS if each < down), default=11)


def test_modifiers_are_added_before_the_roll_is_stopped():
    assert modified(65, [Modifier("up", 6, "dice-11-66"), Modifier("down", -6, "dice-11-66")]) == 65


# Clockwise from the hexside faced or, for a corner, from the hexside to its right: Front, fLank or Rear.
ARCS = [
    ("infantry", None, "column", 0, "FFLRLF"),
    ("infantry", None, "road", 0, "FFLRLF"),
    ("infantry", None, "line", 1, "FLRRLF"),
    ("infantry", None, "skirmish", 1, "FFLLFF"),
    ("infantry", None, "general", 0, "FFFRFF"),
    ("infantry", None, "carre", 0, "FFFFFF"),
    ("infantry", None, "carre", 1, "FFFFFF"),
    ("cavalry", "heavy", "column", 0, "FFLRLF"),
    ("cavalry", "heavy", "general", 0, "FFFRFF"),
    ("cavalry", "light", "column", 0, "FFFRFF"),
    ("cavalry", "light", "line", 1, "FLRRLF"),
    ("cavalry", "light", "skirmish", 1, "FFLLFF"),
    ("artillery", None, "limbered", 0, "FFLRLF"),
    ("artillery", None, "unlimbered", 0, "FFLRLF"),
]
# Clockwise from north, for a hex in a high column and one in a low column.
NEIGHBOURS = {
    "0505": ["0504", "0604", "0605", "0506", "0405", "0404"],
    "0605": ["0604", "0705", "0706", "0606", "0506", "0505"],
}


@pytest.mark.parametrize(("arm", "weight", "formation", "corner", "arcs"), ARCS)
def test_every_hexside_of_every_facing(arm, weight, formation, corner, arcs):
    names = {"F": "front", "L": "flank", "R": "rear"}
    unit = Unit(id="unit", name="unit", side="french", arm=Arm(arm), formation=Formation(formation))
    unit.weight = weight and Weight(weight)
    for centre, around in NEIGHBOURS.items():
        for first in range(6):
            unit.at, unit.facing = centre, (2 * first - corner) % 12 or 12
            seen = [aspect(Grid(9, 9), unit, name) for name in around[first:] + around[:first]]
            assert seen == [names[letter] for letter in arcs], (centre, unit.facing)


@pytest.mark.parametrize(("chart", "heads"), [("fire_chart", FIRE_COLUMNS), ("melee_chart", MELEE_COLUMNS)])
def test_odds_round_down_and_the_end_columns_take_the_rest(chart, heads):
    columns = heads.split()
    assert standard_tables()[chart]["columns"] == columns
    for index, column in enumerate(columns):
        attack, defence = (Fraction(part) * 6 for part in column.split(":"))
        assert odds_column(columns, attack, defence) == column
        assert odds_column(columns, attack - Fraction(1, 100), defence) == columns[max(index - 1, 0)]
        assert odds_column(columns, attack, defence, shift=1) == columns[min(index + 1, len(columns) - 1)]
    assert odds_column(columns, 1, 999) == columns[0]
    assert odds_column(columns, 999, 1) == columns[-1]


def test_more_fire_or_a_higher_roll_never_costs_the_target_less():
    rows = [standard_tables()["fire_chart"]["rows"][str(roll)] for roll in ROLLS]
    for losses in [*rows, *map(list, zip(*rows, strict=True))]:
        assert losses == sorted(losses)


TARGETS = {
    "column": {"formation": "column"},
    "line": {"formation": "line"},
    "carre": {"formation": "carre"},
    "general": {"formation": "general"},
    "skirmish": {"formation": "skirmish"},
    "disorder": {"order": "disordered"},
    "rout": {"order": "routed"},
    "limbered": {"arm": "artillery", "formation": "limbered"},
    "unlimbered": {"arm": "artillery", "formation": "unlimbered"},
    "road": {"formation": "road"},
    "cavalry": {"arm": "cavalry"},
}
FIRE_DEFENCE = {  # in the order of TARGETS; 0 where there is no such formation
    "clear": (6, 9, 6, 0, 14, 10, 14, 6, 8, 9, 8),
    "crops": (7, 10, 7, 0, 15, 14, 16, 8, 10, 10, 9),
    "woods": (0, 0, 0, 16, 16, 16, 20, 12, 10, 10, 14),
    "village": (0, 0, 0, 16, 16, 16, 20, 12, 10, 10, 14),
    "marsh": (0, 0, 0, 16, 16, 16, 20, 12, 10, 10, 14),
    "farm": (0, 0, 0, 20, 20, 20, 20, 12, 10, 10, 14),
}


@pytest.mark.parametrize("terrain", FIRE_DEFENCE)
def test_every_fire_defence(terrain):
    ground = {"terrain": {terrain: ["0512"]}, "roads": [["0512", "0511"]]}
    for (name, target), defence in zip(TARGETS.items(), FIRE_DEFENCE[terrain], strict=True):
        if defence:
            units = {"bn": {"at": "0513"}, "foe": {"side": "allied", "at": "0512", **target}}
            expect = {"events": [{"kind": "fire", "occasion": "offensive", "defence": defence}]}
            assert failures("bn fire foe", units, expect, ground) == [], name


MOVE_COSTS = [  # infantry, cavalry, artillery; None is barred
    ({}, (1, 1, 1)),
    ({"terrain": {"crops": ["0512"]}}, (1, 1, 1)),
    ({"terrain": {"village": ["0512"]}}, (3, 3, 3)),
    ({"terrain": {"farm": ["0512"]}}, (3, 3, 3)),
    ({"terrain": {"woods": ["0512"]}}, (3, 4, None)),
    ({"terrain": {"marsh": ["0512"]}}, (4, 5, None)),
    ({"heights": {"1": ["0512"]}}, (1 + 2, 1 + 3, 1 + 4)),
    ({"heights": {"1": ["0513"]}}, (1 + 2, 1 + 3, 1 + 4)),
    ({"hexsides": {"stream": ["0512-0513"]}}, (1 + 3, 1 + 5, 1 + 4)),
    ({"hexsides": {"stream": ["0513-0512"]}}, (1 + 3, 1 + 5, 1 + 4)),
]


@pytest.mark.parametrize(("ground", "costs"), MOVE_COSTS, ids=str)
def test_every_move_cost_with_just_enough_and_one_short(ground, costs):
    movers = [{"arm": "infantry"}, {"arm": "cavalry"}, {"arm": "artillery", "formation": "limbered"}]
    arrives, refused = {"units": {"unit": {"at": "0512"}}}, {"refused": [{"line": 1, "rule": "move-cost"}]}
    for mover, cost in zip(movers, costs, strict=True):
        for move, expect in [(cost, arrives), (cost - 1, refused)] if cost else [(40, refused)]:
            units = {"unit": {"at": "0513", "move": move, **mover}}
            assert failures("unit move 0512", units, expect, ground) == [], (mover, move)


@pytest.mark.parametrize(("distance", "forms", "routs"), [(4, 63, 66), (3, 56, 65), (2, 46, 62), (1, 41, 42)])
def test_every_carre_roll(distance, forms, routs):
    units = {
        "cuir": {"arm": "cavalry", "weight": "heavy", "at": f"05{12 + distance}"},
        "foe": {"side": "allied", "at": "0512", "facing": 6},
    }
    for roll in ROLLS:
        result = "carre" if roll <= forms else "rout" if roll >= routs else "disorder"
        expect = {"events": [{"kind": "carre", "distance": distance, "result": result}]}
        assert failures("cuir charge foe", units, expect, dice={"carre": list(divmod(roll, 10))}) == [], roll


@pytest.mark.parametrize(("turn", "reckoned"), [(1, False), (2, False), (3, True), (4, False), (6, True)])
def test_morale_levels_are_reckoned_only_as_an_hour_begins(turn, reckoned):
    units = {"lost": {"command": "Brigade", "fate": "destroyed"}, "bn": {"at": "0513"}}
    units["foe"] = {"side": "allied", "at": "0502"}
    more = {"side": "allied", "turn": turn, "formations": {"Brigade": {"thresholds": [1]}}}
    assert (failures("pass", units, {"events": [{"kind": "morale-level", "level": 1}]}, **more) == []) is reckoned


@pytest.mark.parametrize(("lead", "winner"), [(2, "french"), (1, None), (0, None), (-1, None), (-2, "allied")])
def test_a_lead_short_of_the_margin_is_a_draw(lead, winner):
    units = {"bn": {"at": "0513"}, "foe": {"side": "allied", "at": "0502"}}
    victory = {"margin": 2, "awarded": {"french": 5 + lead, "allied": 5}}
    expect = {"events": [{"kind": "game-over", "outcome": {"winner": winner, "by": "points"}}]}
    assert failures("pass", units, expect, side="allied", turns=1, victory=victory) == []
