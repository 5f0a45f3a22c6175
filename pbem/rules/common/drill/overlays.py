"""What the games with drill draw alike over a commander's map."""

from collections.abc import Mapping, Sequence

from pbem.board.hexes import Hex
from pbem.engine.scene import Arrow, Deed
from pbem.rules.common.drill.troops import Troops


def blows(deed: Deed, targets: Mapping[Hex, Sequence[Troops]]) -> list[Arrow]:
    """An arrow from each of these units to the hex under which it is listed."""
    return [Arrow(deed, u.side, (u.hex, name)) for name, units in targets.items() for u in units if u.hex != name]
