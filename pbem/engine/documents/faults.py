"""The faults of a scenario, gathered in one reading. Each is "path: cause", with a path of keys."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import msgspec

from pbem.engine.documents.decoder import Decoder, exactly
from pbem.engine.prose import listing
from pbem.notation.text import suggestion

S = TypeVar("S", bound=msgspec.Struct)
_OF_HEXES = ("the map", "do not touch")


def path_of(fault: str) -> str:
    return fault.partition(": ")[0]


def outward(path: str) -> Iterator[str]:
    """A path, and then each that holds it."""
    yield path
    yield from (path[: mark.start()] for mark in reversed([*re.finditer(r"[.\[,]", path)]))


def not_among(path: str, value: str | None, known: Collection[str]) -> list[str]:
    if value is None or value in known:
        return []
    hint = suggestion(value, known)
    fault = f'{path}: should be {listing(known, "or")}, not "{value}"'
    return [f"{fault}. {hint}" if hint else fault]


class Faults:
    """What cannot be read gets a stand-in, so that all else can be checked. A stand-in's own faults are left out."""

    def __init__(self) -> None:
        self.found: list[str] = []
        self.lost = False
        """The map's size or numbering is unknown, so nothing can be said of any hex."""
        self._stand_ins: set[str] = set()
        self._said: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self.found)

    def add(self, faults: Iterable[str]) -> None:
        for fault in faults:
            echo = not self._stand_ins.isdisjoint(outward(path_of(fault)))
            if not (echo or fault in self._said or (self.lost and any(words in fault for words in _OF_HEXES))):
                self.found.append(fault)
                self._said.add(fault)

    def unreadable(self, faults: Iterable[str]) -> None:
        """Add faults after which nothing more is to be said of their paths."""
        faults = list(faults)
        self.add(faults)
        self.excuse(*map(path_of, faults))

    def excuse(self, *paths: str) -> None:
        self._stand_ins.update(paths)

    def is_excused(self, path: str) -> bool:
        return path in self._stand_ins

    def read(self, raw: object, kind: type[S], path: str, standard: Mapping[str, Any] | None = None) -> S:
        """A table as a typed value, with stand-ins from `standard` for the fields that cannot be read."""
        value = self.attempt(raw, kind, path, standard or {})
        return msgspec.convert(standard or {}, kind) if value is None else value

    def attempt(self, raw: object, kind: type[S], path: str, standard: Mapping[str, Any] | None = None) -> S | None:
        if (value := exactly(raw, kind)) is not None:
            return value
        before = len(self.found)
        value = Decoder(self.found).table(raw, kind, path, standard)
        new = self.found[before:]
        del self.found[before:]
        self.unreadable(new)
        return value if isinstance(value, kind) else None
