"""A step's events as arrows on a hex map, for the rule sets' pictures."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby

from msgspec.structs import replace

from pbem.engine.events import Event
from pbem.engine.scene import Arrow, Deed, Trace

_MOVES = (Deed.MOVE, Deed.RETREAT)


def _last_index(way: Sequence[str], name: str) -> int:
    return max(index for index, each in enumerate(way) if each == name)


class Tracks:
    """The arrows of one step. It is told what each unit did, in order, and works out where it stood when it struck."""

    def __init__(self, units: Mapping[str, tuple[str, str | None]]) -> None:
        """`units` has, by id, the side of each unit that the reader knows, and its hex at the end of the step."""
        self._units = units
        self._deeds: list[Trace] = []
        self._moves: dict[str, list[int]] = {}
        """By unit, which of the deeds are its moves."""
        self._event = 0

    def following(self, events: Iterable[Event]) -> Iterator[Event]:
        """The events one by one. What is noted meanwhile is put down to the latest."""
        for index, event in enumerate(events):
            self._event = index
            yield event

    def went(self, unit: str, deed: Deed, path: Sequence[str], formation: str = "", facing: int | None = None) -> None:
        """Note a move or a retreat, whose path begins with the hex that the unit left."""
        if unit in self._units and path:
            arrow = Arrow(deed, self._units[unit][0], tuple(path))
            self._moves.setdefault(unit, []).append(len(self._deeds))
            self._deeds.append(Trace(event=self._event, arrow=arrow, units=(unit,), formation=formation, facing=facing))

    def went_along(self, leader: str, origin: str | None, end: str) -> None:
        """Note that a leader went with the troops that last came to `end`: by their way, if it leads from `origin`.

        An `origin` that is the end itself means that he rode with them all the way.
        """
        arrivals = (each for each in reversed(self._deeds) if each.arrow.deed in _MOVES and each.arrow.path[-1] == end)
        troops = next(arrivals, None)
        paths = [self._deeds[n].arrow.path for n in self._moves[troops.units[0]]] if troops else []
        way = [name for name, _ in groupby(chain(*paths))]
        if troops and origin in way:
            self.went(leader, troops.arrow.deed, way if origin == end else way[_last_index(way, origin) :])
        else:
            self.went(leader, Deed.MOVE, (*filter(None, [origin]), end))

    def struck(self, units: Iterable[str], deed: Deed, target: str, origin: str | None = None) -> None:
        """Note that these units fired at a hex, or attacked it: from `origin`, or else from where each stood."""
        for unit in filter(self._units.__contains__, units):
            arrow = Arrow(deed, self._units[unit][0], (*filter(None, [origin]), target))
            self._deeds.append(Trace(event=self._event, arrow=arrow, units=(unit,)))

    def _stood(self, unit: str, when: int) -> str | None:
        moves = [(n, self._deeds[n].arrow.path) for n in self._moves.get(unit, ())]
        before, after = [path[-1] for n, path in moves if n < when], [path[0] for n, path in moves if n > when]
        return before[-1] if before else after[0] if after else self._units[unit][1]

    def traces(self) -> list[Trace]:
        """A trace for each deed. A blow's begins where its unit then stood, if the step tells that."""
        traces = list(self._deeds)
        for when, each in enumerate(traces):
            if each.arrow.deed not in _MOVES and len(each.arrow.path) == 1:
                path = (*filter(None, [self._stood(each.units[0], when)]), *each.arrow.path)
                traces[when] = replace(each, arrow=replace(each.arrow, path=path))
        return traces

    def arrows(self) -> list[Arrow]:
        """An arrow for each deed. A move that was interrupted, and went on, is one arrow, and none is drawn twice."""
        arrows: list[Arrow] = []
        latest: dict[tuple[str, ...], int] = {}
        for trace in self.traces():
            arrow, earlier = trace.arrow, arrows[latest[trace.units]] if trace.units in latest else None
            if arrow.deed not in _MOVES:
                arrows.append(arrow)
            elif earlier and (earlier.deed, earlier.path[-1]) == (arrow.deed, arrow.path[0]):
                arrows[latest[trace.units]] = replace(earlier, path=earlier.path + arrow.path[1:])
            else:
                latest[trace.units] = len(arrows)
                arrows.append(arrow)
        return [arrow for arrow in dict.fromkeys(arrows) if len(set(arrow.path)) > 1]
