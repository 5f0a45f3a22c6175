"""Taking back what has been tried on a field."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from pbem.engine.refusals import Refusal

U = TypeVar("U")
S = TypeVar("S", bound=Struct)
Restore = Callable[[], None]


class Undoable(ABC, Generic[U]):
    """A field on which changes to units can be taken back. Events and dice cannot, so this is for rehearsals."""

    @abstractmethod
    def checkpoint(self, units: Sequence[U]) -> Restore:
        """A function that puts these units, and whatever else an order to them can change, back as they are now."""

    @contextmanager
    def undone_if_refused(self, units: Sequence[U]) -> Iterator[None]:
        """Keep what the block does to these units, unless it raises a `Refusal`."""
        restore = self.checkpoint(units)
        try:
            yield
        except Refusal:
            restore()
            raise

    @contextmanager
    def always_undone(self, units: Sequence[U]) -> Iterator[None]:
        """Take back what the block does to these units, however it ends."""
        restore = self.checkpoint(units)
        try:
            yield
        finally:
            restore()


def restore_fields(struct: S, saved: S) -> None:
    """Give a struct the fields of a saved copy. It stays the same object, since others refer to it."""
    for name, now, before in zip(struct.__struct_fields__, astuple(struct), astuple(saved), strict=True):
        if now is not before:
            setattr(struct, name, before)
