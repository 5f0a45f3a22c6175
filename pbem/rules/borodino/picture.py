"""Borodino as the map shows it."""

from collections.abc import Iterator

from pbem.engine.events import Event
from pbem.engine.scene import Arrow, Deed, Scene, Throw, Trace
from pbem.engine.views import View
from pbem.rules.borodino.events import Canister, Charged, Square
from pbem.rules.common.odds_table.model.events import Fought
from pbem.rules.common.odds_table.model.position import Knowledge
from pbem.rules.common.odds_table.picture import combat_throw, counter, in_play, scene_of, with_movers


def _throws(view: View[Knowledge, Event]) -> Iterator[Throw]:
    units = {unit.id: unit for unit in view.known.position.units}
    for event, mover in with_movers(view.events):
        match event:
            case Fought():
                yield combat_throw(event, mover)
            case Square(roll=int(roll)) | Canister(roll=roll):
                yield Throw(event.kind(), units[event.unit].side, (roll,), units[event.unit].name)


def scene(view: View[Knowledge, Event]) -> Scene:
    counters = [counter(unit) for unit in in_play(view)]
    charges = [
        Trace(event=index, arrow=Arrow(Deed.ATTACK, mover, (event.origin, event.target)))
        for index, (event, mover) in enumerate(with_movers(view.events))
        if isinstance(event, Charged)
    ]
    return scene_of(view.known, view.events, counters, _throws(view), traces=charges)
