"""`pbem scenario copy` and `check`: every fault at once, the grid, overridden tables, and the limits."""

import tomllib
from pathlib import Path

import pytest
from PIL import Image

from pbem import limits, rules
from pbem.engine.documents.tables import merged, plain_data
from pbem.engine.documents.toml import packaged
from pbem.judge.cases.runner import run_case
from pbem.judge.game import Game
from pbem.judge.scenarios.catalogue import find
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.notation.toml_text import key_lines

from support.commands import pbem
from support.own_scenarios import SMALLEST, faults, written

BUILT_IN = rules.scenario_files()


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_copy_is_the_same_scenario_with_its_units_in_either_place(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    pbem("scenario", "copy", name)
    assert Path(f"{name}.toml").read_bytes() == BUILT_IN[name].read_bytes()
    pbem("scenario", "copy", name, "-o", "mine.toml", "--csv")
    comments = [line for line in BUILT_IN[name].read_text("utf-8").splitlines() if line.startswith("#")]
    assert set(comments) <= set(Path("mine.toml").read_text("utf-8").splitlines())
    assert plain_data(ScenarioFile.named("mine.toml").opening()) == plain_data(ScenarioFile.named(name).opening())


@pytest.mark.parametrize("existing", ["mine.toml", "mine.csv"])
def test_a_copy_never_overwrites_and_leaves_no_half(tmp_path, existing):
    (tmp_path / existing).write_bytes(b"my work")
    assert "already exists" in pbem("scenario", "copy", "raevsky", "-o", tmp_path / "mine.toml", "--csv", status=1)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {existing: b"my work"}


def test_a_sound_scenario_is_drawn(tmp_path, field):
    output = pbem("scenario", "check", field)
    assert "#8Cuir" in output and "0113w" in output and "french: 5 units, 5 on the map" in output
    pbem("scenario", "check", field, "-o", tmp_path / "map.png")
    assert Image.open(tmp_path / "map.png").width > 16 * 60
    pbem("scenario", "check", "waterloo-1815", "-o", tmp_path / "map.svg")
    assert "Charleroi" in (tmp_path / "map.svg").read_text("utf-8")
    pbem("scenario", "check", field, "-o", field, status=2)


HEX_FAULTS = """\
rules = "{rules}"
options = ["fog"]                                   # has no option "fog"
turms = 3                                           # turms: unknown key. Did you mean turns
side = "frensh"                                     # Did you mean french?
[map]
size = [9, 9]
terrain.wods = ["0202"]                             # map.terrain.wods: not one of clear
hexsides.stream = [
  "0303-0304",
  "0303-0305",                                      # 0303 and 0305 do not touch. 0303 touches 0302
]
roads = [["0101", "0102", "102"]]                   # 102 is not on the map (0101 to 0909). Did you mean 0102?
[tables]
movment.road = 1                                    # tables.movment: unknown key. Did you mean movement?
movement.road = -1                                  # tables.movement.road: should be a whole number from
[units]
a = {{ at = "0999" }}                               # units.a.at: 0999 is not on the map
b = {{ at = "0505", move = "fast" }}                # units.b.move: should be a whole number from 0 to
c = {{ at = "0505", side = "{enemy}" }}             # units.c.at: 0505 holds
d = {{ at = "0707", arm = "Cavalry" }}              # not "Cavalry". Did you mean cavalry?
"Old Guard" = {{ at = "0808" }}                     # must be one word, without commas, brackets, # or ;. Try Old-Guard
e = {{ at = 606 }}                                  # units.e.at: should be text in quotes
[units.f]
at = "0909"
mve = 4                                             # units.f.mve: unknown key. Did you mean move
"""
TOWN_FAULTS = """\
rules = "napoleon"
turns = 0                                           # turns: should be a whole number from 1 to 999
[map]
roads = [
  ["Ligny", "Fleurus"],
  ["Ligny", "Namur", "big"],                        # should be two towns, "major" or "minor"
]
supply.Lignee = ["prussian"]                        # Lignee is not on the map. Did you mean Ligny?
[tables]
hits.infantry = [7, 5]                              # tables.hits.infantry: should be a whole number from 1 to 6
[units]
a = { at = "Fleurs" }                               # no road leads to Fleurs; is it misspelt? Did you mean Fleurus?
b = { at = "Ligny", arm = "dragoons" }              # units.b.arm: should be
c = { at = "Ligny", army = "prussian" }             # Ligny holds both sides
d = { at = "Namur", strength = 5, full = 4 }        # units.d.strength: should be from 1 to its full strength of 4
"""
ENEMIES = {"la-bataille": "allied", "borodino": "russian", "campaign-1806": "prussian", "great-redoubt": "russian"}


@pytest.mark.parametrize("name", rules.NAMES)
def test_every_fault_is_listed_at_once_with_its_line_and_nothing_else_is(tmp_path, name):
    text = HEX_FAULTS.format(rules=name, enemy=ENEMIES[name]) if name in ENEMIES else TOWN_FAULTS
    wanted = [(n, line.partition("  # ")[2]) for n, line in enumerate(text.splitlines(), start=1) if "  # " in line]
    heading, *found = faults(path := written(tmp_path, text))
    assert heading == f"mine.toml has {len(wanted)} faults:", found
    for (number, words), fault in zip(wanted, found, strict=True):
        assert fault.startswith(f"mine.toml, line {number}: ") and words in fault
    assert pbem("new", tmp_path / "g", "--scenario", path, status=1) == pbem("scenario", "check", path, status=1)
    assert not (tmp_path / "g").exists()


def test_a_key_that_has_fallen_into_a_table_is_sent_up(tmp_path):
    _, fault = faults(written(tmp_path, 'rules = "borodino"\n[map]\n[units]\nturns = 3'))
    assert fault.startswith("mine.toml, line 4: ") and fault.endswith("move it above the first [table].")


def test_slips_of_syntax_are_listed_together_with_their_mends(tmp_path):
    text = "rules = “borodino”\n[units]\n1/92 = {}\na = { at = 0505 }\nb = { side = french }\nc = {}\nc = {}\n"
    _, *found = faults(written(tmp_path, text))
    wanted = [
        (1, "straight quotes"),
        (3, 'as in "1/92"'),
        (4, 'as in "0505"'),
        (5, "text in quotes"),
        (7, "used twice"),
    ]
    for (number, words), fault in zip(wanted, found, strict=True):
        assert fault.startswith(f"mine.toml, line {number}: ") and words in fault


def test_a_keys_line_is_found_however_the_file_is_laid_out():
    text = '''a = """
[b]
c = 1 # """
"d.e" . 'f' = [ # ] "
  1979-05-27 07:32:00,
  { g = "}\\"" },
]
[[victory]]
[[victory]]
side = 'x'
[victory.more]
h = 1.5
'''
    assert tomllib.loads(text)
    lines = key_lines(text)
    assert "b" not in lines and "c" not in lines
    places = ("d.e.f[0]", "d.e.f[1].g", "victory[0]", "victory[1].side", "victory[1].more.h")
    assert [lines[place] for place in places] == [5, 6, 8, 10, 12]


GRID = '''rules = "la-bataille"
[map]
numbering = { rows_from = "A", rows_run = "north", first = "row" }
key = { w = "woods", F = "farm" }
grid = """
  w w . .

  . w\t. F
  ....
"""
[units]
'''


def test_a_grid_lies_as_it_is_typed_and_gives_the_size(tmp_path):
    pbem("new", tmp_path / "g", "--scenario", written(tmp_path, GRID))
    board = Game(tmp_path / "g").last.state.position.setting.map
    assert (board.size, board.terrain) == ((4, 3), {"woods": ["C1", "C2", "B2"], "farm": ["B4"]})


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (". F", ". f", 'line 8: map.grid, row 2, column 4 (hex B4): "f" is not in the key. Did you mean F?'),
        ("....", "...", "line 9: map.grid, row 3: has 3 hexes, not 4."),
        ('"woods"', '"wood"', "line 4: map.key.w: not one of clear, crops, village, farm, woods, marsh."),
        ("key = {", 'key = { ww = "woods",', "line 4: map.key.ww: should be one character"),
        ("[units]", "size = [4, 4]\n[units]", "line 5: map.grid: has 3 rows, but size says 4."),
        ("[units]", "size = [5, 3]\n[units]", "line 5: map.grid: has 4 columns, but size says 5."),
        ("[units]", 'terrain.marsh = ["A1"]\n[units]', "line 11: map.terrain: the grid gives the terrain."),
    ],
)
def test_a_fault_in_the_grid_is_named_by_row_and_column(tmp_path, old, new, fault):
    _, found = faults(written(tmp_path, GRID.replace(old, new)))
    assert found.startswith(f"mine.toml, {fault}")


