"""A file under private/ that is of one step, and lapses with it."""

from typing import Generic, TypeVar

from msgspec import Raw, Struct

from pbem.engine.canonical import encode
from pbem.ledger import disk
from pbem.ledger.records import decoded
from pbem.ledger.store import Store

T = TypeVar("T")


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

    def drop(self, store: Store) -> None:
        (store.root / self._name).unlink(missing_ok=True)
