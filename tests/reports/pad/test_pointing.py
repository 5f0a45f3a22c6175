"""The pad in a real browser. What is pointed out must be accepted by the judge, in every rule set and at both sizes."""

from functools import cache
from urllib.parse import unquote

import pytest

from pbem.desk.pad.tables import GameTable
from pbem.engine.drafts import draft
from pbem.judge.game import Game
from pbem.judge.simulation import SimulatedGame
from pbem.reports.layout import as_text
from pbem.reports.pad.html import pad_html
from pbem.reports.receipt import receipt

from support.commands import pbem
from support.pad import SIZES, launched, opened_pad, serving
from support.pointing_player import PointingPlayer

SKIRMISH = """
title = "</title><script>alert(1)</script> & co"
rules = "la-bataille"

[map]
size = [5, 7]

[units]
Foot = { side = "french", at = "0305", move = 4 }
"A<b" = { side = "french", at = "0107", move = 1 }
Mate = { side = "french", at = "0107", move = 1 }
"E<img/src=x" = { side = "allied", at = "0302", facing = 6 }
"""


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture(scope="module", params=SIZES)
def window(browser, request):
    """A window of each size, with no network. Tests share it, since opening one costs as much as a turn."""
    with opened_pad(browser, None, request.param, offline=True) as pad:
        yield pad


@cache
def position(scenario, wanted, *options):
    """A game as the computer has played it, up to a step or to the first time that it stands at a phase."""
    game = SimulatedGame.of(scenario, "pointing", dict.fromkeys(options, True))
    while wanted not in (game.step, game.state.place.phase):
        drafts = {name: game.drafted(name, "purposeful") for name in game.awaited}
        game.play({name: text.replace("battle auto", "battle ask") for name, text in drafts.items()})
    return game, pad_html(game.rules, game.view(game.awaited[0]), "mailto:judge@example.org?subject=orders&body=")


def saved(page, tmp_path):
    (tmp_path / "pad.html").write_text(page, encoding="utf-8")
    return (tmp_path / "pad.html").as_uri()


def must_be_accepted(game, pad, *words):
    given = game.receipt(game.awaited[0], pad.text())
    assert given.checked.sound and given.checked.sheet().is_move, as_text(receipt(given))
    assert all(word in pad.text() for word in words), pad.text()
    assert [url for url in pad.requests if not url.startswith(("file:", "data:"))] == []


@pytest.mark.parametrize(
    ("scenario", "step", "attack"),
    [
        ("gemioncourt", 0, "fire"),
        ("shevardino", 2, "attack 0"),
        ("jena-auerstedt", 4, "attack 1"),
        ("raevsky", 2, "fire"),
    ],
)
def test_a_turn_on_hexes_is_pointed_out_and_accepted(window, tmp_path, scenario, step, attack):
    game, page = position(scenario, step)
    with window.showing(saved(page, tmp_path)) as pad:
        player = PointingPlayer(pad, page)
        for unit in player.foremost()[:2]:
            player.lead(unit)
        player.march_the_rest(most=1)
        must_be_accepted(game, pad, attack, "march to")


@pytest.mark.parametrize(
    ("phase", "deed", "word"),
    [
        ("set-up", lambda player: player.set_up(most=3), " place "),
        ("movement", lambda player: player.advance(groups=1, blocks=3), " move "),
        ("deployment", lambda player: player.fight(most=3), " deploy right"),
        ("retreat", lambda player: player.fight(most=2), " engage"),
    ],
)
def test_each_kind_of_step_among_towns_is_pointed_out_and_accepted(window, tmp_path, phase, deed, word):
    game, page = position("waterloo-1815", phase)
    with window.showing(saved(page, tmp_path)) as pad:
        deed(PointingPlayer(pad, page))
        must_be_accepted(game, pad, word)


def test_a_free_set_up_is_pointed_out_with_its_facing(browser, tmp_path):
    game, page = position("raevsky", 0, "free-setup")
    with opened_pad(browser, saved(page, tmp_path), "phone") as pad:
        pad.press("next")
        pad.press("next")
        pad.point(place := pad.marked("reach")[5])
        pad.turn(turn := pad.keys("choice")[0])
        must_be_accepted(game, pad, f"place {place} then {turn}")


@pytest.fixture
def skirmish(tmp_path):
    (tmp_path / "skirmish.toml").write_text(SKIRMISH, encoding="utf-8")
    pbem("new", tmp_path / "sk", "--scenario", tmp_path / "skirmish.toml", "--seed", "x", "--address", "j@example.org")
    pbem("pad", tmp_path / "sk", "--as", "french", "-o", tmp_path / "pad.html")
    return tmp_path / "sk", (tmp_path / "pad.html").as_uri()


