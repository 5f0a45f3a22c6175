"""A turn report as a message."""

from collections.abc import Callable, Sequence
from html import escape

from msgspec.structs import replace

from pbem import clock, limits
from pbem.desk.journal import keep_private, mail_folder
from pbem.desk.office import Office
from pbem.desk.outgoing import wording
from pbem.desk.outgoing.so_far import own_log, own_replay
from pbem.engine.prose import Part, Section, Verbatim
from pbem.engine.views import AnyView
from pbem.judge.chronicles import FolderChronicle
from pbem.ledger.records import SIGNATURE, VIEW
from pbem.ledger.store import SIGNERS, step_folder
from pbem.mail.subjects import subject
from pbem.mail.write.message import Outgoing, body_of, framed, size_of
from pbem.reports.figures import Figure, report_figures
from pbem.reports.form import form
from pbem.reports.html import report_html, sections_html
from pbem.reports.layout import as_text
from pbem.reports.maps import map_png
from pbem.reports.pad.html import fits_in_a_page, pad_html
from pbem.reports.report import briefing, has_briefing

_SO_FAR = (
    "The game so far, as your seat has seen it, is attached: log.txt to read, and replay.html to step through. If "
    'either is missing, it was too large for this message: reply "log" or "replay" for it.'
)
_USUAL_BYTES = 698_000
"""Of a report without its headers, so that the message is under 700 kB."""
_ARCHIVE = (
    "Only the archive proves that the orders of the host were those that he pledged. It is attached as archive.zip, or "
    'if it is too large for mail, ask him for it. With your saved mail in a folder, run "pbem verify archive.zip '
    '--against FOLDER --strict".'
)


def _topic(office: Office, view: AnyView) -> str:
    if view.outcome:
        return "the game is over"
    if view.seal.step == office.game.number and view.reader.name in office.journal.turn.holds:
        return "report, and your move stands"
    return "your move" if view.reader.name in view.awaited else "report"


def _joins_late(office: Office, view: AnyView) -> bool:
    return 0 < view.seal.step == office.journal.threads[view.reader.name].welcomed and wording.has_form(view)


def _pad(office: Office, view: AnyView) -> bytes:
    """The order pad, if the view is the latest, awaits its reader's move and is not too large; else nothing."""
    rules = office.game.rules
    if view.reader.name not in view.awaited or view.seal.step != office.game.number or not fits_in_a_page(rules, view):
        return b""
    try:
        return pad_html(rules, view, wording.mailto_start(office.settings.account.address, view)).encode()
    except Exception as error:  # the form will do, and a game must not stall for want of a convenience
        office.news.append(f"The report to {view.reader.name} has no order pad. Report this as a fault: {error!r}")
        return b""


def _preface(office: Office, view: AnyView, asked_for: bool, has_pad: bool) -> list[Section]:
    name, number = view.reader.name, view.seal.step
    is_first = office.journal.threads[name].welcomed == number and not asked_for and wording.has_form(view)
    step, missed = office.journal.prefaces.get(name, (-1, ""))
    parts: list[Part] = [missed] if step == number else []
    if _joins_late(office, view) and not asked_for:
        parts.append(_SO_FAR)
    if name in view.awaited and name not in office.pending() and number == office.game.number and not asked_for:
        parts += wording.time_allowed(office.timetable, name, clock.now())
    if has_pad:
        parts.append("To write your orders by pointing at the map, open the attached pad.html in a browser.")
    if view.outcome:
        parts.append("The whole game is attached as replay.html. Save it, and open it in a browser.")
    if view.outcome and name in office.guests:
        parts.append(_ARCHIVE)
    sections = [Section("", parts)] if parts else []
    if is_first:
        sections = [wording.welcome(view), *sections, wording.lesson(office.game.rules, view, office.settings)]
    if is_first and not has_briefing(view):
        sections += briefing(office.game.rules.narrator(view))
    return sections


