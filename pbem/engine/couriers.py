"""Dispatches: most go with the next report, but a rule set may make them ride (dispatch)."""

from typing import Any

from pbem.engine.events import Audience, Dispatched, only
from pbem.engine.orders import Dispatch
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import Seat
from pbem.engine.state import Courier, State


def _due(rules: AnyRules, state: State[Any], sender: Seat, recipient: Seat) -> int | None:
    """The turn in which a courier would arrive; None if none is needed. He sets out with his sender's next move."""
    turns = rules.courier_delay(state.position, state.place, state.options, sender, recipient)
    sides = list(rules.sides_of(state.position))
    has_moved = state.place.side in sides[sides.index(sender.side) + 1 :]
    sets_out = state.place.turn + 1 if has_moved else state.place.turn
    return sets_out + turns if turns else None


def send(rules: AnyRules, state: State[Any], sender: str, order: Dispatch) -> Dispatched:
    """Put a dispatch on the road, and return the event for its sender and for those whom it reaches at once."""
    seats, turn = {seat.name: seat for seat in state.seats}, state.place.turn
    readers = [sender]
    for name in order.recipients:
        rides = name in seats and name != sender
        if rides and (due := _due(rules, state, seats[sender], seats[name])):
            state.couriers.append(Courier(sender, name, order.to, order.message, turn, due))
        else:
            readers.append(name)
    riding = set(readers) == {sender} and set(order.recipients) != {sender}
    audience = Audience(commanders=tuple(readers))
    return Dispatched(rule="dispatch", audience=audience, sender=sender, to=order.to, text=order.message, riding=riding)


def deliver(state: State[Any]) -> list[Dispatched]:
    """Take the couriers who have arrived off the road, and return their dispatches.

    A courier arrives as his recipient's move of the turn that he is due in comes up, or when the game ends.
    """
    sides, place = {seat.name: seat.side for seat in state.seats}, state.place

    def has_arrived(courier: Courier) -> bool:
        on_time = courier.due == place.turn and sides[courier.recipient] == place.side
        return on_time or courier.due < place.turn or state.outcome is not None

    arrived = list(filter(has_arrived, state.couriers))
    state.couriers = [courier for courier in state.couriers if not has_arrived(courier)]
    return [
        Dispatched(rule="dispatch", audience=only(c.recipient), sender=c.sender, to=c.to, text=c.text, sent=c.sent)
        for c in arrived
    ]
