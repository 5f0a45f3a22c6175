"""Mail that is derived from the game beside its reports: announcements, and what observers get."""

from collections.abc import Sequence

from pbem.desk.office import Office
from pbem.engine.canonical import digest
from pbem.engine.prose import Part, Passage, Section, listing
from pbem.judge.announcements import announcements_of

OBSERVER = "an observer"
"""In place of a seat. No commander's name has a space."""


def write_announcements(office: Office, afterword: Sequence[Part] = ()) -> None:
    journal = office.journal
    for announcement in announcements_of(office.game)[journal.announced :]:
        from pbem.desk.outgoing.letters import tell_players

        first, *rest = announcement.lines
        heading = f"The {office.title} writes, {'to you alone' if announcement.to else 'to everyone'}:"
        parts: list[Part] = [Passage(heading, quoted=first), *(Passage("", quoted=line) for line in rest)]
        journal.announced += 1
        readers, mark = filter(announcement.is_for, office.players), f"announcement-{journal.announced}"
        tell_players(office, readers, mark, f"from the {office.title}", [*parts, *afterword])
        for address in () if announcement.to else _observers(office):
            _tell_observer(office, address, mark, f"from the {office.title}", parts)
        office.save()


def write_to_observers(office: Office) -> None:
    """A new observer begins with the latest step."""
    last, observed = office.game.number, office.journal.observed
    office.journal.observed = observed = {each: min(observed.get(each, last - 1), last) for each in _observers(office)}
    for number in range(min(observed.values(), default=last) + 1, last + 1):
        parts, picture = _public_news(office, number)
        for address in (address for address, told in observed.items() if told < number):
            _tell_observer(office, address, f"step-{number}", f"after step {number}", parts, picture)
            observed[address] = number
        office.save()


def _observers(office: Office) -> list[str]:
    return list(dict.fromkeys(filter(None, office.settings.account.observers)))


def _public_news(office: Office, number: int) -> tuple[list[Part], bytes]:
    from pbem.reports.happenings import happenings
    from pbem.reports.maps import map_png
    from pbem.reports.report import state_of_play

    rules, view = office.game.rules, office.game.view(None, number)
    narrator = rules.narrator(view)
    awaited = f" Orders are awaited from {listing(view.awaited)}." if view.awaited else ""
    parts: list[Part] = [f"{narrator.scenario_title()}. {state_of_play(rules, view, narrator)}{awaited}"]
    parts.append("You observe this game, and are told what every commander knows. The map is attached.")
    return [*parts, *happenings(view, narrator)], map_png(rules, view)


def _tell_observer(
    office: Office, address: str, mark: str, topic: str, parts: Sequence[Part], picture: bytes = b""
) -> None:
    from pbem.desk.outgoing.post import post_elsewhere
    from pbem.mail.write.message import Outgoing

    outgoing = Outgoing.of(OBSERVER, f"[{office.name}] {topic}", [Section(f"{office.name}: {topic}", parts)])
    outgoing.attachments = {"map.png": picture} if picture else {}
    name = f"{office.game.number:04}-observer-{digest(address.encode())[:8]}-{mark}.eml"
    post_elsewhere(office, name, outgoing, address)
