"""Maps: what they show and where, and what they must not show."""

import re
import subprocess
import sys
from io import BytesIO
from itertools import combinations
from math import dist
from random import Random
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from PIL import Image

from pbem import rules as rule_sets
from pbem.board.hexmap import MapSpec
from pbem.board.numbering import Numbering
from pbem.cli import output
from pbem.engine.canonical import encode
from pbem.engine.check import check
from pbem.engine.drafts import draft
from pbem.engine.scene import Arrow, Counter, Deed, Scene, Symbol
from pbem.engine.seats import UMPIRE
from pbem.engine.setup import opening_state
from pbem.engine.step import copy_of
from pbem.engine.visibility import view_of
from pbem.judge.game import Game
from pbem.judge.scenarios.catalogue import find, rules_of
from pbem.notation.blocks import statements
from pbem.reports.drawing.emblems import emblem
from pbem.reports.drawing.page import draw
from pbem.reports.drawing.png import as_png
from pbem.reports.drawing.shapes import Disc, Drawing, Polygon, Text, box
from pbem.reports.drawing.svg import as_svg
from pbem.reports.figures import report_figures
from pbem.reports.frames import Frame, Wish, frame, stacks
from pbem.reports.maps import map_drawing, map_png
from pbem.reports.replay import replay_page
from pbem.reports.sketch import sketch
from pbem.reports.summary import summary
from pbem.reports.summary_pages import summary_html
from pbem.reports.tabletop import Tabletop
from pbem.reports.terminal import terminal_map
from pbem.rules.common.hex.tracks import Tracks

from support.commands import pbem
from support.secrecy import SEAL
from support.turns import move

SIDES = ("french", "russian")


def texts(drawing):
    return [shape for group in drawing.groups for shape in group if isinstance(shape, Text)]


def words(drawing):
    return [text.text for text in texts(drawing)]


def spot(drawing, word):
    return next(text.at for text in texts(drawing) if text.text == word)


def hexes(text):
    return set(re.findall(r"\b\d{4}\b", text))


def drawn(spec, *counters):
    scene = Scene(board=spec, sides=SIDES, counters=counters)
    return draw(scene, Frame("", "", tuple(spec.grid()), "", frozenset()))


def svg_words(game, *options, who="french"):
    pbem("map", game, "--as", who, "-o", game.parent / "map.svg", *options)
    return [text.text for text in ElementTree.parse(game.parent / "map.svg").iterfind(".//{*}text") if text.text]


def opening(name):
    document = find(name)
    rules = rules_of(document)
    return rules, opening_state(rules, document)


def started(tmp_path, scenario):
    (tmp_path / "s.toml").write_text(scenario, encoding="utf-8")
    pbem("new", tmp_path / "g", "--scenario", tmp_path / "s.toml", "--seed", "maps")
    return tmp_path / "g"


@pytest.mark.parametrize("name", rule_sets.scenario_files())
def test_every_scenario_shows_each_unit_by_its_whole_name_in_under_500_kb(name):
    rules, state = opening(name)
    view = view_of(rules, state, (), {}, UMPIRE, SEAL)
    drawing, placed = map_drawing(rules, view, Wish()), [p for p in rules.pieces_in(view.known, view.place) if p.at]
    assert {word for piece in placed for word in (piece.name, piece.at)} <= set(words(drawing))
    assert all(0 < text.at[0] < drawing.width and 0 < text.at[1] < drawing.height for text in texts(drawing))
    picture = as_png(drawing)
    assert len(picture) < 500_000
    assert Image.open(BytesIO(picture)).size == (drawing.width, drawing.height)


def test_a_counter_shows_name_formation_facing_and_values_and_an_enemy_no_values(game):
    shown = svg_words(game, who="allied")
    assert shown[shown.index("1/42") :][:3] == ["1/42", "col 6", "6-15-32"]
    assert shown.count("6-15-32") == 2
    assert {"1/Léger", "woods", "French", "Allied", "cavalry"} <= set(shown)


