"""Whole commands in new processes, held against the yardstick or the first release."""

import json
import shutil
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median

from measuring import PBEM, Cost, Figures, against, cold, warm
from shared import MID_BATTLE, RELEASE, copy_of, mid_battle, release, yardstick

from pbem.judge.autoplay import autoplay, drafted
from pbem.judge.game import Game
from pbem.judge.new_game import new_game

_QUICK_RUNS, _SLOW_RUNS = 5, 2
_MATCHES = {"quatre-bras": 1, "great-redoubt": 1, "borodino": 3, "jena-auerstedt": 3, "waterloo-1815": 3}
"""A scenario of each rule set, with how many games are played. Several short ones share the cost of starting up."""


def _beside_yardstick(run: Callable[[], Cost], runs: int, most: float, megabytes: int = 0) -> Figures:
    """Time a command and the yardstick by turns, so that a busy spell falls on both alike."""
    ours, theirs = zip(*((run(), yardstick()) for _ in range(runs)), strict=True)
    mine, other = median(cost.seconds for cost in ours), median(theirs)
    yield f"  {mine:.3f} s; diplomacy: {other:.3f} s; ratio {mine / other:.2f} ({against(most, mine <= most * other)})"
    if megabytes:
        memory = max(cost.megabytes for cost in ours)
        yield f"  {memory:.0f} MB ({against(megabytes, memory < megabytes)})"


def adjudicate(folder: Path) -> Figures:
    root, orders = mid_battle("quatre-bras", folder), folder / "orders.txt"

    def run() -> Cost:
        return cold(PBEM, "adjudicate", copy_of(root, folder), orders)

    for side in ("french", "allied"):
        orders.write_text(drafted(Game(root), side), encoding="utf-8")
        run()  # which compiles what it imports
        yield f"quatre-bras, {side} turn {Game(root).last.state.place.turn}"
        yield from _beside_yardstick(run, _QUICK_RUNS, 0.45, megabytes=100)
        warm("adjudicate", root, orders)


def verify(folder: Path) -> Figures:
    game = new_game(folder / "played", "borodino", seed="bench")
    shutil.copytree(folder / "played", folder / "unplayed")
    count = sum(len(sheet.orders) for _ in autoplay(game) for sheet in game.last.sheets.values())
    start_up = min(cold(PBEM, "verify", folder / "unplayed").seconds for _ in range(_QUICK_RUNS))
    yield f"borodino, {count} orders in {game.number} steps; step 0 alone takes {start_up:.3f} s"
    yield from _beside_yardstick(lambda: cold(PBEM, "verify", folder / "played"), _QUICK_RUNS, 0.45)


def general(folder: Path) -> Figures:
    for scenario, step in MID_BATTLE.items():
        root = mid_battle(scenario, folder)
        commander = Game(root).view(None).awaited[0]
        draft = (PBEM, "draft", root, "--as", commander, "--style", "general")
        yield f"{scenario}, {commander} after step {step}"
        yield from _beside_yardstick(lambda draft=draft: cold(*draft), _SLOW_RUNS, 5, megabytes=200)


def balance(folder: Path) -> Figures:
    """Game N of a match is the practice game whose seed ends in -N, so both play the very same games."""
    for scenario, games in _MATCHES.items():
        roots = [folder / f"{scenario}-{number}" for number in range(1, games + 1)]
        theirs = 0.0
        for number, root in enumerate(roots, start=1):
            cold(PBEM, "new", root, "--scenario", scenario, "--seed", f"bench-{number}", source=release())
            theirs += cold(PBEM, "autoplay", root, source=release()).seconds
        ends = [Game(root).last.state for root in roots]
        styles = [f"--style={seat.side}=purposeful" for seat in ends[0].seats]
        match = (f"--games={games}", "--seed=bench", "--rules-version=1", "--jobs=1", "--json")
        ours = cold(PBEM, "balance", scenario, *match, *styles)
        findings = json.loads(ours.output)
        if +Counter(findings["wins"]) != Counter(end.outcome.winner for end in ends if end.outcome.winner):
            raise RuntimeError(f"The games of {scenario} have other winners than in release {RELEASE}.")
        ratio = ours.seconds / theirs
        yield f"{scenario}: {ours.seconds / games:.2f} s a game; autoplay in {RELEASE}: {theirs / games:.2f} s"
        yield f"  ratio {ratio:.2f} ({against('1/3', ratio <= 1 / 3)})"
