"""The computer players' way in: ordinary order text, made from a view and checked like anyone's."""

from random import Random

from pbem.engine.check import check
from pbem.engine.reader import ASIDES, keyword
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.notation.blocks import statements

STYLES = ("purposeful", "random")


def stream_for(view: AnyView) -> Random:
    """The random numbers of a computer player, seeded by his order key, which owes nothing to the dice."""
    return Random(f"{view.seal.key} {view.seal.step} {view.reader.name}")


def draft(rules: AnyRules, view: AnyView, style: str = STYLES[0]) -> list[str]:
    """A computer player's whole, legal set of lines. They are checked, and mended until they are sound."""
    lines, tried = rules.draft(view, style, stream_for(view)), set[str]()
    while not (checked := check(rules, view, list(statements("\n".join(lines))))).sound:
        if refused := {entry.line for entry in checked.entries if entry.refusal}:
            lines = [line for number, line in enumerate(lines, start=1) if number not in refused]
        elif not tried.issuperset(checked.completion):
            tried.update(checked.completion)
            lines += checked.completion
        elif lines:  # something that it wrote stands in the way of a duty
            lines.pop()
        else:
            break
    return lines if any(keyword(line) not in ASIDES for line in lines) else [*lines, "pass"]
