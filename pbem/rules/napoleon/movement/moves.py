"""Moving groups along the roads (groups, move-range, forced-march, nap-roads, night, attack-size)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from pbem.engine.orders import UnitOrder
from pbem.engine.prose import counted, listing
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import Rehearsed, Unordered
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import COLUMNS, Block, Town, ids
from pbem.rules.napoleon.model.events import ForcedMarch, Moved
from pbem.rules.napoleon.model.field import Field, by_army, own_side
from pbem.rules.napoleon.model.orders import SET_UP, Move
from pbem.rules.napoleon.model.position import is_night
from pbem.rules.napoleon.retreat.routs import begin_attacks

Path = tuple[Town, ...]
"""From the town where a move begins."""


def range_of(field: Field, block: Block) -> int:
    return field.tables.movement.towns[block.arm]


def road_limit(field: Field, a: Town, b: Town, side: str) -> int:
    road, figures = field.map.roads[a][b], field.tables.movement
    limit = figures.major if road.major else figures.minor
    return limit // 2 if road.river and field.foes(b, side) else limit


def road_use(field: Field, a: Town, b: Town) -> int:
    trails = [block.trail for block in field.position.blocks if block.trail]
    return sum(leg in ((a, b), (b, a)) for trail in trails for leg in pairwise(trail))


def must_be_in_a_group(field: Field, block: Block) -> None:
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
    side, limit = block.side, range_of(field, block)
    for town in path[1:-1]:
        if field.foes(town, side):
            raise no.MUST_STOP(town=town)
    if len(path) - 1 > limit + forced:
        mend = 'Write "force" in place of "move" for a forced march.' * (len(path) - 1 == limit + 1)
        reach = counted(limit + forced, "town") + " by forced march" * forced
        raise no.TOO_FAR(unit=block.name, limit=reach, path=" to ".join(path), length=len(path) - 1, mend=mend)
    if field.foes(path[-1], side) and is_night(field.play.place.turn):
        raise no.NIGHT(town=path[-1])
    for a, b in pairwise(path):
        road, most = field.map.roads[a][b], road_limit(field, a, b, side)
        if (count := road_use(field, a, b) + 1) > most:
            why = ", halved for an attack over a river" * bool(road.river and field.foes(b, side))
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
    """The shortest legal path; if there is none, what is wrong with the shortest."""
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
        for path in field.map.walks(block.town, range_of(field, block) + forced):
            with suppress(Refusal):
                must_be_open(field, block, path, forced)
                found.setdefault(path[-1], path)
    return found


def _obeying(field: Field, order: Move) -> list[Block]:
    """Blocks that are already there stay."""
    return [block for block in field.named(order.units) if any(town != block.at for town in order.towns)]


def go(block: Block, path: Path) -> None:
    block.trail, block.at = path, path[-1]


def is_forced(field: Field, block: Block) -> bool:
    return len(block.trail) - 1 > range_of(field, block)


def attackers_needed(field: Field, town: Town) -> int:
    return len(COLUMNS) if len(field.foes(town, field.side)) > field.tables.battle.overrun else 1


def movement_phase(field: Field, orders: Sequence[Move]) -> None:
    for order in orders:
        for block in _obeying(field, order):
            try:
                go(block, route(field, block, order))
            except Refusal as refusal:
                field.play.lapse(order.text, [block.id], refusal)
                continue
            if is_forced(field, block):
                _straggle(field, block)
    movers = [block for block in field.position.blocks if block.trail]
    spent = [block for block in movers if not block.strength]
    for block in spent:
        block.at = block.trail[0]
    field.eliminate(spent, "forced-march")
    _stop_short(field, [block for block in movers if block.at])
    for army, lot in by_army((b for b in movers if b.at and b.at != b.trail[0]), lambda b: (b.trail[0], b.town)):
        origin, town = lot[0].trail[0], lot[0].town
        field.emit(
            Moved(rule="groups", side=army.side, army=army, count=len(lot), origin=origin, town=town, units=ids(lot))
        )
    begin_attacks(field)


def _straggle(field: Field, block: Block) -> None:
    roll = field.play.dice.roll("march")
    lost = roll <= field.tables.movement.straggle
    block.strength -= lost
    side = block.side
    field.emit(
        ForcedMarch(rule="forced-march", audience=own_side(side), side=side, units=(block.id,), roll=roll, lost=lost)
    )


def _stop_short(field: Field, movers: Sequence[Block]) -> None:
    for town in sorted({block.town for block in movers}):
        attackers = field.at(town, field.side)
        for block in attackers if len(attackers) < attackers_needed(field, town) else ():
            go(block, block.trail[:-1])
            field.play.lapse(f"{block.name} move {town}", [block.id], no.STOPPED_SHORT(town=town, stop=block.town))


def rehearse_move(field: Field, order: Move) -> Rehearsed:
    if field.began.phase == SET_UP:
        raise no.NOT_SET_UP()
    blocks = _obeying(field, order)
    with field.undone_if_refused():
        for block in blocks:
            go(block, route(field, block, order))
    notes = []
    risk = round(100 * field.tables.movement.straggle / 6)
    for path in dict.fromkeys(block.trail for block in blocks):
        lot = [block for block in blocks if block.trail == path]
        loads = (
            f"{b} ({road_use(field, a, b)} of {road_limit(field, a, b, field.side)} on the road)"
            for a, b in pairwise(path)
        )
        note = f"{listing(block.name for block in lot)}: from {path[0]} to {', '.join(loads)}."
        if forced := [block.name for block in lot if is_forced(field, block)]:
            note += f" Forced march, with a {risk}% chance each of losing a step: {listing(forced)}."
        notes.append(note)
    return Rehearsed(order, notes or ["Nobody moves."])


def rehearse_attacks(field: Field, orders: Sequence[UnitOrder]) -> Unordered:
    """An attack that is too small is refused, unless an ally's blocks could still make up the number."""
    result, reader = Unordered(), field.play.reader
    movers = [block for block in field.position.blocks if block.trail and block.at]
    allies = [b for b in field.position.blocks if b.at and b.side == reader.side and b.id not in reader.units]
    for town in sorted({block.town for block in movers if field.foes(block.town, block.side)}):
        count, defenders = len(field.at(town, field.side)), len(field.foes(town, field.side))
        needed = attackers_needed(field, town)
        helpers = sum((field.map.distance(b.town, town) or 99) <= range_of(field, b) + 1 for b in allies)
        if count + helpers < needed:
            refusal = no.TOO_FEW(town=town, defenders=defenders, needed=needed, count=count)
            lines = (o for o in orders if isinstance(o, Move) and any(b.at == town for b in field.named(o.units)))
            result.refused.update({order.entry: refusal for order in lines})
        what = "overrun" if needed == 1 else "attack"
        short = " Unless your ally joins in, they stop a town short." * (count < needed)
        result.notes.append(f"You {what} {town}, {count} against {counted(defenders, 'block')}.{short}")
    return result
