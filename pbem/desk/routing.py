"""Which of the games that share a mailbox a message is for."""

import re
from collections.abc import Sequence

from pbem.desk.office import Office
from pbem.mail.read.letter import Letter, Machine
from pbem.mail.read.orders import Source, contents_of
from pbem.mail.subjects import tag_in
from pbem.notation.text import fold


def bounced_seats(office: Office, letter: Letter) -> list[str]:
    """A bounce returns the Message-ID of what failed, or at least names the address."""
    names = list(office.players)
    if places := re.findall(r"pbem\.([0-9a-f]{12})\.(\w{1,3})\.", letter.enclosed):
        ours = [int(place) for token, place in places if token == office.journal.token and place.isdecimal()]
        return [name for place, name in enumerate(names) if place in ours]
    words = {word.rstrip(".") for word in re.findall(r"[\w.+@-]+", letter.enclosed.lower())}
    return [name for name in names if office.address(name) and office.address(name).lower() in words]


def addressed(letter: Letter, offices: Sequence[Office]) -> list[Office]:
    """The games that it names: by a block of orders, else by its subject, else by what it answers or quotes."""
    if letter.machine is Machine.JUDGE:
        return []
    if letter.machine is Machine.BOUNCE:
        return [office for office in offices if bounced_seats(office, letter)]
    drafts = [draft for contents in contents_of(letter) for draft in contents.drafts if draft.has_orders]
    written = {d.header.game for d in drafts if d.header and d.place in (Source.OWN, Source.ATTACHED)}
    quoted = {draft.header.game for draft in drafts if draft.header}
    tag, references = tag_in(letter.subject), " ".join(letter.references)
    for games in (
        [office for office in offices if fold(office.name) in written],
        [office for office in offices if tag and fold(office.name) == tag.game],
        [office for office in offices if office.journal.token and f"pbem.{office.journal.token}." in references],
        [office for office in offices if fold(office.name) in quoted],
    ):
        if games:
            return [office for office in games if not _is_namesakes(letter, office, games)]
    return []


def _is_namesakes(letter: Letter, office: Office, games: Sequence[Office]) -> bool:
    """Whether it is rather for another game of the same name, in which its sender plays."""
    namesakes = (other for other in games if fold(other.name) == fold(office.name))
    return not office.seats_of(letter.sender) and any(other.seats_of(letter.sender) for other in namesakes)


def likeliest(letter: Letter, offices: Sequence[Office]) -> list[Office]:
    """For a player's message that names no game: one of his, so that he hears that it held no orders."""
    tag = tag_in(letter.subject)
    if letter.machine or (tag and tag.key) or any(contents.drafts for contents in contents_of(letter)):
        return []  # it may be for a game that is broken, or left out of this pass
    words = re.findall(r"[\w-]+(?:\.[\w-]+)*", fold(letter.subject))

    def rank(office: Office) -> tuple[bool, bool]:
        awaited = set(office.seats_of(letter.sender)) & set(office.journal.turn.awaited)
        return fold(office.name) not in words, not awaited

    his = [office for office in offices if office.seats_of(letter.sender) and not office.journal.turn.over]
    return sorted(his, key=rank)[:1]
