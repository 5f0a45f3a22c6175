"""Cavalry that charges an enemy who has ended his move near it (reaction, gr-secret-reaction)."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.refusals import Refusal
from pbem.rules.great_redoubt.combat.melee import fight
from pbem.rules.great_redoubt.combat.retreats import settle
from pbem.rules.great_redoubt.model.events import Gait
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Unit, opponent
from pbem.rules.great_redoubt.movement.routes import Planner


def reaction_phase(field: Field, _: Sequence[object]) -> None:
    """Let the enemy's cavalry that is set for reaction charge each unit that has moved, in the order of their moves."""
    ready = {
        u: rank
        for rank, u in enumerate(field.on_map(opponent(field.side)))
        if u.is_cavalry and not u.moved and field.standing_order(u, "reaction") == "on"
    }
    movers = sorted(
        (unit for unit in field.on_map(field.side) if unit.marks.arrival), key=lambda unit: unit.marks.arrival
    )
    for mover, name in [(mover, mover.hex) for mover in movers if ready]:
        if mover.at != name or not mover.is_troops:
            continue
        near = (u for u in field.foes_within(name, field.side, field.tables.combat.reaction_range) if u in ready)
        if chargers := [unit for unit in sorted(near, key=ready.__getitem__) if _reacts(field, unit, name)]:
            for unit in chargers:
                del ready[unit]
            fight(field, chargers, name)


def _reacts(field: Field, unit: Unit, name: Hex) -> bool:
    """Bring cavalry up to a hex if it can charge that, and say whether it could."""
    if unit.routed:
        return False
    try:
        way = Planner(field, unit).charge(name) if field.faces(unit, name) else None
    except Refusal:
        return False
    if way:
        origin = unit.hex
        field.displace(unit, way.path or [origin], Gait.REACT, "reaction")
        unit.facing = way.facing
        settle(field, unit, origin)
    return way is not None
