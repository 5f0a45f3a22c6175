"""Each refusal and each consequence of combat names its true cause, and no secret."""

import tomllib

import pytest

from pbem.engine.check import check
from pbem.engine.setup import opening_state
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.notation.blocks import statements
from pbem.reports.happenings import happenings
from pbem.rules.great_redoubt.ruleset import RULES, GreatRedoubt

from support.redoubt import Table

GROUND = """
rules = "great-redoubt"
map.size = [25, 26]
map.terrain.woods = ["0913"]
map.heights.1 = ["1113"]
map.hexsides.river = ["2526-2525", "2526-2425", "2526-2426"]

[units]
Foot = { side = "french", at = "0613", march = { goals = ["0620"] } }
Spare = { side = "french", at = "0616" }
Horse = { side = "french", arm = "cavalry", at = "0525" }
A = { side = "french", arm = "artillery", at = "0515" }
B = { side = "french", arm = "artillery", at = "0915" }
C = { side = "french", arm = "artillery", at = "1115" }
X = { side = "russian", at = "0511", facing = 6 }
Y = { side = "russian", at = "0911" }
Z = { side = "russian", at = "1111" }
Tolly = { side = "russian", arm = "leader", at = "0415" }
"""


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("Foot move 0514\nA fire X", "blocked by Foot, which moves to 0514 this turn"),
        ("B fire Y", "blocked by the woods at 0913"),
        ("C fire Z", "blocked by higher ground at 1113"),
        ("A fire Tolly", "but only Tolly, a leader"),
        ("Foot move 0612 0512 0411", "must stop at 0512, in the zone of X"),
        ("Foot move 0615\nSpare move 0615", "since Foot moves there first"),
        ("Foot move to 0626", "the ground alone costs at least 13, and it has 4"),
        ("Foot move to 2526", "the river lies between"),
        ("Horse charge X", "the ground alone costs at least 13, and it has 7"),
        ("Spare move 0617 then fire X", "Spare (by then at 0617)"),
    ],
)
def test_a_refusal_names_what_is_in_the_way(version, lines, words):
    rules = GreatRedoubt(version)
    state = opening_state(rules, tomllib.loads(GROUND))
    view = view_of(rules, state, (), {}, state.seats[0], Seal(rules_version=version))
    *_, last = check(rules, view, list(statements(lines))).entries
    assert words in last.refusal.reason


def log_of(table, who, unit):
    view = table.view(who)
    parts = happenings(view, RULES.narrator(view), lambda event: unit in event.involves())
    return [part.text for part in parts if not isinstance(part, str)]


def test_a_units_log_gives_the_cause_of_each_hit_check_and_retreat():
    """Friant's 7 factors and a 1 are one hit. Vorontsov needs his 8 and Bagration's 1, and fails by 2."""
    table = Table().step({"morale": [5, 6]}, Davout="Friant fire Vorontsov")
    _, hit, checked, retired = log_of(table, "Bagration", "Vorontsov")[-4:]
    assert hit == "Vorontsov takes 1 hit under the fire of French Friant; its morale is 8."
    assert "needing 9 or less (morale 8, leader +1), and fails by 2" in checked
    assert "having failed its check under the fire of French Friant" in retired
    assert "with the last troops to leave 1406" in log_of(table, "Bagration", "Gen-Bagration")[-1]
    assert "needing" not in table.report("Davout") and "fails by" not in table.report("Davout")


def test_the_enemy_cannot_tell_whether_a_loser_also_failed_his_check():
    """Two hits leave Vorontsov needing 8. He retires one hex whether he rolls 2 or 9."""
    passed, failed = (Table().step({"morale": roll}, Davout="Friant assault Vorontsov") for roll in ([1, 1], [4, 5]))
    assert "having lost the melee for 1406" in passed.report("Davout")
    assert passed.report("Davout") == failed.report("Davout")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Foot march to 0511", "It is in contact with X."),
        ("Horse march to 2526", "since no ford or bridge leads to 2526."),
    ],
)
def test_the_end_of_a_march_names_what_stopped_it(line, words):
    state = opening_state(RULES, tomllib.loads(GROUND))
    view = view_of(RULES, state, (), {}, state.seats[0], Seal(rules_version=RULES.version))
    (entry,) = check(RULES, view, list(statements(line))).entries
    assert entry.notes[0].endswith(words)
