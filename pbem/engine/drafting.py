"""The computer players' way in: ordinary order text, made from a view and checked like anyone's."""

from random import Random

from pbem.engine.checking import check
from pbem.engine.reading import ASIDES, keyword
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.notation.blocks import statements

STYLES = ("purposeful", "random")


def stream_for(view: AnyView) -> Random:
    """The commander's order key owes nothing to the dice, and repeats only in a practice game."""
    return Random(f"{view.seal.key} {view.seal.step} {view.reader.name}")


def draft(rules: AnyRules, view: AnyView, style: str = STYLES[0]) -> list[str]:
    """A whole, legal set of lines. Like a careful player, it reads its own receipt before sending."""
    lines = rules.draft(view, style, stream_for(view))
    while True:
        entries = check(rules, view, list(statements("\n".join(lines)))).entries
        refused = {entry.line for entry in entries if entry.refusal}
        if not refused:
            return lines if any(keyword(line) not in ASIDES for line in lines) else [*lines, "pass"]
        lines = [line for number, line in enumerate(lines, start=1) if number not in refused]
