"""The built-in scenarios: version 1 of each opens as it was released, and the list gives their length and balance."""

import json
from hashlib import sha256

import pytest

from pbem.engine.canonical import encode
from pbem.judge.scenarios.catalogue import built_in
from pbem.judge.scenarios.playtests import Playtest, playtests
from pbem.judge.scenarios.scenario_file import ScenarioFile

from support.commands import pbem
from support.turns import flat

RELEASED = {
    "borodino": "d30a2527d23565ae",
    "borodino-grand": "52372d339a28a7f1",
    "gemioncourt": "16d557434c0f7298",
    "great-redoubt": "6a59f29bd13be346",
    "jena-auerstedt": "250dd3ce147cb6ab",
    "quatre-bras": "783efc27b3435b74",
    "raevsky": "417a3fae4ed89530",
    "shevardino": "22023e5d391a87ee",
    "waterloo-1815": "d11cf770f1d9dadc",
}
"""Digests of the `state` that release d7f5df9 writes at step 0."""


@pytest.mark.parametrize("name", RELEASED)
def test_under_version_1_it_opens_as_it_was_released(name):
    state = json.loads(encode(ScenarioFile.named(name, 1).opening()))
    assert sha256(json.dumps(state, sort_keys=True).encode()).hexdigest().startswith(RELEASED[name])


@pytest.mark.parametrize("name", built_in())
def test_its_playtest_has_its_sides_and_its_turns(name):
    file, tested = ScenarioFile.named(name), playtests()[name]
    opening = file.opening()
    assert list(tested.wins) == list(file.rules.sides_of(opening.position))
    assert tested.turns == file.rules.write_scenario(opening.position, opening.place)["turns"]


def test_a_playtest_in_words():
    assert Playtest(turns=24, lasts=15, wins={"french": 9, "allied": 8}, draws=3).lines(units=48) == [
        "Length: 24 turns, with 48 units; half of all games are over by turn 15.",
        "Balance: French 9, Allied 8 and 3 drawn, in 20 games between computers.",
    ]


def test_the_list_gives_every_length_and_balance():
    listed = flat(pbem("scenarios"))
    assert listed.count("Length: ") == listed.count("Balance: ") == len(built_in())
    assert "Length: 8 turns, with 16 units" in listed
