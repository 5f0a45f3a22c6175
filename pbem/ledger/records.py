"""The stored forms of a snapshot and a signed view."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from pbem.engine.hosting import Conduct
from pbem.engine.views import DiceRecord, Seal
from pbem.errors import PbemError

FORMAT = 1
STATE = "state.json"
VIEW = "view.json"
REPORT = "report.txt"
ORDERS = "orders"
SIGNATURE = ".sig"
MANIFEST = "SHA256SUMS"


class _Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: int


class Snapshot(_Record, frozen=True, kw_only=True):
    """The rule set's own parts stay raw, so that links and dice can be checked under any version of it."""

    game: str
    step: int
    practice: bool
    rules: str
    rules_version: int
    signer: str
    previous: str
    """The SHA-256 of the snapshot before."""
    nonce: str
    """Secret, so that the snapshot's digest cannot be used to test guesses at hidden facts."""
    secret: int
    """The step that made the dice secret from which the next key comes."""
    dice: DiceRecord
    commanders: list[str]
    order_files: dict[str, str]
    """The SHA-256 of each file under `orders/`."""
    act: Raw
    orders: Raw
    state: Raw
    events: Raw
    conduct: Conduct | UnsetType = UNSET

    def seal(self, snapshot_digest: str, previous_view: str = "", key: str = "") -> Seal:
        return Seal(
            game=self.game,
            step=self.step,
            practice=self.practice,
            rules_version=self.rules_version,
            signer=self.signer,
            snapshot=snapshot_digest,
            previous_view=previous_view,
            dice=self.dice,
            key=key,
            conduct=self.conduct,
        )


class SignedView(_Record, frozen=True, kw_only=True):
    body: Raw
    report: str
    """The SHA-256 of the report made from the body."""


class _Named(Struct, frozen=True):
    name: str


class ViewHead(Struct, frozen=True):
    """The part of a view's body that is the same under every rule set."""

    rules: str
    seal: Seal
    reader: _Named
    awaited: list[str]


class _Versioned(Struct):
    format: int


T = TypeVar("T")
R = TypeVar("R", bound=_Record)
_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)


def decoded(data: bytes | Raw, kind: type[T], source: str) -> T:
    try:
        value: T = _decoder(kind).decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise PbemError(f"{source} is damaged, or is not what it should be: {error}") from None
    return value


def record(data: bytes, kind: type[R], source: str) -> R:
    version = decoded(data, _Versioned, source).format
    if version > FORMAT:
        raise PbemError(f"{source} is in format {version}; this pbem reads up to {FORMAT}. Install a newer pbem.")
    if version < 1:
        raise PbemError(f"{source} is in format {version}, which no pbem has written.")
    return decoded(data, kind, source)


def view_head(data: bytes, source: str) -> ViewHead:
    return decoded(record(data, SignedView, source).body, ViewHead, source)
