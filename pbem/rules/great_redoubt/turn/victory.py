"""Points and the end of the game (victory, gr-captured)."""

from pbem.engine.events import Outcome
from pbem.rules.great_redoubt.model.position import Position
from pbem.rules.great_redoubt.model.units import SIDES, Fate


def score(position: Position, side: str) -> dict[str, int]:
    """A side's points, by what they are for. Captured guns count only once they have been eliminated."""
    lost = sum(unit.full for unit in position.units if unit.side != side and unit.fate is Fate.LOST)
    return position.setting.victory.score(side, lost)


def outcome(position: Position, last: bool) -> Outcome | None:
    """How the game ends at the end of a player turn, if it does. `last` is true if no turn is left."""
    return position.setting.victory.outcome({side: score(position, side) for side in SIDES}, position.units, last)
