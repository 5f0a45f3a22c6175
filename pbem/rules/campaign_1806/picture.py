"""1806 as the map shows it. A leader bears his nation's emblem (theissen-emblems)."""

from collections.abc import Iterator

from msgspec.structs import replace

from pbem.engine.events import Event
from pbem.engine.scene import Arrow, Counter, Deed, Scene, Symbol, Throw, Trace
from pbem.engine.views import View
from pbem.rules.campaign_1806.events import Bombarded, Impetus, Initiative, Revealed
from pbem.rules.campaign_1806.position import Knowledge, Stack, Unit
from pbem.rules.common.odds_table.model import units
from pbem.rules.common.odds_table.model.events import Fought
from pbem.rules.common.odds_table.picture import KEY, combat_throw, counter, in_play, scene_of, with_movers

_KEY = f"{KEY} A commander shows his rating. A hidden stack shows only its top leader, and may be a mere vedette."


def _counter(unit: units.Unit) -> Counter:
    assert isinstance(unit, Unit)
    return counter(unit, ("reorganised",) if unit.reorganised else (), str(unit.rating or ""))


def _hidden(stack: Stack) -> Iterator[Counter]:
    yield Counter(at=stack.at, side=stack.side, name="hidden", symbol=Symbol.UNKNOWN)
    if stack.leader:
        yield Counter(at=stack.at, side=stack.side, name=stack.leader, symbol=Symbol.LEADER, nation=stack.nation)


def _throws(view: View[Knowledge, Event]) -> Iterator[Throw]:
    names = {unit.id: unit.name for unit in view.known.position.units}
    for event, mover in with_movers(view.events):
        match event:
            case Fought():
                yield combat_throw(event, mover)
            case Bombarded(roll=int(roll)):
                yield Throw("bombard", mover, (roll,), f"{event.strength} against {event.target}")
            case Initiative():
                yield Throw("initiative", mover, (event.roll,), names[event.unit])
            case Impetus():
                yield Throw("impetus", mover, (event.roll,), "")


def scene(view: View[Knowledge, Event]) -> Scene:
    counters = [_counter(unit) for unit in in_play(view)]
    shots = [
        Trace(event=index, arrow=Arrow(Deed.FIRE, mover, (origin, event.target)))
        for index, (event, mover) in enumerate(with_movers(view.events))
        if isinstance(event, Bombarded)
        for origin in event.origins
    ]
    glimpsed = {seen.id: event.side for event in view.events if isinstance(event, Revealed) for seen in event.units}
    in_sight = scene_of(view.known, view.events, counters, _throws(view), _KEY, shots, glimpsed)
    hidden = [piece for stack in view.known.stacks for piece in _hidden(stack)]
    return replace(in_sight, counters=[*in_sight.counters, *hidden])
