"""The head of a report: what matters most in a step, in a few lines."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pbem.engine import events as e
from pbem.engine.bulletin import Bulletin, Casualty, Harm
from pbem.engine.prose import Passage
from pbem.engine.views import AnyView
from pbem.reports.happenings import Told

_RULINGS = (e.GameOver, e.Amended, e.Rewound, e.Replaced, e.RulesChanged, e.Resigned, e.NoOrders, e.DrawOffered)
_FAILURES = (e.Dropped, e.Lapsed)
_LETTERS = (e.Dispatched, e.Protested)
ONLY_IN_BRIEF = (*_RULINGS, *_FAILURES, *_LETTERS)
"""The events that the brief tells in full, and the account leaves out."""


def toll(casualties: Sequence[Casualty]) -> Iterator[tuple[Harm, list[str]]]:
    """One side's casualties by what befell them. A unit that is lost is not also listed as routed or weakened."""
    lost = {each.name: each.fate for each in casualties if each.harm is Harm.LOST}
    survivors = [each for each in casualties if each.name not in lost]
    weakened: Counter[str] = Counter()
    for each in survivors:
        weakened[each.name] += each.strength
    lists = {
        Harm.LOST: [f"{name} ({fate})" if fate else name for name, fate in lost.items()],
        Harm.ROUTED: list(dict.fromkeys(each.name for each in survivors if each.harm is Harm.ROUTED)),
        Harm.WEAKENED: [f"{name} by {strength}" for name, strength in weakened.items() if strength],
    }
    return ((harm, names) for harm, names in lists.items() if names)


def _losses(view: AnyView, bulletin: Bulletin) -> Iterator[Passage]:
    for side in sorted(bulletin.losses.by_side, key=lambda side: side != view.reader.side):
        for harm, names in toll([each for each in bulletin.casualties if each.side == side]):
            yield Passage(f"{side.capitalize()} {harm}: {', '.join(names)}.")


def brief(view: AnyView, bulletin: Bulletin, story: Sequence[Told]) -> list[Passage]:
    """The umpire's rulings, losses and routs, objectives, the score, the reader's failed orders, and dispatches."""

    def passages(kinds: tuple[type[e.Event], ...]) -> list[Passage]:
        return [told.passage for told in story if isinstance(told.event, kinds)]

    headlines = set(map(id, bulletin.headlines))
    change = f" In this step: {'; '.join(bulletin.gains)}." if bulletin.gains else ""
    was_played = any(isinstance(event, e.PhaseBegan) for event in view.events)
    return [
        *passages(_RULINGS),
        *(list(_losses(view, bulletin)) or ([Passage("No losses are reported.")] if was_played else [])),
        *(Passage(told.passage.text) for told in story if id(told.event) in headlines),
        Passage(bulletin.standing + change),
        *passages(_FAILURES),
        *passages(_LETTERS),
    ]