@pytest.mark.parametrize(
    ("spec", "north", "south", "south_east"),
    [
        (MapSpec(size=(3, 3)), "0101", "0102", "0202"),
        (MapSpec(size=(3, 3), low="odd"), "0101", "0102", "0203"),
        (
            MapSpec(size=(3, 3), numbering=Numbering(first="row", rows_from=10, rows_run="north")),
            "1201",
            "1101",
            "1102",
        ),
    ],
)
def test_hexes_lie_where_they_are_however_they_are_numbered(spec, north, south, south_east):
    a, b, c = (spot(drawn(spec), name) for name in (north, south, south_east))
    assert a[0] == b[0] < c[0]
    assert a[1] < b[1] < c[1]
    assert dist(a, b) == pytest.approx(dist(b, c), abs=0.5)


@pytest.mark.parametrize("height", [1, 2, 4, 7])
def test_a_stack_leaves_its_hex_number_readable_and_names_every_unit(height):
    unit = {"at": "0202", "side": "french", "symbol": Symbol.INFANTRY, "values": "3-4", "facing": 12}
    drawing = drawn(MapSpec(size=(3, 3)), *(Counter(name=f"Unit{n}", **unit) for n in range(height)))
    x, y = map(int, spot(drawing, "0202"))
    patch = Image.open(BytesIO(as_png(drawing))).convert("RGB").crop((x - 12, y - 5, x + 12, y + 5))
    colours = [colour for _, colour in patch.getcolors()]
    assert all(blue <= red + 16 for red, _, blue in colours), "a French counter covers the number"
    assert min(map(sum, colours)) < 200
    assert {f"Unit{n}" for n in range(height)} <= set(words(drawing))
    assert " ".join(words(drawing)).split().count("3-4") == height


@pytest.mark.parametrize(("facing", "east", "south"), [(12, 0, -1), (3, 1, 0), (6, 0, 1), (8, -1, 1), (11, -1, -1)])
def test_the_facing_mark_points_to_its_clock_hour(facing, east, south):
    unit = Counter(at="0202", side="french", name="A", symbol=Symbol.INFANTRY, facing=facing)
    drawing = drawn(MapSpec(size=(3, 3)), unit)
    mark = next(s for group in drawing.groups for s in group if isinstance(s, Polygon) and len(s.points) == 3)
    x, (_, y) = spot(drawing, "A")[0], spot(drawing, "0302")  # the hex to the north-east has its number 64 higher
    offset = round(mark.points[1][0] - x), round(mark.points[1][1] - y - 64)
    assert tuple((part > 0) - (part < 0) for part in offset) == (east, south)


def test_the_sides_differ_without_colour():
    pair = [
        Counter(at=at, side=s, name=s, symbol=Symbol.CAVALRY) for at, s in zip(("0101", "0303"), SIDES, strict=True)
    ]
    drawing = drawn(MapSpec(size=(3, 3)), *pair)
    grey = Image.open(BytesIO(as_png(drawing))).convert("L")
    dark, pale = (grey.getpixel((int(x), int(y) + 26)) for x, y in (spot(drawing, side) for side in SIDES))
    assert pale - dark > 150


def test_kinds_of_ground_that_a_scenario_makes_up_are_drawn_and_named():
    plain = drawn(MapSpec(size=(3, 3)))
    drawing = drawn(MapSpec(size=(3, 3), terrain={"vineyard": ["0202"]}, hexsides={"wall": ["0101-0102"]}))
    assert (words(drawing).count("vineyard"), words(drawing).count("wall")) == (2, 1)
    pictures = [Image.open(BytesIO(as_png(each))).convert("L") for each in (plain, drawing)]
    x, y = spot(drawing, "0102")
    shades = [picture.crop((x - 15, y - 15, x + 15, y - 13)).getextrema()[0] for picture in pictures]
    assert shades[1] < shades[0] - 60


def test_theissen_emblems_each_leader_bears_his_nations_own(tmp_path):
    """theissen-emblems: French eagle, Russian double eagle, Prussian eagle, British crown."""
    nations = ("french", "russian", "prussian", "british")
    rows = [
        f'L{n} = {{ side = "french", arm = "leader", nation = "{nation}", at = "0{2 * n + 1}03" }}'
        for n, nation in enumerate(nations)
    ]
    rows += ['a = { side = "french", at = "0101" }', 'b = { side = "prussian", at = "0909" }']
    game = Game(started(tmp_path, "\n".join(['rules = "campaign-1806"', "map.size = [9, 9]", "[units]", *rows])))
    drawing, figures = map_drawing(game.rules, game.view("prussian"), Wish()), []
    for n, nation in enumerate(nations):
        counter = next(group for group in drawing.groups if any(getattr(s, "text", "") == f"L{n}" for s in group))
        disc = next(shape for shape in counter if isinstance(shape, Disc))
        assert set(emblem(nation, disc.centre, disc.radius)) <= set(counter)
        assert f"{nation.title()} leader" in words(drawing)
        figures.append({shape.points for shape in emblem(nation, (0, 0), 10) if isinstance(shape, Polygon)})
    assert all(a and b and a != b for a, b in combinations(figures, 2))
    symmetric = [{(x, y) for part in f for x, y in part} == {(-x, y) for part in f for x, y in part} for f in figures]
    assert symmetric == [False, True, False, True], "one head looks aside; two heads and a crown are symmetric"


