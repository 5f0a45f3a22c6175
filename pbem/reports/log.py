"""The turn log: what happened at each step, filtered."""

from collections.abc import Collection, Iterable

from pbem.engine.events import Event
from pbem.engine.narrator import Narrator
from pbem.engine.prose import Section
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.notation.text import fold, suggestion
from pbem.reports.happenings import happenings


def units_called(rules: AnyRules, view: AnyView, names: Iterable[str]) -> set[str]:
    """The ids of the units that the reader knows by these names, or as members of these formations."""
    pieces, found = rules.pieces_in(view.known, view.place), set()
    for name in names:
        called = {piece.id for piece in pieces if fold(name) in map(fold, (piece.name, *piece.groups))}
        if not called:
            raise PbemError(f'No unit "{name}" is in sight. {suggestion(name, (p.name for p in pieces))}'.strip())
        found |= called
    return found


def _with_causes(narrator: Narrator, events: Iterable[Event]) -> set[int]:
    """The identities of these events, and of all that brought them about, whichever units those were of."""
    found: set[int] = set()
    for event in events:
        link: Event | None = event
        while link and id(link) not in found:
            found.add(id(link))
            link = narrator.cause_of(link)
    return found


def log(rules: AnyRules, views: Iterable[AnyView], units: Collection[str], kinds: Collection[str]) -> list[Section]:
    """The events of these kinds and units. A unit's log also has the events of others that caused its own."""
    for kind in kinds:
        if kind not in rules.events:
            raise PbemError(f'No event is of the kind "{kind}". The kinds: {", ".join(sorted(rules.events))}.')

    def matches(event: Event) -> bool:
        return (not kinds or event.kind() in kinds) and (not units or any(u in units for u in event.involves()))

    def step(view: AnyView) -> Section:
        narrator, events = rules.narrator(view), filter(matches, view.events)
        shown = _with_causes(narrator, events) if units and not kinds else set(map(id, events))
        return Section(f"Step {view.seal.step}", list(happenings(view, narrator, lambda event: id(event) in shown)))

    return [section for section in map(step, views) if section.parts] or [Section("", ["Nothing to show."])]
