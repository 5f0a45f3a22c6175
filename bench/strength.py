"""How well the general plays: against the purposeful player, and against a side that never moves.

    python bench/strength.py [--games N] [--idle-games N] [--jobs N] [SCENARIO...]

It prints a row for each scenario, and fails if a target is missed.
"""

import argparse
import sys
from collections.abc import Iterator

from pbem.engine.drafts import GENERAL
from pbem.judge.balance.findings import Share
from pbem.judge.balance.matches import Match
from pbem.judge.scenarios.catalogue import built_in
from pbem.judge.scenarios.scenario_file import ScenarioFile

SEED = "strength"
LARGEST = ("borodino-grand", "great-redoubt", "quatre-bras")
"""They get half as many games."""
SCORE_AGAINST_PURPOSEFUL = 0.7
WINS_AGAINST_IDLE = 0.9


def points(scenario: str, enemy: str | None, games: int, jobs: int | None) -> Iterator[tuple[str, list[float]]]:
    """For each side, the general's points in the half of the games in which he has it: 1 a win, and 1/2 a draw."""
    file = ScenarioFile.named(scenario)
    opening = file.opening()
    sides = file.rules.sides_of(opening.position)
    for side in sides:
        styles = dict.fromkeys(sides, enemy) if enemy else {}
        match = Match.of(file.rules, opening, styles | {side: GENERAL}, SEED)
        worth = {side: 1.0, None: 0.5}
        yield side, [worth.get(result.winner, 0.0) for result in match.results(max(games // 2, 1), jobs)]


def measure(scenario: str, games: int, idle_games: int, jobs: int | None) -> bool:
    """Print a scenario's row, and say whether it meets both targets."""
    by_side = dict(points(scenario, "purposeful", games, jobs))
    scored = [each for side in by_side.values() for each in side]
    score = Share.of(sum(scored), len(scored))
    idle = [each for _, side in points(scenario, None, idle_games, jobs) for each in side]
    sides = ", ".join(f"{side.capitalize()} {sum(each):g} of {len(each)}" for side, each in by_side.items())
    print(
        f"| `{scenario}` | {score.share:.0%} ({score.range}) | {sides} | {idle.count(1)} of {len(idle)} |", flush=True
    )
    return score.share >= SCORE_AGAINST_PURPOSEFUL and idle.count(1) / len(idle) >= WINS_AGAINST_IDLE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", default=list(built_in()))
    parser.add_argument("--games", type=int, help="against the purposeful player: 40, or 20 of the largest")
    parser.add_argument("--idle-games", type=int, default=10, help="against a side that never moves: 10")
    parser.add_argument("--jobs", type=int, help="games at once: one a core")
    wanted = parser.parse_args()
    print("| Scenario | Score against `purposeful` | Points as each side | Wins against a side that never moves |")
    print("|---|---|---|---|")
    missed = [
        scenario
        for scenario in wanted.scenarios
        if not measure(scenario, wanted.games or (20 if scenario in LARGEST else 40), wanted.idle_games, wanted.jobs)
    ]
    if missed:
        sys.exit(f"Below {SCORE_AGAINST_PURPOSEFUL:.0%} or {WINS_AGAINST_IDLE:.0%}: {', '.join(missed)}")


if __name__ == "__main__":
    main()
