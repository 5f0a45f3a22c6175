"""Where a unit that marches `safely` may go (choice-safe-march)."""

from collections.abc import Callable, Sequence
from functools import cache

from pbem.board.hexes import Hex
from pbem.board.search import CostsTo
from pbem.engine.prose import listing


class Caution:
    """The hexes that one unit keeps out of, as the enemy now stands.

    It never enters a hex that is `closed`: the enemy's own, or in his zone. Nor does it enter one that is `under_fire`
    of his guns, except on its way out of their fire, and it stops in neither.
    """

    def __init__(self, closed: Callable[[Hex], bool], under_fire: Callable[[Hex], bool]) -> None:
        self._closed = cache(closed)
        self._under_fire = cache(under_fire)

    def is_safe(self, name: Hex) -> bool:
        return not (self._closed(name) or self._under_fire(name))

    def allows(self, origin: Hex, destination: Hex) -> bool:
        """Whether the unit may step from one hex to the next."""
        return self.is_safe(destination) or not (self._closed(destination) or self.is_safe(origin))

    def costs(self, by_terrain: CostsTo, start: Hex) -> CostsTo:
        """The costs that guide the unit to a goal: by the ways that it may take or, if none leads there, by terrain."""
        by_safe_ways = by_terrain.only(self.allows)
        return by_terrain if by_safe_ways.of(start) is None else by_safe_ways


def safety_advice(names: Sequence[str]) -> str:
    """What a receipt says when the units with these names, which cannot defend themselves, march toward the enemy."""
    return (
        f"{listing(names)} {'marches' if len(names) == 1 else 'march'} toward the enemy, and cannot fight on the way. "
        'Add "safely" to keep out of his zones and the fire of his guns.'
    )
