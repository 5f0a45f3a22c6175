"""Answers to what a player asks by mail. Each is made from his view."""

from pbem.engine.names import Names
from pbem.engine.prose import Part, Passage, Section, listing
from pbem.engine.refusals import Refusal
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.mail import standing, wording
from pbem.mail.office import Office
from pbem.mail.requests import Request
from pbem.reports import rulebook
from pbem.reports.maps import map_png
from pbem.reports.report import standing_of_play


def answer(office: Office, view: AnyView, request: Request, pictures: dict[str, bytes]) -> list[Section]:
    """A map is added to `pictures`."""
    rules, title = office.game.rules, f"{request.word} {request.about}".strip().capitalize()
    try:
        match request.word:
            case "status":
                return [Section(title, _status(office, view))]
            case "help":
                return [wording.lesson(rules, view, office.settings)]
            case "form":
                return wording.form_section(rules, view)
            case "moves":
                names = Names(rules.pieces(view.known, view.place), view.reader)
                pieces = names.ready(names.subject(request.about))
                return [section for piece in pieces for section in rules.narrator(view).moves(piece.id)]
            case "rules":
                return rulebook.one(rules, request.about) if request.about else rulebook.whole(rules)
            case "map":
                name = f"map-{len(pictures) + 1}.png"
                pictures[name] = map_png(rules, view, request.about or None)
                return [Section(title, [f"It is attached, as {name}."])]
            case _:
                return [Section(title, ["It comes in a message of its own."])]
    except Refusal as refusal:
        return [Section(title, [f"{refusal.reason} {refusal.mend}"])]
    except PbemError as error:
        return [Section(title, [error.message])]


def _status(office: Office, view: AnyView) -> list[Part]:
    rules = office.game.rules
    parts: list[Part] = [standing_of_play(rules, view, rules.narrator(view))]
    if view.outcome:
        return parts
    # Who is late could betray an enemy's resignation before its step, so that is judged from moves alone.
    pending = office.pending()
    late = [name for name in view.awaited if not (name in pending and pending[name].sound and pending[name].is_move)]
    parts.append(
        f"Step {view.seal.step + 1} " + (f"is waiting for {listing(late)}." if late else "has all its orders.")
    )
    parts += standing.deadline_lines(office, late)
    own = pending.get(view.reader.name)
    parts.append("These lines of yours stand:" if own else "No orders of yours are in.")
    return parts + [Passage(line.statement.text) for line in (own.lines if own else ())]
