"""A map of towns and roads, with the number of blocks in each town."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from math import cos, dist, radians, sin, tau
from statistics import median

from pbem.engine.scene import Counter, Deed, Scene, TownBoard
from pbem.reports.drawing import ground
from pbem.reports.drawing.arrows import arrow
from pbem.reports.drawing.counters import plate
from pbem.reports.drawing.emblems import emblem
from pbem.reports.drawing.lettering import fitted
from pbem.reports.drawing.margin import Board, Sample, flag
from pbem.reports.drawing.shapes import Disc, Group, Line, Polygon, Shape, Spot, Text, midway, placed, towards
from pbem.reports.drawing.tags import tags
from pbem.reports.frames import Frame, stacks
from pbem.reports.palette import ALARM, INK, PAPER, REACH, WATER, WHITE, livery

_ROAD = 150
"""The length of a middling road."""
_ELBOW_ROOM = 105
_WIDEST = 2400
_BORDER = 70
_BLOCK = 44
_ZONES = ("#f0b8b8", "#a9c0ee", "#b5b5b5", "#b9dba4", "#e3c1ea")
_STAR = tuple(spot for hour in range(24) for spot in placed([(0, -21 if hour % 2 else -12)], (0, 0), 1, hour / 2))


def _surveyed(board: TownBoard) -> dict[str, Spot]:
    """From latitude and longitude; if any town lacks them, all stand in a ring."""
    sites = sorted(board.towns.items())
    known = {name: (site.east, site.north) for name, site in sites if site.east is not None and site.north is not None}
    if len(set(known.values())) < len(sites):
        radius = _ROAD * max(len(sites) / tau, 1)
        turn = tau / len(sites)
        return {name: (radius * sin(n * turn), -radius * cos(n * turn)) for n, (name, _) in enumerate(sites)}
    squeeze = max(cos(radians(median(north for _, north in known.values()) / 1000)), 0.1)
    spots = {name: (east * squeeze, -north) for name, (east, north) in known.items()}
    usual = median([dist(spots[road.ends[0]], spots[road.ends[1]]) for road in board.roads] or [1]) or 1
    scale = min(_ROAD / usual, _WIDEST / max([1, *(dist(a, b) for a, b in combinations(spots.values(), 2))]))
    return {name: (x * scale, y * scale) for name, (x, y) in spots.items()}


def _spaced(spots: dict[str, Spot]) -> dict[str, Spot]:
    """Near neighbours are eased apart, to make room for their names and blocks."""
    for _ in range(8):
        for a, b in combinations(spots, 2):
            if (lack := _ELBOW_ROOM - dist(spots[a], spots[b])) > 0:
                spots[a], spots[b] = towards(spots[a], spots[b], -lack / 2), towards(spots[b], spots[a], -lack / 2)
    return spots


def town_centres(board: TownBoard, shown: Sequence[str] = (), top: int = 0) -> dict[str, Spot]:
    """Of all towns, with those to be shown, by default all, at the top left of the picture."""
    spots = _spaced(_surveyed(board))
    west, north = (min(spots[town][axis] for town in shown or spots) for axis in (0, 1))
    return {town: (round(x - west) + _BORDER, round(y - north) + top + 50) for town, (x, y) in spots.items()}


def _river(a: Spot, b: Spot) -> Line:
    middle = midway(a, b)
    return Line(tuple(towards(middle, b, 2.5 * (-1) ** n, 6 * n) for n in range(-2, 3)), WATER, 4)


def blocks_in_town(stack: Sequence[Counter], at: Spot, sides: Sequence[str]) -> Iterator[Shape]:
    armies: dict[tuple[str, str], int] = {}
    for counter in stack:
        armies[counter.side, counter.nation] = armies.get((counter.side, counter.nation), 0) + counter.count
    for index, ((side, nation), count) in enumerate(sorted(armies.items())):
        left, colours = at[0] + (_BLOCK + 2) * (index - len(armies) / 2), livery(side, sides)
        yield plate(left, at[1] - 39, _BLOCK, 27, colours)
        yield from emblem(nation, (left + 13, at[1] - 25.5), 10)
        yield fitted((left + 33, at[1] - 25.5), str(count), 19, colours.ink, 18)


def _samples(scene: Scene, board: TownBoard, zones: Mapping[str, str]) -> Iterator[Sample]:
    def across(at: Spot) -> tuple[Spot, ...]:
        return placed(((-16, 0), (16, 0)), at)

    def zone(name: str) -> Sample:
        return f"{name.title()} set-up zone", lambda at: [Disc(at, 9, zones[name], INK, 1.5)]

    def army(nation: str) -> Sample:
        return f"{nation.title()} army", lambda at: emblem(nation, at, 14)

    yield "major road", lambda at: ground.road(across(at))
    yield "minor road", lambda at: ground.road(across(at), major=False)
    if any(road.river for road in board.roads):
        yield "river crossing", lambda at: [*ground.road(across(at), major=False), _river(*across(at))]
    yield from map(zone, zones)
    yield from map(army, sorted({counter.nation for counter in scene.counters if counter.at}))
    if scene.battles:
        yield "battle", lambda at: [Polygon(placed(_STAR, at, 0.7), ALARM)]


def town_board(scene: Scene, board: TownBoard, frame: Frame, top: int) -> Board:
    spots, shown = town_centres(board, frame.places, top), set(frame.places)
    piles = {at: stack for at, stack in stacks(scene).items() if at}
    zones = {z: _ZONES[n % len(_ZONES)] for n, z in enumerate(sorted({s.zone for s in board.towns.values()} - {""}))}
    roads: list[Shape] = []
    for road in board.roads:
        if inside := [town for town in road.ends if town in shown]:
            a, b = (spots[town] if town in shown else towards(spots[inside[0]], spots[town], 45) for town in road.ends)
            roads += ground.road((a, b), road.major)
            if road.river and len(inside) == 2:
                roads.append(_river(a, b))
    groups: list[Group] = [tuple(roads)]
    for each in dict.fromkeys(scene.arrows):
        for a, b in ((spots[a], spots[b]) for a, b in pairwise(each.path) if a in shown or b in shown):
            path = (a, b) if each.deed is Deed.ATTACK else (towards(a, b, 16, 8), towards(b, a, 0, -8))
            groups.append(tuple(arrow(each.deed, path, livery(each.side, scene.sides), 46)))
    groups.append(tuple(Polygon(placed(_STAR, spots[b.at]), ALARM) for b in scene.battles))
    groups.append(tuple(Disc(spots[town], 22, REACH, INK, 1.5) for town in frame.places if town in frame.reach))
    towns: list[Shape] = []
    for town in frame.places:
        (x, y), zone = spots[town], board.towns[town].zone
        name: Text = fitted((x, y + 21), town, 16, INK, 2 * _BORDER - 8, halo=PAPER)
        towns += [Disc((x, y), 9, zones.get(zone, WHITE), INK, 1.5), name]
    for objective in (objective for objective in scene.objectives if objective.at in shown):
        towns += flag(objective.holder, scene.sides, (spots[objective.at][0] + 20, spots[objective.at][1]))
    groups += [tuple(towns), *(tuple(blocks_in_town(stack, spots[at], scene.sides)) for at, stack in piles.items())]
    right, bottom = (max(spots[town][axis] for town in shown) for axis in (0, 1))
    groups += tags(scene.aims, {town: spots[town] for town in frame.places}, (39, 54, 69), right + _BORDER)
    fought = {battle.at for battle in scene.battles}
    trays = {at: known for at, stack in piles.items() if at not in fought and (known := [c for c in stack if c.values])}
    return Board(groups, int(right + _BORDER), int(bottom + 52), trays, list(_samples(scene, board, zones)), spots)
