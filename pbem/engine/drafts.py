"""The computer players' way in: ordinary order text, made from a view and checked like anyone's."""

from pbem.engine.mending import Draft, quick_draft, stream_for
from pbem.engine.prose import listing
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError

QUICK_STYLES = ("purposeful", "random")
"""The styles that a rule set's own `draft` plays, without a search."""
GENERAL = "general"
STYLES = (*QUICK_STYLES, GENERAL)


def style_named(word: str) -> str:
    """The word, if it is the name of a style."""
    if word not in STYLES:
        raise PbemError(f'There is no style "{word}". There are {listing(STYLES)}.')
    return word


def checked_draft(rules: AnyRules, view: AnyView, style: str) -> Draft:
    """A computer player's whole, legal set of lines, with the verdict on them."""
    if style == GENERAL:
        from pbem.engine.search import best_draft

        return best_draft(rules, view, stream_for(view))
    return quick_draft(rules, view, style)


def draft(rules: AnyRules, view: AnyView, style: str = STYLES[0]) -> list[str]:
    """A computer player's whole, legal set of lines."""
    return checked_draft(rules, view, style).lines
