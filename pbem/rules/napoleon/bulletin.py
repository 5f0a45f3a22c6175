"""What a step of a campaign came to. Enemy blocks are only counted (fog)."""

from collections import Counter
from collections.abc import Iterator, Mapping

from pbem.engine.bulletin import Bulletin, Casualty, Figures, Harm, Routine
from pbem.engine.events import Event
from pbem.engine.prose import counted
from pbem.engine.views import View
from pbem.rules.napoleon.campaign.victory import losses
from pbem.rules.napoleon.model import events as e
from pbem.rules.napoleon.model.blocks import ALLIED, FRENCH, SIDES, Army
from pbem.rules.napoleon.model.knowledge import Knowledge, imagine


def _casualties(events: list[Event], names: Mapping[str, str]) -> Iterator[Casualty]:
    unnamed: Counter[Army] = Counter()
    for event in events:
        match event:
            case e.Eliminated() if event.units:
                yield from (Casualty(event.side, names[unit], Harm.LOST) for unit in event.units)
            case e.Eliminated():
                unnamed[event.army] += event.count
            case e.Fired():
                for shot in (shot for shot in event.shots if shot.hit):
                    name = names[shot.unit] if shot.unit else f"blocks at {event.town}"
                    yield Casualty(shot.target.army.side, name, Harm.WEAKENED, 1)
            case e.Worn():
                yield Casualty(event.side, names[event.units[0]], Harm.WEAKENED, event.steps)
            case e.ForcedMarch(lost=True):
                yield Casualty(event.side, names[event.units[0]], Harm.WEAKENED, 1)
            case e.Routed():
                yield Casualty(event.side, f"the army at {event.town}", Harm.ROUTED)
    yield from (Casualty(army.side, counted(n, f"{army.title()} block"), Harm.LOST) for army, n in unnamed.items())


def _routine(events: list[Event]) -> Iterator[Routine]:
    """The events that are routine. Each already tells of a whole group, and so keeps its sentence."""
    attacked = {event.town for event in events if isinstance(event, e.Attacked)}
    return (Routine(event) for event in events if isinstance(event, e.Moved) and event.town not in attacked)


def bulletin(view: View[Knowledge, Event]) -> Bulletin:
    known, blocks = view.known, imagine(view.known).blocks
    tolls = {army: toll for army in Army if (toll := losses(blocks, army))[1]}
    taken = len({block.at for block in blocks if block.side == FRENCH} & set(known.setting.supply))
    held = Figures("supply towns held", {FRENCH: taken, ALLIED: len(known.setting.supply) - taken})
    lost = {side: sum(gone for army, (gone, _) in tolls.items() if army.side == side) for side in SIDES}
    so_far = ", ".join(f"{army.title()} {gone} of {of}" for army, (gone, of) in tolls.items())
    now: Counter[Army] = Counter()
    for event in view.events:
        if isinstance(event, e.Eliminated):
            now[event.army] += event.count
    return Bulletin(
        casualties=list(_casualties(view.events, {block.id: block.name for block in known.blocks})),
        headlines=[event for event in view.events if isinstance(event, e.Attacked | e.Won | e.CutOff | e.Beaten)],
        routine=list(_routine(view.events)),
        score=held if known.setting.supply else None,
        losses=Figures("blocks lost", lost),
        standing=f"Blocks lost so far: {so_far}. An army that has lost half is beaten.",
        gains=[f"{army.title()} {count} lost" for army, count in now.items()],
    )
