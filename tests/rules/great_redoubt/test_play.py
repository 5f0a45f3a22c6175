"""Playing The Great Redoubt: the example orders, the searches that large maps rely on, and a sample of the soak."""

import re
from collections import Counter
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.board.hexes import Grid
from pbem.board.whereabouts import Whereabouts
from pbem.engine.drafts import QUICK_STYLES
from pbem.judge.autoplay import autoplay
from pbem.judge.new_game import new_game as start

import soak
from support.commands import pbem
from support.paths import ROOT
from support.redoubt import RULES, new_game
from support.turns import send, status, unit

OPENING = sorted((ROOT / "orders" / "raevsky").glob("*.txt"))
EVERY_OPTION = {option.name: True for option in RULES.options}
GRID = Grid(40, 30)


def test_the_commented_opening_is_sound_and_each_step_makes_a_case(tmp_path):
    pbem("new", game := tmp_path / "raevsky", "--scenario", "raevsky", "--seed", "opening")
    for number, path in enumerate(OPENING, start=1):
        pbem("adjudicate", game, path)
        pbem("case", "--from", game, "--step", number, tmp_path / f"{number}.toml")
    assert status(game)["step"] == len(OPENING) > 0
    assert (unit(game, "2FT")["at"], unit(game, "2FT")["formation"]) == ("1807", "unlimbered")
    assert pbem("case", *tmp_path.glob("*.toml")).count("PASS") == len(OPENING)
    pbem("verify", game)


def test_the_manuals_team_game_starts_and_takes_its_set_up_orders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/games/great-redoubt.md").read_text(encoding="utf-8")
    command, _, placings, flank = re.findall(r"```\w+\n(.*?)```", page, re.S)
    pbem(*command.replace("\\\n", "").split()[1:])
    game = Path("borodino")
    assert len(status(game)["commanders"]) == 6
    for who, line in zip(("Bagration", "Barclay"), placings.splitlines()[:2], strict=True):
        send(game, line, who=who)
    pbem("adjudicate", game, "--force")
    send(game, flank, who="Davout")
    assert status(game)["waiting"] == ["french", "Murat"]
    assert (unit(game, "Neverovsky-1")["at"], unit(game, "Gen-Baggovut")["at"]) == ("1910", "1412")


def test_the_receipt_gives_the_hits_for_each_face_of_the_die(tmp_path):
    """(7 + die - 1) / 6"""
    receipt = send(new_game(tmp_path), "Friant fire Vorontsov", who="Davout", command="check")
    assert "Friant: fire 7. Hits, by the die: 1 on 1-5, 2 on 6." in receipt


@settings(max_examples=50)
@given(st.sets(st.sampled_from(list(GRID)), max_size=30), st.sampled_from(list(GRID)), st.integers(0, 25))
def test_looking_around_a_hex_finds_what_a_search_of_the_whole_map_would(hexes, centre, radius):
    index = Whereabouts(GRID)
    for name in hexes:
        index.add(name)
    by_distance = sorted(hexes, key=lambda name: (GRID.distance(centre, name), name))
    assert index.within(centre, radius) == [name for name in by_distance if GRID.distance(centre, name) <= radius]
    assert index.nearest(centre, lambda name: name < "20") == next((n for n in by_distance if n < "20"), None)


def test_whole_games_end_verify_and_have_some_of_everything(tmp_path):
    seen = Counter()
    for number, options in enumerate([None, EVERY_OPTION, EVERY_OPTION | {"umpired": False}]):
        seen += soak.play(tmp_path / str(number), "raevsky", QUICK_STYLES[number % 2], f"quick-{number}", options)[1]
    for wanted in ("fire", "melee", "displaced: rout", "displaced: retire", "rally", "obedience", "flank", "captured"):
        assert seen[wanted], wanted


def test_the_whole_field_can_be_set_up_and_fought_on_by_six(tmp_path):
    commands = {name: [name] for name in ("Davout", "Murat", "Barclay", "Bagration")}
    game = start(tmp_path / "g", "great-redoubt", commands=commands, seed="quick", options=EVERY_OPTION)
    next(number for number in autoplay(game) if number == 4)
    assert len(status(tmp_path / "g")["commanders"]) == 6
    assert game.last.state.place.turn == 2
    assert any(event.kind() == "fire" for event in game.last.events)
    pbem("verify", tmp_path / "g", "--strict")
