"""What a step of any odds-table game came to."""

from collections import Counter
from collections.abc import Iterator, Mapping

from pbem.engine.bulletin import Bulletin, Casualty, Figures, Harm, Routine
from pbem.engine.events import Event
from pbem.engine.views import AnyView
from pbem.rules.common.odds_table.model import events as e
from pbem.rules.common.odds_table.model.position import Position, Tally


def _routine(events: list[Event], position: Position) -> Iterator[Routine]:
    units = {unit.id: unit for unit in position.units}
    for event in events:
        match event:
            case e.Moved(exited=False) if event.path and (unit := units.get(event.unit)):
                yield Routine(event, unit.side, unit.name, event.origin, event.path[-1])
            case e.MarchEnded():
                yield Routine(event)


def bulletin_of(view: AnyView, score: Mapping[str, Tally]) -> Bulletin:
    """`score` is each side's as the terms of victory count it."""
    position: Position = view.known.position
    sides, lost = position.setting.sides, [event for event in view.events if isinstance(event, e.Lost)]
    holders = Counter(objective.holder for objective in position.objectives.values())
    standing = f"Strength lost so far: {', '.join(f'{side.capitalize()} {score[side].lost}' for side in sides)}."
    if position.objectives:
        standing += f" Objectives held: {', '.join(f'{side.capitalize()} {holders[side]}' for side in sides)}."
    toll = {side: sum(event.strength for event in lost if event.side == side) for side in sides}
    return Bulletin(
        casualties=[Casualty(event.side, event.name, Harm.LOST) for event in lost],
        headlines=[event for event in view.events if isinstance(event, e.ObjectiveTaken | e.Demoralised)],
        routine=list(_routine(view.events, position)),
        score=Figures("objectives held", {side: holders[side] for side in sides}) if position.objectives else None,
        losses=Figures("strength lost", {side: score[side].lost for side in sides}),
        standing=standing,
        gains=[f"{side.capitalize()} {strength} lost" for side, strength in toll.items() if strength],
    )
