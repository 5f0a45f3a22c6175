"""Decoding as much as can be decoded, so that one fault does not hide the next."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import NODEFAULT

from pbem.engine.documents.expectations import choices, complaint
from pbem.engine.documents.keys import unknown_keys, within
from pbem.limits import ERRORS_LISTED
from pbem.notation.text import fold

S = TypeVar("S", bound=msgspec.Struct)
_complaint = cache(complaint)


@cache
def fields_of(kind: Any) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(kind)}


def bare(kind: Any) -> list[Any]:
    """The types that a field may hold, without their limits and without None."""
    if get_origin(kind) is Annotated:
        return bare(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return [each for member in get_args(kind) for each in bare(member)]
    return [] if kind in (NoneType, msgspec.UnsetType) else [kind]


def exactly(raw: object, kind: type[S], strict: bool = True) -> S | None:
    """A table as a typed value; None if it has any fault."""
    if isinstance(raw, Mapping) and set(kind.__struct_fields__).issuperset(raw):
        with suppress(msgspec.ValidationError):
            return msgspec.convert(raw, kind, strict=strict)
    return None


def convert(raw: object, kind: type[S], path: str, faults: list[str], strict: bool = True) -> S | None:
    """Decode a table, or add all its faults to the list."""
    if (value := exactly(raw, kind, strict)) is not None:
        return value
    Decoder(faults, strict).table(raw, kind, path)
    return None


class Decoder:
    """A faulty part is noted, and a stand-in takes its place. NODEFAULT is the result if there is none."""

    def __init__(self, faults: list[str], strict: bool = True) -> None:
        self.faults = faults
        self.strict = strict

    def table(self, raw: object, kind: Any, path: str, standard: Any = NODEFAULT) -> Any:
        if not isinstance(raw, Mapping):
            self.faults.append(f"{path}: should be a table")
            return self._exact(standard, kind)
        fields, standard = fields_of(kind), standard if isinstance(standard, Mapping) else {}
        self.faults += unknown_keys(raw, fields, path, suggest=len(self.faults) < ERRORS_LISTED)
        values = {}
        for name, field in fields.items():
            if name in raw:
                values[name] = self.value(raw[name], field.type, within(path, name), standard.get(name, NODEFAULT))
            elif field.required:
                self.faults.append(f"{within(path, name)}: is missing")
                values[name] = self._exact(standard.get(name, NODEFAULT), field.type)
        if any(value is NODEFAULT and fields[name].required for name, value in values.items()):
            return NODEFAULT
        return (get_origin(kind) or kind)(**{name: value for name, value in values.items() if value is not NODEFAULT})

    def value(self, raw: object, kind: Any, path: str, standard: Any = NODEFAULT) -> Any:
        if (value := self._exact(raw, kind)) is not NODEFAULT:
            return value
        before = len(self.faults)
        for member in bare(kind):
            shape, parts = get_origin(member) or member, get_args(member)
            if isinstance(raw, Mapping) and hasattr(shape, "__struct_fields__"):
                value = self.table(raw, member, path, standard)
            elif isinstance(raw, Mapping) and shape is dict:
                value = self._entries(raw, parts, path, standard if isinstance(standard, Mapping) else {})
            elif isinstance(raw, list) and shape in (list, tuple, Sequence):
                value = self._exact(self._items(raw, shape, parts, path, standard), kind)
        if len(self.faults) == before:
            shown = raw if isinstance(raw, str) else None
            self.faults.append(f"{path}: {_complaint(kind, shown, before < ERRORS_LISTED)}")
            value = self._exact(_meant(kind, fold(raw[:99])) if isinstance(raw, str) else NODEFAULT, kind)
        return self._exact(standard, kind) if value is NODEFAULT else value

    def _exact(self, raw: object, kind: Any) -> Any:
        try:
            return NODEFAULT if raw is NODEFAULT else msgspec.convert(raw, kind, strict=self.strict)
        except msgspec.ValidationError:
            return NODEFAULT

    def _entries(self, raw: Mapping[str, Any], kinds: Sequence[Any], path: str, standard: Mapping[str, Any]) -> Any:
        entries = {}
        for key, each in raw.items():
            if (typed := self._exact(key, kinds[0])) is NODEFAULT:
                why = _complaint(kinds[0], key, len(self.faults) < ERRORS_LISTED)
                self.faults.append(f"{within(path, key)}: the key {why}")
            else:
                entries[typed] = self.value(each, kinds[1], within(path, key), standard.get(key, NODEFAULT))
        return {key: value for key, value in entries.items() if value is not NODEFAULT}

    def _items(self, raw: list[Any], shape: Any, kinds: Sequence[Any], path: str, standard: Any) -> Any:
        """A sound neighbour stands in for a faulty item, so that the others keep their places."""
        if shape is not tuple or kinds[-1] is ...:
            kinds = [kinds[0]] * len(raw)
        if len(kinds) != len(raw):
            return NODEFAULT
        usual = dict(enumerate(standard)) if isinstance(standard, list) else {}
        items = [self.value(each, kinds[i], f"{path}[{i}]", usual.get(i, NODEFAULT)) for i, each in enumerate(raw)]
        sound = next((item for item in items if item is not NODEFAULT), NODEFAULT)
        return NODEFAULT if sound is NODEFAULT else [sound if item is NODEFAULT else item for item in items]


@cache
def _meant(kind: Any, folded: str) -> Any:
    """The choice that differs only in letter case or accents."""
    return next((word for word in choices(kind) if fold(word) == folded), NODEFAULT)
