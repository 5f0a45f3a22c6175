"""Where a block can go, and by which roads (groups, move-range, nap-roads, night). Nothing here changes the field."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from pbem.engine.prose import counted, listing
from pbem.engine.refusals import Refusal, passes
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import Block, Town
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import Move
from pbem.rules.napoleon.model.position import is_night

Path = tuple[Town, ...]
"""The towns of a move, from the one where it begins."""


def range_of(field: Field, block: Block, forced: bool = False) -> int:
    """How many towns a block can move: one more by a forced march (move-range, forced-march)."""
    towns = field.tables.movement.towns[block.arm]
    return towns + 1 if forced else towns


def road_limit(field: Field, a: Town, b: Town, side: str) -> int:
    """How many of a side's blocks may take the road from one town to the next in a turn (nap-roads)."""
    road, figures = field.map.roads[a][b], field.tables.movement
    limit = figures.major if road.major else figures.minor
    return limit // 2 if road.river and field.foes(b, side) else limit


def road_use(field: Field, a: Town, b: Town) -> int:
    """How many blocks have taken a road in this turn, either way."""
    trails = [block.trail for block in field.position.blocks if a in block.trail and b in block.trail]
    return sum([leg in ((a, b), (b, a)) for trail in trails for leg in pairwise(trail)])


def must_be_in_a_group(field: Field, block: Block) -> None:
    """Refuse a block that cannot move, or whose town would be one group too many (groups)."""
    if not block.at:
        raise no.NOT_SET_UP() if block.unplaced else no.GONE(unit=block.name)
    if block.trail:
        raise no.MOVED(unit=block.name)
    moved = sorted({b.trail[0] for b in field.position.blocks if b.trail and b.army is block.army})
    limit = field.tables.movement.groups[block.army]
    if block.at not in moved and len(moved) >= limit:
        army = block.army.title()
        raise no.TOO_MANY_GROUPS(army=army, limit=counted(limit, "group"), moved=listing(moved), town=block.at)


def must_be_open(field: Field, block: Block, path: Path, forced: bool) -> None:
    """Refuse a path that is too long for a block, or that the enemy, the night or a full road bars."""
    side, limit = block.side, range_of(field, block, forced)
    for town in path[1:-1]:
        if field.foes(town, side):
            raise no.MUST_STOP(town=town)
    if (length := len(path) - 1) > limit:
        needs_forcing = length == range_of(field, block, forced=True)
        mend = 'Write "force" in place of "move" for a forced march.' if needs_forcing else ""
        reach = f"{counted(limit, 'town')} by forced march" if forced else counted(limit, "town")
        raise no.TOO_FAR(unit=block.name, limit=reach, path=" to ".join(path), length=length, mend=mend)
    if is_night(field.play.place.turn) and field.foes(path[-1], side):
        raise no.NIGHT(town=path[-1])
    for a, b in pairwise(path):
        road, most = field.map.roads[a][b], road_limit(field, a, b, side)
        if (count := road_use(field, a, b) + 1) > most:
            why = ", halved for an attack over a river" if road.river and field.foes(b, side) else ""
            kind = "major" if road.major else "minor"
            raise no.ROAD_FULL(count=count, kind=kind, origin=a, town=b, limit=most, why=why)


def _paths(field: Field, path: Path, towns: Sequence[Town], longest: int) -> Iterator[Path]:
    """The ways through these towns. Between neighbours a block goes straight; a gap may be filled in several ways."""
    if not towns:
        yield path
    elif towns[0] == path[-1]:
        yield from _paths(field, path, towns[1:], longest)
    elif towns[0] in field.map.roads[path[-1]]:
        yield from _paths(field, (*path, towns[0]), towns[1:], longest)
    else:
        walks = [walk for walk in field.map.walks(path[-1], longest) if walk[-1] == towns[0]]
        if not walks:
            raise no.NO_ROAD(origin=path[-1], town=towns[0], near=listing(field.map.neighbours(path[-1])))
        for walk in walks:
            yield from _paths(field, path + walk[1:], towns[1:], longest)


def route(field: Field, block: Block, order: Move) -> Path:
    """The shortest legal path for an order. If there is none, it raises what is wrong with the shortest."""
    must_be_in_a_group(field, block)
    refusals, longest = [], max(field.tables.movement.towns.values()) + 1
    for path in sorted(_paths(field, (block.town,), order.towns, longest), key=len):
        try:
            must_be_open(field, block, path, order.forced)
            return path
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def reach(field: Field, block: Block, forced: bool) -> dict[Town, Path]:
    """The shortest legal path to each town that a block could move to."""
    found: dict[Town, Path] = {}
    with suppress(Refusal):
        must_be_in_a_group(field, block)
        for path in field.map.walks(block.town, range_of(field, block, forced)):
            if path[-1] not in found and passes(must_be_open, field, block, path, forced):
                found[path[-1]] = path
    return found
