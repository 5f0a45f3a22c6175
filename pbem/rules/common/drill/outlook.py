"""How a general reads victory on points."""

from collections.abc import Mapping

from pbem.rules.common.drill.victory import Victory
from pbem.rules.common.hex.plans import Stake


def stakes_of(terms: Victory, side: str) -> list[Stake]:
    """The objectives that are worth anything. One that is taken from its holder moves the lead by twice its points."""
    objectives = (objective for _, objective in sorted(terms.objectives.items()) if objective.points)
    return [Stake(each.at, each.points * (2 if each.holder else 1), each.holder == side) for each in objectives]


def lead_of(scores: Mapping[str, Mapping[str, int]], side: str) -> int:
    """By how many points a side is ahead."""
    return sum(sum(items.values()) if whose == side else -sum(items.values()) for whose, items in scores.items())


def decisive_lead(terms: Victory) -> int:
    """A lead in points that is as good as a won game."""
    return 2 * terms.margin + sum(objective.points for objective in terms.objectives.values()) + 2 * terms.unit