def tables_of(name):
    return packaged(f"pbem.rules.{name.replace('-', '_')}", "tables.toml")


def figures(table, path=()):
    for key, value in table.items():
        yield from figures(value, (*path, key)) if isinstance(value, dict) else [((*path, key), value)]


def nested(path, value):
    return {path[0]: nested(path[1:], value)} if path else value


def bare(name):
    return {"rules": name, "map": {"roads": [["Ligny", "Namur"]]} if name == "napoleon" else {}, "units": {}}


@pytest.mark.parametrize("name", rules.NAMES)
def test_every_whole_number_in_the_tables_can_be_overridden(name):
    changed = {}
    for path, value in figures(tables_of(name)):
        if type(value) is int:
            changed = merged(changed, nested(path, value + 1))
    if name == "borodino":
        changed["movement"]["stack_with_leader"] = 2
    options = {"options": ["premier"]} if name == "la-bataille" else {}  # whose table a game lacks without it
    frozen = plain_data(ScenarioFile(bare(name) | options | {"tables": changed}).opening().position.setting.tables)
    assert changed and merged(frozen, changed) == frozen


@pytest.mark.parametrize("name", rules.NAMES)
def test_the_options_are_exactly_those_listed(name):
    known = [option.name for option in rules.load(name).options]
    document = find(SMALLEST[name])
    for chosen in ([], known, known[-1:]):
        assert ScenarioFile(document | {"options": chosen}).opening().options == chosen