def test_the_keyboard_alone_writes_a_line_and_undoes_it(browser, skirmish):
    def keys(*names):
        for name in names:
            pad.page.keyboard.press(name)
            pad.settle()

    with opened_pad(browser, skirmish[1]) as pad:
        keys("n")
        while not pad.heading().startswith("Foot"):
            keys("n")
        keys("ArrowUp", "ArrowUp", "Enter", "ArrowUp", "Enter", "Enter")
        assert pad.lines() == ["Foot move to 0303 then face 12 then fire 0302"]
        keys("u")
        assert pad.lines() == ["Foot move to 0303"]
        keys("Control+z")
        assert pad.lines() == ["pass"]
        keys("r")
        assert pad.lines() == ["Foot move to 0303"]


def test_orders_outlast_a_reload_and_leave_by_copy_mail_and_file(browser, skirmish, tmp_path):
    game, address = skirmish
    with opened_pad(browser, address, permissions=["clipboard-read", "clipboard-write"]) as pad:
        pad.point("0107")
        assert "Form line" not in pad.keys("mode")  # units in one hex must share a formation
        pad.press("all-here")
        pad.press("mode Form line")
        pad.turn("form line 1")
        pad.press("standing")
        pad.page.select_option('[data-key="standing retreat"]', "toward *")
        pad.point("0507")
        pad.page.fill("#typed", "dispatch allied: <img src=x onerror=alert(1)> à bientôt")
        pad.page.keyboard.press("Enter")
        pad.page.reload()
        pad.settle()
        assert pad.lines() == [
            "A<b, Mate form line 1",
            "standing A<b, Mate retreat toward 0507",
            "dispatch allied: <img src=x onerror=alert(1)> à bientôt",
        ]
        assert pad.page.locator("img, #lines b, .own b").count() == 0
        assert pad.page.inner_text("h1") == "sk: </title><script>alert(1)</script> & co"
        pad.press("copy")
        assert pad.page.evaluate("navigator.clipboard.readText()") == pad.text()
        link = pad.page.get_attribute('[data-key="mail"]', "href")
        assert link.startswith("mailto:j@example.org?subject=")
        assert unquote(link.partition("&body=")[2]) == pad.text().replace("\n", "\r\n")
        with pad.page.expect_download() as download:
            pad.press("save")
        download.value.save_as(tmp_path / "orders.txt")
    assert "These orders are sound" in pbem("check", game, tmp_path / "orders.txt")


def test_the_draft_is_a_start_from_which_one_unit_can_be_given_other_orders(browser, tmp_path):
    game, page = position("shevardino", 0)
    drafted = draft(game.rules, game.view("french"))
    with opened_pad(browser, saved(page, tmp_path)) as pad:
        pad.press("draft")
        assert pad.lines() == drafted
        name = drafted[0].split()[0]
        pad.press(f"unit {name}")
        pad.press("choice halt")
        assert [line for line in pad.lines() if name in line.replace(",", "").split()] == [f"{name} halt"]


def test_two_fingers_zoom_and_one_pans_without_pointing(browser, skirmish):
    def touch(kind, *spots):
        points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(spots)]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def drawn():
        pad.page.evaluate("new Promise(requestAnimationFrame)")
        return pad.page.locator("#map").bounding_box()

    with opened_pad(browser, skirmish[1], "phone") as pad:
        device, first = pad.page.context.new_cdp_session(pad.page), drawn()
        touch("touchStart", (150, 200), (250, 200))
        touch("touchMove", (100, 200), (300, 200))
        touch("touchEnd")
        assert (zoomed := drawn())["width"] == pytest.approx(2 * first["width"], rel=0.01)
        touch("touchStart", (200, 200))
        touch("touchMove", (200, 260))
        touch("touchEnd")
        assert drawn()["y"] == pytest.approx(zoomed["y"] + 60, abs=1)
        assert pad.heading() == "Point at one of your units"


def test_the_served_pad_knows_earlier_lines_and_plays_solitaire(browser, skirmish):
    game, _ = skirmish
    with serving(GameTable(Game(game), "french")) as server, opened_pad(browser, server.address) as pad:
        pad.point("0305")
        pad.point("0303")
        pad.point("0302")
        assert "Chance of a loss" in pad.page.inner_text("#lines") and pad.page.locator("#sketch .odds").count() == 1
        pad.page.fill("#typed", "Mate move to 0501")
        pad.page.keyboard.press("Enter")
        pad.settle()
        assert pad.page.inner_text("#lines li .fault").startswith("Refused [")
        assert pad.page.is_disabled('[data-key="submit"]')
        pad.press("Remove Mate move to 0501")
        pad.step_by("submit")
        assert Game(game).last.sheets["french"].lines == ("Foot move to 0303 then face 12 then fire 0302",)
        pad.step_by("stand-in")
        assert Game(game).number == 2 and pad.text().startswith("orders sk french step 3 ")
