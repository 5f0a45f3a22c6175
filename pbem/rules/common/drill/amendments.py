"""The umpire's amendment of a score in points."""

from collections.abc import Sequence

from pbem.engine.amendments import Values, refuse, toml_value
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.events import Change
from pbem.engine.prose import listing
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.common.drill.victory import Victory
from pbem.rules.common.hex.amendments import amend_holder


def amend_score(victory: Victory, name: str, values: Values, sides: Sequence[str]) -> list[Change]:
    """Change the holder of the objective with this name, or award points to the side."""
    if changes := amend_holder(victory.objectives, name, values):
        return changes
    if (side := fold(name)) not in sides:
        raise PbemError(f'"{name}" is not {listing([*sides, *victory.objectives], "or")}.')
    refuse(unknown_keys(values, ["points"], name))
    points = toml_value(values["points"])
    if type(points) is not int or abs(points) > 9999:
        raise PbemError("points: should be a whole number to add, such as 2 or -2.")
    before = victory.awarded.get(side, 0)
    victory.awarded[side] = before + points
    return [Change(side, "points awarded", str(before), str(victory.awarded[side]))]
