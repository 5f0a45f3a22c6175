"""Where a phone's screen should look: the few parts of the board in which most is happening."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product

from msgspec import Struct

from pbem.engine.scene import Deed, Scene
from pbem.reports.drawing.page import centres_of
from pbem.reports.drawing.shapes import Spot

_ACROSS, _DOWN = 330, 495
"""Between the outermost centres: six columns and seven rows of hexes, whose counters can be read at 390 pixels."""
_RIM = 60
"""A close-up is aimed so that what it is for lies this far inside it."""
_SEEDS = 20
"""So many of the weightiest places are tried as the start of a close-up."""
_SQUARE = 150
"""Troops count as near the enemy if he is in the same square of this size, or in one that touches it."""
_WEIGHTS = {Deed.ATTACK: 40, Deed.REFUSED: 40, Deed.FIRE: 20, Deed.RETREAT: 4, Deed.MOVE: 2}
_FIGHTING = _WEIGHTS[Deed.FIRE]
_REFUSAL, _BATTLE, _ODDS, _NEAR_THE_ENEMY, _TROOPS = 1000, 200, 100, 6, 1


class CloseUp(Struct, frozen=True):
    places: tuple[str, ...]
    heart: str
    """The place in it that matters most."""
    is_fighting: bool


def _square(spot: Spot) -> tuple[int, int]:
    return int(spot[0] // _SQUARE), int(spot[1] // _SQUARE)


def _interest(scene: Scene, side: str, spots: Mapping[str, Spot]) -> Counter[str]:
    """How much each place deserves to be seen by a reader of this side."""
    weights: Counter[str] = Counter()
    held = sorted({(counter.at, counter.side) for counter in scene.counters if counter.at})
    sides_in: dict[tuple[int, int], set[str]] = {}
    for at, owner in held:
        sides_in.setdefault(_square(spots[at]), set()).add(owner)
    for at, owner in held:
        if owner == side or not side:
            x, y = _square(spots[at])
            around = (sides_in.get(square, ()) for square in product((x - 1, x, x + 1), (y - 1, y, y + 1)))
            weights[at] += _NEAR_THE_ENEMY if any(other != owner for sides in around for other in sides) else _TROOPS
    for arrow in dict.fromkeys(scene.arrows):
        weights[arrow.path[-1]] += _WEIGHTS[arrow.deed]
    for battle in scene.battles:
        weights[battle.at] += _BATTLE
    for aim in scene.aims:
        weights[aim.at] += _REFUSAL if aim.refused else _ODDS
    return weights


def _window(around: list[Spot], spots: Mapping[str, Spot]) -> tuple[str, ...]:
    """The places of a close-up that has these spots in its middle, as far as the edges of the board allow."""
    limits = []
    for axis, span in enumerate((_ACROSS, _DOWN)):
        lines = sorted({spot[axis] for spot in spots.values()})
        middle = (min(spot[axis] for spot in around) + max(spot[axis] for spot in around)) / 2
        wanted = min(middle - span / 2, lines[-1] - span)
        first = min(spot[axis] for spot in around)
        last = max(spot[axis] for spot in around)
        low = min((line for line in lines if last - span <= line <= first), key=lambda line: abs(line - wanted))
        limits.append((low, low + span))
    (west, east), (north, south) = limits
    return tuple(sorted(name for name, (x, y) in spots.items() if west <= x <= east and north <= y <= south))


def _cluster(weights: Mapping[str, int], spots: Mapping[str, Spot]) -> list[str]:
    """The places that fit in one close-up and weigh most together, the weightiest first."""
    ranked = sorted(weights, key=lambda name: (-weights[name], name))

    def around(seed: str) -> list[str]:
        chosen = {seed}
        for name in ranked:
            xs, ys = zip(*(spots[each] for each in (*chosen, name)), strict=True)
            if max(xs) - min(xs) <= _ACROSS - 2 * _RIM and max(ys) - min(ys) <= _DOWN - 2 * _RIM:
                chosen.add(name)
        return [name for name in ranked if name in chosen]

    return max(map(around, ranked[:_SEEDS]), key=lambda cluster: sum(weights[name] for name in cluster))


def close_ups(scene: Scene, side: str, most: int) -> Iterator[CloseUp]:
    """The most telling first. After the first, there is none of troops that merely stand far from the enemy."""
    spots = centres_of(scene)
    weights = dict(_interest(scene, side, spots))
    for _ in range(most):
        if not weights:
            return
        cluster = _cluster(weights, spots)
        places = _window([spots[name] for name in cluster], spots)
        yield CloseUp(places, cluster[0], weights[cluster[0]] >= _FIGHTING)
        weights = {name: weight for name, weight in weights.items() if name not in places and weight > _TROOPS}
