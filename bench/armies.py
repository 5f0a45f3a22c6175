"""Battles of any size, made of like sectors, so that every unit has the same work to do."""

from dataclasses import dataclass
from typing import Any

WIDTH, DEPTH = 10, 12


@dataclass(frozen=True)
class Drill:
    """How a rule set's infantry closes with the enemy and fights."""

    enemy: str
    attack: tuple[str, ...]
    defender: dict[str, Any]


DRILLS = {
    "la-bataille": Drill("allied", ("fire", "assault"), {"facing": 6}),
    "borodino": Drill("russian", ("attack",), {}),
    "campaign-1806": Drill("prussian", ("attack",), {}),
    "great-redoubt": Drill("russian", ("fire", "assault"), {"facing": 6}),
}


def battle(rules: str, across: int, down: int) -> tuple[dict[str, Any], list[str]]:
    """A scenario with ten units a side in each sector, and French orders by which every one moves and attacks."""
    drill, units, woods, lines = DRILLS[rules], {}, [], []
    for top in range(0, down * DEPTH, DEPTH):
        for column in range(1, across * WIDTH + 1):
            wood, enemy, front, start = (f"{column:02}{top + row:02}" for row in (2, 5, 6, 9))
            units[f"Bn-{start}x"] = {"side": "french", "at": start}
            units[f"Foe-{enemy}x"] = {"side": drill.enemy, "at": enemy, **drill.defender}
            if column % 3 == 0:
                woods.append(wood)
            lines += [f"Bn-{start}x move to {front}", *(f"Bn-{start}x {verb} {enemy}" for verb in drill.attack)]
    terrain = {"woods" if "assault" in drill.attack else "forest": woods}
    return {"rules": rules, "map": {"size": [across * WIDTH, down * DEPTH], "terrain": terrain}, "units": units}, lines
