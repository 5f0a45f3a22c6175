"""Terrain typed as a picture: a character for each hex, and a key."""

from collections import Counter

from msgspec import Struct

from pbem.board.hexmap import CLEAR, MapSpec, compress
from pbem.engine.documents.decoder import exactly
from pbem.engine.documents.faults import Faults
from pbem.engine.ruleset import Document
from pbem.limits import MAP_SIDE


class _Picture(Struct):
    grid: str
    key: dict[str, str] = {}


def lay_terrain(board: Document, faults: Faults) -> dict[str, str]:
    """Put `size` and `terrain` in the place of `grid` and `key`. Returns where each terrain was named."""
    picture = faults.read(
        {key: board.pop(key) for key in ("grid", "key") if key in board}, _Picture, "map", {"grid": ""}
    )
    rows = [signs for line in picture.grid.split("\n") if (signs := "".join(line.split()))]
    for sign in picture.key:
        if len(sign) != 1 or sign.isspace():
            faults.add([f"map.key.{sign}: should be one character, other than a space"])
    if not rows or max(len(rows), *map(len, rows)) > MAP_SIDE:
        faults.add([f"map.grid: should have from 1 to {MAP_SIDE} rows, of up to {MAP_SIDE} hexes each"])
        faults.lost |= "size" not in board
        return {}
    size = board.setdefault("size", [Counter(map(len, rows)).most_common(1)[0][0], len(rows)])
    sized = exactly({"size": size}, MapSpec)
    columns, height = sized.size if sized else (len(rows[0]), len(rows))
    if len(rows) != height:
        faults.add([f"map.grid: has {len(rows)} rows, but size says {height}. Mend the grid, or leave size out"])
    widths = {number: len(row) for number, row in enumerate(rows, start=1) if len(row) != columns}
    if len(widths) == len(rows) and len(set(widths.values())) == 1:
        faults.add([f"map.grid: has {widths[1]} columns, but size says {columns}. Mend the grid, or leave size out"])
    else:
        hint = "Write one character for each hex, with . for clear"
        faults.add(f"map.grid, row {number}: has {n} hexes, not {columns}. {hint}" for number, n in widths.items())

    kinds = {".": CLEAR} | picture.key
    spec = exactly({key: board[key] for key in ("size", "low", "numbering") if key in board}, MapSpec)
    grid = spec.grid() if spec else MapSpec(size=(columns, height)).grid()
    hexes: dict[str, list[str]] = {kind: [] for kind in kinds.values()}
    for row, signs in enumerate(rows[:height], start=1):
        for column, sign in enumerate(signs[:columns], start=1):
            if sign in kinds:
                hexes[kinds[sign]].append(grid.name(column, row))
            else:
                hint = f"Did you mean {sign.swapcase()}?" if sign.swapcase() in kinds else f"It has {' '.join(kinds)}"
                place = f"map.grid, row {row}, column {column}"
                if spec:
                    place += f" (hex {grid.name(column, row)})"
                faults.add([f'{place}: "{sign}" is not in the key. {hint}'])
    if "terrain" in board:
        faults.add(["map.terrain: the grid gives the terrain. Remove either the grid or the terrain lists"])
        return {}
    board["terrain"] = {kind: compress(grid, names) if spec else [] for kind, names in hexes.items() if kind != CLEAR}
    return {f"map.terrain.{kind}": f"map.key.{sign}" for sign, kind in picture.key.items()}
