"""The receipt: how each line was read, what it will cost, and every error."""

from collections.abc import Sequence

from msgspec import Struct

from pbem import limits
from pbem.engine.check import Checked, Entry
from pbem.engine.prose import Part, Passage, Section, Verbatim, counted, listing
from pbem.engine.refusals import Fault, Refusal
from pbem.engine.views import AnyView

_LONGEST_ECHO = 300
AS_READ = ("As read", "The other lines, as read")
"""The title of the sound lines: in a receipt without errors, and in one with."""


class Receipt(Struct, frozen=True):
    view: AnyView
    checked: Checked
    """The verdict on all the lines that stand once the block is merged with earlier ones."""
    earlier: int
    """How many of its entries came with earlier blocks."""
    verdict: str
    remarks: Sequence[str] = ()
    earlier_lines: Sequence[str] = ()
    """The earlier lines that stand instead, if the block changed nothing."""


def reasons(refusal: Refusal) -> list[str]:
    kind = "Refused" if refusal.cause.fault is Fault.ILLEGAL else refusal.cause.fault.capitalize()
    return [f"{kind} [{refusal.cause.rule}]: {refusal.reason[: 3 * _LONGEST_ECHO]}", *filter(None, [refusal.mend])]


def _entry(entry: Entry, is_earlier: bool) -> Passage:
    label = f"earlier line {entry.line}" if is_earlier else f"line {entry.line}"
    if entry.refusal:
        return Passage(f"{label}: {entry.text[:_LONGEST_ECHO]}", reasons(entry.refusal))
    return Passage(f"{label}: {entry.text}", entry.notes)


def _cut(parts: list[Part]) -> list[Part]:
    more = len(parts) - limits.ERRORS_LISTED
    return [*parts[: limits.ERRORS_LISTED], f"... and {more} more."] if more > 0 else parts


def receipt(given: Receipt, errors_only: bool = False) -> list[Section]:
    view, checked = given.view, given.checked
    sound: list[Part] = []
    errors: list[Part] = []
    for index, entry in enumerate(checked.entries):
        (errors if entry.refusal else sound).append(_entry(entry, index < given.earlier))
    errors += [Passage("line 0: something is missing", reasons(refusal)) for refusal in checked.missing]
    title = f"Receipt for {view.reader.name}, {view.seal.game} step {view.seal.step + 1}"
    remarks = list(given.remarks)
    if doubtful := [str(entry.line) for entry in checked.entries if entry.doubtful]:
        remarks.append(f"Look again at line {listing(doubtful)}: as things stand it would lapse.")
    remarks += [
        f'Look again at line {entry.line}, "{entry.text[:80]}". It was read as an order, but your mail program may have'
        " broken it off the comment or dispatch above it."
        for entry in checked.entries[given.earlier :]
        if entry.may_be_tail
    ]
    remarks += checked.warnings
    sections = [Section(title, [given.verdict, *_cut([*map(Passage, remarks)])])]
    if errors:
        sections.append(Section(counted(len(errors), "error"), _cut(errors)))
    if checked.completion:
        sections.append(Section("Lines that would complete your orders", [Verbatim(checked.completion)]))
    if sound and not errors_only:
        sections.append(Section(AS_READ[1] if errors else AS_READ[0], sound))
    if checked.notes and not errors_only:
        sections.append(Section("Without being ordered", [Passage(note) for note in checked.notes]))
    if given.earlier_lines and not errors_only:
        sections.append(Section("What stands", [Passage(text) for text in given.earlier_lines]))
    return sections
