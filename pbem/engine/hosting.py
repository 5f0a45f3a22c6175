"""What the steps of a hosted game record: its terms, each pledge and draw, and what the host has done besides."""

from base64 import b32encode
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from pbem.engine.canonical import digest, encode

_CODE_BYTES = 10
"""80 bits, since a host who could find two pledges with one code could choose between them."""


class Source(StrEnum):
    """Where a step's randomness comes from."""

    BEACON = "beacon"
    REPLY = "reply"


class _Record(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class _Named(_Record, frozen=True, kw_only=True):
    """A record that is mailed to the guests before the step that it is for."""

    game: str
    step: int
    previous: str
    """The SHA-256 of the snapshot before."""

    @property
    def digest(self) -> str:
        return digest(encode(self))

    @property
    def code(self) -> str:
        """The start of its digest, as a subject and a report give it."""
        letters = b32encode(bytes.fromhex(self.digest)[:_CODE_BYTES]).decode()
        return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


class Chain(_Record, frozen=True, kw_only=True):
    """A drand beacon. Times are seconds since 1970."""

    hash: str
    public_key: str
    genesis_time: Annotated[int, Meta(ge=0, le=2**33)]
    period: Annotated[int, Meta(ge=1, le=86_400)]

    def due(self, round: int) -> int:
        return self.genesis_time + (round - 1) * self.period

    def first_round_after(self, moment: float) -> int:
        return max(int((moment - self.genesis_time) // self.period) + 2, 1)


class Terms(_Record, frozen=True, kw_only=True):
    """Who hosts, and how dice are drawn. Only `guests` ever changes, and only when a player is replaced."""

    host: str
    guests: list[str]
    """The commanders on other sides whom people play."""
    source: Source
    delay: int = 0
    """Seconds from a pledge to its round of the beacon."""
    chain: Chain | None = None


class Pledge(_Named, frozen=True, kw_only=True):
    """The host's word that a step will run with certain orders, on dice that are not yet known."""

    orders: str
    """A salted digest of the step's act and all its parsed orders."""
    guests: list[str]
    """Those who are told of it: all who have not resigned."""
    source: Source
    round: Annotated[int, Meta(ge=0, le=2**36)] = 0


class Reply(_Record, frozen=True, kw_only=True):
    """A guest's answer to a pledge or a proposal."""

    guest: str
    message: str
    """The SHA-256 of its Message-ID, which may hold an address; empty if it has none."""
    words: str


class Draw(_Record, frozen=True, kw_only=True):
    """A pledge, and the value that was drawn for it."""

    pledge: Pledge
    value: str
    signature: str = ""
    """Of the beacon's round."""
    replies: list[Reply] = []


class Proposal(_Named, frozen=True, kw_only=True):
    """An intervention that the host asks a guest to agree to."""

    deed: str
    """As a command would give it, such as "rewind to 3"."""
    reason: str


class Consent(_Record, frozen=True, kw_only=True):
    proposal: Proposal
    reply: Reply


class Peek(_Record, frozen=True, kw_only=True):
    """The host has looked beyond his own seat."""

    command: str
    reader: str
    reason: str


class Conduct(_Record, frozen=True, kw_only=True):
    """What everyone is told of the host's use of his powers, in a step or since the one before."""

    consent: Consent | None = None
    absent: list[str] = []
    """The guests without whose consent he has acted, because they have missed a deadline."""
    abandoned: Pledge | None = None
    peeks: list[Peek] = []
