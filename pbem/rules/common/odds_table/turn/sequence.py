"""The sequence of play (turn-sequence)."""

from collections.abc import Callable, Sequence
from typing import Any

from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Phase
from pbem.engine.place import Place
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.combat.declarations import rehearse_defaults
from pbem.rules.common.odds_table.combat.resolution import Combat
from pbem.rules.common.odds_table.corrections import MARCH_TARGET
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import COMBAT, MOVEMENT, AttackOrder
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.moves import Movement
from pbem.rules.common.odds_table.turn import victory


def movement_phase(movement: Callable[[Any], Movement]) -> Phase[Any]:
    """The movement phase, by a rule set's own subclass of `Movement`."""
    return Phase(
        MOVEMENT,
        run=lambda field, _: movement(field).finish(),
        rehearse=lambda field, _: movement(field).rehearse_finish(),
    )


def combat_phase(combat: Callable[[Any], Combat]) -> Phase[Any]:
    """The combat phase, by a rule set's own subclass of `Combat`."""
    return Phase(
        COMBAT,
        run=lambda field, orders: combat(field).run(orders),
        rehearse=lambda field, _: rehearse_defaults(combat(field).attacks),
    )


def preview_orders(attacks: Attacks, orders: Sequence[UnitOrder]) -> None:
    """Note who is to move, and who is to attack what."""
    field = attacks.field
    field.moving = {unit for order in orders if order.phase == MOVEMENT for unit in order.units}
    for order in orders:
        if isinstance(order, AttackOrder) and order.targets:
            field.attacking |= dict.fromkeys(order.units, order.targets)
            for unit in field.named(order.units):
                if unit.march and _ends_march(attacks, unit, order):
                    unit.end_march()
                    if unit.id not in field.moving:
                        field.halted.add(unit.id)


def _ends_march(attacks: Attacks, unit: Unit, order: AttackOrder) -> bool:
    """Whether an order to attack ends a unit's earlier march. It does if it can be obeyed from here (march)."""
    field = attacks.field
    if order.condition or unit.id in order.unnamed:
        return False
    if not field.play.applies(MARCH_TARGET):
        return True
    return all(field.is_hostile(name, unit.side) for name in order.targets) and not attacks.fault(unit, order.targets)


def next_place(field: Field, phases: Sequence[str]) -> Place:
    """The place after the phase just run. Each side in turn plays all of these phases."""
    place, setting = field.play.place, field.setting
    victory.claim_objectives(field)
    if victory.end_if_won(field):
        field.end_player_turn()
        return place
    if place.phase != phases[-1]:
        return Place(place.turn, place.side, phases[phases.index(place.phase) + 1])
    field.end_player_turn()
    closing = place.side == setting.sides[-1]
    field.play.outcome = victory.outcome(field, last=closing and place.turn >= setting.turns)
    if field.play.outcome:
        return place
    return Place(place.turn + 1 if closing else place.turn, setting.opponent(place.side), phases[0])
