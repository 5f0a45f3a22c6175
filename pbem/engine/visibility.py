"""The one door from the state to a reader."""

from collections.abc import Iterable

from msgspec.structs import replace

from pbem.engine.events import Event
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import UMPIRE, Seat
from pbem.engine.step import AnyState, OrderSheets, awaited
from pbem.engine.views import AnyView, Seal, View


def view_of(
    rules: AnyRules, state: AnyState, events: Iterable[Event], sheets: OrderSheets, reader: Seat, seal: Seal
) -> AnyView:
    """All that a reader may know of a state, and of the events and orders that led to it."""

    def is_his(commander: str) -> bool:
        return reader.name in (commander, UMPIRE.name)

    seal = replace(seal, rules_version=rules.version)
    if not (seal.dice.open or reader.name == UMPIRE.name):
        seal = replace(seal, dice=replace(seal.dice, key="", rolls={}))
    shown = (event.shown_to(reader) for event in events)
    return View(
        rules=rules.name,
        seal=seal,
        reader=reader,
        seats=[seat if reader.knows_secrets_of(seat.side) else replace(seat, units=()) for seat in state.seats],
        options=state.options,
        place=state.place,
        awaited=awaited(rules, state),
        outcome=state.outcome,
        draw_offers=state.draw_offers,
        known=rules.known_to(state.position, reader),
        events=[event for event in shown if event],
        orders={name: list(sheet.lines) for name, sheet in sheets.items() if is_his(name)},
        standing=[entry for entry in state.standing if is_his(entry.commander)],
        carried=state.carried.get(reader.name, []),
    )
