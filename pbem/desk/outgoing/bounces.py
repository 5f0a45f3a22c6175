"""Mail that could not be delivered. The umpire is told, and until then the player's clock stands."""

import re

from pbem.desk.office import Office
from pbem.desk.outgoing.post import tell_umpire
from pbem.engine.prose import Part, Passage
from pbem.mail.read.machines import Failure

_REMEMBERED = 200
_OWN_ID = r"pbem\.([0-9a-f]{12})\.(\w{1,3})\."
"""The start of a Message-ID of the judge's, with the game's token and the number of the seat."""


def bounced_seats(office: Office, failure: Failure) -> list[str]:
    """A bounce returns the Message-ID of what failed, or at least names the address."""
    names = list(office.players)
    if ids := re.findall(rf"(?i)message-id:\s*<?{_OWN_ID}", failure.returned) or re.findall(_OWN_ID, failure.returned):
        numbers = [number for token, number in ids if token == office.journal.token]
        return [name for number, name in enumerate(names) if str(number) in numbers]
    own = office.settings.account.address.lower()  # which a notice may name as that of the sender
    failed = [address for address in failure.recipients if address != own] or failure.recipients
    return [name for name in names if office.address(name).lower() in failed]


def note_bounce(office: Office, commander: str, mark: str, cause: str, advice: str = "") -> None:
    """`mark` names the bounce, so that it is told of once. The journal must be up to date."""
    journal, turn, mark = office.journal, office.journal.turn, f"{mark}-{commander}"
    if mark in journal.bounces:
        return
    text = f"Mail to {commander} at {office.address(commander)} has bounced. Check the address in game.toml."
    office.notice(" ".join(filter(None, [text, cause and f'The server said: "{cause}".', advice])))
    if commander not in turn.bounced:
        parts: list[Part] = [Passage(text, quoted=cause), *filter(None, [advice])]
        if office.settings.deadline and commander in turn.awaited:
            parts.append(f"The clock of {commander} starts again when this message is sent.")
        turn.bounced[commander] = name = tell_umpire(office, f"bounce-{mark}", "a bounce", parts)
        if office.umpires_address:
            office.watch(name)
    journal.bounces = [*journal.bounces, mark][-_REMEMBERED:]
    office.save()
