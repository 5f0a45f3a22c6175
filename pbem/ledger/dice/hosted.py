"""The dice of a game whose host plays. He pledges a step's orders, and only then is its randomness drawn."""

import hmac
from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.canonical import digest, encode
from pbem.engine.dice import Dice
from pbem.engine.hosting import Draw, Pledge, Reply, Source, Terms
from pbem.engine.views import DiceRecord, Seal
from pbem.errors import PbemError
from pbem.ledger.dice import beacon
from pbem.ledger.dice.scheme import DiceScheme
from pbem.ledger.records import Snapshot
from pbem.notation.durations import MINUTE, spelled

SHORTEST_DELAY = 2 * MINUTE


class PledgeNeeded(PbemError):
    def __init__(self) -> None:
        super().__init__("In a hosted game, no die is rolled before its step is pledged.")


class UnpledgedDice(Dice):
    def face(self, purpose: str, counter: int) -> int:
        raise PledgeNeeded


def orders_digest(nonce: str, act: bytes, orders: bytes) -> str:
    """The step's nonce is the salt, so the digest tells nothing until the snapshot is opened."""
    return hmac.digest(bytes.fromhex(nonce), act + b"\n" + orders, "sha256").hex()


def draw_by_beacon(pledge: Pledge, signature: str) -> Draw:
    return Draw(pledge=pledge, value=digest(bytes.fromhex(signature)), signature=signature)


def draw_by_replies(pledge: Pledge, replies: Sequence[Reply]) -> Draw:
    """`replies` are in the order of the pledge's guests."""
    return Draw(pledge=pledge, value=digest(encode(replies)), replies=list(replies))


def terms_fault(terms: Terms, practice: bool) -> str:
    """What no game may have."""
    if (terms.source is Source.BEACON) != bool(terms.chain):
        return "a chain without the beacon, or the beacon without a chain"
    if terms.chain and not practice:
        if terms.chain != beacon.QUICKNET:
            return "another beacon than drand's quicknet, which only a practice game may have"
        if terms.delay < SHORTEST_DELAY:
            return f"a delay under {spelled(SHORTEST_DELAY)}, which only a practice game may have"
    return ""


class HostedDice(DiceScheme):
    name = "hmac-sha256-pledged-v1"

    def dice(self, record: DiceRecord) -> Dice:
        return super().dice(record) if record.draw else UnpledgedDice()

    def faces_key(self, record: DiceRecord) -> bytes:
        assert record.draw
        drawn = f"{record.draw.pledge.digest}:{record.draw.value}"
        return hmac.digest(bytes.fromhex(record.key), drawn.encode(), "sha256")

    def source_fault(self, seal: Seal, before: Seal | None) -> str:
        terms, draw = seal.dice.terms, seal.dice.draw
        if not terms:
            return "has a hosted game's dice, but names no host"
        if why := terms_fault(terms, seal.practice):
            return f"names {why}"
        if before and (old := before.dice.terms) and old != replace(terms, guests=old.guests):
            return "changes the terms on which the game is hosted"
        if not draw:
            return "rolls dice without a pledge" if seal.dice.rolls else ""
        pledge = draw.pledge
        if (pledge.game, pledge.step) != (seal.game, seal.step) or (before and pledge.previous != before.snapshot):
            return "holds the pledge of another game, step or history"
        return _beacon_fault(draw, terms) if pledge.source is Source.BEACON else _replies_fault(draw)

    def orders_fault(self, snapshot: Snapshot) -> str:
        draw = snapshot.dice.draw
        if draw and draw.pledge.orders != orders_digest(snapshot.nonce, bytes(snapshot.act), bytes(snapshot.orders)):
            return "holds other orders than those that were pledged"
        return ""


def _beacon_fault(draw: Draw, terms: Terms) -> str:
    pledge = draw.pledge
    if not terms.chain:
        return "draws on a beacon, though the game's dice come from replies"
    if not (pledge.round and beacon.is_signature(terms.chain, pledge.round, draw.signature)):
        return f"holds a signature that is not the beacon's for round {pledge.round}"
    return "" if draw == draw_by_beacon(pledge, draw.signature) else "holds another value than its round gives"


def _replies_fault(draw: Draw) -> str:
    if [reply.guest for reply in draw.replies] != draw.pledge.guests:
        return "does not hold one reply from each guest"
    if not all(reply.message or reply.words for reply in draw.replies):
        return "holds an empty reply, which the host could foresee"
    return "" if draw == draw_by_replies(draw.pledge, draw.replies) else "holds another value than its replies give"
