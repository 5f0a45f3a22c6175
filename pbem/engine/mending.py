"""Making a computer player's lines legal, by the same check as anyone's."""

from collections.abc import Iterable
from random import Random

from msgspec import Struct

from pbem.engine.check import Checked, check
from pbem.engine.reader import ASIDES, keyword
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.notation.blocks import statements


class Draft(Struct, frozen=True):
    """A computer player's whole set of lines, and the verdict on them."""

    lines: list[str]
    checked: Checked


def stream_for(view: AnyView) -> Random:
    """The random numbers of a computer player, seeded by his order key, which owes nothing to the dice."""
    return Random(f"{view.seal.key} {view.seal.step} {view.reader.name}")


def quick_draft(rules: AnyRules, view: AnyView, style: str = "purposeful") -> Draft:
    """The legal lines of a player that a rule set supplies whole, and that runs no step to choose them."""
    return mended(rules, view, rules.draft(view, style, stream_for(view)))


def mended(rules: AnyRules, view: AnyView, first_thoughts: Iterable[str]) -> Draft:
    """The lines, checked and mended until they are sound. Lines that make no move end with `pass`."""

    def verdict() -> Checked:
        return check(rules, view, list(statements("\n".join(lines))))

    lines, tried = list(first_thoughts), set[str]()
    while not (checked := verdict()).sound:
        if refused := {entry.line for entry in checked.entries if entry.refusal}:
            lines = [line for number, line in enumerate(lines, start=1) if number not in refused]
        elif not tried.issuperset(checked.completion):
            tried.update(checked.completion)
            lines += checked.completion
        elif lines:  # something that it wrote stands in the way of a duty
            lines.pop()
        else:
            break
    if any(keyword(line) not in ASIDES for line in lines):
        return Draft(lines, checked)
    lines.append("pass")
    return Draft(lines, verdict())
