"""What receipts and reports say of firing at will, of safe marches, and of units that are shut in."""

import pytest

from pbem.api import Game
from pbem.board.hexes import Grid
from pbem.judge.cases.runner import run_case_file

from support.commands import pbem
from support.paths import TESTS
from support.post import DAY, HOUR, collect, configure, text
from support.post import settable_clock as settable_clock
from support.turns import flat

FIELD = """
rules = "{rules}"
map.size = [31, 26]

[units]
Battery = {{ side = "french", arm = "artillery", at = "0514" }}
Train = {{ side = "french", arm = "artillery", at = "1520", formation = "limbered" }}
Ney = {{ side = "french", arm = "leader", at = "1521" }}
Foot = {{ side = "french", at = "1521" }}
Foe = {{ side = "{enemy}", at = "0510", facing = 6 }}
{more}
"""
ENEMIES = {"la-bataille": "allied", "great-redoubt": "russian"}
SILENT = "Battery (which could fire at 0510) will stay silent"


@pytest.fixture(params=ENEMIES)
def new_game(request, tmp_path):
    def begin(more=""):
        enemy = ENEMIES[request.param]
        scenario = tmp_path / "field.toml"
        scenario.write_text(FIELD.format(rules=request.param, enemy=enemy, more=more.replace("ENEMY", enemy)), "utf-8")
        return Game.new(tmp_path / "g", scenario=scenario, seed="tests")

    return begin


def block(game, lines, who="french"):
    return f"orders g {who} step {game.step + 1}\n{lines}\nend\n"


def receipt(game, lines):
    checked = game.check(block(game, lines))
    assert checked.sound, checked.text
    return flat(checked.text)


def test_the_receipt_warns_of_guns_that_have_a_target_and_no_order(new_game):
    game = new_game()
    assert SILENT in receipt(game, "pass")
    for lines in ("Battery fire", "Battery limber", "standing Battery hold fire\npass", "pause before offensive-fire"):
        assert "silent" not in receipt(game, lines)


def test_fire_at_will_is_foreseen_in_the_block_that_orders_it(new_game):
    told = receipt(new_game(), "standing Battery fire at-will\npass")
    assert "At will: Fire on Foe at 0510" in told and "silent" not in told


def test_the_receipt_says_that_fire_always_is_defensive_only(new_game):
    told = receipt(new_game(), "standing Battery fire always\npass")
    assert "defensive only" in told and SILENT in told


def test_the_reminder_warns_of_guns_that_would_stay_silent(new_game, tmp_path, time):
    new_game()
    folder = tmp_path / "g"
    configure(folder, {"french": "ney@example.org"}, {"length": "3 days", "reminder": "1 day"})
    for wait in (0, 0, 2 * DAY + HOUR):
        time.passes(wait)
        pbem("mail", folder)
        messages = collect(folder)
    (reminder,) = messages
    assert SILENT in flat(text(reminder))


@pytest.mark.parametrize(
    ("line", "advised"),
    [
        ("Train march to 0812", True),
        ("Ney march to 0812", True),
        ("Train march to 0812 safely", False),
        ("Train march to 2024", False),
        ("Foot march to 0812", False),
        ("Ney, Foot march to 0812", False),
    ],
)
def test_safely_is_suggested_for_guns_or_a_lone_leader_that_near_the_enemy(new_game, line, advised):
    assert ('Add "safely"' in receipt(new_game(), line)) == advised


@pytest.mark.parametrize("words", ["safely to 0812 in column", "to 0812 safely in column", "to 0812 in column safely"])
def test_safely_may_stand_anywhere_in_a_march(new_game, words):
    assert "Foot march to 0812 in column safely" in receipt(new_game(), f"Foot march {words}")


def test_a_safe_march_goes_round_behind_a_battery_and_arrives(new_game):
    """The battery at 1412 faces south, down the straight way. It reaches 12 hexes in one game, and 6 in the other."""
    guns = 'Guns = { side = "ENEMY", arm = "artillery", at = "1412", facing = 6 }'
    game = new_game(f'{guns}\nScout = {{ side = "french", arm = "leader", at = "1426" }}')
    game.submit(block(game, "Scout march to 1402 safely"))
    visited = []
    while visited[-1:] != ["1402"]:
        assert game.step < 20
        game.adjudicate()
        events = game.view("french")["events"]
        visited += [name for e in events if e["kind"] == "move" and e["unit"] == "Scout" for name in e["path"]]
        game.submit(block(game, "pass", game.waiting[0]))
    reach = {"la-bataille": 12, "great-redoubt": 6}[game.view("french")["rules"]]
    assert min(Grid(31, 26).distance("1412", name) for name in visited if name[2:] > "12") == reach + 1


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("la-bataille/rout-surrounded", "foe surrenders, being shut in by French ring5, French ring4, French ring1,"),
        ("la-bataille/rout-shut-in-by-zones", "mob surrenders, being shut in by the zones of Allied e5,"),
        ("la-bataille/rout-between-enemies-in-version-1", "having no path that never goes nearer the nearest enemy"),
        ("great-redoubt/retreat-path-no-way", "shut in by French a; and by ground that bars the way to 0405, 0406,"),
        ("great-redoubt/rout-off-the-map", "mob retreats off the map, and is lost"),
    ],
)
def test_the_report_says_why_a_retreat_failed(case, words):
    assert words in flat(run_case_file(TESTS / "cases" / f"{case}.toml").report)
