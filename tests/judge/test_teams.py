"""Several commanders on a side."""

import shutil

import pytest

from support.commands import pbem
from support.turns import move, report, send, status, unit, view


@pytest.fixture
def team(tmp_path, field):
    pbem("new", tmp_path / "team", "--scenario", field, "--commander", "Soye=jamin", "--seed", "tests")
    return tmp_path / "team"


def test_each_orders_only_his_own(team):
    assert status(team)["commanders"] == ["french", "Soye", "allied"]
    assert status(team)["waiting"] == ["french", "Soye"]
    assert "not yours" in send(team, "1/92 halt", exits=1)
    move(team, "Foy face 2", exits=1)
    assert status(team)["waiting"] == ["Soye"]
    move(team, "all face 10", who="soye")
    assert [unit(team, id)["facing"] for id in ("1/92", "2/92", "1/Léger", "8Cuir")] == [10, 10, 2, 12]


def test_the_result_does_not_depend_on_whose_orders_came_first(team, tmp_path):
    twin = shutil.copytree(team, tmp_path / "twin" / "team")
    blocks = [("french", "1/Léger move to 0810 then form line 1"), ("Soye", "2/92 move to 0810")]
    for folder, order in ((team, blocks), (twin, blocks[::-1])):
        for who, line in order:
            send(folder, line, who=who)
        pbem("adjudicate", folder)
    assert (team / "steps/0001/state.json").read_bytes() == (twin / "steps/0001/state.json").read_bytes()
    assert unit(team, "1/Léger")["at"] == "0810" != unit(team, "2/92")["at"]
    assert "lapses" in report(team, "Soye")


def test_teammates_fire_at_one_hex_merges(team):
    send(team, "1/Léger move to 0608 0607 then face 10", "1/Léger fire 0507")
    move(team, "1/92 move to 0508", "1/92 fire 0507", who="Soye")
    shots = [each for each in view(team)["events"] if each.get("occasion") == "offensive"]
    assert [each["units"] for each in shots] == [["1/Léger", "1/92"]]


def test_a_teammate_takes_over_from_one_who_resigns(team):
    send(team, "resign team", who="Soye")
    move(team, "pass")
    move(team, "pass", who="allied")
    assert status(team)["waiting"] == ["french"]
    move(team, "1/92 move 0511")
    pbem("verify", team)


def test_a_dispatch_reaches_only_whom_it_names(team):
    send(team, "pass", "dispatch Jamin: Hold the farm until four.")
    move(team, "pass", who="Soye")
    assert "Hold the farm" in report(team, "Soye")
    assert "Hold the farm" not in report(team, "allied")


@pytest.mark.parametrize(
    ("commander", "cause"),
    [
        ("umpire=Foy", "reserved"),
        ("Orders=Foy", "reserved"),
        ("../up=Foy", "cannot name"),
        ("allied=Foy", "named like a side"),
        ("Ney=Foi", "Did you mean Foy?"),
        ("Ney=Foy,Pack", "one side"),
    ],
)
def test_a_bad_command_starts_no_game(tmp_path, field, commander, cause):
    assert cause in pbem("new", tmp_path / "g", "--scenario", field, "--commander", commander, status=1)
    assert not (tmp_path / "g").exists()
