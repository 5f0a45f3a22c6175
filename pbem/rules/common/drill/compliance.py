"""Which of an order's units can obey it, and what a receipt says of those that do."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pbem.engine.orders import UnitOrder
from pbem.engine.phases import Rehearsed
from pbem.engine.play import Play
from pbem.engine.refusals import Refusal
from pbem.rules.common.drill.field import DrillField, U

F = TypeVar("F", bound=DrillField[Any])
AnOrder = TypeVar("AnOrder", bound=UnitOrder)


def obeying(play: Play, order: UnitOrder, units: Iterable[U], test: Callable[[U], object]) -> list[U]:
    """Those of an order's units for which `test` raises no `Refusal`.

    A unit that came with its formation and fails is just left out, unless all do. A unit that was named has the line
    refused in a rehearsal; in earnest the order lapses for that unit alone.
    """
    able: list[U] = []
    excuses: list[Refusal] = []
    for unit in units:
        try:
            test(unit)
            able.append(unit)
        except Refusal as refusal:
            if unit.id in order.unnamed:
                excuses.append(refusal)
            elif play.rehearsing:
                raise
            else:
                play.lapse(order.text, [unit.id], refusal)
    if not able and excuses:
        telling = min(excuses, key=lambda excuse: excuse.cause.firm)
        if play.rehearsing:
            raise telling
        play.lapse(order.text, order.unnamed, telling)
    return able


def each_obeying(field: DrillField[U], order: UnitOrder, deed: Callable[[U], str]) -> list[str]:
    """Have each of an order's units do a deed as far as `obeying` allows, and return the note of each that did."""
    notes: list[str] = []
    obeying(field.play, order, field.named(order.units), lambda unit: notes.append(deed(unit)))
    return notes


def rehearsal_of(obey: Callable[[F, AnOrder], list[str]]) -> Callable[[F, AnOrder], Rehearsed]:
    """The rehearsal of an order that needs no dice: it is obeyed for its notes, and taken back if it is refused."""

    def rehearse(field: F, order: AnOrder) -> Rehearsed:
        with field.undone_if_refused(field.named(order.units)):
            return Rehearsed(order, obey(field, order))

    return rehearse
