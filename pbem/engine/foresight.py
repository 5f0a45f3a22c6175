"""The field as a commander's earlier lines will leave it, on which the options for his next line are worked out."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from pbem.engine.check import narrowed
from pbem.engine.orders import UnitOrder
from pbem.engine.play import Play
from pbem.engine.reader import Reader
from pbem.engine.refusals import Refusal
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.notation.blocks import Statement


def field_after(rules: AnyRules, view: AnyView, statements: Sequence[Statement], spared: Collection[str]) -> Any:
    """The imagined field once these lines are obeyed by all but the `spared` units.

    Lines that are refused, or that hang on a condition, are passed over. Nothing happens that was not ordered.
    """
    readings = Reader(rules, view).read_all(statements)
    given = [o for reading in readings for o in reading.orders if isinstance(o, UnitOrder) and not o.condition]
    orders = [replace(o, units=tuple(unit for unit in o.units if unit not in spared)) for o in narrowed(given)]
    play = Play.imagined(view)
    field = rules.field_of(rules.imagine(view.known), play)
    rules.preview_orders(field, orders)
    for phase in rules.phases[rules.phase_index(view.place.phase) :]:
        play.place = replace(view.place, phase=phase.name)
        for order in (order for order in orders if order.phase == phase.name and order.units):
            with suppress(Refusal):
                rules.kind_of(order).rehearse(field, order)
    play.place = view.place
    return field
