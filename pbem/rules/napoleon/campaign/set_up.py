"""Placing the armies (set-up, nap-setup)."""

from collections.abc import Sequence

from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed, Unordered
from pbem.engine.prose import counted, listing
from pbem.rules.napoleon.model import refusals as no
from pbem.rules.napoleon.model.blocks import FRENCH, Army, Block, Fate, Town, ids
from pbem.rules.napoleon.model.events import Placed
from pbem.rules.napoleon.model.field import Field, by_army
from pbem.rules.napoleon.model.orders import Placement
from pbem.rules.napoleon.model.position import Setting


def zone_of(setting: Setting, army: Army) -> list[Town]:
    """The towns where an army may set up: on a map without zones, all of them."""
    return sorted(town for town, site in setting.towns.items() if site.zone == army) or sorted(setting.towns)


def town_limit(setting: Setting, side: str) -> int:
    return setting.tables.set_up.french if side == FRENCH else setting.tables.set_up.allied


def unplaced(field: Field, side: str) -> list[Block]:
    return [block for block in field.position.blocks if block.unplaced and block.side == side]


def _set_up_in(field: Field, block: Block, town: Town) -> None:
    french, limit = block.side == FRENCH, town_limit(field.setting, block.side)
    if not block.unplaced:
        raise no.PLACED(unit=block.name)
    if town not in (zone := zone_of(field.setting, block.army)):
        raise (no.FRENCH_ZONE if french else no.ALLIED_ZONE)(town=town, army=block.army.title(), towns=listing(zone))
    if field.foes(town, block.side):
        raise no.ENEMY_THERE(town=town)
    if (count := len(field.at(town, block.side)) + 1) > limit:
        raise (no.FRENCH_CROWD if french else no.ALLIED_CROWD)(town=town, count=count, limit=limit)
    block.at = town


def towns_with_room(field: Field, army: Army) -> list[Town]:
    """A town for each block that could still be placed: those that the ready set-up lacks, then any with room."""
    zone = [town for town in zone_of(field.setting, army) if not field.foes(town, army.side)]
    wanted = [
        (held >= field.setting.ready.get(town, 0), held, town)
        for town in zone
        for held in range(len(field.at(town, army.side)), town_limit(field.setting, army.side))
    ]
    return [town for *_, town in sorted(wanted)]


def set_up_phase(field: Field, orders: Sequence[Placement]) -> None:
    """Place the blocks that have orders, deal the rest by lot, and only then tell of them all."""
    waiting = unplaced(field, field.side)
    for order in orders:
        for block in field.named(order.units):
            with field.play.lapsing(order.text, [block.id]):
                _set_up_in(field, block, order.town)
    for army, lot in by_army(unplaced(field, field.side), lambda _: ()):
        for block, town in zip(field.by_lot(lot), towns_with_room(field, army), strict=False):
            block.at = town
    for army, lot in by_army((block for block in waiting if block.at), lambda block: (block.town,)):
        field.emit(Placed(rule="set-up", side=army.side, army=army, count=len(lot), town=lot[0].town, units=ids(lot)))
    for block in unplaced(field, field.side):  # only a case can offer too few towns
        block.fate = Fate.WITHDRAWN


def rehearse_placement(field: Field, order: Placement) -> Rehearsed:
    with field.undone_if_refused(field.position.blocks):
        for block in field.named(order.units):
            if block.unplaced or block.id not in order.unnamed:
                _set_up_in(field, block, order.town)
    return Rehearsed(order, [f"{order.town} then holds {counted(len(field.at(order.town, field.side)), 'block')}."])


def rehearse_set_up(field: Field, _: Sequence[UnitOrder]) -> Unordered:
    notes = []
    mine = [block for block in unplaced(field, field.side) if block.id in field.play.reader.units]
    for army, lot in by_army(mine, lambda _: ()):
        towns = towns_with_room(field, army)[: len(lot)]
        spread = listing(f"{town} {towns.count(town)}" for town in sorted(set(towns)))
        notes.append(f"Dealt by lot to {spread}: {listing(block.name for block in lot)}.")
    return Unordered(notes)
