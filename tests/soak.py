"""Whole games between the computer players, checked after every step. `make soak` runs 200 of them.

Usage: python tests/soak.py GAMES [SCENARIO...]
"""

import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from helpers import verify
from invariants import INVARIANTS

from pbem.engine.drafting import STYLES
from pbem.engine.events import Dropped
from pbem.judge.autoplay import autoplay
from pbem.judge.scenarios import built_in
from pbem.judge.starting import new_game

MOST_STEPS = 1000


def happenings(event):
    """The kind of an event and, where it has one, the variety."""
    yield event.kind()
    for field in ("result", "gait", "occasion", "why", "fate", "cause"):
        if hasattr(event, field) and "/" not in getattr(event, field):
            yield f"{event.kind()}: {getattr(event, field)}"
    if event.kind() == "order":
        yield f"order: {event.was} to {event.order}"
    if event.kind() == "move" and event.charging:
        yield "move: charge"


def play(folder, scenario, style, seed):
    """Play one game to its end and verify it. Returns the winner, and a count of what happened."""
    game, seen = new_game(folder / "soak", scenario, seed=seed), Counter()
    for number in autoplay(game, style=style):
        assert number < MOST_STEPS, "the game does not end"
        step = game.last
        INVARIANTS[game.rules.name](step.state)
        assert game.rules.faults(step.state.position) == []
        assert not any(isinstance(event, Dropped) for event in step.events)
        seen.update(name for event in step.events for name in happenings(event))
        for commander in step.snapshot.commanders:
            assert max(map(len, game.report(game.view(commander)).splitlines())) <= 72 or game.view(commander).carried
    assert game.last.state.outcome, "a dead end: nobody is awaited, and the game is not over"
    assert verify(game).steps == game.number + 1
    return game.last.state.outcome.winner or "draw", seen


def _one(job):
    with tempfile.TemporaryDirectory() as folder:
        try:
            return play(Path(folder), *job)
        except Exception as error:
            raise RuntimeError(f"scenario, style and seed: {job}") from error


def main(games, scenarios):
    kinds = [(scenario, style) for scenario in scenarios for style in STYLES]
    jobs = [(*kinds[number % len(kinds)], f"soak-{number}") for number in range(games)]
    winners, seen, began = {kind: Counter() for kind in kinds}, Counter(), time.monotonic()
    with ProcessPoolExecutor() as pool:
        for job, (winner, events) in zip(jobs, pool.map(_one, jobs), strict=True):
            winners[job[:2]][winner] += 1
            seen += events
    print("\n".join(f"{count:9} {name}" for name, count in sorted(seen.items())))
    print("\n".join(f"{scenario}, {style}: {dict(sorted(won.items()))}" for (scenario, style), won in winners.items()))
    print(f"{games} games ended and verified in {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:] or list(built_in()))
