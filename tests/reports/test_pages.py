"""The HTML report and the replay, as a browser shows them."""

import re

import pytest

from pbem.engine.prose import Passage, Section, Table, Verbatim
from pbem.engine.scene import Arrow, Counter, Deed, Symbol, Trace
from pbem.judge.game import Game
from pbem.reports.figures import Figure
from pbem.reports.frames import stacks
from pbem.reports.html import report_html, sections_html
from pbem.reports.tabletop import Tabletop

from support.browser import ask
from support.commands import pbem
from support.paths import ROOT
from support.turns import key, move, send

TAGS = "</script><img src=x onerror=window.hacked=1><b>bold</b> &amp; <!--"
LOOK = """
const look = () => ({count: $("#count").textContent, log: $("#log").innerText,
  map: [...document.querySelectorAll("#counters text")].map((text) => text.textContent)});
const readers = [...$("#reader").options].map((option) => option.text);
"""


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def replay(source, tmp_path, *options):
    pbem("replay", source, "-o", tmp_path / "replay.html", *options)
    return tmp_path / "replay.html"


def test_the_report_fits_a_phone_and_shows_its_map_its_form_and_a_dispatch_as_text(game, tmp_path):
    move(game, "1/92 move to 0508 then fire 0507", f"dispatch allied: {TAGS}")
    page = written(tmp_path / "report.html", pbem("report", game, "--as", "allied", "--format", "html"))
    script = """return {
      overflow: document.documentElement.scrollWidth - window.innerWidth, text: document.body.innerText,
      images: [...document.images].map((img) => [img.naturalWidth > 600, img.width <= 375, img.src.slice(0, 15)]),
      foreign: document.querySelectorAll("script, link, style, b").length, hacked: "hacked" in window,
      form: [...document.querySelectorAll("pre")].pop().textContent};"""
    seen = ask(page, script, width=375)
    assert seen["overflow"] <= 0
    assert len(seen["images"]) > 1, "close-ups, and the whole map"
    assert all(image == [True, True, "data:image/png;"] for image in seen["images"])
    assert (seen["foreign"], seen["hacked"]) == (0, False)
    assert TAGS in seen["text"]
    assert seen["form"] == pbem("form", game, "--as", "allied").strip()


def test_a_report_for_mail_points_to_its_pictures_and_links_to_the_judge(game):
    opened = Game(game)
    page = report_html(
        opened.rules, opened.view("french"), [Figure("a.png", "A", b"", 9)], 'mailto:judge@example.org?subject=a&body="'
    )
    assert 'src="cid:a.png@pbem.invalid"' in page
    assert "base64" not in page
    assert page.index('href="mailto:judge@example.org?subject=a&amp;body=&#34;"') < page.index("<img")
    assert 'href="mailto:judge@example.org"' in report_html(
        opened.rules, opened.view("french"), [], "judge@example.org"
    )


def test_every_kind_of_part_escapes_its_text():
    bad = "<i>\x1b[31m"
    parts = [bad, Passage(bad, [bad], bad), Table([bad, bad], [[bad], [bad, bad]]), Verbatim([f"  {bad}"])]
    page = sections_html(bad, [Section("first", []), Section(bad, parts)])
    assert page.count("&lt;i&gt;[31m") == 13
    assert "<i>" not in page
    assert "\x1b" not in page


def test_the_replay_of_a_finished_game_steps_through_it_with_each_pair_of_eyes(game, tmp_path):
    move(game, "1/92 move 0511 0510", f"dispatch french: {TAGS}")
    pbem("end", game, "--reason", "Time is up.")
    script = """
      const start = look(); $("#next").click(); const real = look();
      $("#reader").selectedIndex = 2; $("#reader").dispatchEvent(new Event("change")); const allied = look();
      for (const key of ["End", "ArrowRight"]) document.dispatchEvent(new KeyboardEvent("keydown", {key}));
      return {readers, start, real, allied, end: look(), stopped: $("#next").disabled, hacked: "hacked" in window,
        fetched: window.performance.getEntriesByType("resource")
          .filter((each) => !each.name.startsWith("data:")).length};"""
    seen = ask(replay(game, tmp_path), LOOK + script)
    assert seen["readers"] == ["As it really stood", "As french saw it", "As allied saw it"]
    assert [seen[moment]["count"] for moment in ("start", "real", "end")] == [f"Step {n} of 2" for n in range(3)]
    assert "0510" in seen["real"]["log"]
    assert "0510" not in seen["start"]["log"]
    assert TAGS in seen["real"]["log"]
    assert "bold" not in seen["allied"]["log"]
    assert [seen[eyes]["map"].count("6-15-32") for eyes in ("real", "allied")] == [5, 2]  # infantry: 3 French, 2 Allied
    assert "Time is up." in seen["end"]["log"]
    assert (seen["stopped"], seen["hacked"], seen["fetched"]) == (True, False, 0)


