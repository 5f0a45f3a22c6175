"""Leaders who are left alone: they go with the last troops, or escape to others (leader-alone)."""

from collections.abc import Iterable
from typing import Literal

from pbem.board.hexes import Hex
from pbem.rules.la_bataille.model.events import Gait
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import SIDES, Fate, Unit, opponent


def take_leaders_along(field: Field, unit: Unit, origin: Hex) -> None:
    """Move the leaders in `origin` to a unit that has left it, if it was the last of their troops there."""
    if origin not in unit.hexes and not field.troops(origin, unit.side):
        for leader in field.leaders(origin, unit.side):
            field.displace(leader, [unit.hex], Gait.ESCORT, "leader-alone")


def refuge(field: Field, leader: Unit, name: Hex) -> Hex | None:
    """The hex of the friendly troops nearest to this one, the steady before the routed; None if there are none."""
    friends = [unit for unit in field.on_map(leader.side) if not field.foes(unit.hex, leader.side)]
    nearest = min(friends, key=lambda unit: (unit.routed, field.grid.distance(unit.hex, name)), default=None)
    return nearest.at if nearest else None


def overrun(field: Field, unit: Unit, hexes: Iterable[Hex]) -> list[Unit]:
    """The enemy leaders whom a unit takes by entering these hexes: if it is cavalry, those who are alone."""
    if not (field.premier and unit.is_cavalry) or unit.routed:
        return []
    alone = (name for name in hexes if not field.foes(name, unit.side))
    return [leader for name in alone for leader in field.leaders(name, opponent(unit.side))]


def capture(field: Field, leaders: Iterable[Unit]) -> None:
    for leader in leaders:
        field.remove(leader, Fate.CAPTURED, "premier-leaders")


def best_rating(leaders: Iterable[Unit], rating: Literal["gunnery", "dash"]) -> int:
    """The highest that any of these leaders has of a rating; 0 if there are none (premier-leaders)."""
    return max((getattr(leader, rating) or 0 for leader in leaders), default=0)


def escape(field: Field, name: Hex) -> None:
    """Have leaders who are alone with enemy troops in a hex ride to their nearest friends."""
    for side in SIDES:
        for foe in field.foes(name, side):
            capture(field, overrun(field, foe, [name]))
        if field.foes(name, side) and not field.troops(name, side):
            for leader in field.leaders(name, side):
                if friends := refuge(field, leader, name):
                    field.displace(leader, [friends], Gait.ESCAPE, "leader-alone")
                else:
                    field.remove(leader, Fate.CAPTURED, "leader-alone")
