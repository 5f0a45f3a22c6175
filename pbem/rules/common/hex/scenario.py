"""Reading a scenario's hex map, and checking the hexes that it names."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Protocol, TypeVar

from msgspec.structs import replace

from pbem.board.hexes import Grid, Hex
from pbem.board.hexmap import MapSpec, area_of, expand
from pbem.board.numbering import Numbering
from pbem.engine.documents.faults import Faults, path_of
from pbem.engine.names import hex_name_fault
from pbem.engine.ruleset import Document
from pbem.limits import ERRORS_LISTED, MAP_SIDE
from pbem.notation.text import suggestion

_LEVELS = [str(level) for level in range(10)]
_GEOMETRY = ("map.size", "map.low", "map.numbering")
_MOST_LISTED = 5 * MAP_SIDE**2


class _Located(Protocol):
    side: str
    at: Hex | None


U = TypeVar("U", bound=_Located)


def off_map(grid: Grid, place: str, *names: str | None) -> list[str]:
    """A fault for each of these names that is no hex of the map."""

    def fault(name: str) -> str:
        likely = grid.likely(name.strip())
        hint = f". Did you mean {likely}?" if likely else ""
        return f"{place}: {name or 'nothing'} is not on the map ({grid.extent}){hint}"

    return [fault(name) for name in names if name is not None and name not in grid]


def area_faults(grid: Grid, place: str, entries: Iterable[str]) -> Iterator[str]:
    """The faults of a list of hexes and blocks of hexes."""
    listed = 0
    for index, entry in enumerate(entries):
        corners = entry.split("..")
        if len(corners) > 2:
            yield f'{place}[{index}]: "{entry}" should be one hex, or two with .. between them'
        elif faults := off_map(grid, f"{place}[{index}]", *corners):
            yield from faults
        elif (listed := listed + area_of(grid, entry)) > _MOST_LISTED:
            yield f"{place}: lists the same hexes over and over. The limit is {_MOST_LISTED:,} in all"
            return


def landmark_faults(grid: Grid, place: str, name: str, at: Hex, key: str = "") -> list[str]:
    """The faults of a landmark or an objective, whose name can stand for its hex in an order."""
    faults = off_map(grid, place + key, at)
    if grid.find(name) != at and (fault := hex_name_fault(name, grid)):
        faults.append(f"{place}: {fault}")
    return faults


def on_the_map(units: Iterable[U], grid: Grid, sides: Collection[str]) -> list[U]:
    """The units that have a real hex and side, so that their stacking can be judged whatever else is wrong."""
    return [unit for unit in units if unit.at in grid and unit.side in sides]


def read_map(
    raw: Document, terrains: Collection[str], hexsides: Collection[str], sides: Collection[str], faults: Faults
) -> MapSpec:
    """As much of a scenario's map as is sound. The rest goes into `faults`."""
    before = len(faults.found)
    spec = faults.read(raw, MapSpec, "map")
    if wrong := [f"map.numbering: {fault}" for fault in spec.numbering.faults(*spec.size)]:
        faults.add(wrong)
        spec.numbering = Numbering()
    new = faults.found[before:]
    misspelt = "size" not in raw and any("unknown key" in fault for fault in new)
    faults.lost |= misspelt or faults.is_excused("map") or any(path_of(fault).startswith(_GEOMETRY) for fault in new)
    return sound_map(spec, terrains, hexsides, sides, faults)


def sound_map(
    spec: MapSpec, terrains: Collection[str], hexsides: Collection[str], sides: Collection[str], faults: Faults
) -> MapSpec:
    """The map less whatever is wrong with it, given the kinds of ground that the rule set knows."""
    grid = spec.grid()

    def passes(found: Iterable[str]) -> bool:
        faults.add(found := list(found))
        return not found

    def known(layer: str, kind: str, kinds: Collection[str]) -> bool:
        hint = "" if kind in kinds or len(faults.found) >= ERRORS_LISTED else suggestion(kind, kinds)
        return kind in kinds or passes([f"map.{layer}.{kind}: not one of {', '.join(kinds)}. {hint}".strip()])

    def areas(layer: str, given: Mapping[str, list[str]], kinds: Collection[str]) -> dict[str, list[str]]:
        kept, covered = {}, dict[Hex, str]()
        for kind, entries in given.items():
            place = f"map.{layer}.{kind}"
            if all([known(layer, kind, kinds), passes(area_faults(grid, place, entries))]):
                kept[kind] = entries
                for index, entry in enumerate(entries):
                    twice = [name for name in expand(grid, [entry]) if covered.setdefault(name, kind) != kind]
                    faults.add(f"{place}[{index}]: {n} is also under {layer}.{covered[n]}. Keep one" for n in twice[:1])
        return kept

    def edges(kind: str) -> list[str]:
        entries = enumerate(spec.hexsides[kind])
        return [entry for i, entry in entries if passes(_hexside_faults(grid, f"map.hexsides.{kind}[{i}]", entry))]

    def depots(side: str) -> list[Hex]:
        return [at for i, at in enumerate(spec.depots[side]) if passes(off_map(grid, f"map.depots.{side}[{i}]", at))]

    faults.add(f for name, at in spec.places.items() for f in landmark_faults(grid, f"map.places.{name}", name, at))
    return replace(
        spec,
        terrain=areas("terrain", spec.terrain, terrains),
        heights=areas("heights", spec.heights, _LEVELS),
        hexsides={k: v for k, v in {k: edges(k) for k in spec.hexsides}.items() if known("hexsides", k, hexsides)},
        roads=[road for i, road in enumerate(spec.roads) if passes(_road_faults(grid, f"map.roads[{i}]", road))],
        depots={side: at for side, at in {s: depots(s) for s in spec.depots}.items() if known("depots", side, sides)},
    )


def _apart(grid: Grid, place: str, a: Hex, b: Hex) -> list[str]:
    if a not in grid or b not in grid or grid.distance(a, b) == 1:
        return []
    return [f"{place}: {a} and {b} do not touch. {a} touches {' '.join(grid.neighbours(a).values()) or 'nothing'}"]


def _hexside_faults(grid: Grid, place: str, entry: str) -> list[str]:
    if entry.count("-") != 1:
        example = "-".join([grid.middle, *grid.neighbours(grid.middle).values()][:2])
        return [f'{place}: "{entry}" should be two hexes, like "{example}"']
    return off_map(grid, place, *entry.split("-")) + _apart(grid, place, *entry.split("-"))


def _road_faults(grid: Grid, place: str, road: list[Hex]) -> Iterator[str]:
    for index, name in enumerate(road):
        yield from off_map(grid, f"{place}[{index}]", name)
    for index, (a, b) in enumerate(pairwise(road), start=1):
        yield from _apart(grid, f"{place}[{index}]", a, b)
