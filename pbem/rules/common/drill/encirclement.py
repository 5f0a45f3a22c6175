"""What shuts in a unit that has no path of retreat, and how a report says it."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from pbem.board.hexes import Hex
from pbem.board.retreats import Barriers
from pbem.engine.prose import listing
from pbem.rules.common.drill.field import DrillField, U


class ShutIn(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that barred a unit's retreat. Both sides can see every part of it."""

    enemies: tuple[str, ...] = ()
    """The ids of the enemies that stand in its way."""
    zones: tuple[str, ...] = ()
    """The ids of the other enemies whose zones do."""
    ground: tuple[Hex, ...] = ()
    """The hexes that it cannot get into for the terrain."""
    full: tuple[Hex, ...] = ()
    """The hexes that it can reach, but where it has no room."""


def shut_in(field: DrillField[U], unit: U, barriers: Barriers, zone_holders: Callable[[Hex], Iterable[U]]) -> ShutIn:
    """Who and what is behind the barriers around a unit."""
    held = {name: field.foes(name, unit.side) for name in sorted(barriers.barred)}
    enemies = [foes[0].id for foes in held.values() if foes]
    zones = (foe.id for name in sorted(barriers.zones) for foe in zone_holders(name) if foe.id not in enemies)
    return ShutIn(
        enemies=tuple(dict.fromkeys(enemies)),
        zones=tuple(dict.fromkeys(zones)),
        ground=tuple(name for name, foes in held.items() if not foes),
        full=tuple(sorted(barriers.full)),
    )


def encirclement(barred_by: ShutIn, unit_labels: Callable[[Iterable[str]], str]) -> str:
    """What shuts a unit in, as in "shut in by 1/42; and by the zone of 2/44"."""
    parts = []
    if barred_by.enemies:
        parts.append(unit_labels(barred_by.enemies))
    if barred_by.zones:
        parts.append(f"the {'zones' if len(barred_by.zones) > 1 else 'zone'} of {unit_labels(barred_by.zones)}")
    if barred_by.ground:
        parts.append(f"ground that bars the way to {listing(barred_by.ground)}")
    if barred_by.full:
        parts.append(f"want of room at {listing(barred_by.full)}")
    return f"shut in by {'; and by '.join(parts)}"
