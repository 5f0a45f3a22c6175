"""A game as one page that steps through it move by move, with map and log."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec
from msgspec import Struct

from pbem.engine.prose import Passage
from pbem.engine.ruleset import AnyRules
from pbem.engine.scene import Arrow, Deed, Scene, Trace
from pbem.engine.seats import PUBLIC, UMPIRE
from pbem.engine.views import AnyView
from pbem.notation.text import printable
from pbem.reports.drawing.page import draw_legend
from pbem.reports.drawing.sprites import Shelf, Sprites
from pbem.reports.drawing.svg import elements, style_sheet
from pbem.reports.frames import stacks
from pbem.reports.happenings import Told, episodes, story_of
from pbem.reports.html import page_part, rendered
from pbem.reports.palette import ALARM, livery
from pbem.reports.report import state_of_play
from pbem.reports.tabletop import Tabletop

_EYES = {PUBLIC.name: "As all knew it", UMPIRE.name: "As it really stood"}
_DEEDS = list(Deed)


class _Move(Struct, array_like=True):
    """One episode of a step. Its numbers are those of things that the page keeps once."""

    heading: int
    lines: list[int]
    arrows: list[int]
    places: list[int]
    """Where it happens."""
    changes: list[int]
    """Pairs of a place and the stack that is now there, or -1 for none."""


class _Step(Struct):
    number: int
    backdrop: list[int]
    battles: tuple[int, int, list[int]] | None
    moves: list[_Move]
    """The last shows the position that the step leaves."""


class _Reel:
    """All that the page shows. Whatever recurs from move to move, or from reader to reader, is kept once."""

    def __init__(self, rules: AnyRules, first: Scene) -> None:
        self._rules, self._first, self._sprites = rules, first, Sprites(first)
        self._places = {name: number for number, name in enumerate(self._sprites.centres)}
        self._words: Shelf[str] = Shelf()
        self._lines: Shelf[tuple[int, ...]] = Shelf()
        self._arrows: Shelf[Arrow] = Shelf()

    def _line(self, passage: Passage) -> int:
        words = (passage.quoted, passage.text, *passage.details)
        return self._lines((int(passage.consequence), *map(self._words, words)))

    def _changes(self, table: Tabletop) -> list[int]:
        pairs = ((self._places[at], self._sprites.stack(s) if s else -1) for at, s in table.changes().items())
        return [number for pair in pairs for number in pair]

    def _moves(self, view: AnyView, story: Iterable[Told], scene: Scene, table: Tabletop) -> Iterator[_Move]:
        traces: dict[int, list[Trace]] = {}
        for trace in scene.traces:
            traces.setdefault(id(view.events[trace.event]), []).append(trace)
        runs = episodes(story)
        casts = [[unit for told in run for unit in told.event.involves()] for run in runs]
        last_of = {unit: number for number, cast in enumerate(casts) for unit in cast}
        for number, (run, cast) in enumerate(zip(runs, casts, strict=True)):
            arrows = [table.play(trace) for told in run for trace in traces.get(id(told.event), ())]
            places = [at for arrow in arrows for at in (arrow.path[0], arrow.path[-1])]
            places = places or [at for at in map(table.place_of, cast) if at]
            table.settle(unit for unit in cast if last_of[unit] == number)
            yield _Move(
                self._words(run[0].heading),
                [self._line(told.passage) for told in run],
                [self._arrows(arrow) for arrow in arrows if arrow.path[1:]],
                [self._places[at] for at in dict.fromkeys(places)],
                self._changes(table),
            )

    def step(self, view: AnyView, table: Tabletop) -> _Step:
        """A step as one reader saw it. His `table` is left as the step leaves it."""
        narrator, scene = self._rules.narrator(view), self._rules.scene(view)
        table.aim_at(scene)
        moves = list(self._moves(view, story_of(view, narrator), scene, table))
        table.lay_out(stacks(scene), scene.counters)
        lines = [self._rules.bulletin(view).standing, state_of_play(self._rules, view, narrator)]
        moves.append(
            _Move(self._words(""), [self._line(Passage(line)) for line in lines], [], [], self._changes(table))
        )
        return _Step(view.seal.step, self._sprites.backdrop(scene), self._sprites.battle_boards(scene), moves)

    def data(self, stories: Sequence[Sequence[_Step]]) -> dict[str, object]:
        sprites, sides = self._sprites, list(self._first.sides)
        return {
            "stories": stories,
            "size": sprites.size,
            "places": [(name, *centre) for name, centre in sprites.centres.items()],
            "colours": [*(livery(side, sides).colour for side in sides), ALARM],
            "arrows": [
                (_DEEDS.index(each.deed), sides.index(each.side), *map(self._places.__getitem__, each.path))
                for each in self._arrows.all()
            ],
            "words": [printable(words) for words in self._words.all()],
            "lines": self._lines.all(),
            "labels": sprites.labels.all(),
            "stacks": sprites.stacks,
            "shapes": [elements([shape]) for shape in sprites.shapes.all()],
            "backdrops": sprites.backdrops.all(),
        }


def replay_page(rules: AnyRules, title: str, steps: Iterable[Sequence[AnyView]]) -> str:
    """The page, from the views of each step in turn: one for each reader, and always in the same order."""
    steps = iter(steps)
    views = next(steps)
    first = rules.scene(views[0])
    reel, tables = _Reel(rules, first), [Tabletop() for _ in views]
    stories = [[reel.step(view, table)] for view, table in zip(views, tables, strict=True)]
    for views in steps:
        for story, view, table in zip(stories, views, tables, strict=True):
            story.append(reel.step(view, table))
    legend = draw_legend(rules.scene(views[0]), first)
    # Within a script element only "</" and "<!" mean anything to HTML, and JSON may spell them otherwise.
    game = msgspec.json.encode(reel.data(stories)).decode().replace("</", "<\\/").replace("<!", "\\u003c!")
    return rendered(
        "replay.html",
        title=title,
        readers=[_EYES.get(view.reader.name, f"As {view.reader.name} saw it") for view in views],
        style=style_sheet() + page_part("replay.css"),
        script=page_part("replay.js"),
        legend=legend,
        legend_shapes="".join(map(elements, legend.groups)),
        game=game,
    )
