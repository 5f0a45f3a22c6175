"""What a released pbem stored must open, verify and go on in every later one. Never change the fixtures."""

import json
import shutil

import make_fixtures
import pytest

from pbem import rules
from pbem.ledger.records import FORMAT

import outside_verifier
from support.commands import pbem
from support.paths import FIXTURES
from support.post import (
    collect,
    without_delays,  # noqa: F401
)
from support.turns import contents, flat, status


def name_of(path):
    return f"{path.parent.name}/{path.name}"


@pytest.fixture(params=sorted(FIXTURES.glob("format-*/*.tar.xz")), ids=name_of)
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def snapshot(game, step):
    return json.loads((game / f"steps/{step:04}/state.json").read_bytes())


def last_step(game):
    return len(list((game / "steps").iterdir())) - 1


def test_the_present_format_has_a_game_of_each_rule_set():
    assert {path.name for path in (FIXTURES / f"format-{FORMAT}").iterdir()} == {f"{n}.tar.xz" for n in rules.NAMES}


def test_every_later_version_of_a_rule_set_has_a_game():
    for name in rules.NAMES:
        for version in range(2, rules.load(name).latest_version + 1):
            assert (FIXTURES / f"version-{version}" / f"{name}.tar.xz").is_file()


@pytest.mark.parametrize("folder", make_fixtures.FOLDERS)
def test_no_fixture_is_made_again(folder):
    assert (FIXTURES / folder).is_dir()
    with pytest.raises(SystemExit, match="is never made again"):
        make_fixtures.make(folder)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("version-*/*.tar.xz")), ids=name_of)
def test_a_game_of_a_later_version_goes_on_with_its_pending_orders_and_verifies(path, tmp_path):
    shutil.unpack_archive(path, tmp_path)
    game, last = tmp_path / "game", last_step(tmp_path / "game")
    before, movers = contents(game / "steps"), {each.stem.partition("-")[2] for each in (game / "pending").iterdir()}
    pbem("adjudicate", game)
    made = snapshot(game, last + 1)
    assert set(made["orders"]) == movers and not any(sheet.get("dropped") for sheet in made["orders"].values())
    assert f"version-{made['rules_version']}" == path.parent.name
    assert ("premier" in made["state"]["options"]) == ("premier" in path.name)
    assert f"steps 0 to {last + 1}:" in pbem("verify", game, "--strict")
    assert before.items() <= contents(game / "steps").items()


def test_it_opens_whole(stored):
    game, last = stored / "game", last_step(stored / "game")
    before, seats = contents(game), snapshot(game, last)["commanders"]
    assert [status(game)[key] for key in ("step", "commanders", "over", "waiting")] == [last, seats, False, []]
    for step in range(last + 1):
        events = json.loads(pbem("report", game, "--as", "umpire", "--step", step, "--format", "json"))["events"]
        assert len(events) == len(snapshot(game, step)["events"])
        for name in seats:
            signed = (game / f"steps/{step:04}/{name}/report.txt").read_text(encoding="utf-8")
            assert pbem("report", game, "--as", name, "--step", step) == signed
    assert "Tenez ferme à gauche." in flat(pbem("log", game, "--as", seats[0]))
    assert pbem("dice", game, "--as", "umpire")
    pbem("map", game, "--as", seats[-1], "-o", stored / "map.svg")
    pbem("replay", stored / "share.zip", "-o", stored / "replay.html")
    assert contents(game) == before


def test_it_verifies_strictly(stored):
    game, last = stored / "game", last_step(stored / "game")
    head = snapshot(game, last)
    view = game / f"steps/0002/{head['commanders'][0]}/view.json"
    for history, step in ((game, last), (stored / "archive.zip", 2)):
        assert f"steps 0 to {step}:" in pbem("verify", history, "--against", view, "--strict")
        assert outside_verifier.verify(history) == step + 1
    assert "steps 0 to 2:" in pbem("verify", stored / "share.zip", "--against", view)


def test_it_goes_on_with_the_orders_that_were_pending_and_in_the_same_threads(stored):
    game, last = stored / "game", last_step(stored / "game")
    before, journal = contents(game / "steps"), json.loads((game / "private/mail/journal.json").read_bytes())
    movers = {path.stem.partition("-")[2] for path in (game / "pending").iterdir()}
    pbem("adjudicate", game)
    sheets = snapshot(game, last + 1)["orders"]
    assert set(sheets) == movers and all(sheet["lines"] for sheet in sheets.values())
    reports = {message["X-Pbem-Seat"]: message for message in collect(game)}
    assert all(journal["threads"][name]["ids"][0] in reports[name]["References"] for name in movers)
    pbem("autoplay", game, "--steps", 1)
    pbem("rewind", game, "--to", 1, "--reason", "Once more")
    pbem("autoplay", game, "--steps", 1)
    assert f"steps 0 to {last + 4}" in pbem("verify", game, "--strict")
    assert snapshot(game, last + 4)["rules_version"] == snapshot(game, 0)["rules_version"]
    assert before.items() <= contents(game / "steps").items()


def test_its_scenario_starts_a_game_with_the_same_units(stored):
    pbem("new", stored / "again", "--scenario", stored / "scenario.toml")

    def units(game):
        return sorted(unit for seat in snapshot(game, 0)["state"]["seats"] for unit in seat["units"])

    assert units(stored / "again") == units(stored / "game")


def test_it_is_upgraded_in_mid_game_played_out_and_verified(stored):
    game, last = stored / "game", last_step(stored / "game")
    before, latest = contents(game / "steps"), rules.load(status(game)["rules"]).latest_version
    if (version := status(game)["rules_version"]) == latest:
        pytest.skip("its rules have no later version")
    pbem("upgrade", game, "--reason", "Agreed by all.")
    pbem("autoplay", game)
    end = last_step(game)
    assert status(game)["over"] and end > last + 1
    assert [snapshot(game, step)["rules_version"] for step in (last, last + 1, end)] == [version, latest, latest]
    assert f"steps 0 to {end}" in pbem("verify", game, "--strict")
    assert before.items() <= contents(game / "steps").items()
