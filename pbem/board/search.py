"""Cheapest-first search over any graph. Every route on a map is found with it."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any, Generic, TypeVar

S = TypeVar("S")


class Search(Generic[S]):
    """The frontier of a cheapest-first search. Iterate over it, and `offer` what each state leads to.

    A state is whatever the searcher needs to know of a way so far. States with one key are alike but for their
    cost, so only the cheapest is visited, and of equals the first offered.
    """

    def __init__(self) -> None:
        self._cheapest: dict[Hashable, Any] = {}
        self._frontier: list[tuple[Any, int, Hashable, Any, S]] = []
        self._offers = count()

    def improves(self, key: Hashable, cost: Any) -> bool:
        """Whether a state would be kept. Ask first if it is dear to make."""
        return key not in self._cheapest or cost < self._cheapest[key]

    def offer(self, state: S, key: Hashable, cost: Any, rank: Any = None) -> None:
        """Keep a state to be visited, unless one as cheap has its key.

        States are visited by `rank`, which is their cost unless it is given, and then in the order offered.
        """
        if key not in self._cheapest or cost < self._cheapest[key]:
            self._cheapest[key] = cost
            heappush(self._frontier, (cost if rank is None else rank, next(self._offers), key, cost, state))

    def __iter__(self) -> Iterator[S]:
        while self._frontier:
            _, _, key, cost, state = heappop(self._frontier)
            if cost == self._cheapest[key]:
                yield state


class CostsTo:
    """The cost from each location to one goal, worked out only as far as it is asked for.

    `arrivals(location)` gives the locations from which that one can be entered, with the cost of doing so.
    """

    def __init__(self, goal: str, arrivals: Callable[[str], Iterable[tuple[str, int]]]) -> None:
        self._goal = goal
        self._arrivals = arrivals
        self._settled: dict[str, int] = {}
        self._offered = {goal: 0}
        self._frontier = [(0, goal)]

    def only(self, allows: Callable[[str, str], bool]) -> "CostsTo":
        """The costs to the same goal by those steps alone that `allows(origin, destination)`."""
        return CostsTo(self._goal, lambda here: [step for step in self._arrivals(here) if allows(step[0], here)])

    def of(self, location: str) -> int | None:
        """The cost from a location to the goal; None if there is no way."""
        settled = self._settled
        if location in settled:
            return settled[location]
        offered, frontier = self._offered, self._frontier
        while frontier and location not in settled:
            cost, here = heappop(frontier)
            if here in settled:
                continue
            settled[here] = cost
            for there, step in self._arrivals(here):
                if there not in offered or cost + step < offered[there]:
                    offered[there] = cost + step
                    heappush(frontier, (cost + step, there))
        return settled.get(location)
