"""Commands that only read take a game, an archive or a player's own views alike."""

import pytest

from support import small_game
from support.commands import pbem
from support.friends import attachment
from support.post import begin, collect, hand_in, reply, to, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import flat


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    game = small_game.start(folder, steps=2)
    pbem("archive", game, "--as", "french", "-o", folder / "share.zip")
    pbem("archive", game, "--as", "umpire", "-o", folder / "whole.zip")
    return game


def views(game, who="french", steps=(0, 1, 2)):
    return [small_game.stored(game, f"{who}/view.json", step) for step in steps]


@pytest.mark.parametrize(
    "command", ["report", "report --format json", "map", "form", "draft", "moves Foot", "log", "dice"]
)
def test_each_source_gives_what_the_game_gives(played, command):
    name, *more = command.split()
    expected = pbem(name, played, "--as", "french", *more)
    own = views(played)[::-1] if name in ("log", "dice") else views(played)[-1:]
    assert pbem(name, *own, *more) == expected
    assert pbem(name, played.parent / "share.zip", *more) == expected
    assert pbem(name, played.parent / "whole.zip", "--as", "FRENCH", *more) == expected


def test_a_replay_from_views_is_that_of_the_game(played, tmp_path):
    pbem("replay", played, "--as", "french", "-o", tmp_path / "game.html")
    pbem("replay", *views(played), "-o", tmp_path / "views.html")
    assert (tmp_path / "views.html").read_bytes() == (tmp_path / "game.html").read_bytes()


def test_what_a_source_lacks_is_named(played):
    french, allied = views(played), views(played, "allied")
    assert 'hold nothing for "allied"' in pbem("report", french[0], "--as", "allied", status=1)
    assert "no step 1 in the views given, but only 0 and 2" in pbem("log", *french[::2], "--step", 1, status=1)
    assert "another game or commander" in pbem("log", french[0], allied[1], status=1)
    assert "is no view.json" in pbem("map", played / "game.toml", status=1)
    assert 'no commander "umpire"' in pbem("form", played.parent / "whole.zip", "--as", "umpire", status=1)
    assert "--as" in pbem("report", played, status=2)
    assert "Name one game" in flat(pbem("log", played, french[0], status=2))


def test_a_saved_report_serves_as_its_view(played, tmp_path):
    game = small_game.copy(played, tmp_path)
    (tmp_path / "saved.eml").write_bytes(bytes(begin(game)["french"]))
    assert pbem("form", tmp_path / "saved.eml") == pbem("form", game, "--as", "french")


def test_by_mail_he_asks_for_the_log_the_replay_an_earlier_report_and_the_scenario(played, tmp_path):
    game = small_game.copy(played, tmp_path)
    latest = begin(game)["french"]
    hand_in(game, reply(latest, "log\nreplay\nscenario\nreport 1\nreport 9"))
    answer, earlier = to("french", collect(game))
    assert attachment(answer, "log.txt").decode() == pbem("log", game, "--as", "french")
    pbem("replay", game, "--as", "french", "-o", tmp_path / "replay.html")
    assert attachment(answer, "replay.html") == (tmp_path / "replay.html").read_bytes()
    assert "Mill" in words(answer)
    assert "There is no step 9" in words(answer)
    assert attachment(earlier, "view.json") == views(game)[1].read_bytes()
    assert earlier["Subject"].startswith(latest["Subject"].partition(":")[0])


def test_the_whole_game_is_not_worked_through_for_mail_without_a_key(played, tmp_path):
    game = small_game.copy(played, tmp_path)
    hand_in(game, reply(begin(game)["french"], "replay", quote=False, Subject="drill"))
    (answer,) = collect(game)
    assert "no key that is in force" in words(answer)
    assert attachment(answer, "replay.html") is None


@pytest.mark.parametrize("has_key", [True, False])
def test_nor_is_the_pad_made_for_it(played, tmp_path, has_key):
    game = small_game.copy(played, tmp_path)
    headers = {} if has_key else {"Subject": "drill"}
    hand_in(game, reply(begin(game)["french"], "report", quote=False, **headers))
    again = collect(game)[-1]
    assert (bool(attachment(again, "view.json")), bool(attachment(again, "pad.html"))) == (True, has_key)
