"""What a step of The Great Redoubt came to. In an umpired game it has no score (gr-secret-points)."""

from collections.abc import Iterator, Mapping

from pbem.engine.bulletin import Bulletin, Casualty, Figures, Harm, Routine
from pbem.engine.events import Event
from pbem.engine.views import View
from pbem.rules.common.drill.bulletin import objectives_gained, points, standing, units_gained
from pbem.rules.common.drill.victory import ObjectiveTaken
from pbem.rules.great_redoubt.model import events as e
from pbem.rules.great_redoubt.model.knowledge import Knowledge, Sighting
from pbem.rules.great_redoubt.model.units import SIDES, Fate, Unit

Cast = Mapping[str, Unit | Sighting]


def _casualties(events: list[Event], units: Cast) -> Iterator[Casualty]:
    for event in events:
        match event:
            case e.Hit():
                yield Casualty(units[event.unit].side, units[event.unit].name, Harm.WEAKENED, event.hits)
            case e.Displaced(gait=e.Gait.ROUT):
                yield Casualty(units[event.unit].side, units[event.unit].name, Harm.ROUTED)
            case e.Captured(retaken=False):
                yield Casualty(units[event.unit].side, units[event.unit].name, Harm.LOST, fate="captured")
            case e.Removed():
                fate = "" if event.fate is Fate.LOST else event.fate
                yield Casualty(units[event.unit].side, units[event.unit].name, Harm.LOST, fate=fate)


def _routine(events: list[Event], units: Cast) -> Iterator[Routine]:
    for event in events:
        match event:
            case e.Moved() | e.Displaced(gait=e.Gait.PLACED | e.Gait.ENTER) if event.unit in units:
                unit, end = units[event.unit], event.path[-1] if event.path else event.origin
                yield Routine(event, unit.side, unit.name, event.origin, end)
            case e.MarchEnded() | e.Obeyed(passed=True):
                yield Routine(event)


def _gains(view: View[Knowledge, Event], units: Cast) -> Iterator[str]:
    terms = view.known.setting.victory
    yield from objectives_gained(terms, view.events)
    lost = [units[event.unit] for event in view.events if isinstance(event, e.Removed) and event.fate is Fate.LOST]
    for side in SIDES:
        victims = [unit for unit in lost if unit.side != side]
        worths = [unit.full * terms.unit for unit in victims if isinstance(unit, Unit)]
        yield from units_gained(side, len(victims), sum(worths) if len(worths) == len(victims) else None)


def bulletin(view: View[Knowledge, Event]) -> Bulletin:
    known = view.known
    seen: list[Unit | Sighting] = [*known.sightings, *known.units]
    units, totals = {unit.id: unit for unit in seen}, points(known.score) if known.score else None
    lost = {side: sum(unit.side == side and unit.fate is Fate.LOST for unit in seen) for side in SIDES}
    return Bulletin(
        casualties=list(_casualties(view.events, units)),
        headlines=[event for event in view.events if isinstance(event, ObjectiveTaken | e.Flanked | e.FlankReady)],
        routine=list(_routine(view.events, units)),
        score=totals,
        losses=Figures("units lost", lost),
        standing=standing(known.setting.victory, totals) if totals else "The umpire keeps the score to himself.",
        gains=list(_gains(view, units)) if totals else (),
    )