def _final_replay(office: Office) -> bytes:
    """It is the same for every commander, and costly, so it is made once and kept."""
    name = f"replay-{office.game.last.digest[:12]}.html"
    if not (path := mail_folder(office.root) / name).exists():
        from pbem.judge.replays import replay_html

        keep_private(office.root, name, replay_html(FolderChronicle(office.game)).encode())
    return path.read_bytes()


def _attachments(office: Office, view: AnyView, is_plain: bool) -> dict[str, bytes]:
    game, name, number = office.game, view.reader.name, view.seal.step
    files = {
        VIEW: game.view_file(name, number),
        VIEW + SIGNATURE: game.store.read(f"{step_folder(number)}/{name}/{VIEW}{SIGNATURE}"),
    }
    if office.journal.threads[name].welcomed == number:
        files[SIGNERS] = game.store.read(SIGNERS)
    if view.outcome and number == game.number:
        files["replay.html"] = _final_replay(office)
        if name in office.guests and not is_plain:
            from pbem.judge.proof.archives import archive_bytes

            if len(archive := archive_bytes(game)) <= limits.MAILED_ARCHIVE_BYTES:
                files["archive.zip"] = archive
    return files


def _light_enough(message: Callable[[Sequence[Figure]], Outgoing], figures: Sequence[Figure]) -> Outgoing:
    """The message with all its close-ups; or without the last of them, if that brings it down to the usual size."""
    whole = message(figures)
    if sum(map(len, whole.attachments.values())) > _USUAL_BYTES:
        return whole
    excess = size_of(whole) - _USUAL_BYTES
    for kept in range(len(figures), 0, -1):
        if sum(len(figure.png) for figure in figures[kept:]) * 4 / 3 >= excess:  # base64 adds a third
            return message(figures[:kept]) if figures[kept:] else whole
    return whole


def _with_what_fits(outgoing: Outgoing, files: dict[str, bytes]) -> Outgoing:
    """The message with each of these files attached, in turn, if that leaves it within the usual size."""
    for name, data in files.items():
        fuller = replace(outgoing, attachments=outgoing.attachments | {name: data})
        if size_of(fuller) <= _USUAL_BYTES:
            outgoing = fuller
    return outgoing


def report_message(
    office: Office, commander: str, number: int, asked_for: bool = False, is_plain: bool = False
) -> Outgoing:
    """One that `is_plain` goes without the attachments that are costly to make, as for a request without a key."""
    game, address = office.game, office.settings.account.address
    rules, view = game.rules, game.view(commander, number)
    pad = b"" if is_plain else _pad(office, view)
    preface = _preface(office, view, asked_for, bool(pad))
    link, top = "", []
    if wording.has_form(view):
        link = wording.mailto(address, view, form(view, rules.narrator(view)))
        top = [Section("", ["This link opens your order form:", Verbatim([wording.mailto(address, view, [])])])]
    text = "\n".join([*([as_text(top + preface)] if top + preface else []), game.report(view)])
    # A lesson is long, and the report's own link would come far down.
    shortcut = f'<p style="margin:8px"><a href="{escape(link)}">Open your order form</a></p>' if preface[1:] else ""
    above = shortcut + body_of(sections_html(preface[0].title, preface)) if preface else ""
    key = view.seal.key if wording.has_form(view) else ""
    whole_map = {"map.png": map_png(rules, view, lean=True)}
    attachments = ({"pad.html": pad} if pad else {}) | _attachments(office, view, is_plain)

    def with_close_ups(figures: Sequence[Figure]) -> Outgoing:
        page = framed(report_html(rules, view, figures, link), above)
        pictures = {figure.name: figure.png for figure in figures} | whole_map
        return Outgoing(commander, subject(view, _topic(office, view)), text, page, key, pictures, attachments)

    outgoing = _light_enough(with_close_ups, report_figures(rules, view))
    if _joins_late(office, view) and not is_plain:
        return _with_what_fits(
            outgoing, {"log.txt": own_log(game, commander), "replay.html": own_replay(game, commander)}
        )
    return outgoing
