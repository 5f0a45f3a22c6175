"""Which of the games that share a mailbox a message is for. Keys decide; names count only where no key does."""

import re
from collections.abc import Sequence

from msgspec import Struct

from pbem import limits
from pbem.desk.office import Office
from pbem.mail.read.claims import Claims, claims_in, glimpsed_tags
from pbem.mail.read.letter import Letter, as_it_travelled, read_head
from pbem.mail.read.mime import KEYLESS, searched_start
from pbem.mail.subjects import Tag
from pbem.notation.text import fold


class Route(Struct, frozen=True):
    keyed: list[Office]
    """The games whose keys it has."""
    named: list[Office] = []
    """Those that it only names, or answers."""
    guessed: list[Office] = []
    """If it names none: a game of its sender's, so that he hears that it held no orders."""


def screened(data: bytes, offices: Sequence[Office]) -> bytes:
    """As much of a message as is worth reading: of a large one from a person, without a key, only the headers."""
    if len(data) <= limits.KEYLESS_BYTES:
        return data
    if not read_head(data).may_be_a_persons:
        return searched_start(data)
    if any(_keyed([tag], offices) for tag in glimpsed_tags(data)):
        return data
    return KEYLESS + as_it_travelled(data)[: limits.HEADERS_LENGTH]


def route(letter: Letter, offices: Sequence[Office]) -> Route:
    claims = claims_in(letter)
    own = [*filter(None, [claims.subject]), *claims.written]
    keyed = _keyed(own, offices)
    if not keyed or letter.forwarded_subjects:
        keyed = _keyed(claims.every, offices)
    if letter.machine:
        return Route(keyed)
    tokens = set(re.findall(r"<pbem\.([0-9a-f]{12})\.", " ".join(letter.references)))
    unkeyed = [tag for tag in own if not _keyed([tag], offices)]
    named = [each for tag in unkeyed for each in _named(tag, tokens, letter.sender, offices) if each not in keyed]
    if not (keyed or named or own):
        named = [office for office in offices if office.journal.token in tokens]
    guessed = [] if keyed or named or tokens else _likeliest(letter, claims, offices)
    return Route(keyed, list(dict.fromkeys(named)), guessed)


def _keyed(tags: Sequence[Tag], offices: Sequence[Office]) -> list[Office]:
    return [office for office in offices if any(map(office.has_issued, tags))]


def _named(tag: Tag, tokens: set[str], sender: str, offices: Sequence[Office]) -> list[Office]:
    """The one of that name that is likeliest. Another key than its own may be a namesake's, in some other pass."""

    def may_be_meant(office: Office) -> bool:
        answers_another = bool(tokens) and office.journal.token not in tokens
        return fold(office.name) == tag.game and not (tag.key and (office.journal.turn.over or answers_another))

    def rank(office: Office) -> tuple[bool, ...]:
        return office.journal.token not in tokens, not office.seats_of(sender), office.journal.turn.over

    return sorted(filter(may_be_meant, offices), key=rank)[:1]


def _likeliest(letter: Letter, claims: Claims, offices: Sequence[Office]) -> list[Office]:
    if claims.written or claims.quoted or (claims.subject and claims.subject.key):
        return []  # it may be for a game that is broken, or left out of this pass
    words = re.findall(r"[\w-]+(?:\.[\w-]+)*", fold(letter.subject))

    def rank(office: Office) -> tuple[bool, bool]:
        awaited = set(office.seats_of(letter.sender)) & set(office.journal.turn.awaited)
        return fold(office.name) not in words, not awaited

    his = [office for office in offices if office.seats_of(letter.sender) and not office.journal.turn.over]
    return sorted(his, key=rank)[:1]
