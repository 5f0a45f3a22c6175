"""Cheapest-cost search over any graph."""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush


class CostsTo:
    """The cost from each place to one goal, worked out only as far as it is asked for.

    `arrivals(place)` gives the places from which `place` can be entered, with the cost of doing so.
    """

    def __init__(self, goal: str, arrivals: Callable[[str], Iterable[tuple[str, int]]]) -> None:
        self._arrivals = arrivals
        self._settled: dict[str, int] = {}
        self._frontier = [(0, goal)]

    def of(self, place: str) -> int | None:
        """None if the goal cannot be reached from there."""
        settled, frontier = self._settled, self._frontier
        while place not in settled and frontier:
            cost, here = heappop(frontier)
            if here not in settled:
                settled[here] = cost
                for there, step in self._arrivals(here):
                    if there not in settled:
                        heappush(frontier, (cost + step, there))
        return settled.get(place)
