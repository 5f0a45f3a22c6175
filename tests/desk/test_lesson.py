"""The lesson in a welcome, and the hint for a missing verb, teach only the verbs that the game has."""

import re

import pytest
from msgspec.structs import replace

from pbem.desk.outgoing.wording import lesson
from pbem.engine.check import check
from pbem.judge.settings.reader import read_settings
from pbem.judge.simulation import SimulatedGame
from pbem.notation.blocks import statements
from pbem.reports.layout import as_text

from support.turns import flat


def verbs_in(text):
    return set(re.search(r"The verbs: (.*?)\.", flat(text))[1].split(", "))


@pytest.mark.parametrize(
    ("scenario", "option", "verbs"),
    [
        ("gemioncourt", "premier", {"extend", "close", "drag", "force"}),
        ("shevardino", "charges", {"charge"}),
        ("raevsky", "free-setup", {"place"}),
    ],
)
def test_an_options_verbs_are_taught_only_in_a_game_that_has_it(tmp_path, scenario, option, verbs):
    def taught(is_on):
        game = SimulatedGame.of(scenario, "verbs", options={option: is_on})
        view = replace(game.view(game.awaited[0]), awaited=[])  # so that the lesson drafts no examples
        (entry,) = check(game.rules, game.view(game.awaited[0]), list(statements("all"))).entries
        listed = verbs_in(as_text([lesson(game.rules, view, read_settings(tmp_path))]))
        assert verbs_in(entry.refusal.mend) == listed
        return listed

    assert taught(True) - taught(False) == verbs
