"""The turn log: what happened at each step, filtered."""

from collections.abc import Collection, Iterable

from pbem.engine.events import Event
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


def log(rules: AnyRules, views: Iterable[AnyView], units: Collection[str], kinds: Collection[str]) -> list[Section]:
    for kind in kinds:
        if kind not in rules.events:
            raise PbemError(f'No event is of the kind "{kind}". The kinds: {", ".join(sorted(rules.events))}.')

    def wanted(event: Event) -> bool:
        return (not kinds or event.kind() in kinds) and (not units or any(u in units for u in event.involves()))

    steps = (Section(f"Step {view.seal.step}", list(happenings(view, rules.narrator(view), wanted))) for view in views)
    return [section for section in steps if section.parts] or [Section("", ["Nothing to show."])]
