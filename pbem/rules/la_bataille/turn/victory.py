"""Points and the end of the game (victory). The score is made of public facts only."""

from collections.abc import Iterable

from pbem.engine.events import Outcome
from pbem.rules.common.drill.victory import Victory
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.knowledge import Sighting
from pbem.rules.la_bataille.model.units import SIDES, Unit


def score(terms: Victory, units: Iterable[Unit | Sighting], side: str) -> dict[str, int]:
    """A side's points, by what they are for."""
    return terms.score(side, sum(bool(unit.fate) for unit in units if unit.side != side and unit.arm is not Arm.LEADER))


def outcome(field: Field, last: bool) -> Outcome | None:
    """How the game ends at the end of a player turn, if it does. `last` is true if no turn is left."""
    units, terms = field.position.units, field.setting.victory
    return terms.outcome({side: score(terms, units, side) for side in SIDES}, units, last)
