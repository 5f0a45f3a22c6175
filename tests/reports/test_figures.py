"""The close-ups of a report, and the picture of a receipt."""

from io import BytesIO
from itertools import chain

import pytest
from PIL import Image

from pbem.engine.check import check
from pbem.engine.drafts import draft
from pbem.engine.scene import Aim, Arrow, Deed
from pbem.judge.game import Game
from pbem.notation.blocks import statements
from pbem.reports.close_ups import close_ups
from pbem.reports.drawing.page import draw
from pbem.reports.drawing.shapes import Polygon, Text
from pbem.reports.figures import move_frame, receipt_figures, report_figures
from pbem.reports.frames import Wish
from pbem.reports.maps import map_drawing
from pbem.reports.palette import ALARM, WHITE
from pbem.reports.sketch import sketch

from support.commands import pbem
from support.turns import block, move

PHONE = 370
"""The pixels that a picture gets on a screen of 390."""
ODDS = """
map.size = [9, 9]
[units]
A = { side = "french", strength = 6, move = 4, at = "0502" }
B = { side = "french", strength = 2, move = 1, at = "0101" }
Z = { side = "%s", strength = 2, at = "0505" }
"""
REDOUBT = """
options = []
map.size = [9, 9]
[units]
A = { side = "french", at = "0502", facing = 6, formation = "column", melee = 6 }
Z = { side = "russian", at = "0505", facing = 12, formation = "line" }
"""
CAMPAIGN = """
map.roads = [["Thuin", "Charleroi", "major"], ["Charleroi", "Ligny", "major"], ["Ligny", "Namur", "major"]]
[units]
A = { side = "french", arm = "cavalry", at = "Thuin" }
B = { side = "french", at = "Thuin" }
Z = { side = "allied", at = "Ligny" }
"""


def started(tmp_path, rules, scenario):
    (tmp_path / "s.toml").write_text(f'rules = "{rules}"\n{scenario}', encoding="utf-8")
    pbem("new", tmp_path / "g", "--scenario", tmp_path / "s.toml", "--seed", "x")
    return tmp_path / "g"


def sketched(folder, *lines, who="french"):
    game = Game(folder)
    view = game.view(who)
    return sketch(game.rules, view, check(game.rules, view, list(statements("\n".join(lines)))))


def threats(folder, who="french"):
    game = Game(folder)
    return game.rules.threats(game.view(who))


def test_the_first_close_up_is_of_the_fighting_and_its_names_can_be_read_on_a_phone(game):
    move(game, "1/92 move to 0508 then fire 0507", "8Cuir move 1315")
    opened = Game(game)
    view = opened.view("allied")
    first = next(close_ups(opened.rules.scene(view), "allied", 3))
    assert {"0507", "0508"} <= set(first.places)
    figure = report_figures(opened.rules, view)[0]
    assert figure.caption.startswith("The fighting at 050")
    assert 13 * PHONE / figure.width > 10, "a name is drawn 13 pixels high"
    assert Image.open(BytesIO(figure.png)).width >= figure.width


def test_an_enemys_zone_is_his_front_in_la_bataille(game):
    assert threats(game).zones == threats(game).fronts == {"0407", "0508", "0607", "1007", "1108", "1207"}
    opened = Game(game)
    shown = {
        who: [
            getattr(shape, "text", "") for shape in chain(*map_drawing(opened.rules, opened.view(who), Wish()).groups)
        ]
        for who in ("french", "umpire")
    }
    assert ("enemy zone" in shown["french"], "enemy zone" in shown["umpire"]) == (True, False)


def test_an_enemys_zone_is_one_hex_of_his_front_in_the_great_redoubt(tmp_path):
    found = threats(started(tmp_path, "great-redoubt", REDOUBT))
    assert (found.zones, found.fronts) == ({"0504"}, {"0404", "0504", "0604"})


def test_an_enemys_zone_is_all_round_him_in_borodino(tmp_path):
    found = threats(started(tmp_path, "borodino", ODDS % "russian"))
    assert found.zones == {"0404", "0405", "0504", "0506", "0604", "0605"}


def test_facings_are_drawn_over_every_arrow(game):
    opened = Game(game)
    scene = sketched(game, "1/92 move to 0508 then assault 0507")
    shapes = list(chain(*draw(scene, move_frame(opened.rules, opened.view("french"), scene)).groups))
    polygons = [(index, shape) for index, shape in enumerate(shapes) if isinstance(shape, Polygon)]
    blow = next(index for index, shape in polygons if shape.fill == ALARM)
    wedges = [index for index, shape in polygons if len(shape.points) == 3 and shape.stroke == WHITE]
    assert wedges
    assert min(wedges) > blow
    assert any(isinstance(shape, Text) and shape.text == "melee 1:1?" for shape in shapes)


