"""The computer players' way in: ordinary order text, made from a view and checked like anyone's."""

from random import Random

from pbem.engine.mending import Draft, mended
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView

STYLES = ("purposeful", "random")


def stream_for(view: AnyView) -> Random:
    """The random numbers of a computer player, seeded by his order key, which owes nothing to the dice."""
    return Random(f"{view.seal.key} {view.seal.step} {view.reader.name}")


def checked_draft(rules: AnyRules, view: AnyView, style: str) -> Draft:
    """A computer player's whole, legal set of lines, with the verdict on them."""
    return mended(rules, view, rules.draft(view, style, stream_for(view)))


def draft(rules: AnyRules, view: AnyView, style: str = STYLES[0]) -> list[str]:
    """A computer player's whole, legal set of lines."""
    return checked_draft(rules, view, style).lines
