"""The story of a game: score and losses by turn, and the turns on which it hinged."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from msgspec import Struct

from pbem.engine.bulletin import Bulletin, Harm
from pbem.engine.events import Rewound
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.notation.text import printable
from pbem.reports.brief import toll
from pbem.reports.report import state_of_play

_TURNING_POINTS = 6
BySide = Mapping[str, int]


class Turn(Struct, frozen=True):
    turn: int
    """0 for the position before play."""
    name: str
    steps: list[int]
    score: BySide | None
    losses: BySide
    """Since the game began."""


class TurningPoint(Struct, frozen=True):
    turn: int
    name: str
    steps: list[int]
    why: str
    """Empty if only its events mark it out."""
    events: list[str]


class Summary(Struct, frozen=True):
    game: str
    scenario: str
    reader: str
    over: bool
    winner: str | None
    state: str
    """The result, or whose move it is."""
    sides: list[str]
    score_measure: str | None
    """What the score counts; None if there is none that the reader may know."""
    losses_measure: str
    turns: list[Turn]
    turning_points: list[TurningPoint]


class _Step(Struct, frozen=True):
    number: int
    turn: int
    """The turn in which it began."""
    name: str
    bulletin: Bulletin
    headlines: list[str]


def _steps(rules: AnyRules, views: Iterable[AnyView]) -> tuple[list[_Step], AnyView]:
    """The steps that still count, and the last view. Those that a rewind has undone are left out."""
    steps: list[_Step] = []
    before: AnyView | None = None
    for view in views:
        narrator, bulletin = rules.narrator(view), rules.bulletin(view)
        if rewound := next((event for event in view.events if isinstance(event, Rewound)), None):
            steps = [step for step in steps if step.number <= rewound.to]
        if not (rewound and steps):
            turn = (before or view).place.turn if view.seal.step else 0
            headlines = [printable(narrator.passage(event).text) for event in bulletin.headlines]
            name = printable(narrator.turn_name(turn)) if turn else "the start"
            steps.append(_Step(view.seal.step, turn, name, bulletin, headlines))
        before = view
    assert before
    return steps, before


def _leader(score: BySide | None) -> str:
    """The side that is ahead; empty if none is."""
    ranked = sorted(score or {}, key=lambda side: -(score or {})[side])
    return ranked[0] if score and score[ranked[0]] > score[ranked[1]] else ""


def _swing(before: Turn, after: Turn) -> int:
    """How far a turn has moved the gap between the scores."""
    if not (before.score and after.score):
        return 0
    first, second = (after.score[side] - before.score[side] for side in after.score)
    return abs(first - second)


def _toll(before: Turn, after: Turn) -> int:
    return max(sum(after.losses.values()) - sum(before.losses.values()), 0)


def _stands_out(figure: int, of_every_turn: Sequence[int]) -> bool:
    return figure > 0 and sum(other >= figure for other in of_every_turn) == 1


def _events(steps: Sequence[_Step], sides: Sequence[str]) -> Iterator[str]:
    yield from (headline for step in steps for headline in step.headlines)
    for side in sides:
        for harm in (Harm.LOST, Harm.ROUTED):
            tolls = (dict(toll([each for each in step.bulletin.casualties if each.side == side])) for step in steps)
            if names := [name for each in tolls for name in each.get(harm, ())]:
                yield printable(f"{side.capitalize()} {harm}: {', '.join(names)}.")


def _turning_points(turns: Sequence[Turn], runs: Sequence[Sequence[_Step]], final: Bulletin) -> list[TurningPoint]:
    """The turns that weigh most, by a change of the lead, the swing of the score, the losses and their headlines."""
    swings, tolls = ([measure(*pair) for pair in pairwise(turns)] for measure in (_swing, _toll))
    scored, lost = final.score.measure if final.score else "", final.losses.measure
    weighed, leader = [], _leader(turns[0].score)
    for turn, run, swing, toll_now in zip(turns[1:], runs[1:], swings, tolls, strict=True):
        reasons, events = [], list(_events(run, list(turn.losses)))
        if (ahead := _leader(turn.score)) and ahead != leader:
            reasons.append(f"the {ahead.capitalize()} side takes the lead in {scored}")
            leader = ahead
        if _stands_out(swing, swings):
            reasons.append(f"the widest swing of the score, by {swing}")
        if _stands_out(toll_now, tolls):
            reasons.append(f"the heaviest losses ({lost}: {toll_now})")
        weight = len(reasons) + swing / max(1, *swings) + toll_now / max(1, *tolls)
        if not reasons:
            reasons = [f"a swing of {swing} in {scored}"] if swing else [f"{lost}: {toll_now}"] if toll_now else []
        if swing and turn.score:
            totals = ", ".join(f"{side.capitalize()} {figure}" for side, figure in turn.score.items())
            events.append(f"{scored.capitalize()}: {totals}.")
        if weight or events:
            weighed.append((weight, TurningPoint(turn.turn, turn.name, turn.steps, "; ".join(reasons), events)))
    chosen = sorted(weighed, key=lambda each: -each[0])[:_TURNING_POINTS]
    return sorted((point for _, point in chosen), key=lambda point: point.steps)


def summary(rules: AnyRules, views: Iterable[AnyView]) -> Summary:
    """From one reader's views, oldest first."""
    steps, last = _steps(rules, views)
    runs = [list(run) for _, run in groupby(steps, lambda step: step.turn)]
    turns = []
    for run in runs:
        end = run[-1].bulletin
        numbers = [step.number for step in run]
        turns.append(
            Turn(run[0].turn, run[0].name, numbers, end.score.by_side if end.score else None, end.losses.by_side)
        )
    narrator, final = rules.narrator(last), steps[-1].bulletin
    return Summary(
        game=last.seal.game,
        scenario=printable(narrator.scenario_title()),
        reader=last.reader.name,
        over=last.outcome is not None,
        winner=last.outcome.winner if last.outcome else None,
        state=printable(state_of_play(rules, last, narrator)),
        sides=list(final.losses.by_side),
        score_measure=final.score.measure if final.score else None,
        losses_measure=final.losses.measure,
        turns=turns,
        turning_points=_turning_points(turns, runs, final),
    )
