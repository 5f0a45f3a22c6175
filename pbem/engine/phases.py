"""The phases of a player turn, and the kinds of order that are carried out in them."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from pbem.engine.language import Verb
from pbem.engine.orders import UnitOrder
from pbem.engine.refusals import Refusal

F = TypeVar("F")
"""A rule set's field."""
AnOrder = TypeVar("AnOrder", bound=UnitOrder)


class Rehearsed(Struct, frozen=True):
    """An order that can be carried out as far as its commander can tell, and what his receipt says of it."""

    order: UnitOrder
    """The order, with the gaps in its path filled."""
    notes: list[str]


class Unordered(Struct, frozen=True):
    """What a phase will do of itself, and the duties that the orders leave unmet."""

    notes: list[str] = []
    missing: list[Refusal] = []
    completion: list[str] = []
    """Lines that would meet those duties, to be added to the orders. A comment says if one replaces another."""
    refused: dict[int, Refusal] = {}
    """By entry, the lines that prove illegal only now that all of the phase's are known."""
    warnings: list[str] = []
    """What is legal to leave undone, but has probably been forgotten."""


class OrderKind(Struct, Generic[F, AnOrder], frozen=True):
    """The one declaration of an order: its stored type, its phase, its verbs, and the rules that carry it out."""

    order_type: type[AnOrder]
    phase: str
    verbs: Sequence[Verb[Any]]
    rehearse: Callable[[F, AnOrder], Rehearsed]
    """Play the order on an imagined field, without dice; or raise a `Refusal` and change nothing."""
    obey: Callable[[F, AnOrder], object] | None = None
    """Carry out the order by itself, in the sequence written. If it raises a `Refusal`, the order lapses.

    Orders that are resolved together, such as fire, have none: their phase's `run` gets them all at once.
    """


class Phase(Struct, Generic[F], frozen=True):
    """One phase of a player turn. Its orders that have an `obey` are carried out first, and then `run`."""

    name: str
    run: Callable[[F, Sequence[Any]], None] | None = None
    """Resolve the phase's other orders together, and do whatever happens without orders."""
    rehearse: Callable[[F, Sequence[UnitOrder]], Unordered] | None = None
    """Foresee, for a receipt, what `run` will do unordered. It gets the commander's orders for all phases."""
