"""Leaders who are left alone: they go with the last troops, or escape to others (leader-alone)."""

from pbem.board.hexes import Hex
from pbem.rules.la_bataille.model.events import Gait
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import SIDES, Fate, Unit


def take_leaders_along(field: Field, unit: Unit, origin: Hex) -> None:
    """Move the leaders in `origin` to a unit that has left it, if it was the last of their troops there."""
    if unit.at != origin and not field.troops(origin, unit.side):
        for leader in field.leaders(origin, unit.side):
            field.displace(leader, [unit.hex], Gait.ESCORT, "leader-alone")


def refuge(field: Field, leader: Unit, name: Hex) -> Hex | None:
    """The hex of the friendly troops nearest to this one, the steady before the routed; None if there are none."""
    friends = [unit for unit in field.on_map(leader.side) if not field.foes(unit.hex, leader.side)]
    nearest = min(friends, key=lambda unit: (unit.routed, field.grid.distance(unit.hex, name)), default=None)
    return nearest.at if nearest else None


def escape(field: Field, name: Hex) -> None:
    """Have leaders who are alone with enemy troops in a hex ride to their nearest friends."""
    for side in SIDES:
        if field.foes(name, side) and not field.troops(name, side):
            for leader in field.leaders(name, side):
                if friends := refuge(field, leader, name):
                    field.displace(leader, [friends], Gait.ESCAPE, "leader-alone")
                else:
                    field.remove(leader, Fate.CAPTURED, "leader-alone")
