"""Whole games between the computer players, checked after every step. `make soak` runs 200 of them.

Usage: python tests/soak.py GAMES [SCENARIO...]
The scenarios and both players take turns, with options drawn by lot. Name a scenario twice for twice the games.
"""

import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from random import Random

from pbem.engine.drafts import QUICK_STYLES
from pbem.engine.events import Dropped
from pbem.judge.autoplay import autoplay
from pbem.judge.new_game import new_game
from pbem.judge.scenarios.catalogue import built_in, find, rules_of

from support.commands import verify

MOST_STEPS = 1000


def happenings(event):
    """The kind of an event and, where it has one, the variety."""
    yield event.kind()
    for field in ("result", "gait", "occasion", "why", "fate", "cause"):
        if isinstance(getattr(event, field, None), str) and "/" not in getattr(event, field):
            yield f"{event.kind()}: {getattr(event, field)}"
    if event.kind() == "move" and getattr(event, "wing", None):
        yield "move: long line"
    if event.rule.startswith("premier-"):
        yield f"{event.kind()}: {event.rule}"
    if hasattr(event, "was") and hasattr(event, "order"):
        yield f"order: {event.was} to {event.order}"


def play(folder, scenario, style, seed, options=None):
    """Play one game to its end and verify it. Returns the winner, and a count of what happened."""
    game, seen = new_game(folder / "soak", scenario, seed=seed, options=options), Counter()
    for number in autoplay(game, style=style):
        assert number < MOST_STEPS, "the game does not end"
        step = game.last
        import_module(f"support.invariants.{game.rules.name.replace('-', '_')}").hold(step.state)
        assert game.rules.position_faults(step.state.position) == []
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
    kinds = [(scenario, style) for scenario in scenarios for style in QUICK_STYLES]
    jobs = []
    for number in range(games):
        scenario, style = kinds[number % len(kinds)]
        bits = Random(number).getrandbits(32)
        options = {option.name: bool(bits >> bit & 1) for bit, option in enumerate(rules_of(find(scenario)).options)}
        jobs.append((scenario, style, f"soak-{number}", options))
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
