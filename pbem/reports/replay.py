"""A game as one page that steps through it, with map and log."""

from collections.abc import Iterable, Mapping

from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import PUBLIC, UMPIRE
from pbem.engine.views import AnyView
from pbem.reports.drawing.shapes import Group
from pbem.reports.frames import Wish
from pbem.reports.happenings import happenings
from pbem.reports.html import rendered
from pbem.reports.maps import map_drawing
from pbem.reports.report import state_of_play

_EYES = {PUBLIC.name: "As all knew it", UMPIRE.name: "As it really stood"}


def replay_page(rules: AnyRules, title: str, stories: Mapping[str, Iterable[AnyView]]) -> str:
    """The page, from each reader's views since step 0. Shapes and logs that recur are stored once."""
    from pbem.reports.drawing.svg import elements, style_sheet

    groups: dict[Group, int] = {}
    logs: dict[str, int] = {}

    def step(view: AnyView) -> dict[str, object]:
        narrator, drawing = rules.narrator(view), map_drawing(rules, view, Wish())
        story = [*happenings(view, narrator), state_of_play(rules, view, narrator)]
        return {
            "size": [drawing.width, drawing.height],
            "groups": [groups.setdefault(group, len(groups)) for group in drawing.groups],
            "log": logs.setdefault(rendered("log.html", story=story), len(logs)),
        }

    steps = [[step(view) for view in views] for views in stories.values()]
    return rendered(
        "replay.html",
        title=title,
        readers=[_EYES.get(name, f"As {name} saw it") for name in stories],
        map_style=style_sheet(),
        game={"steps": steps, "groups": [elements(group) for group in groups], "logs": list(logs)},
    )
