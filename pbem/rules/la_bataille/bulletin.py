"""What a step of a battle came to."""

from collections.abc import Iterator, Mapping

from pbem.engine.bulletin import Bulletin, Casualty, Figures, Harm, Routine
from pbem.engine.events import Event
from pbem.engine.views import View
from pbem.rules.common.drill.bulletin import objectives_gained, points, standing, units_gained
from pbem.rules.common.drill.victory import ObjectiveTaken
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.model import events as e
from pbem.rules.la_bataille.model.knowledge import Knowledge, Sighting
from pbem.rules.la_bataille.model.units import SIDES, Cohesion, Unit
from pbem.rules.la_bataille.turn.victory import score

Cast = Mapping[str, Unit | Sighting]


def _casualties(events: list[Event], units: Cast) -> Iterator[Casualty]:
    for event in events:
        match event:
            case e.Lost():
                yield Casualty(event.side, units[event.unit].name, Harm.WEAKENED, event.lost)
            case e.OrderChanged(order=Cohesion.ROUTED):
                yield Casualty(units[event.unit].side, units[event.unit].name, Harm.ROUTED)
            case e.Removed() | e.LeaderHit() if (unit := units[event.unit]).fate:
                yield Casualty(unit.side, unit.name, Harm.LOST, fate=unit.fate)


def _routine(events: list[Event], units: Cast) -> Iterator[Routine]:
    for event in events:
        match event:
            case e.Moved(charging=None):
                end = event.path[-1] if event.path else event.origin
                yield Routine(event, event.side, units[event.unit].name, event.origin, end)
            case e.MarchEnded():
                yield Routine(event)


def bulletin(view: View[Knowledge, Event]) -> Bulletin:
    seen: list[Unit | Sighting] = [*view.known.sightings, *view.known.units]
    units, terms = {unit.id: unit for unit in seen}, view.known.setting.victory
    totals = points({side: score(terms, seen, side) for side in SIDES})
    gains = list(objectives_gained(terms, view.events))
    removed = [units[event.unit] for event in view.events if isinstance(event, e.Removed)]
    for side in SIDES:
        destroyed = sum(unit.side != side and unit.arm is not Arm.LEADER for unit in removed)
        gains += units_gained(side, destroyed, destroyed * terms.unit)
    return Bulletin(
        casualties=list(_casualties(view.events, units)),
        headlines=[event for event in view.events if isinstance(event, ObjectiveTaken | e.LevelChanged)],
        routine=list(_routine(view.events, units)),
        score=totals,
        losses=Figures("increments lost", {side: sum(u.losses for u in seen if u.side == side) for side in SIDES}),
        standing=standing(terms, totals),
        gains=gains,
    )
