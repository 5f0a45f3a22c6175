"""A receipt or an answer as a message."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem import limits
from pbem.desk.office import Office
from pbem.desk.outgoing import wording
from pbem.engine.prose import Part, Passage, Section
from pbem.judge.orders.submission import Submission
from pbem.mail.subjects import NOT_TAKEN, subject
from pbem.mail.write.message import Outgoing
from pbem.reports.figures import receipt_figures, signs
from pbem.reports.html import Gallery, sections_html
from pbem.reports.receipt import AS_READ, Receipt, receipt

_MOST_REJECTIONS = 20
_LONGEST_ECHO = 300
_TAGS = (
    "This is your move if no die or hidden fact interferes. A yellow tag gives the odds, or in a game without odds the "
    "hits; a question mark means that the enemy's strength is hidden. A red tag marks where a refused line fails."
)


def passed_over(lines: Sequence[str]) -> list[Section]:
    """The lines of a message that were not run, and seem to hold no order."""
    parts: list[Part] = [Passage(line[:_LONGEST_ECHO]) for line in lines[: limits.ERRORS_LISTED]]
    if len(lines) > len(parts):
        parts.append(f"... and {len(lines) - len(parts)} more.")
    return [Section("Passed over, as no orders", parts)] if parts else []


def _topic(outcome: Submission) -> str:
    if outcome.sound:
        return "receipt" if outcome.receipts else "answer"
    return "errors in your orders" if outcome.receipts else NOT_TAKEN


def _with_his_move(office: Office, outgoing: Outgoing, sections: Sequence[Section], last: Receipt) -> Outgoing:
    """The message with pictures of the orders, after the verdict and any errors."""
    figures, whole = receipt_figures(office.game.rules, last.view, last.checked)
    if not whole:
        return outgoing
    after = next((n for n, section in enumerate(sections) if n and section.title in AS_READ), len(sections))
    gallery = Gallery(
        figures, f"{_TAGS} {signs(office.game.rules, last.view)} All of it is attached as move.png.", after
    )
    pictures = {figure.name: figure.png for figure in figures} | {"move.png": whole}
    return replace(outgoing, html=sections_html(sections[0].title, sections, gallery), pictures=pictures)


def receipt_message(
    office: Office, seat: str, outcome: Submission, remarks: Sequence[str], more: Sequence[Section] = ()
) -> Outgoing:
    view = office.game.view(seat)
    sections = [section for each in outcome.receipts for section in receipt(each)]
    if outcome.rejections:
        parts: list[Part] = [Passage(each) for each in outcome.rejections[:_MOST_REJECTIONS]]
        guide = 'For a guide, reply "help".'
        if outcome.receipts:
            sections.insert(0, Section("Not taken", [*parts, guide]))
        else:
            sections.append(
                Section("No orders were taken", [*parts, f"Whatever orders you sent before still stand. {guide}"])
            )
    if remarks:
        sections.insert(1, Section("Please note", list(remarks)))
    sections += more
    if outcome.rejections:
        sections += wording.form_section(office.game.rules, view)
    sections = sections or [Section("Noted", ["Your message changes nothing."])]
    key = view.seal.key if wording.has_form(view) else ""
    outgoing = Outgoing.of(seat, subject(view, _topic(outcome)), sections, key)
    return _with_his_move(office, outgoing, sections, outcome.receipts[-1]) if outcome.receipts else outgoing
