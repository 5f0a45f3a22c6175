"""Which earlier event of a step brought each one about. It is worked out from a view, so it serves every version."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from pbem.board.hexes import Hex
from pbem.engine.events import Event, PhaseBegan, UnitEvent
from pbem.rules.common.drill.troops import SeenTroops, Troops
from pbem.rules.la_bataille.model import events as e

_RETREATS = (e.Gait.ROUT, e.Gait.FALL_BACK, e.Gait.RETIRE, e.Gait.BOUNCE, e.Gait.REPULSED)


class Chains:
    """The events of one view, linked by cause."""

    def __init__(self, events: Sequence[Event], cast: Mapping[str, Troops | SeenTroops]) -> None:
        self._events = events
        self._cast = cast
        self._places = {id(event): place for place, event in enumerate(events)}
        self._moves: dict[str, list[e.Moved | e.Displaced]] = {}
        for event in events:
            if isinstance(event, e.Moved | e.Displaced) and event.path:
                self._moves.setdefault(event.unit, []).append(event)

    def _before(self, event: Event) -> Iterator[Event]:
        """The earlier events of an event's phase, the latest first."""
        for place in reversed(range(self._places[id(event)])):
            if isinstance(self._events[place], PhaseBegan):
                return
            yield self._events[place]

    def _last(self, event: Event, *kinds: type[Event], test: Callable[[Event], bool] = lambda _: True) -> Event | None:
        return next((earlier for earlier in self._before(event) if isinstance(earlier, kinds) and test(earlier)), None)

    def hex_at(self, unit: str, event: Event) -> Hex | None:
        """Where a unit stood at the time of an event; None if the view does not tell."""
        now, name = self._places[id(event)], None
        for move in self._moves.get(unit, ()):
            if self._places[id(move)] >= now:
                return move.origin
            name = move.path[-1]
        return name or self._cast[unit].at

    def _test_of_stack(self, event: UnitEvent) -> Event | None:
        """The failed check, the roll for a carré or the melee that has shaken a unit: its own, or its stack's."""

        def binds(earlier: Event) -> bool:
            if isinstance(earlier, e.Fought):
                return event.unit in earlier.involves()
            assert isinstance(earlier, e.Checked | e.CarreTried)
            if earlier.unit == event.unit:
                return True
            if (isinstance(earlier, e.Checked) and earlier.passed) or not self._are_friends(earlier.unit, event.unit):
                return False
            hexes = self.hex_at(earlier.unit, earlier), self.hex_at(event.unit, earlier)
            return None in hexes or hexes[0] == hexes[1]

        return self._last(event, e.Checked, e.CarreTried, e.Fought, test=binds)

    def _are_friends(self, a: str, b: str) -> bool:
        return self._cast[a].side == self._cast[b].side

    def _retreat_through(self, event: e.Checked) -> Event | None:
        name = self.hex_at(event.unit, event)
        retreats = [each for each in self._before(event) if isinstance(each, e.Displaced) and each.gait in _RETREATS]
        return next((each for each in retreats if name in each.path), next(iter(retreats), None))

    def cause_of(self, event: Event) -> Event | None:
        """The event that brought this one about, if that is not plain from the event itself."""
        match event:
            case e.OrderChanged(rule="premier-skirmishers") | e.Displaced(gait=e.Gait.SHELTER):
                return self._last(event, e.Charged)
            case e.OrderChanged() | e.Removed(rule="rout") | e.Displaced(gait=e.Gait.ROUT):
                return self._test_of_stack(event)
            case e.Displaced(gait=e.Gait.ESCORT):
                return self._last(event, e.Moved, e.Displaced, e.ClosedUp, test=_is_of_troops)
            case e.Displaced(gait=e.Gait.ESCAPE) | e.Removed(rule="leader-alone" | "premier-leaders"):
                return self._last(event, e.Moved, e.Displaced, test=_is_of_troops)
            case e.Displaced(gait=e.Gait.ADVANCE):
                return self._last(event, e.Fought, e.Checked, e.Displaced, e.Assaulted, test=_decides_melee)
            case e.Checked(why=e.Check.PASSED_THROUGH):
                return self._retreat_through(event)
            case e.Checked(why=e.Check.LEADER_DOWN):
                return self._last(event, e.LeaderHit, test=lambda hit: self._are_friends(hit.involves()[0], event.unit))
            case e.CarreTried():
                return self._last(event, e.Charged)
            case e.PulledUp():
                return self._last(event, e.CarreTried, test=lambda tried: self._stood_in(tried, event.target))
            case e.LeaderHit():
                return self._last(event, e.Fired, e.Fought)
            case e.Lost(rule="recall"):
                return self._last(event, e.RecallTried)
            case e.RecallTried():
                return self._last(event, e.Displaced, test=lambda run: run.rule == "rout")
            case e.ReadinessChanged():
                kinds = e.Fought, e.PulledUp, e.RecallTried
                return self._last(event, *kinds, test=lambda earlier: event.unit in earlier.involves())
        return None

    def _stood_in(self, event: Event, name: Hex) -> bool:
        return self.hex_at(event.involves()[0], event) in (name, None)


def _is_of_troops(event: Event) -> bool:
    return not (isinstance(event, e.Displaced) and event.gait in (e.Gait.ESCORT, e.Gait.ESCAPE))


def _decides_melee(event: Event) -> bool:
    if isinstance(event, e.Checked):
        return event.why is e.Check.PRE_MELEE and not event.passed
    return not isinstance(event, e.Displaced) or event.gait is e.Gait.RETIRE