def two(enemy, **fields):
    return {"a": {"at": "0505", **fields}, "b": {"at": "0504", "side": enemy}}


@pytest.mark.parametrize(
    "case",
    [
        {
            "rules": "la-bataille",
            "tables": {"movement": {"terrain": {"village": {"infantry": "-"}}}},
            "map": {"terrain": {"village": ["0504"]}},
            "units": {"a": {"at": "0505"}, "b": {"at": "0101", "side": "allied"}},
            "orders": "a move 0504",
            "expect": {"refused": [{"line": 1}]},
        },
        *(
            {
                "rules": name,
                "tables": {"combat": {"rows": {"3": ["DE"] * 10}}},
                "units": two(ENEMIES[name], strength=1),
                "orders": "a attack 0504",
                "expect": {"units": {"b": {"at": "gone"}}},
            }
            for name in ("borodino", "campaign-1806")
        ),
        {
            "rules": "great-redoubt",
            "side": "french",
            "tables": {"movement": {"terrain": {"woods": 4}}},
            "map": {"terrain": {"woods": ["0504"]}},
            "units": {"a": {"at": "0505", "move": 4}, "b": {"at": "0101", "side": "russian"}},
            "orders": "a move 0504 0503",
            "expect": {"refused": [{"line": 1}]},
        },
        {
            "rules": "napoleon",
            "tables": {"movement": {"towns": {"infantry": 2}}},
            "map": {"roads": [["Aa", "Bb"], ["Bb", "Cc"], ["Cc", "Dd"]]},
            "units": {"a": {"at": "Aa"}, "b": {"at": "Dd", "side": "allied"}},
            "expect": {"reach": {"a": ["Bb", "Cc"]}},
        },
    ],
    ids=lambda case: case["rules"],
)
def test_an_overridden_table_rules_the_game(case):
    assert run_case({"map": {}} | case).failures == []
    assert run_case({"map": {}} | case | {"tables": {}}).failures != []


