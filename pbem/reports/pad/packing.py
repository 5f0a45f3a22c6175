"""Trees of choices, packed small enough to go by mail. `page/options.js` unpacks them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from pbem.engine.unit_options import ANYWHERE, Choice

Shape = tuple[Any, ...]
Node = tuple[tuple[int, ...], tuple[tuple[int, ...], ...], tuple[int, ...]]
"""A list of choices, by columns: their shapes, their ways, and the nodes that follow them."""
FIELDS = tuple(name for name in Choice.__struct_fields__ if name not in ("then", "in_short"))
"""What the page is told of a choice."""
SHAPE_FIELDS = tuple(name for name in FIELDS if name not in ("at", "path", "words"))


def as_data(choice: Choice) -> dict[str, Any]:
    """One choice in full, without those that follow it."""
    return {name: getattr(choice, name) for name in FIELDS}


class Packer:
    """Stores each distinct list of choices once, and what choices have in common apart from their places."""

    def __init__(self, places: Sequence[str], in_full: bool) -> None:
        """Unless `in_full`, a choice that has a short form of what follows it is given that."""
        self._in_full = in_full
        self._places = {name: number for number, name in enumerate([*places, "", ANYWHERE])}
        self._shapes: dict[Shape, int] = {}
        self._nodes: dict[Node, int] = {((), (), ()): 0}
        self._seen: dict[int, tuple[Iterable[Choice], int]] = {}
        """By identity, the lists that are packed already. A rule set hands out the same list where it can."""

    def pack(self, choices: Iterable[Choice]) -> int:
        """The number of the node that holds these choices and all that follow them."""
        if id(choices) in self._seen:
            return self._seen[id(choices)][1]
        listed = list(choices)
        if not listed:
            return 0
        node = tuple(map(self._shape, listed)), tuple(map(self._way, listed)), tuple(map(self._sequel, listed))
        number = self._nodes.setdefault(node, len(self._nodes))
        self._seen[id(choices)] = choices, number
        return number

    def _shape(self, choice: Choice) -> int:
        words = choice.words
        if choice.at:
            words = " ".join(ANYWHERE if word == choice.at else word for word in words.split(" "))
        shape = words, *(getattr(choice, name) for name in SHAPE_FIELDS)
        return self._shapes.setdefault(shape, len(self._shapes))

    def _way(self, choice: Choice) -> tuple[int, ...]:
        """Its path and then its aim, each as the difference from the place before, which on hexes is seldom new."""
        if not (choice.at or choice.path):
            return ()
        numbers = [0, *(self._places.setdefault(name, len(self._places)) for name in (*choice.path, choice.at))]
        return tuple(after - before for before, after in pairwise(numbers))

    def _sequel(self, choice: Choice) -> int:
        if choice.in_short is not None and not self._in_full:
            return self.pack(choice.in_short)
        return self.pack(choice.then()) if choice.then else 0

    def packed(self) -> dict[str, Any]:
        return {
            "places": list(self._places),
            "fields": ["words", *SHAPE_FIELDS],
            "shapes": list(self._shapes),
            "nodes": list(self._nodes),
        }