def test_the_replay_steps_move_by_move_and_each_line_leads_to_its_place_on_the_map(game, tmp_path):
    move(game, "1/92 move 0511 0510", "8Cuir move 1315 1316 1317 1318 1319 1320")
    script = """
      const counter = (name) => [...document.querySelectorAll("#counters text")].find((t) => t.textContent === name);
      const hexOf = (name) => {
        counter(name).dispatchEvent(new MouseEvent("click", {bubbles: true}));
        return $("#stack").textContent.slice(0, 4);
      };
      const isSeen = (name) => {
        const [piece, board] = [counter(name), $("#board")].map((each) => each.getBoundingClientRect());
        return piece.left > board.left && piece.right < board.right
          && piece.top > board.top && piece.bottom < board.bottom;
      };
      const moment = () => [hexOf("8Cuir"), isSeen("8Cuir"),
        $("[aria-current]").innerText.slice(0, 12), window.location.hash];
      window.matchMedia = () => ({matches: true});  // no gliding
      $("#later").click(); const first = moment();
      $("#later").click(); const second = moment();
      $("#log .move").click(); const linked = moment();
      return {first, second, linked, arrows: $("#paths").children.length};"""
    seen = ask(replay(game, tmp_path), script, width=390)
    assert seen["first"] == seen["linked"] == ["1314", False, "French 1/92 ", "#1.1"]
    assert seen["second"] == ["1320", True, "French 8Cuir", "#1.2"]
    assert seen["arrows"] == 2, "the shaft and the head of one"


@pytest.mark.parametrize("scenario", ["gemioncourt", "raevsky", "shevardino", "jena-auerstedt", "waterloo-1815"])
def test_the_moves_of_a_replay_bring_every_unit_to_where_the_step_leaves_it(scenario, tmp_path):
    pbem("new", tmp_path / "g", "--scenario", scenario, "--seed", "replay")
    pbem("autoplay", tmp_path / "g", "--steps", 2 if scenario == "jena-auerstedt" else 4)
    opened, table, moved = Game(tmp_path / "g"), Tabletop(), 0
    for number in range(opened.number + 1):
        scene = opened.rules.scene(opened.view("umpire", number))
        table.aim_at(scene)
        for trace in scene.traces:
            if trace.arrow.deed in (Deed.MOVE, Deed.RETREAT):
                assert {table.place_of(unit) for unit in trace.units} <= {"", trace.arrow.path[0]}, "none jumps"
            table.play(trace)
        moved += len(scene.traces)
        for counter in scene.counters if number else ():
            assert table.place_of(counter.id) == counter.at, (number, counter.name)
        table.lay_out(stacks(scene), scene.counters)
    assert moved > 10


def test_hidden_blocks_move_by_their_number():
    def lot(at, count):
        return Counter(at=at, side="allied", name="", symbol=Symbol.UNKNOWN, nation="prussian", count=count)

    table = Tabletop()
    table.lay_out({"Ligny": [lot("Ligny", 4)]}, [])
    table.play(Trace(event=0, arrow=Arrow(Deed.MOVE, "allied", ("Ligny", "Namur")), nation="prussian", count=3))
    assert {at: [each.count for each in stack] for at, stack in table.changes().items()} == {"Ligny": [1], "Namur": [3]}


def test_the_replay_opens_at_the_step_linked_to_and_fits_a_phone(game, tmp_path):
    move(game, "1/92 move 0511")
    script = """return {readers, count: look().count,
      overflow: document.documentElement.scrollWidth - window.innerWidth,
      heights: ["#board", "#story"].map((part) => $(part).clientHeight)};"""
    seen = ask(replay(game, tmp_path, "--as", "french"), LOOK + script, width=375, fragment="#1")
    assert (seen["readers"], seen["count"]) == (["As french saw it"], "Step 1 of 1")
    assert seen["overflow"] <= 0
    assert min(seen["heights"]) > 150


@pytest.mark.parametrize("source", ["folder", "archive"])
def test_the_replay_of_a_running_game_holds_only_what_its_reader_knows(game, tmp_path, source):
    send(game, "dispatch umpire: Alliedsecret", who="allied")
    move(game, "1/92 move 0511", "dispatch umpire: Frenchsecret")
    pbem("archive", game, "-o", tmp_path / "all.zip", "--as", "umpire")

    def secrets(*options):
        page = replay(game if source == "folder" else tmp_path / "all.zip", tmp_path, *options).read_text("utf-8")
        assert not any(key(game, who) in page for who in ("french", "allied"))
        return [word for word in ("Frenchsecret", "Alliedsecret", "6-15-32") if word in page]

    assert secrets() == []
    assert secrets("--as", "French") == ["Frenchsecret", "6-15-32"]
    assert secrets("--as", "umpire") == ["Frenchsecret", "Alliedsecret", "6-15-32"]


def test_a_share_replays_as_its_owner_saw_the_game_and_for_nobody_else(game, tmp_path):
    move(game, "1/92 move 0511")
    pbem("archive", game, "-o", share := tmp_path / "share.zip", "--as", "allied")
    assert replay(share, tmp_path).read_bytes() == replay(game, tmp_path, "--as", "allied").read_bytes()
    for other in ("french", "umpire"):
        assert "It holds what allied saw" in pbem("replay", share, "-o", tmp_path / "x.html", "--as", other, status=1)


def test_the_readme_quotes_the_demo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pbem("demo", "demo")
    quoted = re.search(r"map\.png\)\s+```text\n(.+?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S)[1]
    report = pbem("report", "demo", "--as", "french", "--step", 6)
    assert all(passage in report for passage in quoted.split("...\n"))