@pytest.mark.parametrize(
    ("name", "override", "cause"),
    [
        ("la-bataille", "fire_chart.rows.33 = []", "has 0 cells for 16 columns"),
        ("la-bataille", "fire_chart.rows.17 = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]", "from 11 to 66"),
        ("la-bataille", "fire_defence.clear.line = 0", "from 1 to 999"),
        ("la-bataille", 'melee.flank = "1/0"', "a fraction in quotes"),
        ("la-bataille", 'melee_chart.rows.11 = ["-", "-", "-", "-", "-", "-", "-", "-", "-", "XX"]', 'not "XX"'),
        ("la-bataille", "fire.gun_ranges = [[5, 1], [2, 1]]", "should rise"),
        ("la-bataille", "leaders.fire = [70]", "rolls from 11 to 66"),
        ("la-bataille", 'movement.terrain.clear.cavalry = "-"', "no arm can be barred"),
        (
            "borodino",
            'combat.rows.1 = ["DE", "DE", "DE", "DE", "DE", "DE", "DE", "DE", "DE", "DRR"]',
            "Did you mean DR?",
        ),
        ("borodino", "combat.rows.6 = []", "has 0 results for 10 columns"),
        ("borodino", "terrain.town.defence = 0", "more than 0"),
        ("borodino", 'hexsides.ford.attack = "1/0"', "halves, thirds"),
        ("borodino", 'hexsides.river.closed_to = ["russians"]', "Did you mean russian"),
        ("borodino", "long_range.range = 9999", "from 1 to 30"),
        ("campaign-1806", "bombard.rows.3 = []", "has 0 results for 6 columns"),
        ("campaign-1806", "terrain.woods.costs.cavalry = 0", "more than 0"),
        ("campaign-1806", "shifts.bombarded.twon = 1", "Did you mean town"),
        ("campaign-1806", "advance.must_on = [7]", "from 1 to 6"),
        ("great-redoubt", "combat.factors_a_hit = 0", "from 1 to 999"),
        ("great-redoubt", "combat.gun_ranges = [1, 3]", "a list of 3"),
        ("great-redoubt", "combat.gun_ranges = [6, 3, 1]", "should rise"),
        ("napoleon", "hits.cavalry = [5]", "a list of 2"),
        ("napoleon", "movement.towns.dragoons = 2", "the key should be"),
        ("napoleon", "battle = 3", "should be a table"),
    ],
)
def test_a_senseless_override_is_refused_at_its_line(tmp_path, name, override, cause):
    roads = 'roads = [["Ligny", "Namur"]]' * (name == "napoleon")
    _, fault = faults(written(tmp_path, f'rules = "{name}"\n[tables]\n{override}\n[map]\n{roads}\n[units]\n'))
    assert fault.startswith("mine.toml, line 3: tables.") and cause in fault


def lines(count, pattern):
    return "".join(pattern.format(n, n + 1) + "\n" for n in range(count))


