"""Which of one commander's lines apply: those whose conditions hold, and not their alternatives."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import product

from pbem.engine.orders import UnitOrder
from pbem.engine.seats import Piece


class Contingencies:
    """The verdicts on one commander's lines. Each is judged once, when its first phase comes (order-condition)."""

    def __init__(self, side: str) -> None:
        self.side = side
        self.applies: dict[int, bool] = {}
        self.alternatives: set[int] = set()
        """The lines that follow a conditional line for the same units and deed."""
        self.superseded: set[int] = set()
        """The alternatives that do not apply, because the line before them does."""
        self._claimed: dict[tuple[str, str], bool] = {}
        """For each unit and deed that has a conditional line, whether any such line applies."""

    def judge(self, orders: Iterable[UnitOrder], look: Callable[[], list[Piece]]) -> Iterator[UnitOrder]:
        """Judge one phase's orders by what the commander sees; yield those whose lines are new."""
        seen = cache(look)
        for order in orders:
            fresh = order.entry not in self.applies
            if fresh:
                claims = self._claims_on(order) if self._claimed else []
                if claims and all(any(claim is not None for claim in own) for own in claims):
                    self.alternatives.add(order.entry)
                if claims and all(any(own) for own in claims):
                    self.superseded.add(order.entry)
                holds = order.condition is None or order.condition.holds(seen(), self.side)
                self.applies[order.entry] = holds and order.entry not in self.superseded
            for key in product(order.units, order.uses) if order.condition else ():
                self._claimed[key] = self._claimed.get(key) or self.applies[order.entry]
            if fresh:
                yield order

    def _claims_on(self, order: UnitOrder) -> list[list[bool | None]]:
        """For each of an order's units and deeds, whether a conditional line applies; None if it has no such line."""
        return [[self._claimed.get((unit, use)) for use in order.uses] for unit in order.units]
