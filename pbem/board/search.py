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

    `least(a, b)` is the least that the way between two locations could cost, as the crow flies. With it, the search
    heads for the first location that it is asked about, and does not spread evenly. The costs are the same.
    """

    def __init__(
        self,
        goal: str,
        arrivals: Callable[[str], Iterable[tuple[str, int]]],
        least: Callable[[str, str], int] | None = None,
    ) -> None:
        self._goal = goal
        self._arrivals = arrivals
        self._least = least
        self._aim = ""
        self._settled: dict[str, int] = {}
        self._offered = {goal: 0}
        self._frontier = [(0, goal)]

    def only(self, allows: Callable[[str, str], bool]) -> "CostsTo":
        """The costs to the same goal by those steps alone that `allows(origin, destination)`."""

        def arrivals(here: str) -> list[tuple[str, int]]:
            return [step for step in self._arrivals(here) if allows(step[0], here)]

        return CostsTo(self._goal, arrivals, self._least)

    def at_least(self, location: str) -> int:
        """The least that the cost from a location could be. It takes no search."""
        return self._least(location, self._goal) if self._least else 0

    def of(self, location: str) -> int | None:
        """The cost from a location to the goal; None if there is no way."""
        settled = self._settled
        if location in settled:
            return settled[location]
        if not location:  # a unit that is off the map
            return None
        offered, frontier, least = self._offered, self._frontier, self._least
        self._aim = aim = self._aim or location
        while frontier and location not in settled:
            _, here = heappop(frontier)
            if here in settled:
                continue
            settled[here] = so_far = offered[here]
            for there, step in self._arrivals(here):
                cost = so_far + step
                if there not in offered or cost < offered[there]:
                    offered[there] = cost
                    heappush(frontier, (cost + least(there, aim) if least else cost, there))
        return settled.get(location)
