"""Objectives, points and the end of the game (victory). The score is made of public facts only."""

from collections.abc import Iterable

from pbem.engine.events import Outcome
from pbem.rules.la_bataille.events import ObjectiveTaken
from pbem.rules.la_bataille.field import Field
from pbem.rules.la_bataille.hidden import Sighting
from pbem.rules.la_bataille.position import Victory
from pbem.rules.la_bataille.units import SIDES, Arm, Unit, opponent


def claim_objectives(field: Field) -> None:
    for name, objective in sorted(field.setting.victory.objectives.items()):
        present = [side for side in SIDES if any(not unit.routed for unit in field.troops(objective.at, side))]
        if len(present) == 1 and present[0] != objective.holder:
            objective.holder = present[0]
            field.emit(ObjectiveTaken(rule="victory", name=name, side=present[0]))


def score(terms: Victory, units: Iterable[Unit | Sighting], side: str) -> dict[str, int]:
    destroyed = sum(bool(unit.fate) for unit in units if unit.side != side and unit.arm is not Arm.LEADER)
    return {
        "objectives": sum(objective.points for objective in terms.objectives.values() if objective.holder == side),
        "destroyed": destroyed * terms.unit,
        "awarded": terms.awarded.get(side, 0),
    }


def outcome(field: Field, last: bool) -> Outcome | None:
    """At the end of a player turn; `last` if the scenario has no more."""
    units, terms = field.position.units, field.setting.victory
    troops = {side: [unit for unit in units if unit.side == side and not unit.is_leader] for side in SIDES}
    beaten = [side for side in SIDES if troops[side] and all(unit.fate for unit in troops[side])]
    if beaten:
        return Outcome(opponent(beaten[0]) if len(beaten) == 1 else None, "destruction")
    if not last:
        return None
    first, second = (sum(score(terms, units, side).values()) for side in SIDES)
    return Outcome(None if abs(first - second) < terms.margin else SIDES[first < second], "points")
