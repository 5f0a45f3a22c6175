"""Answers to what a player asks by mail. Each is made from his view."""

from pbem import limits
from pbem.desk import status
from pbem.desk.clocks.absences import go_away
from pbem.desk.hosted.draws import pledge_lines
from pbem.desk.office import Office
from pbem.desk.outgoing import wording
from pbem.desk.outgoing.so_far import own_log, own_replay
from pbem.engine.prose import Part, Passage, Section, listing
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.hosted.pledges import is_closed
from pbem.mail.read.requests import AWAY, Request
from pbem.reports import rulebook
from pbem.reports.maps import map_png
from pbem.reports.moves import moves_of
from pbem.reports.report import briefing, state_of_play

_CHEAP = ("status", "form")
_NEED_THE_KEY = ("log", "replay", AWAY)


def within_limits(asked: list[Request], has_key: bool) -> tuple[list[Request], str]:
    """The questions that are answered, and why the rest are not. Anyone can forge a sender, so he may cost little."""
    if has_key:
        why = f"Only the first {limits.QUESTIONS} of your {len(asked)} questions are answered."
        return asked[: limits.QUESTIONS], why if len(asked) > limits.QUESTIONS else ""
    costly = [each for each in asked if each.word not in (*_CHEAP, *_NEED_THE_KEY)]
    unanswered = {*costly[limits.KEYLESS_QUESTIONS :], *(each for each in asked if each.word in _NEED_THE_KEY)}
    why = (
        "Your message has no key that is in force, so not all its questions are answered. Reply to your latest report."
    )
    return [each for each in asked if each not in unanswered], why if unanswered else ""


def answer(office: Office, view: AnyView, request: Request, files: dict[str, bytes], arrival: float) -> list[Section]:
    """What is to be attached is added to `files`."""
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
                return _attach(files, title, f"map-{len(files) + 1}.png", map_png(rules, view, request.about or None))
            case "scenario":
                first = rules.narrator(office.game.view(view.reader.name, 0))
                return [Section(title, ["This is the game as it began."]), *briefing(first), *first.situation()]
            case "log":
                return _attach(files, title, "log.txt", own_log(office.game, view.reader.name))
            case "replay":
                return _attach(files, title, "replay.html", own_replay(office.game, view.reader.name))
            case "away" if view.outcome:
                return [Section("Away", ["The game is over."])]
            case "away":
                return [Section("Away", go_away(office, view.reader.name, request.about, arrival))]
            case _:
                office.game.step(reported_step(office, request))
                return [Section(title, ["It comes in a message of its own."])]
    except PbemError as error:
        return [Section(title, [error.message])]


def reported_step(office: Office, request: Request) -> int:
    """The step whose report he asks for."""
    return int(request.about) if request.about else office.game.number


def _attach(files: dict[str, bytes], title: str, name: str, data: bytes) -> list[Section]:
    files[name] = data
    return [Section(title, [f"It is attached, as {name}."])]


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
