"""A planned move, as a chain of stances that leads back to its start."""

from collections.abc import Callable
from typing import Protocol, Self, TypeVar

from pbem.board.hexes import Hex


class Linked(Protocol):
    """How a unit stands after part of a planned move."""

    @property
    def at(self) -> Hex: ...

    @property
    def before(self) -> Self | None: ...


S = TypeVar("S", bound=Linked)


def history(end: S) -> list[S]:
    """Every stance of a move but its start, from first to last."""
    stances = []
    while end.before:
        stances.append(end)
        end = end.before
    return stances[::-1]


def last_stop(end: S, can_stop: Callable[[S], bool]) -> S:
    """The last stance of a move at which the unit could stop; at worst, its start."""
    while end.before and not can_stop(end):
        end = end.before
    return end
