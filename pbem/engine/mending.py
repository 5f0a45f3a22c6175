"""Making a computer player's lines legal, by the same check as anyone's."""

from collections.abc import Iterable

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