def test_a_receipt_shows_path_final_facing_and_odds(game):
    scene = sketched(game, "1/92 move 0511 0510 0509 0508 then fire 0507", "2/92 move 0711 then form line 1")
    assert Arrow(Deed.MOVE, "french", ("0512", "0511", "0510", "0509", "0508")) in scene.arrows
    assert Arrow(Deed.FIRE, "french", ("0508", "0507")) in scene.arrows
    assert scene.aims == [Aim("0507", "fire 1:2")]  # a column fires 3, and defends with 6
    second = next(counter for counter in scene.counters if counter.name == "2/92")
    assert (second.at, second.formation, second.facing) == ("0711", "line", 1)


@pytest.mark.parametrize(
    ("line", "way"),
    [
        ("1/92 move 0511 0510 0509 0508 0507", ("0512", "0511", "0510", "0509", "0508")),
        ("2/92 move 0713 0714 0715 0716 0717 0718 0719 0720", ("0712", "0713", "0714", "0715", "0716", "0717")),
        ("8Cuir fire 1107", ("1314",)),
        ("2/92 dance", ("0712",)),
        ("2/92 move 9999", ("0712",)),
    ],
)
def test_a_refused_line_is_marked_where_it_fails(game, line, way):
    """In turn: in the enemy's zone; where 7 MP run out, 2 of them spent on turning; and at the unit itself."""
    scene = sketched(game, "1/Léger move 0911", line)
    assert scene.aims == [Aim(way[-1], "line 2", refused=True)]
    assert [arrow.path for arrow in scene.arrows if arrow.deed is Deed.REFUSED] == ([way] if way[1:] else [])


@pytest.mark.parametrize(
    ("rules", "scenario", "lines", "path", "aim"),
    [
        ("borodino", ODDS % "russian", ["A move 0503 0504", "A attack 0505"], "0502 0503 0504", "3:1"),
        ("campaign-1806", ODDS % "prussian", ["A move 0503 0504", "A attack 0505"], "0502 0503 0504", "6 to ?"),
        ("great-redoubt", REDOUBT, ["A move 0503 0504 then assault 0505"], "0502 0503 0504", "melee 1"),
        ("napoleon", CAMPAIGN, ["A move Charleroi Ligny"], "Thuin Charleroi Ligny", "1 against 1"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 14 else "",
)
def test_every_rule_set_shows_its_paths_and_odds(tmp_path, rules, scenario, lines, path, aim):
    scene = sketched(started(tmp_path, rules, scenario), *lines)
    assert Arrow(Deed.MOVE, "french", tuple(path.split())) in scene.arrows
    assert [each.text for each in scene.aims] == [aim]
    assert any(arrow.deed is Deed.ATTACK for arrow in scene.arrows)


def test_a_line_whose_condition_does_not_hold_is_not_drawn(tmp_path):
    scene = sketched(started(tmp_path, "borodino", ODDS % "russian"), "B move 0102", "if 0505 empty: A move 0503")
    assert [arrow.path for arrow in scene.arrows] == [("0101", "0102")]


def test_orders_that_show_nothing_have_no_picture(game):
    assert sketched(game, "pass") is None
    assert sketched(game, "standing all square never") is None
    assert sketched(game, "1/42 move 1108", who="allied") is None


@pytest.mark.parametrize("scenario", ["gemioncourt", "raevsky", "shevardino", "jena-auerstedt", "waterloo-1815"])
def test_the_computers_orders_are_drawn_in_every_rule_set(tmp_path, scenario):
    pbem("new", tmp_path / "g", "--scenario", scenario, "--seed", "x")
    game = Game(tmp_path / "g")
    view = game.view(game.view(None).awaited[0])
    checked = check(game.rules, view, list(statements("\n".join(draft(game.rules, view)))))
    figures, whole = receipt_figures(game.rules, view, checked)
    assert figures
    assert all(png.startswith(b"\x89PNG") for png in (whole, *(figure.png for figure in figures)))


def test_check_draws_the_move_from_a_view_alone(game, tmp_path):
    orders, view = block(game, "1/92 move to 0508 then fire 0507"), game / "steps/0000/french/view.json"
    pbem("check", view, "-", "--map", tmp_path / "move.svg", input=orders)
    assert "fire 1:2" in (tmp_path / "move.svg").read_text(encoding="utf-8")
    assert "show nothing" in pbem("check", view, "-", "--map", tmp_path / "no.png", input=block(game, "pass"))
    assert ".png or .svg" in pbem("check", view, "-", "--map", tmp_path / "move.txt", input=orders, status=2)