def test_the_last_steps_moves_and_fire_are_arrows(game):
    move(game, "1/92 move 0511 0510 0509 0508 then fire 0507", "8Cuir charge 1/42")
    opened = Game(game)
    arrows = opened.rules.scene(opened.view("allied")).arrows
    assert Arrow(Deed.MOVE, "french", ("0512", "0511", "0510", "0509", "0508")) in arrows
    assert Arrow(Deed.FIRE, "french", ("0508", "0507")) in arrows
    assert any(arrow.deed is Deed.MOVE and arrow.path[0] == "1314" for arrow in arrows)
    assert {"move", "fire"} <= set(svg_words(game))
    assert "move" not in svg_words(game, "--step", 0)


def test_a_blow_starts_where_the_unit_stood_and_a_rout_where_it_was_struck():
    tracks = Tracks({"horse": ("french", "0203"), "foot": ("allied", "0205")})
    tracks.went("horse", Deed.MOVE, ["0101", "0201"])
    tracks.went("horse", Deed.MOVE, ["0201", "0202"])
    tracks.struck(["foot"], Deed.FIRE, "0202")
    tracks.struck(["horse", "unseen"], Deed.ATTACK, "0203")
    tracks.went("foot", Deed.RETREAT, ["0203", "0204", "0205"])
    tracks.went("horse", Deed.MOVE, ["0202", "0203"])
    assert tracks.arrows() == [
        Arrow(Deed.MOVE, "french", ("0101", "0201", "0202", "0203")),
        Arrow(Deed.FIRE, "allied", ("0203", "0202")),
        Arrow(Deed.ATTACK, "french", ("0202", "0203")),
        Arrow(Deed.RETREAT, "allied", ("0203", "0204", "0205")),
    ]


def test_a_leader_who_goes_with_troops_takes_their_track():
    tracks = Tracks({"foot": ("allied", "0205"), "picton": ("allied", "0205"), "kempt": ("allied", "0205")})
    tracks.went("foot", Deed.RETREAT, ["0202", "0203", "0204", "0205"])
    tracks.went_along("picton", "0203", "0205")
    tracks.went_along("kempt", "0305", "0205")
    assert [trace.arrow for trace in tracks.traces()[1:]] == [
        Arrow(Deed.RETREAT, "allied", ("0203", "0204", "0205")),
        Arrow(Deed.MOVE, "allied", ("0305", "0205")),
    ]


LONG_LINE = """rules = "la-bataille"
options = ["premier"]
map.size = [9, 9]
[units]
bn = { side = "french", at = "0505", wing = "0605", formation = "line", facing = 1, increments = 7 }
x = { side = "allied", at = "0604", facing = 6 }
y = { side = "allied", at = "0705", facing = 8 }
"""


@pytest.mark.parametrize(
    ("line", "deed", "paths"),
    [
        ("bn fire y", Deed.FIRE, {("0605", "0705")}),
        ("bn fire x y", Deed.FIRE, {("0505", "0604"), ("0605", "0705")}),
        ("bn assault y", Deed.ATTACK, {("0605", "0705")}),
    ],
)
def test_a_long_lines_blow_starts_at_the_hex_that_strikes(tmp_path, line, deed, paths):
    """Only the wing touches y, so that the first hex is left to take x."""
    game = started(tmp_path, LONG_LINE)
    rules, view = Game(game).rules, Game(game).view("french")
    ordered = check(rules, view, list(statements(line)))
    move(game, line)
    before, after = rules.scene(view), rules.scene(Game(game).view("french"))
    table = Tabletop()
    table.lay_out(stacks(before), before.counters)
    for arrows in (sketch(rules, view, ordered).arrows, after.arrows, list(map(table.play, after.traces))):
        assert {arrow.path for arrow in arrows if (arrow.deed, arrow.side) == (deed, "french")} == paths


