"""Answers to what a player asks by mail. Each is made from his view."""

from pbem import limits
from pbem.desk import status
from pbem.desk.hosted.draws import pledge_lines
from pbem.desk.office import Office
from pbem.desk.outgoing import wording
from pbem.engine.prose import Part, Passage, Section, listing
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.hosted.pledges import is_closed
from pbem.mail.read.requests import Request
from pbem.reports import rulebook
from pbem.reports.maps import map_png
from pbem.reports.moves import moves_of
from pbem.reports.report import state_of_play

_CHEAP = ("status", "form")


def within_limits(asked: list[Request], has_key: bool) -> tuple[list[Request], str]:
    """The questions that are answered, and why the rest are not. Anyone can forge a sender, so he may cost little."""
    if has_key:
        why = f"Only the first {limits.QUESTIONS} of your {len(asked)} questions are answered."
        return asked[: limits.QUESTIONS], why if len(asked) > limits.QUESTIONS else ""
    costly = [each for each in asked if each.word not in _CHEAP]
    unanswered = set(costly[limits.KEYLESS_QUESTIONS :])
    why = (
        "Your message has no key that is in force, so not all its questions are answered. Reply to your latest report."
    )
    return [each for each in asked if each not in unanswered], why if unanswered else ""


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
                return moves_of(rules, view, request.about)
            case "rules":
                found = rulebook.one(rules, request.about) if request.about else rulebook.whole(rules)
                return [Section(section.title or title, section.parts) for section in found]
            case "map":
                name = f"map-{len(pictures) + 1}.png"
                pictures[name] = map_png(rules, view, request.about or None)
                return [Section(title, [f"It is attached, as {name}."])]
            case _:
                return [Section(title, ["It comes in a message of its own."])]
    except PbemError as error:
        return [Section(title, [error.message])]


def _status(office: Office, view: AnyView) -> list[Part]:
    rules = office.game.rules
    parts: list[Part] = [state_of_play(rules, view, rules.narrator(view))]
    if view.outcome:
        return parts
    if is_closed(office.game):
        return [*parts, *pledge_lines(office), *status.deadline_lines(office, status.late(office))]
    # Who is late could betray an enemy's resignation before its step, so that is judged from moves alone.
    pending = office.pending()
    late = [name for name in view.awaited if not (name in pending and pending[name].is_ready)]
    parts.append(
        f"Step {view.seal.step + 1} " + (f"is waiting for {listing(late)}." if late else "has all its orders.")
    )
    parts += status.deadline_lines(office, late)
    own = pending.get(view.reader.name)
    if not own:
        return [*parts, "No orders of yours are in."]
    parts.append("These lines of yours stand:" if own.sound else "These lines of yours are in, but have errors:")
    return parts + [Passage(line.statement.text) for line in own.lines]
