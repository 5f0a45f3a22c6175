"""A hex map with its counters."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby, pairwise

import msgspec

from pbem.board.hexmap import CLEAR, HexMap, MapSpec
from pbem.engine.scene import Counter, Deed, Scene, Threats
from pbem.reports.drawing import ground
from pbem.reports.drawing.arrows import arrow
from pbem.reports.drawing.counters import band, is_crowded, stack_in_hex, wedges
from pbem.reports.drawing.lettering import fitted
from pbem.reports.drawing.margin import MARGIN, Board, Sample, flag
from pbem.reports.drawing.shapes import Disc, Group, Line, Polygon, Shape, Spot, Text, box, midway, placed, towards
from pbem.reports.drawing.tags import tags
from pbem.reports.frames import Frame, half_rows, stacks
from pbem.reports.palette import EARTH, FAINT, INK, PAPER, REACH, THREAT, hex_colour, livery, mix

_ACROSS, _HALF_DOWN = 66, 38
"""Whole pixels, so that the pattern repeats exactly and the PNG stays small."""
_RADIUS = 44
_GRID = "#b9b29a"
_NUMBER = -26
_TAGS = (24, 9, 51)
"""The depths of a hex's tags, which leave room for a facing to the south."""
_BRIDGED_BY_ROADS = {"stream"}


def _centres(hexmap: HexMap, hexes: Sequence[str], top: int) -> dict[str, Spot]:
    """Of all hexes, with those to be shown at the top left of the picture."""
    cells = {name: half_rows(hexmap.grid, name) for name in hexmap.grid}
    west, north = (min(cells[name][axis] for name in hexes) for axis in (0, 1))
    left, head = MARGIN + _RADIUS, top + _HALF_DOWN
    return {name: (left + (x - west) * _ACROSS, head + (y - north) * _HALF_DOWN) for name, (x, y) in cells.items()}


def hex_centres(spec: MapSpec, top: int) -> dict[str, Spot]:
    """Where each hex lies in a picture of the whole board."""
    hexmap = HexMap(spec)
    return _centres(hexmap, list(hexmap.grid), top)


def _threat(at: Spot, colour: str, is_zone: bool, scale: float = 1) -> Iterator[Shape]:
    """A hex in an enemy's front is ringed. One in his zone is tinted as well."""
    if is_zone:
        yield Polygon(placed(ground.CORNERS, at, scale), mix(colour, THREAT, 0.24), _GRID)
    yield Polygon(placed(ground.CORNERS, at, 0.9 * scale), "", mix(colour, THREAT, 0.6), 2)


def _edge(a: Spot, b: Spot) -> tuple[Spot, Spot]:
    middle = midway(a, b)
    return towards(middle, b, 0, -_RADIUS / 2), towards(middle, b, 0, _RADIUS / 2)


def _hexsides(hexmap: HexMap, kinds: set[str], centres: dict[str, Spot], shown: set[str]) -> Iterator[Shape]:
    for kind in sorted(kinds, key=lambda kind: (kind in ground.CROSSINGS, kind)):
        for a, b in (entry.split("-") for entry in hexmap.spec.hexsides[kind]):
            if a in shown or b in shown:
                yield from ground.hexside(kind, *_edge(centres[a], centres[b]))


def _features(hexmap: HexMap, centres: dict[str, Spot], shown: set[str]) -> Iterator[Shape]:
    for name in sorted(shown) if hexmap.spec.heights else ():
        for near in hexmap.grid.neighbours(name).values():
            if hexmap.height(near) < hexmap.height(name):
                yield Line(_edge(centres[name], centres[near]), "#b08a55", 2)
    yield from _hexsides(hexmap, hexmap.spec.hexsides.keys() & _BRIDGED_BY_ROADS, centres, shown)
    for road in hexmap.spec.roads:
        for inside, steps in groupby(pairwise(road), lambda step: not shown.isdisjoint(step)):
            if inside:
                pairs = list(steps)
                spots = [centres[pairs[0][0]], *(centres[name] for _, name in pairs)]
                for end, next_in, name in ((0, 1, pairs[0][0]), (-1, -2, pairs[-1][1])):
                    if name not in shown:
                        spots[end] = midway(spots[end], spots[next_in])
                yield from ground.road(tuple(spots))
    yield from _hexsides(hexmap, hexmap.spec.hexsides.keys() - _BRIDGED_BY_ROADS, centres, shown)


@lru_cache(maxsize=2)
def _ground(
    spec: bytes, hexes: tuple[str, ...], reach: frozenset[str], threats: Threats, top: int
) -> tuple[Group, Group, dict[str, Spot]]:
    """The ground, the hex numbers and the centres: the same for every step of a replay."""
    hexmap = HexMap(msgspec.json.decode(spec, type=MapSpec))
    centres = _centres(hexmap, hexes, top)
    shapes: list[Shape] = []
    numbers = []
    edged = {name for entries in hexmap.spec.hexsides.values() for entry in entries for name in entry.split("-")}
    for name in hexes:
        kind, at = hexmap.terrain(name), centres[name]
        colour = mix(hex_colour(kind, hexmap.height(name)), REACH, 0.6 if name in reach else 0)
        shapes.append(Polygon(placed(ground.CORNERS, at), colour, _GRID))
        if name in threats.zones or name in threats.fronts:
            shapes += _threat(at, colour, name in threats.zones)
        shapes += ground.pattern(kind, at)
        needs_halo = hexmap.has_road(name) or name in edged or kind == "redoubt"
        numbers.append(_number(name, at, FAINT, colour if needs_halo else ""))
    shapes += _features(hexmap, centres, set(hexes))
    shapes += [reach_mark(centres[name]) for name in hexes if name in reach]
    return tuple(shapes), tuple(numbers), centres


