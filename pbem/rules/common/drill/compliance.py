"""Which of an order's units can obey it."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from pbem.engine.orders import UnitOrder
from pbem.engine.play import Play
from pbem.engine.refusals import Refusal


class _Unit(Protocol):
    id: str


U = TypeVar("U", bound=_Unit)


def obeying(play: Play, order: UnitOrder, units: Iterable[U], test: Callable[[U], object]) -> list[U]:
    """The order's units that pass a test.

    A unit that came with its formation and fails is just left out, unless all do. A unit that was named
    has the line refused in a rehearsal; in earnest the order lapses for that unit alone.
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
