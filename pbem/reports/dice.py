"""Every roll with its purpose, and how each side's dice compare with chance."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import erfc, exp, pi, sqrt

from pbem.engine.prose import Part, Passage, Section, Table
from pbem.engine.ruleset import AnyRules
from pbem.engine.scene import Throw
from pbem.engine.views import AnyView

FACES = range(1, 7)
_ENOUGH = 30
"""The fewest dice that are judged. Below five of each face, the chi-square test misleads."""
_NOBODY = "neither"
_SEALED = "The dice are sealed until the game is over, so these are only the rolls that this reader has been shown."


def throws(rules: AnyRules, view: AnyView) -> list[Throw]:
    """A step's rolls: those that its events show, then any other dice in the step's record, such as lots."""
    found = list(rules.scene(view).throws)
    shown = Counter((throw.purpose, face) for throw in found for face in throw.faces)
    for purpose, faces in view.seal.dice.rolls.items():
        others = []
        for face in faces:
            shown[purpose, face] -= 1
            if shown[purpose, face] < 0:
                others.append(face)
        if others:
            found.append(Throw(purpose, _NOBODY, tuple(others), ""))
    return found


def chance_of_worse(counts: Sequence[int]) -> float:
    """How often fair dice fall at least as unevenly: the tail of chi-square with five degrees of freedom."""
    expected = sum(counts) / len(FACES)
    x = sum((count - expected) ** 2 / expected for count in counts)
    return erfc(sqrt(x / 2)) + sqrt(2 * x / pi) * exp(-x / 2) * (1 + x / 3)


def _verdict(label: str, counts: Sequence[int]) -> Passage:
    if sum(counts) < _ENOUGH:
        return Passage(f"{label}: too few dice to judge; it takes {_ENOUGH}.")
    percent = 100 * chance_of_worse(counts)
    often = "fewer than 1" if percent < 1 else f"{percent:.0f}"
    return Passage(f"{label}: fair dice fall at least as unevenly in {often} of 100 games.")


def _fairness(thrown: Sequence[Throw]) -> Iterator[Part]:
    sides = sorted({throw.side for throw in thrown}, key=lambda side: (side == _NOBODY, side))
    tallies = {side.title(): Counter(f for t in thrown if t.side == side for f in t.faces) for side in sides}
    tallies["All"] = Counter(face for throw in thrown for face in throw.faces)
    counts = {label: [tally[face] for face in FACES] for label, tally in tallies.items() if tally}
    rows = []
    for label, row in counts.items():
        total, pips = sum(row), sum(face * count for face, count in zip(FACES, row, strict=True))
        rows.append((label, str(total), *map(str, row), f"{total / len(FACES):.1f}", f"{pips / total:.2f}"))
    yield Table(("Side", "Dice", *(f"{face}s" for face in FACES), "Expected", "Mean"), rows)
    yield "Expected is the count that chance gives each face. The mean of fair dice is 3.50."
    yield from (_verdict(label, row) for label, row in counts.items())


def _row(throw: Throw) -> tuple[str, str, str]:
    return throw.purpose, throw.side, ": ".join(filter(None, [" ".join(map(str, throw.faces)), throw.about]))


def dice(rules: AnyRules, views: Iterable[AnyView]) -> list[Section]:
    sections, thrown, sealed = [], [], False
    for view in views:
        sealed |= not (view.seal.dice.open or view.seal.dice.key or view.seal.step == 0)
        if found := throws(rules, view):
            sections.append(Section(f"Step {view.seal.step}", [Table((), [*map(_row, found)])]))
            thrown += found
    nothing = "Only totals are known, and they cannot be counted by face." if thrown else "There are no rolls to show."
    summary: list[Part] = list(_fairness(thrown)) if any(throw.faces for throw in thrown) else [nothing]
    return [*sections, Section("Against chance", [*summary, _SEALED] if sealed else summary)]
