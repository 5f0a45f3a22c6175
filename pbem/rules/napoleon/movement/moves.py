"""The movement phase: groups move, forced marches straggle, and attacks begin (groups, forced-march, attack-size)."""

from collections.abc import Sequence
from itertools import pairwise

from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed, Unordered
from pbem.engine.prose import counted, listing
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import COLUMNS, Block, Town, ids
from pbem.rules.napoleon.model.events import ForcedMarch, Moved
from pbem.rules.napoleon.model.field import Field, by_army, own_side
from pbem.rules.napoleon.model.orders import SET_UP, Move
from pbem.rules.napoleon.movement.attacks import begin_attacks
from pbem.rules.napoleon.movement.routes import Path, range_of, road_limit, road_use, route


def _obeying(field: Field, order: Move) -> list[Block]:
    """The blocks that an order moves. Those that are already in its town stay."""
    return [block for block in field.named(order.units) if any(town != block.at for town in order.towns)]


def go(block: Block, path: Path) -> None:
    block.trail, block.at = path, path[-1]


def is_forced(field: Field, block: Block) -> bool:
    return len(block.trail) - 1 > range_of(field, block)


def attackers_needed(field: Field, town: Town) -> int:
    """The fewest blocks that may attack a town (attack-size)."""
    return len(COLUMNS) if len(field.foes(town, field.side)) > field.tables.battle.overrun else 1


def movement_phase(field: Field, orders: Sequence[Move]) -> None:
    for order in orders:
        for block in _obeying(field, order):
            with field.play.lapsing(order.text, [block.id]):
                go(block, route(field, block, order))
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
    """Roll for a block on a forced march to lose a step (forced-march)."""
    roll = field.play.dice.roll("march")
    lost = roll <= field.tables.movement.straggle
    if lost:
        block.strength -= 1
    side = block.side
    field.emit(
        ForcedMarch(rule="forced-march", audience=own_side(side), side=side, units=(block.id,), roll=roll, lost=lost)
    )


def _stop_short(field: Field, movers: Sequence[Block]) -> None:
    """Hold back, one town short, any attackers who prove too few (attack-size)."""
    for town in sorted({block.town for block in movers}):
        attackers = field.at(town, field.side)
        for block in attackers if len(attackers) < attackers_needed(field, town) else ():
            go(block, block.trail[:-1])
            field.play.lapse(f"{block.name} move {town}", [block.id], no.STOPPED_SHORT(town=town, stop=block.town))


def rehearse_move(field: Field, order: Move) -> Rehearsed:
    if field.began.phase == SET_UP:
        raise no.NOT_SET_UP()
    blocks = _obeying(field, order)
    with field.undone_if_refused(field.position.blocks):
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
    """The notes on the attacks that the moves make. One that is too small is refused, unless an ally could join it."""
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
        short = " Unless your ally joins in, they stop a town short." if count < needed else ""
        result.notes.append(f"You {what} {town}, {count} against {counted(defenders, 'block')}.{short}")
    return result
