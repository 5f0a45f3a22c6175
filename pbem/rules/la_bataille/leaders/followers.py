"""The order to follow, by which a leader keeps with a unit (leader-follow)."""

from pbem.engine.phases import Rehearsed
from pbem.rules.common.drill.compliance import obeying
from pbem.rules.common.drill.marches import follow
from pbem.rules.common.drill.orders import Follow
from pbem.rules.la_bataille.model import refusals as no
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Unit


def _must_be_able(field: Field, leader: Unit, order: Follow) -> None:
    escort = field.units[order.escort]
    if not leader.is_leader or escort.is_leader:
        raise no.CANNOT_FOLLOW(unit=leader.name)
    if escort.fate:
        raise no.GONE(unit=escort.name)


def obey_follow(field: Field, order: Follow) -> list[str]:
    """Attach an order's leaders to their unit, and return the notes for a receipt."""
    leaders = obeying(field.play, order, field.named(order.units), lambda unit: _must_be_able(field, unit, order))
    return [follow(field, leader, [field.units[order.escort]]) for leader in leaders]


def rehearse_follow(field: Field, order: Follow) -> Rehearsed:
    return Rehearsed(order, obey_follow(field, order))


def followers(field: Field) -> list[tuple[Unit, Unit]]:
    """The side's leaders who have yet to move and are away from the unit that they follow, each with that unit."""
    pairs = []
    for leader in field.position.units:
        if leader.follows and field.units[leader.follows].fate:
            leader.follows = None
        has_moved = "move" in leader.marks.done or "charge" in leader.marks.done
        if leader.follows and leader.side == field.side and not (leader.fate or has_moved):
            pairs.append((leader, field.units[leader.follows]))
    return [(leader, escort) for leader, escort in pairs if escort.at and escort.at != leader.at]
