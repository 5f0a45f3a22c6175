"""The amendments that every rule set on hexes shares."""

import pytest

from pbem import rules as rule_sets
from pbem.engine.setup import opening_state
from pbem.errors import PbemError

ON_HEXES = [name for name in rule_sets.NAMES if rule_sets.load(name).on_hexes]


def with_a_reserve(name):
    """A formation of which one unit is on the map and two are to come in turn 3, as is a unit outside it."""
    to_come = {"side": "french", "arrives": 3, "entry": "0105"}
    units = {
        "here": {"side": "french", "command": "Reserve", "at": "0505"},
        "first": to_come | {"command": "Reserve"},
        "second": to_come | {"command": "Reserve"},
        "other": to_come,
    }
    rules = rule_sets.load(name)
    return rules, opening_state(rules, {"map": {"size": [9, 9]}, "units": units}).position


@pytest.mark.parametrize("formation", ["Reserve", "reserve", "french:Reserve"])
@pytest.mark.parametrize("name", ON_HEXES)
def test_a_formations_arrival_is_that_of_its_units_that_are_yet_to_come(name, formation):
    rules, position = with_a_reserve(name)
    changes = rules.amend(position, "arrival", formation, {"turn": "5", "entry": "0106"})
    waiting = {unit.id: (unit.arrives, unit.entry) for unit in position.units if unit.expected}
    assert waiting == {"first": (5, "0106"), "second": (5, "0106"), "other": (3, "0105")}
    assert {change.subject for change in changes} == {"french first", "french second"}
    assert rules.position_faults(position) == []


@pytest.mark.parametrize("name", ON_HEXES)
def test_one_unit_of_a_formation_may_arrive_apart(name):
    rules, position = with_a_reserve(name)
    rules.amend(position, "arrival", "second", {"turn": "4"})
    assert {unit.id: unit.arrives for unit in position.units if unit.expected} == {"first": 3, "second": 4, "other": 3}


@pytest.mark.parametrize(
    ("subject", "values", "told"),
    [
        ("here", {"turn": "4"}, "here is not waiting to arrive"),
        ("Reserves", {"turn": "4"}, 'There is no unit "Reserves"'),
        ("Reserve", {"at": "0101"}, "cannot be amended so"),
        ("Reserve", {}, "Nothing to change"),
        ("", {"turn": "4"}, "Name what to amend"),
    ],
)
@pytest.mark.parametrize("name", ON_HEXES)
def test_an_arrival_that_makes_no_sense_is_refused(name, subject, values, told):
    rules, position = with_a_reserve(name)
    with pytest.raises(PbemError, match=told):
        rules.amend(position, "arrival", subject, values)
