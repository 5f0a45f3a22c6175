"""Bridges that the pioneers destroy (gr-pontoon, gr-bridge)."""

from pbem.board.hexes import Hex
from pbem.rules.great_redoubt.model.events import Destroyed
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.ground import ground_of
from pbem.rules.great_redoubt.model.units import Unit


def demolish(field: Field, unit: Unit, hexside: tuple[Hex, Hex]) -> None:
    """Change the map for the bridge at a hexside, which leaves a ford or only the river."""
    was, hexsides = field.ground.crossing(*hexside), field.setting.map.hexsides
    leaves = field.ground.ruin(*hexside)
    for kind in (was, leaves):
        hexsides[kind] = [entry for entry in hexsides.get(kind, []) if set(entry.split("-")) != set(hexside)]
    hexsides[leaves].append("-".join(hexside))
    field.ground = ground_of(field.setting)
    rule = "gr-pontoon" if was == "pontoon" else "gr-bridge"
    field.emit(Destroyed(rule=rule, unit=unit.id, hexside=hexside, was=was, leaves=leaves))
