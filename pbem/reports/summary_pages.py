"""The story of a game as text, and as a page."""

from collections.abc import Iterator, Sequence

from pbem.engine.prose import Part, Passage, Section, Table, Verbatim, from_to
from pbem.reports.layout import as_text
from pbem.reports.summary import BySide, Summary

_BAR = 26
Series = tuple[str, list[tuple[int, BySide]]]
"""A chart's title, and its figures by turn."""


def _series(story: Summary) -> Iterator[Series]:
    if story.score_measure:
        yield f"Score ({story.score_measure})", [(turn.turn, turn.score) for turn in story.turns if turn.score]
    yield f"Losses so far ({story.losses_measure})", [(turn.turn, turn.losses) for turn in story.turns]


def _opening(story: Summary) -> Section:
    return Section(
        f"{story.game}: the story {'of the game' if story.over else 'so far'}", [f"{story.scenario}. {story.state}"]
    )


def _turning_points(story: Summary) -> Section:
    parts: list[Part] = []
    for point in story.turning_points:
        steps = f"step{'s' if point.steps[1:] else ''} {from_to(point.steps)}"
        when = f"{point.name[:1].upper()}{point.name[1:]} ({steps})"
        parts.append(Passage(f"{when}: {point.why}." if point.why else f"{when}.", point.events))
    return Section("Turning points", parts or ["There has been none."])


def _table(story: Summary) -> Section:
    def pair(figures: BySide | None) -> str:
        return " - ".join(str(figures[side]) for side in story.sides) if figures else "hidden"

    scored = story.score_measure is not None
    rows = [
        (str(turn.turn or "start"), from_to(turn.steps), *([pair(turn.score)] if scored else []), pair(turn.losses))
        for turn in story.turns
    ]
    measures = (measure.capitalize() for measure in (story.score_measure, story.losses_measure) if measure)
    order = f"Each pair is {' - '.join(side.capitalize() for side in story.sides)}, at the end of the turn."
    return Section("Turn by turn", [order, Table(("Turn", "Steps", *measures), rows)])


def _bars(series: Series, sides: Sequence[str]) -> Section:
    """A chart in which the two sides' bars stand back to back."""
    title, rows = series
    most = max(1, *(figure for _, figures in rows for figure in figures.values()))
    west, east = sides
    lines = [f"Turn  {west.capitalize()[:_BAR]:>{_BAR + 5}} | {east.capitalize()[:_BAR]}"]
    for turn, figures in rows:
        left, right = ("#" * -(-figures[side] * _BAR // most) for side in sides)
        lines.append(
            f"{turn:>4}  {f'{figures[west]} {left}'.strip():>{_BAR + 5}} | {f'{right} {figures[east]}'.strip()}"
        )
    return Section(title, [Verbatim(lines)])


def summary_text(story: Summary) -> str:
    charts = (_bars(series, story.sides) for series in _series(story))
    return as_text([_opening(story), _turning_points(story), _table(story), *charts])


def summary_html(story: Summary) -> str:
    from pbem.reports.drawing.charts import chart
    from pbem.reports.drawing.svg import elements, style_sheet
    from pbem.reports.html import page_part, rendered

    marked = [point.turn for point in story.turning_points]
    drawings = [chart(title, rows, story.sides, marked) for title, rows in _series(story)]
    return rendered(
        "summary.html",
        opening=_opening(story),
        charts=[(drawing, "".join(map(elements, drawing.groups))) for drawing in drawings],
        sections=[_turning_points(story), _table(story)],
        style=style_sheet() + page_part("summary.css"),
    )