BASE = 'rules = "la-bataille"\nmap = {}\n'
PAST_A_LIMIT = {
    "bytes": (lambda: "#" * (limits.SCENARIO_BYTES + 1), "over the limit of 2 MB"),
    "side": (lambda: 'rules = "borodino"\nunits = {}\nmap.size = [201, 9]', "from 1 to 200"),
    "grid": (lambda: f'rules = "borodino"\nunits = {{}}\nmap.grid = "{"." * 201}"', "up to 200 hexes"),
    "units": (lambda: BASE + "[units]\n" + lines(5001, "u{} = {{}}"), "5,001 units, which is over the limit of 5,000"),
    "turns": (lambda: BASE + "units = {}\nturns = 1000", "from 1 to 999"),
    "number": (lambda: BASE + "units = {}\ntables.morale.level = 0x" + "F" * 5000, "any number is 1,000,000"),
    "digits": (lambda: BASE + "turns = " + "9" * 5000, "thousands of digits"),
    "text": (lambda: BASE + f'units = {{}}\ntitle = "{"x" * 20_001}"', "any text is 20,000"),
    "key": (lambda: BASE + f"[units]\n{'x' * 101} = {{}}", "1 to 100 printable"),
    "lists": (lambda: BASE + "a = " + "[" * 5000 + "]" * 5000, "beyond the limit of 20"),
    "tables": (lambda: BASE + "a." * 21 + "a = 1", "beyond the limit of 20"),
    "dots": (lambda: BASE + "a." * 100_000 + "a = 1", "beyond the limit of 20"),
    "values": (lambda: BASE + "a = [" + "1," * 250_000 + "]", "250,000 keys and values"),
    "chain": (lambda: BASE + "units = {}\n[formations]\n" + lines(10, 'f{}.part_of = "f{}"'), "limit is 10 formations"),
    "blocks": (
        lambda: 'rules = "borodino"\nunits = {}\nmap.terrain.town = [' + '"0101..0912",' * 2000 + "]",
        "over and over",
    ),
    "towns": (
        lambda: 'rules = "napoleon"\nunits = {}\nmap.roads = [' + lines(500, '["T{}", "T{}"],') + "]",
        "501 towns, which is over the limit of 500",
    ),
    "roads": (
        lambda: 'rules = "napoleon"\nunits = {}\nmap.roads = [' + lines(13, '["Hub", "T{}"],') + "]",
        "Hub is over the limit of 12 roads",
    ),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit_the_refusal_is_short_and_nothing_is_made(tmp_path, limit):
    text, cause = PAST_A_LIMIT[limit]
    output = pbem("new", tmp_path / "g", "--scenario", written(tmp_path, text()), status=1)
    assert cause in output and len(output.splitlines()) <= 2 and not (tmp_path / "g").exists()


def test_the_dots_of_a_grid_are_no_key(tmp_path):
    grid = ("t." * 49 + "t=\n") * 50
    text = f'rules = "borodino"\nunits = {{}}\n[map]\nkey = {{ t = "town", "=" = "forest" }}\ngrid = """\n{grid}"""'
    assert ScenarioFile.named(str(written(tmp_path, text))).opening().position.setting.map.size == (100, 50)


def test_an_option_that_seats_a_commander_needs_units_for_him(tmp_path):
    _, fault = faults(written(tmp_path, bare("napoleon") | {"options": ["three-players"]}))
    assert "options: with these, anglo-dutch and prussian would have a commander but no units" in fault


def test_the_largest_map_with_the_most_units_is_sound():
    hexes = [f"{column:03}{row:03}" for column in range(1, 201) for row in range(1, 201, 8)]
    document = {"rules": "borodino", "map": {"grid": ("." * 199 + "t\n") * 200, "key": {"t": "town"}}}
    state = ScenarioFile(document | {"units": {f"u{at}": {"at": at} for at in hexes}}).opening()
    assert len(state.position.units) == limits.UNITS
    assert state.position.setting.map.terrain == {"town": ["200001..200200"]}


def test_the_losses_of_the_largest_army_can_be_counted():
    most = 99 * limits.UNITS
    state = ScenarioFile(bare("borodino") | {"score": {"french": {"lost": most}}}).opening()
    assert state.position.score["french"].lost == most


def test_a_long_list_of_faults_is_cut_with_a_count(tmp_path):
    found = faults(written(tmp_path, BASE + "[units]\n" + lines(250, 'u{} = {{ at = "9999" }}')))
    assert (found[0], len(found), found[-1]) == ("mine.toml has 250 faults:", 102, "... and 150 more.")