def _number(name: str, centre: Spot, fill: str, halo: str = "") -> Text:
    return Text((centre[0], centre[1] + _NUMBER), name, 12, fill, halo=halo)


def reach_mark(at: Spot) -> Disc:
    return Disc(at, 6, REACH, INK, 1.5)


def _plain_number(name: str, centre: Spot) -> Group:
    """In an occupied hex nothing may cross the number, since orders are written from it."""
    width = 3.2 * len(name) + 1
    return Polygon(box(centre[0] - width, centre[1] + _NUMBER - 6, 2 * width, 12), PAPER), _number(name, centre, INK)


def _landmarks(scene: Scene, spec: MapSpec, centres: dict[str, Spot], shown: set[str], right: float) -> Iterator[Shape]:
    occupied = stacks(scene)
    names = {at: f"{side.title()} depot" for side, depots in spec.depots.items() for at in depots}
    names |= {at: name for name, at in sorted(spec.places.items())}
    names |= {objective.at: objective.name for objective in scene.objectives if objective.name}
    for objective in scene.objectives:
        if objective.at in shown:
            x, y = centres[objective.at]
            yield from flag(objective.holder, scene.sides, (x + 21, y - 26))
    for at, name in sorted(names.items()):
        if at in shown:
            x, y = centres[at]
            yield fitted(
                (x, y + (37 if at in occupied else 29)), name, 13, "#5a2d0c", 2 * min(x, right - x, 60), halo=PAPER
            )


def _link(scene: Scene, counter: Counter, centres: dict[str, Spot], shown: set[str]) -> Iterator[Shape]:
    """The band under a piece that stands in two hexes. It stops at the edge of what is shown."""
    a, b = centres[counter.at], centres[counter.wing]
    ends = [
        end if name in shown else towards(midway(a, b), end, -22) for end, name in ((a, counter.at), (b, counter.wing))
    ]
    return band(ends[0], ends[1], livery(counter.side, scene.sides))


def _samples(hexmap: HexMap, shown: set[str], threats: Threats) -> Iterator[Sample]:
    def tile(kind: str, height: int, at: Spot) -> Iterator[Shape]:
        yield Polygon(placed(ground.CORNERS, at, 0.4), hex_colour(kind, height), EARTH if height else _GRID)
        yield from (shape for shape in ground.pattern(kind, at, 0.4) if not isinstance(shape, Text))

    def edge(kind: str, at: Spot) -> Iterator[Shape]:
        return ground.hexside(kind, (at[0] - 16, at[1]), (at[0] + 16, at[1]))

    def threat(is_zone: bool, at: Spot) -> Iterator[Shape]:
        return _threat(at, hex_colour(CLEAR, 0), is_zone, 0.4)

    spec = hexmap.spec
    if shown & threats.zones:
        yield "enemy zone", partial(threat, True)
    if shown & (threats.fronts - threats.zones):
        yield "enemy front, outside his zone", partial(threat, False)
    yield from ((kind, partial(tile, kind, 0)) for kind in sorted({*map(hexmap.terrain, shown)} - {CLEAR}))
    yield from (
        (f"height {level}", partial(tile, CLEAR, level)) for level in sorted({*map(hexmap.height, shown)} - {0})
    )
    yield from ((kind, partial(edge, kind)) for kind in sorted(spec.hexsides) if spec.hexsides[kind])
    if spec.roads:
        yield "road", lambda at: ground.road(placed(((-16, 0), (16, 0)), at))


def hex_board(scene: Scene, spec: MapSpec, frame: Frame, top: int) -> Board:
    shapes, numbers, centres = _ground(msgspec.json.encode(spec), frame.places, frame.reach, frame.threats, top)
    shown = set(frame.places)
    piles = {at: stack for at, stack in stacks(scene).items() if at in shown}
    right, bottom = (max(centres[name][axis] for name in shown) for axis in (0, 1))

    def arrows(*deeds: Deed) -> Iterator[Group]:
        for each in dict.fromkeys(scene.arrows):
            if each.deed in deeds and not shown.isdisjoint(each.path):
                clearance = 33 if each.path[-1] in piles or each.deed is Deed.ATTACK else 6
                spots = [centres[name] for name in each.path]
                yield tuple(arrow(each.deed, spots, livery(each.side, scene.sides), clearance))

    groups = [shapes, *arrows(Deed.MOVE, Deed.RETREAT, Deed.FIRE, Deed.REFUSED), numbers]
    crossed = {name for each in scene.arrows for name in each.path if name in shown and name not in piles}
    groups += [(_number(name, centres[name], FAINT, PAPER),) for name in sorted(crossed)]
    groups += [tuple(_link(scene, each, centres, shown)) for each in scene.counters if each.wing]
    groups += [tuple(stack_in_hex(stack, centres[at], scene.sides)) for at, stack in piles.items()]
    groups += [tuple(_landmarks(scene, spec, centres, shown, right + _RADIUS + MARGIN)), *arrows(Deed.ATTACK)]
    groups += [_plain_number(at, centres[at]) for at in piles]
    edge = int(right + _RADIUS + MARGIN)
    groups += tags(scene.aims, {aim.at: centres[aim.at] for aim in scene.aims if aim.at in shown}, _TAGS, edge)
    groups += [tuple(wedges(stack, centres[at], scene.sides)) for at, stack in piles.items()]
    trays = {at: stack for at, stack in piles.items() if is_crowded(stack)}
    samples = list(_samples(HexMap(spec), shown, frame.threats))
    return Board(groups, edge, int(bottom + _HALF_DOWN), trays, samples, centres)