def test_cropping_and_reach(game):
    near = hexes(" ".join(svg_words(game, "--around", "8cuir", "--radius", 1)))
    assert {"1314", "1313", "1315", "1213", "1214", "1413", "1414"} <= near
    assert all(12 <= int(name[:2]) <= 14 and 13 <= int(name[2:]) <= 15 for name in near)
    assert "0507" in svg_words(game, "--around", "1/92", "--radius", 1, who="allied")
    move(game, "1/92 move to 0508 then fire 0507")
    action = hexes(" ".join(svg_words(game, "--action")))
    assert {"0507", "0508"} <= action
    assert "1314" not in action


def test_the_reach_shaded_is_where_the_unit_can_go(tmp_path):
    units = 'a = { side = "french", strength = 2, move = 1, at = "0202" }\nb = { side = "russian", at = "0909" }'
    game = started(tmp_path, f'rules = "borodino"\nmap.size = [9, 9]\n[units]\n{units}')
    opened = Game(game)
    view = opened.view("french")
    shaded = frame(opened.rules, view, opened.rules.scene(view), Wish(reach="A")).reach
    assert shaded == {"0201", "0203", "0102", "0103", "0302", "0303"}
    assert pbem("map", game, "--as", "french", "--reach", "a").count("*") == 6 + 1
    assert "a can move here" in svg_words(game, "--reach", "a")


@pytest.mark.parametrize(
    ("options", "status", "why"),
    [
        (["--around", "8Cur"], 1, "Did you mean 8Cuir?"),
        (["--around", "9999"], 1, 'no place or unit "9999"'),
        (["--reach", "1/42"], 1, "is an enemy unit"),
        (["--reach", "Jamin"], 1, "is a formation"),
        (["--step", "3"], 1, "no step 3"),
        (["-o", "map.jpg"], 2, ".png or .svg"),
        (["-o", "nowhere/map.png"], 1, "map.png cannot be written"),
        (["--radius", "2"], 2, "goes with --around"),
    ],
)
def test_a_bad_request_is_explained(game, monkeypatch, options, status, why):
    monkeypatch.chdir(game.parent)
    assert why in pbem("map", game, "--as", "french", *options, status=status)


def test_text_stays_text_in_svg():
    nasty = '<script>"&\x1b\uffff'
    drawing = Drawing(nasty, 9, 9, [(Polygon(box(0, 0, 9, 9), "#ffffff"), Text((1, 1), nasty, 9, "#000000"))])
    root = ElementTree.fromstring(as_svg(drawing))
    assert [element.tag.partition("}")[2] for element in root] == ["title", "style", "polygon", "text"]
    assert root[0].text == root[3].text == '<script>"&'


def test_the_terminal_map_is_coloured_but_obeys_nothing_in_a_name(monkeypatch, capsys):
    spec, nasty = MapSpec(size=(12, 2)), "[blink]x\x1b]0;y\x07"
    scene = Scene(
        board=spec, sides=SIDES, counters=[Counter(at="0101", side="french", name=nasty, symbol=Symbol.CAVALRY)]
    )
    rows = list(terminal_map(scene, Frame(nasty, "", tuple(spec.grid()), "", frozenset()), 40))
    assert max(sum(len(span.text) for span in row) for row in rows) <= 40
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in (("TERM", "xterm-256color"), ("COLORTERM", "truecolor")):
        monkeypatch.setenv(name, value)
    output.say_styled([(span.text, span.style) for span in row] for row in rows)
    printed = capsys.readouterr().out
    plain = re.sub(r"\x1b\[[0-9;]*m", "", printed)
    assert plain != printed
    assert plain.count("[blink]x]0;y") == 2
    assert "\x1b" not in plain
    assert hexes(plain) == set(spec.grid())


