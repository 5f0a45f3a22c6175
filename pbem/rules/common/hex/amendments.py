"""The umpire's corrections to a hex map."""

import re
from collections.abc import Collection

from pbem.board.hexmap import CLEAR, HEX_FIELDS, HexMap, MapSpec, compress, expand
from pbem.engine.amendments import Values, refuse
from pbem.engine.documents.faults import Faults
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.events import Change
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.common.hex.scenario import sound_map


def as_printed(spec: MapSpec, typed: str) -> str:
    """A hex, a hexside or a run of hexes as the map spells it; anything else as it is."""
    grid = spec.grid()
    return "".join(grid.find(part) or part for part in re.split(r"(-|\.\.)", typed))


def tidied(spec: MapSpec, values: Values) -> Values:
    """What the umpire typed, in small letters but for the hexes."""
    folded = {fold(key): fold(value) for key, value in values.items()}
    return folded | {key: as_printed(spec, folded[key]) for key in HEX_FIELDS if key in folded}


def amend_map(
    spec: MapSpec, name: str, values: Values, terrains: Collection[str], hexsides: Collection[str]
) -> list[Change]:
    """Change the terrain or height of a hex, or what lies along a hexside, in place."""
    before, name = HexMap(spec), as_printed(spec, name)
    grid, ends = before.grid, name.split("-")
    changes = []
    if name in grid:
        refuse(unknown_keys(values, ("terrain", "height"), name))
        for key, value in values.items():
            layer, blank = (spec.terrain, CLEAR) if key == "terrain" else (spec.heights, "0")
            for kind, entries in layer.items():
                layer[kind] = compress(grid, (each for each in expand(grid, entries) if each != name))
            if value != blank:
                layer.setdefault(value, []).append(name)
            changes.append(
                Change(name, key, before.terrain(name) if key == "terrain" else str(before.height(name)), value)
            )
    elif len(ends) == 2 and ends[0] in grid and ends[1] in grid.neighbours(ends[0]).values():
        refuse(unknown_keys(values, hexsides, name))
        refuse([f"Write {kind}=yes or {kind}=no" for kind, value in values.items() if value not in ("yes", "no")])
        for kind, value in values.items():
            others = [entry for entry in spec.hexsides.get(kind, []) if sorted(entry.split("-")) != sorted(ends)]
            spec.hexsides[kind] = [*others, name] if value == "yes" else others
            changes.append(Change(name, kind, "yes" if before.between(kind, *ends) else "no", value))
    else:
        raise PbemError(
            f'"{name}" is neither a hex ({grid.extent}) nor a hexside: two hexes that touch, with a dash between.'
        )
    faults = Faults()
    sound_map(spec, terrains, hexsides, spec.depots, faults)
    refuse(faults.found)
    return changes
