"""How many replies one Napoleon battle takes under each standing order, and what it costs the defender.

Usage: python bench/battle_replies.py [BATTLES]
Ten French blocks attack ten Prussian, with two and three more next door. Whoever is asked leaves the turn to his plan.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean

from pbem.api import Simulation

ARMS = {"i": "infantry", "c": "cavalry", "g": "artillery"}
FORCES = (
    ("french", "Charleroi", "i4 i4 i4 i3 i3 c3 c3 c2 g3 g3"),
    ("french", "Fosses", "i4 c2"),
    ("prussian", "Ligny", "i3 i3 i3 i3 i3 i3 c2 c2 g2 g2"),
    ("prussian", "Namur", "i3 i3 c2"),
    # Far from the battle, so that no army is beaten by it.
    ("french", "Laon", "i3 " * 14),
    ("prussian", "Aachen", "i3 " * 14),
)
MAP = """
rules = "napoleon"
map.roads = [
  ["Laon", "Charleroi"], ["Charleroi", "Ligny", "major"], ["Fosses", "Ligny"],
  ["Ligny", "Namur"], ["Ligny", "Wavre"], ["Wavre", "Aachen"],
]
[units]
"""
AUTO = "standing all battle auto"
DEFENCES = {
    "ask": "standing all battle ask",
    "ask when breaking": "standing all battle ask when breaking",
    "auto": AUTO,
    "auto, retreat when breaking": f"{AUTO}\nstanding all retreat when breaking",
}


def scenario() -> str:
    return MAP + "".join(
        f'{town}-{number} = {{ army = "{army}", arm = "{ARMS[arm]}", strength = {steps}, at = "{town}" }}\n'
        for army, town, blocks in FORCES
        for number, (arm, steps) in enumerate(map(tuple, blocks.split()))
    )


def fight(path: Path, defence: str, seed: int) -> tuple[int, int]:
    """The replies that the defender sends in one battle, and the blocks that he loses."""
    game, replies = Simulation(path, seed=str(seed)), 0
    game.advance({"french": f"{AUTO}\nall in Charleroi move Ligny", "allied": defence})
    while (known := game.view("allied")["known"])["battles"]:
        game.advance({"allied": "pass"})
        replies += 1
    return replies, sum(block["at"] is None for block in known["blocks"])


def main(battles: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ligny.toml"
        path.write_text(scenario(), encoding="utf-8")
        for name, defence in DEFENCES.items():
            replies, lost = zip(*(fight(path, defence, seed) for seed in range(battles)), strict=True)
            spread = dict(sorted(Counter(replies).items()))
            print(f"{name:28} replies {mean(replies):.1f} {spread}; blocks lost {mean(lost):.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
