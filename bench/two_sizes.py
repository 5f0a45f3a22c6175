"""Print the CPU seconds of one step at two sizes. Usage: python bench/two_sizes.py RULES attack|close|march

It uses only the command line, so that the first release can run it too.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import tomli_w
from armies import DEPTH, WIDTH, battle
from measuring import warm, write_orders

_WARM_UP, _SMALL, _LARGE = (1, 1), (2, 2), (8, 5)
"""Sizes, in sectors across and down."""


def start(root: Path, scenario: dict[str, Any]) -> Path:
    """Start a seeded game of a scenario in this folder."""
    root.with_suffix(".toml").write_text(tomli_w.dumps(scenario), encoding="utf-8")
    warm("new", root, "--scenario", root.with_suffix(".toml"), "--seed", "bench")
    return root


def _first_step(folder: Path, rules: str, orders: str, across: int, down: int) -> float:
    scenario, attack = battle(rules, across, down)
    lines = {
        "attack": attack,
        "close": [*(line for line in attack if " move " in line), "all attack"],
        "march": [f"all march to {across * WIDTH // 2:02}{down * DEPTH // 2 + 1:02}"],
    }
    root = start(folder / f"game{across}", scenario)
    return warm("adjudicate", root, write_orders(root.with_suffix(".txt"), root.name, "french", 1, lines[orders]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        times = [_first_step(Path(scratch), *sys.argv[1:], *sectors) for sectors in (_WARM_UP, _SMALL, _LARGE)]
    print(*times[1:])
