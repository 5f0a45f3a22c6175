"""Small scenarios for the fuzz tests to change, and playing a step of one."""

from functools import cache
from pathlib import Path

import tomli_w

from pbem.engine.check import check
from pbem.engine.dice import LoadedDice
from pbem.engine.documents.tables import merged
from pbem.engine.documents.toml import packaged
from pbem.engine.drafts import draft
from pbem.engine.seats import UMPIRE
from pbem.engine.step import awaited, run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.errors import PbemError
from pbem.judge.scenarios.catalogue import find
from pbem.judge.scenarios.scenario_file import ScenarioFile
from pbem.notation.blocks import statements
from pbem.reports.drawing.svg import as_svg
from pbem.reports.frames import Wish
from pbem.reports.maps import map_drawing
from pbem.reports.report import report_text

from support.own_scenarios import SMALLEST

WORDS = ["", " ", "-", "0", "1/2", "1/0", "1:0", "0101", "0101..0303", "0101-0102", "A1", "north", "french", "leader"]
WORDS += ["Jan-92", "3.0", "TRUE", "é\n", "all", "a: b", "#", '"']


@cache
def small(name):
    """A built-in scenario with its tables written out, and a few units of each side."""
    document = find(SMALLEST[name])
    units = list(document["units"].items())
    document["units"] = dict(units[:3] + units[len(units) // 2 :][:3] + units[-2:])
    document.pop("ready", None)
    for key in ("wing_leader", "flank_leader"):
        document.get("setup", {}).pop(key, None)
    standard = packaged(f"pbem.rules.{name.replace('-', '_')}", "tables.toml")
    return document | {"tables": merged(standard, document.get("tables", {}))}


def toml_of(document):
    return tomli_w.dumps(document).encode()


@cache
def opened_small(name):
    return ScenarioFile(small(name))


def play_a_step(opened, state, style="purposeful"):
    """Start, report, draw, and play a step with the computer's orders."""
    game = opened.rules
    views = {seat.name: view_of(game, state, (), {}, seat, Seal()) for seat in state.seats}
    assert all(report_text(game, view) for view in views.values())
    assert "<svg" in as_svg(
        map_drawing(game, view_of(game, state, (), {}, UMPIRE, Seal()), Wish(action=True, radius=1))
    )
    sheets = {}
    for name in awaited(game, state):
        checked = check(game, views[name], list(statements("\n".join(draft(game, views[name], style)))))
        assert checked.sound
        sheets[name] = checked.sheet()
    assert sheets
    after, events = run_step(game, state, sheets, LoadedDice({}, 3))
    assert report_text(game, view_of(game, after, events, sheets, UMPIRE, Seal(step=1)))


def is_played(data, source="mine.toml", style="purposeful"):
    try:
        opened = ScenarioFile.of(data, source)
        state = opened.opening()
    except PbemError as error:
        assert source in error.message
        assert all(detail.startswith(str(Path(source).with_suffix(""))) for detail in error.details[:100])
        return False
    play_a_step(opened, state, style)
    return True
