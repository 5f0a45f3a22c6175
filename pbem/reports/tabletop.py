"""The counters on the table while a step is played over again, event by event."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from pbem.engine.prose import counted
from pbem.engine.scene import Arrow, Counter, Deed, Scene, Symbol, Trace
from pbem.reports.frames import parts_of

Stacks = dict[str, list[Counter]]
"""By place, the pieces from the top down."""


class Tabletop:
    """It begins as one scene shows it, and is moved toward the next.

    Between the two it shows only what events tell. A unit takes on its new figures with its last event of the step.
    """

    def __init__(self) -> None:
        self._stacks: Stacks = {}
        self._units: dict[str, Counter] = {}
        self._goal: dict[str, Counter] = {}
        self._touched: set[str] = set()

    def aim_at(self, scene: Scene) -> None:
        """Take note of how the step that is now played will end."""
        self._goal = {counter.id: counter for counter in scene.counters if counter.id}

    def place_of(self, unit: str) -> str:
        """Where a unit stands now; empty if it is not on the board."""
        return self._units[unit].at if unit in self._units else ""

    def _lift(self, counter: Counter) -> None:
        self._units.pop(counter.id, None)
        for part in parts_of(counter) if counter.at else ():
            self._stacks[part.at].remove(part)
            self._touched.add(part.at)

    def _put(self, counter: Counter) -> None:
        if counter.id:
            self._units[counter.id] = counter
        for part in parts_of(counter) if counter.at else ():
            stack = self._stacks.setdefault(part.at, [])
            stack.append(part)
            stack.sort(key=lambda each: each.symbol is Symbol.LEADER)
            self._touched.add(part.at)

    def _change(self, unit: str, new: Counter | None) -> None:
        if (old := self._units.get(unit)) != new:
            if old:
                self._lift(old)
            if new:
                self._put(new)

    def play(self, trace: Trace) -> Arrow:
        """Move whatever went along a trace, and return its arrow. A blow with no origin is from where its unit is."""
        if trace.arrow.deed not in (Deed.MOVE, Deed.RETREAT):
            path = trace.arrow.path
            origins = [at for at in map(self.place_of, trace.units) if at and at != path[-1]]
            return replace(trace.arrow, path=(origins[0], *path)) if origins and len(path) == 1 else trace.arrow
        for unit in trace.units:
            if counter := self._units.get(unit) or self._goal.get(unit):
                moved = replace(counter, at=trace.arrow.path[-1], wing="")
                if trace.formation and counter.symbol is not Symbol.LEADER:
                    moved = replace(moved, formation=trace.formation, facing=trace.facing)
                self._change(unit, moved)
        if trace.count and not trace.units:
            self._move_unnamed(trace)
        return trace.arrow

    def _move_unnamed(self, trace: Trace) -> None:
        def lot(at: str, count: int) -> Counter:
            side, name = trace.arrow.side, counted(count, "block")
            return Counter(at=at, side=side, name=name, symbol=Symbol.UNKNOWN, nation=trace.nation, count=count)

        origin, end, owed = trace.arrow.path[0], trace.arrow.path[-1], trace.count
        for counter in list(self._stacks.get(origin, ())) if origin != end else ():
            if owed > 0 and not counter.id and counter.nation == trace.nation:
                self._lift(counter)
                owed -= counter.count
        if owed < 0:
            self._put(lot(origin, -owed))
        self._put(lot(end, trace.count))

    def settle(self, units: Iterable[str]) -> None:
        """Show these units as the step leaves them, or take them off if it leaves them out of sight."""
        for unit in units:
            self._change(unit, self._goal.get(unit))

    def lay_out(self, stacks: Stacks, counters: Sequence[Counter]) -> None:
        """Show a whole scene, which has these stacks of these counters."""
        on_board = {at: list(stack) for at, stack in stacks.items() if at}
        places = on_board.keys() | self._stacks.keys()
        self._touched |= {at for at in places if on_board.get(at, []) != self._stacks.get(at, [])}
        self._stacks, self._units = on_board, {counter.id: counter for counter in counters if counter.id}

    def changes(self) -> Stacks:
        """The stacks that have changed since this was last asked. One that has gone is empty."""
        touched, self._touched = self._touched, set()
        return {at: self._stacks.get(at, []) for at in sorted(touched)}
