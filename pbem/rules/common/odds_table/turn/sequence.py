"""The sequence of play (turn-sequence)."""

from collections.abc import Callable, Sequence
from typing import Any

from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Phase
from pbem.engine.place import Place
from pbem.rules.common.odds_table.combat.resolution import Combat
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import COMBAT, MOVEMENT, AttackOrder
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
        rehearse=lambda field, _: combat(field).attacks.rehearse_defaults(),
    )


def preview_orders(field: Field, orders: Sequence[UnitOrder]) -> None:
    """Note who is to attack what. An order to attack ends an earlier march, like any new order (march)."""
    for order in orders:
        if isinstance(order, AttackOrder) and order.targets:
            field.attacking |= dict.fromkeys(order.units, order.targets)
            for unit in field.named(order.units):
                if not order.condition and unit.id not in order.unnamed:
                    unit.march = ()


def next_place(field: Field, phases: Sequence[str]) -> Place:
    """The place after the phase just run. Each side in turn plays all of these phases."""
    place, setting = field.play.place, field.setting
    victory.claim_objectives(field)
    if place.phase != phases[-1]:
        return Place(place.turn, place.side, phases[phases.index(place.phase) + 1])
    field.end_player_turn()
    closing = place.side == setting.sides[-1]
    field.play.outcome = victory.outcome(field.position, last=closing and place.turn >= setting.turns)
    if field.play.outcome:
        return place
    return Place(place.turn + 1 if closing else place.turn, setting.opponent(place.side), phases[0])
