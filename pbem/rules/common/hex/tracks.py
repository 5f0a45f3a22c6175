"""A step's events as arrows on a hex map, for the rule sets' pictures."""

from collections.abc import Iterable, Mapping, Sequence

from pbem.engine.scene import Arrow, Deed

_MOVES = (Deed.MOVE, Deed.RETREAT)


class Tracks:
    """The arrows of one step. It is told what each unit did, in order, and works out where it stood when it struck."""

    def __init__(self, units: Mapping[str, tuple[str, str | None]]) -> None:
        """`units` has, by id, the side of each unit that the reader knows, and its hex at the end of the step."""
        self._units = units
        self._deeds: list[tuple[str, Deed, tuple[str, ...]]] = []

    def went(self, unit: str, deed: Deed, path: Sequence[str]) -> None:
        """Note a move or a retreat, whose path begins with the hex that the unit left."""
        if unit in self._units and path:
            self._deeds.append((unit, deed, tuple(path)))

    def struck(self, units: Iterable[str], deed: Deed, target: str) -> None:
        """Note that these units fired at a hex, or attacked it."""
        self._deeds += [(unit, deed, (target,)) for unit in units if unit in self._units]

    def _stood(self, unit: str, when: int) -> str | None:
        moves = [(n, path) for n, (who, deed, path) in enumerate(self._deeds) if who == unit and deed in _MOVES]
        before, after = [path[-1] for n, path in moves if n < when], [path[0] for n, path in moves if n > when]
        return before[-1] if before else after[0] if after else self._units[unit][1]

    def arrows(self) -> list[Arrow]:
        """An arrow for each deed. A move that was interrupted, and went on, is one arrow."""
        arrows: list[Arrow] = []
        latest: dict[str, int] = {}
        for when, (unit, deed, path) in enumerate(self._deeds):
            side, earlier = self._units[unit][0], arrows[latest[unit]] if unit in latest else None
            if deed not in _MOVES:
                arrows.append(Arrow(deed, side, (*filter(None, [self._stood(unit, when)]), *path)))
            elif earlier and (earlier.deed, earlier.path[-1]) == (deed, path[0]):
                arrows[latest[unit]] = Arrow(deed, side, earlier.path + path[1:])
            else:
                latest[unit] = len(arrows)
                arrows.append(Arrow(deed, side, path))
        return [arrow for arrow in arrows if len(set(arrow.path)) > 1]
