"""Asking relays for a round of the beacon. No answer is believed until its signature has been checked."""

import ssl
from collections.abc import Sequence
from http.client import HTTPException
from queue import Empty, SimpleQueue
from threading import Thread
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler

import msgspec
import truststore

from pbem import __version__, limits
from pbem.engine.hosting import Chain
from pbem.errors import PbemError
from pbem.ledger.dice.beacon import is_signature
from pbem.notation.text import printable

PUBLIC_RELAYS = ("https://api.drand.sh", "https://api2.drand.sh", "https://drand.cloudflare.com")


class _Round(msgspec.Struct):
    round: int
    signature: str


def _get(url: str) -> bytes | PbemError:
    """The opener has no handler for redirects, so that no relay can send pbem elsewhere."""
    opener = OpenerDirector()
    opener.addheaders = [("User-Agent", f"pbem/{__version__}")]
    opener.add_handler(HTTPHandler())
    if url.lower().startswith("https:"):
        opener.add_handler(ProxyHandler())
        opener.add_handler(HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)))
    try:
        with opener.open(url, timeout=2 * limits.RELAY_SECONDS) as answer:
            if answer.status != 200:
                return PbemError(f"it answered with status {answer.status}")
            return bytes(answer.read(limits.RELAY_BYTES + 1))
    except (OSError, HTTPException, ValueError) as error:
        return PbemError(f"it could not be reached: {printable(str(getattr(error, 'reason', error)))[:200]}")


def _get_in_time(url: str) -> bytes:
    """A socket's own timeout bounds neither a look-up nor an answer that comes a byte at a time."""
    answers = SimpleQueue[bytes | PbemError]()
    Thread(target=lambda: answers.put(_get(url)), daemon=True).start()
    try:
        answer = answers.get(timeout=limits.RELAY_SECONDS)
    except Empty:
        raise PbemError(f"it gave no whole answer in {limits.RELAY_SECONDS} seconds") from None
    if isinstance(answer, PbemError):
        raise answer
    return answer


def _signature_from(relay: str, chain: Chain, round: int) -> str:
    data = _get_in_time(f"{relay}/{chain.hash}/public/{round}")
    if len(data) > limits.RELAY_BYTES:
        raise PbemError(f"its answer is over the limit of {limits.size(limits.RELAY_BYTES)}")
    try:
        given = msgspec.json.decode(data, type=_Round)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise PbemError("its answer is not JSON with a round and a signature") from None
    if given.round != round:
        raise PbemError(f"it sent the wrong round, {given.round}")
    if not is_signature(chain, round, given.signature.lower()):
        raise PbemError("it sent a signature that is not the beacon's")
    return given.signature.lower()


def fetch_round(relays: Sequence[str], chain: Chain, round: int) -> tuple[str, list[str]]:
    """The round's signature, or nothing if no relay gives it; and why each relay was passed over."""
    troubles: list[str] = []
    for relay in relays:
        try:
            return _signature_from(relay, chain, round), troubles
        except PbemError as error:
            troubles.append(f"The relay {relay} is passed over: {error.message}.")
    return "", troubles or ["game.toml names no relay under [dice]."]
