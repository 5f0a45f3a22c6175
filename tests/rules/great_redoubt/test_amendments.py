"""Neither an amendment nor a scenario leaves The Great Redoubt in a position that its rules forbid."""

import pytest

from pbem.errors import PbemError
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.rules.great_redoubt.ruleset import RULES


def position(**more):
    units = {"open": {"at": "0505", "formation": "line"}, "wooded": {"at": "0303"}, **more}
    spec = {"terrain": {"woods": ["0303", "0304"]}}
    return (
        ScenarioFile({"rules": "great-redoubt", "map": spec, "units": units})
        .opening(commands={}, of_game=False)
        .position
    )


@pytest.mark.parametrize(
    ("what", "name", "values", "unit", "formation"),
    [
        ("unit", "open", {"at": "0304"}, "open", "all-around"),
        ("unit", "wooded", {"at": "0606"}, "wooded", "column"),
        ("hex", "0505", {"terrain": "village"}, "open", "all-around"),
        ("hex", "0303", {"terrain": "clear"}, "wooded", "column"),
    ],
)
def test_a_brigade_takes_the_formation_of_its_amended_ground(what, name, values, unit, formation):
    field = position()
    changes = RULES.amend(field, what, name, values)
    assert {each.id: each.formation for each in field.units}[unit] == formation
    assert [change.new for change in changes if change.field == "formation"] == [formation]


def test_the_arrival_of_a_unit_on_the_map_cannot_be_changed():
    with pytest.raises(PbemError, match="open is not waiting to arrive"):
        RULES.amend(position(), "arrival", "open", {"turn": "3"})


@pytest.mark.parametrize("key", ["follows", "wing"])
def test_nobody_follows_the_enemy_or_is_in_his_wing(key):
    with pytest.raises(PbemError) as raised:
        position(chief={"arm": "leader", "at": "0505", key: "foe"}, foe={"side": "russian", "entry": "0101"})
    assert any("units.chief" in fault and "no unit of its side" in fault for fault in raised.value.details)