def test_adjudication_draws_nothing(game):
    command = [sys.executable, "-X", "importtime", "-m", "pbem", "adjudicate", game, "--force"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "pbem.reports.report" in imported
    assert not re.search(r"\b(PIL|jinja2|drawing)\b", imported)


def _scramble_values(units, random):
    for unit in units:
        unit.melee, unit.morale, unit.bonus = random.randint(1, 40), random.choice([11, 46]), random.randint(0, 6)


def _scramble_stacks(units, random):
    for number, unit in enumerate(unit for unit in units if not unit.is_leader):
        unit.name, unit.strength = f"Phantom{number}", random.randint(0, 12)


def _scramble_blocks(blocks, random):
    for number, block in enumerate(blocks):
        block.name, block.strength, block.arm = f"Phantom{number}", random.randint(1, 4), random.choice(blocks).arm


@pytest.mark.parametrize(
    ("name", "pieces", "scramble"),
    [
        ("gemioncourt", "units", _scramble_values),
        ("raevsky", "units", _scramble_values),
        ("jena-auerstedt", "units", _scramble_stacks),
        ("waterloo-1815", "blocks", _scramble_blocks),
    ],
)
def test_hidden_facts_change_no_map_page_or_summary(tmp_path, name, pieces, scramble):
    pbem("new", tmp_path / "g", "--scenario", name, "--seed", "maps")
    pbem("autoplay", tmp_path / "g", "--steps", 2 if pieces == "blocks" else 1)
    last = Game(tmp_path / "g").last
    rules, reader, changed = last.rules, last.state.seats[0], copy_of(last.rules, last.state)
    enemy = [unit for unit in getattr(changed.position, pieces) if unit.side != reader.side]
    scramble([unit for unit in enemy if not getattr(unit, "revealed", False)], Random(1))
    assert encode(changed) != encode(last.state)
    began = replace(last.state.place, side=reader.side)

    def maps(state, seat):
        view = view_of(rules, state, last.events, last.sheets, seat, SEAL)
        scene = rules.scene(view)
        letters = list(terminal_map(scene, frame(rules, view, scene, Wish()), 80))
        return as_svg(map_drawing(rules, view, Wish())), letters, seat is reader and pages(view)

    def pages(view):
        """The receipt's picture is of his next move, as if it were due."""
        story, due = summary(rules, [view]), replace(view, awaited=[reader.name], place=began)
        checked = check(rules, due, list(statements("\n".join(draft(rules, due)))))
        pictures = map_png(rules, view), report_figures(rules, view), sketch(rules, due, checked)
        return pictures, replay_page(rules, "g", [[view]]), encode(story), summary_html(story)

    assert maps(changed, reader) == maps(last.state, reader)
    assert maps(changed, UMPIRE)[0] != maps(last.state, UMPIRE)[0]


BATTLE = """
rules = "napoleon"
map.roads = [["Charleroi", "Ligny", "major"], ["Ligny", "Namur", "major"], ["Namur", "Huy", "minor"]]
battles.Ligny = { attacker = "french", approaches = ["Charleroi"] }

[units]
Gerard = { side = "french", strength = 4, at = "Ligny", post = "left", forward = true }
Pajol = { side = "french", arm = "cavalry", strength = 2, at = "Ligny", post = "centre" }
Lobau = { side = "french", at = "Ligny", post = "right" }
Jagow = { side = "allied", at = "Ligny", post = "left" }
Hacke = { side = "allied", at = "Ligny", post = "centre" }
Borcke = { side = "allied", at = "Ligny", post = "right" }
Hobe = { side = "allied", at = "Ligny", post = "reserve" }
Roeder = { side = "allied", at = "Ligny", post = "reserve" }
Bulow = { side = "allied", at = "Huy" }
"""


def test_the_battle_board_shows_the_enemys_columns_but_only_the_size_of_his_reserve(tmp_path):
    game = Game(folder := started(tmp_path, BATTLE))
    drawing = map_drawing(game.rules, game.view("french"), Wish())
    gerard, pajol, lobau, reserve = (spot(drawing, word) for word in ("Gerard", "Pajol", "Lobau", "2 blocks"))
    assert gerard[0] < pajol[0] < lobau[0]
    assert reserve[1] < gerard[1] < pajol[1] == lobau[1], "a block that has engaged stands in the enemy's line"
    letters = pbem("map", folder, "--as", "french")
    assert "Allied reserve: @2 blocks" in letters
    assert not any(name in [*words(drawing), *re.findall(r"\w+", letters)] for name in ("Jagow", "Hobe", "Bulow"))
    near = svg_words(folder, "--around", "huy", "--radius", 1)
    assert [town for town in ("Charleroi", "Ligny", "Namur", "Huy") if town in near] == ["Namur", "Huy"]
