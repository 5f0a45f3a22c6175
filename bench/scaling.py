"""How the cost of a step grows with the length of a game, and with the size of its armies."""

import shutil
import sys
from pathlib import Path
from statistics import median

from armies import DRILLS, battle
from measuring import Figures, against, cold, take_back, warm, write_orders
from shared import RELEASE, release
from two_sizes import start

_LENGTH_RUNS, _SIZE_RUNS = 15, 2
_LINEAR = 12
"""The most that ten times the army may cost, and still be called linear."""
_NOISE = 1.1
"""By how much two measurements of one ratio differ."""


def length(folder: Path) -> Figures:
    """Two armies of ten repeat three moves, so that steps 10 and 1,000 have the same work in them."""
    scenario, _ = battle("la-bataille", 1, 1)
    units = scenario["units"].items()

    def orders(step: int) -> Path:
        side, rows = ("french", ("10", "11", "09")) if step % 2 else ("allied", ("04", "03", "05"))
        row = rows[(step - 1) // 2 % 3]
        lines = [f"{name} move to {unit['at'][:2]}{row}" for name, unit in units if unit["side"] == side]
        return write_orders(folder / f"{step}.txt", "long", side, step, lines)

    def again(root: Path, step: int) -> float:
        seconds = warm("adjudicate", root, orders(step))
        take_back(root, step)
        return seconds

    root = start(folder / "long", scenario | {"turns": 600})
    for step in range(1, 1000):
        if step == 10:
            shutil.copytree(root, folder / "early")
        warm("adjudicate", root, orders(step))
    runs = [(again(folder / "early", 10), again(root, 1000)) for _ in range(_LENGTH_RUNS)]
    early, late = map(median, zip(*runs, strict=True))
    yield f"step 10: {early:.4f} s; step 1,000: {late:.4f} s"
    yield f"  ratio {late / early:.2f} ({against(1.2, late <= 1.2 * early)})"


def _growth(rules: str, orders: str, source: Path | None = None) -> tuple[float, str]:
    """How many times as long a step takes with ten times the units and hexes, and the two times in words."""
    script = (sys.executable, Path(__file__).with_name("two_sizes.py"), rules, orders)
    runs = [map(float, cold(*script, source=source).output.split()) for _ in range(_SIZE_RUNS)]
    small, large = map(min, zip(*runs, strict=True))
    return large / small, f"{rules}: 80 units on 480 hexes: {small:.3f} s; 800 on 4,800: {large:.3f} s"


def size(folder: Path) -> Figures:
    for rules in DRILLS:
        (ours, times), (theirs, _) = _growth(rules, "attack"), _growth(rules, "attack", release())
        yield times
        target = f"{theirs:.1f}, as in {RELEASE}, within a tenth"
        yield f"  ratio {ours:.1f} ({against(target, ours <= _NOISE * theirs)})"


def _linear(orders: str, *rule_sets: str) -> Figures:
    for rules in rule_sets:
        ratio, times = _growth(rules, orders)
        yield times
        yield f"  ratio {ratio:.1f} ({against(_LINEAR, ratio <= _LINEAR)})"


def march(folder: Path) -> Figures:
    return _linear("march", "la-bataille", "great-redoubt", "borodino")


def regroup(folder: Path) -> Figures:
    return _linear("close", "borodino", "campaign-1806")
