"""The figures of docs/developer/speed.md. Usage: python bench/speed.py [BENCHMARK]..."""

import platform
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from mailbox import Maildir
from pathlib import Path
from statistics import median

import tomli_w
from armies import DRILLS, battle
from letters import ending, letters
from measuring import PBEM, against, cold, take_back, warm, write_orders
from served_pad import pad

from pbem.judge.autoplay import autoplay, drafted
from pbem.judge.game import Game
from pbem.judge.new_game import new_game

RUNS = 7
Figures = Iterator[str]


def adjudicate(folder: Path) -> Figures:
    yardstick = (sys.executable, Path(__file__).with_name("yardstick.py"))
    cold(*yardstick, "prepare", folder)
    game, orders = new_game(folder / "qb", "quatre-bras", seed="bench"), folder / "orders.txt"
    list(islice(autoplay(game), 20))
    for side in ("french", "allied"):
        orders.write_text(drafted(Game(folder / "qb"), side), encoding="utf-8")
        ours, theirs = [], []
        for _ in range(RUNS + 1):
            copy = shutil.copytree(folder / "qb", Path(tempfile.mkdtemp(dir=folder)) / "qb")
            ours.append(cold(PBEM, "adjudicate", copy, orders))
            theirs.append(cold(*yardstick, "process", folder))
        mine, other = (median(cost.seconds for cost in costs[1:]) for costs in (ours, theirs))
        memory = max(cost.megabytes for cost in ours[1:])
        warm("adjudicate", folder / "qb", orders)
        count = len(Game(folder / "qb").last.sheets[side].lines)
        yield f"{side} turn 11, {count} lines: {mine:.3f} s; diplomacy: {other:.3f} s"
        yield f"  ratio {mine / other:.2f} ({against('0.6', mine <= 0.6 * other)})"
        yield f"  {median(cost.elapsed for cost in ours[1:]):.3f} s on the clock"
        yield f"  {memory:.0f} MB ({against('100', memory < 100)})"


def verify(folder: Path) -> Figures:
    game = new_game(folder / "b", "borodino", seed="bench")
    shutil.copytree(folder / "b", folder / "unplayed")
    count = sum(len(sheet.orders) for _ in autoplay(game) for sheet in game.last.sheets.values())
    runs = [[cold(PBEM, "verify", folder / name).seconds for name in ("b", "unplayed")] for _ in range(RUNS + 1)]
    seconds, start_up = map(median, zip(*runs[1:], strict=True))
    yield f"{count} orders in {game.number} steps: {seconds:.3f} s; step 0 alone: {start_up:.3f} s"
    yield f"  {count / seconds:.0f} orders a second ({against('2000', count / seconds >= 2000)})"


def _new(root: Path, scenario: dict[str, object]) -> Path:
    root.with_suffix(".toml").write_text(tomli_w.dumps(scenario), encoding="utf-8")
    warm("new", root, "--scenario", root.with_suffix(".toml"), "--seed", "bench")
    return root


def _repeated(jobs: list[tuple[Path, int, Path]]) -> list[float]:
    """The median time of each game's next step. They take turns, so that a busy spell falls on all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(2 * RUNS + 1):
        for taken, (root, step, orders) in zip(times, jobs, strict=True):
            taken.append(warm("adjudicate", root, orders))
            take_back(root, step)
    return [median(taken) for taken in times]


def length(folder: Path) -> Figures:
    """Two armies of thirty repeat three moves, so that steps 10 and 1,000 have the same work in them."""
    scenario, _ = battle("la-bataille", 3, 1)
    units = scenario["units"].items()

    def orders(step: int) -> Path:
        side, rows = ("french", ("10", "11", "09")) if step % 2 else ("allied", ("04", "03", "05"))
        row = rows[(step - 1) // 2 % 3]
        lines = [f"{name} move to {unit['at'][:2]}{row}" for name, unit in units if unit["side"] == side]
        return write_orders(folder / f"{step}.txt", "long", side, step, lines)

    root = _new(folder / "long", scenario | {"turns": 600})
    for step in range(1, 1000):
        if step == 10:
            shutil.copytree(root, folder / "early")
        warm("adjudicate", root, orders(step))
    early, late = _repeated([(folder / "early", 10, orders(10)), (root, 1000, orders(1000))])
    yield f"step 10: {early:.4f} s; step 1,000: {late:.4f} s"
    yield f"  ratio {late / early:.2f} ({against('1.2', late <= 1.2 * early)})"


def size(folder: Path) -> Figures:
    for rules in DRILLS:
        jobs = []
        for across, down in ((2, 2), (8, 5)):
            scenario, lines = battle(rules, across, down)
            root = _new(folder / f"{rules}x{across}", scenario)
            jobs.append((root, 1, write_orders(root.with_suffix(".txt"), root.name, "french", 1, lines)))
        small, large = _repeated(jobs)
        yield f"{rules}: 80 units on 480 hexes: {small:.3f} s; 800 on 4,800: {large:.3f} s"
        yield f"  ratio {large / small:.1f} ({against('12', large <= 12 * small)})"


def mail(folder: Path) -> Figures:
    Maildir(folder / "Maildir")
    games = [folder / f"game-{number}" for number in range(200)]
    for root in games:
        players = [f"--player={side}={side}@example.org" for side in ("french", "russian")]
        warm("new", root, "--scenario", "shevardino", "--address", "judge@example.org", *players)
        settings = {
            "players": {side: f"{side}@example.org" for side in ("french", "russian")},
            "deadline": {"length": "7 days"},
            "mail": {"address": "judge@example.org", "maildir": "../Maildir"},
        }
        (root / "game.toml").write_text(tomli_w.dumps(settings), encoding="utf-8")
    warm("mail", *games)
    for message in folder.glob("game-*/outbox/*.eml"):
        message.unlink()  # as the umpire does once he has sent it
    seconds = median([cold(PBEM, "mail", *games).seconds for _ in range(RUNS + 1)][1:])
    yield f"one pass over 200 idle games: {seconds:.2f} s ({against('3', seconds < 3)})"


BENCHMARKS: dict[str, Callable[[Path], Figures]] = {
    each.__name__: each for each in (adjudicate, verify, length, size, mail, letters, ending, pad)
}

if __name__ == "__main__":
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}; times are CPU seconds")
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            for figure in BENCHMARKS[name](Path(scratch)):
                print(f"  {figure}", flush=True)
