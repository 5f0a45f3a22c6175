"""What a hosted game keeps under private/ between two steps. Each memo is of one step, and lapses with it."""

from typing import Generic, TypeVar

from msgspec import Raw, Struct

from pbem.engine.acts import AnyIntervention
from pbem.engine.canonical import encode
from pbem.engine.hosting import Peek, Pledge, Proposal, Reply
from pbem.ledger import disk
from pbem.ledger.records import decoded
from pbem.ledger.store import Store

T = TypeVar("T")


class Pledged(Struct):
    """A pledge whose step is not yet made."""

    pledge: Pledge
    sheets: str = ""
    """The orders that were pledged, as JSON. Empty until they come again, if it was handed back after a restore."""
    blocks: dict[str, list[str]] = {}
    replies: dict[str, Reply] = {}
    offered: bool = False
    """A mail server may have taken a notice of it, so it is never made afresh."""
    troubles: list[str] = []
    """Why each relay did not give the round, when they were last asked."""


class Proposed(Struct, frozen=True):
    proposal: Proposal
    act: AnyIntervention
    player: str | None = None
    """Who is to take the seat, if the act replaces a player."""
    pledged: bool = False
    """It was proposed while a pledge was open."""


class _Dated(Struct, frozen=True):
    step: int
    value: Raw


class Memo(Generic[T]):
    def __init__(self, name: str, kind: type[T]) -> None:
        self._name, self._kind = f"private/{name}.json", kind

    def read(self, store: Store, step: int) -> T | None:
        path = store.root / self._name
        try:
            dated = decoded(path.read_bytes(), _Dated, str(path))
        except (FileNotFoundError, NotADirectoryError):
            return None
        return decoded(dated.value, self._kind, str(path)) if dated.step == step else None

    def keep(self, store: Store, step: int, value: T) -> None:
        """Needs the lock."""
        disk.replace_file(store.root / self._name, encode(_Dated(step, Raw(encode(value)))), disk.PRIVATE_FILE)


PLEDGED = Memo("pledge", Pledged)
PROPOSED = Memo("proposals", list[Proposed])
PEEKS = Memo("peeks", list[Peek])
