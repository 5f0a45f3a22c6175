"""The archive: a game's steps in a zip, with a signed list of every file. The same files give the same bytes."""

import re
import unicodedata
import zlib
from collections.abc import Iterator, Mapping, Sequence
from io import SEEK_END, BytesIO
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from pbem import limits
from pbem.engine.canonical import digest
from pbem.errors import PbemError
from pbem.ledger import sshsig
from pbem.ledger.litter import is_litter
from pbem.ledger.records import MANIFEST, SIGNATURE, STATE, VIEW
from pbem.ledger.signers import read_signers
from pbem.ledger.store import SIGNERS, step_folder
from pbem.notation.text import text_in

_DATE = (1980, 1, 1, 0, 0, 0)
_UNIX, _PLAIN_FILE = 3, 0o100644 << 16
_LOCKED, _UTF8_NAME = 0x1, 0x800
_STEP_FILE = re.compile(r"steps/([0-9]{4}|[1-9][0-9]{4,8})/(.+)")
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OverflowError, OSError)
"""All that zipfile raises for a file that is cut short, altered or locked."""


def packed(files: Mapping[str, bytes], key: Ed25519PrivateKey) -> bytes:
    manifest = "".join(f"{digest(data)}  {name}\n" for name, data in sorted(files.items())).encode()
    listed = {**files, MANIFEST: manifest, MANIFEST + SIGNATURE: sshsig.sign(key, manifest)}
    _must_be_small("The archive", len(listed), sum(map(len, listed.values())))
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in sorted(listed.items()):
            _file_must_be_small("The archive", name, len(data))
            entry = ZipInfo(name, _DATE)
            entry.create_system, entry.external_attr = _UNIX, _PLAIN_FILE
            archive.writestr(entry, data, ZIP_DEFLATED)
    if buffer.tell() > limits.ARCHIVE_BYTES:
        raise PbemError(f"The archive is over the limit of {limits.size(limits.ARCHIVE_BYTES)}.")
    return buffer.getvalue()


def _must_be_small(source: str, entries: int, unpacked: int = 0) -> None:
    if entries > limits.ARCHIVE_ENTRIES:
        raise PbemError(f"{source} is over the limit of {limits.ARCHIVE_ENTRIES:,} files.")
    if unpacked > limits.ARCHIVE_UNPACKED_BYTES:
        raise PbemError(f"{source} is over the limit of {limits.size(limits.ARCHIVE_UNPACKED_BYTES)} unpacked.")


def _file_must_be_small(source: str, name: str, size: int) -> None:
    limit = limits.SETTINGS_BYTES if name == SIGNERS or name.endswith(SIGNATURE) else limits.VIEW_BYTES
    if size > limit:
        raise PbemError(f"{source} holds {name}, which is over the limit of {limits.size(limit)} unpacked.")


def _entries_announced(file: BinaryIO) -> int:
    """By the records that end a zip, since zipfile reads the whole list before it can be asked.

    It goes by the list's length and not by its count, so every 200 bytes count as an entry too.
    """
    file.seek(max(file.seek(0, SEEK_END) - 70_000, 0))
    tail = file.read()
    if (end := tail.rfind(b"PK\x05\x06")) < 0:
        return 0
    is_wide = end >= 76 and tail.startswith(b"PK\x06\x06", end - 76)
    fields = (tail[end - 44 : end - 36], tail[end - 36 : end - 28]) if is_wide else (b"", tail[end + 12 : end + 16])
    entries, length = (int.from_bytes(field, "little") for field in fields)
    return max(entries, length // 200)


def _name(entry: ZipInfo) -> str:
    """PowerShell writes backslashes, and macOS writes UTF-8 without saying so, with its accents apart."""
    name = entry.filename.replace("\\", "/")
    if name.isascii():
        return name
    if not entry.flag_bits & _UTF8_NAME:
        name = text_in(name.encode("cp437"), declared="cp437") or name
    return unicodedata.normalize("NFC", name)


def _named(entries: list[ZipInfo]) -> Iterator[tuple[str, ZipInfo]]:
    """The files by the names that pbem gave them, though they were unpacked and zipped again in a folder."""
    named = ((_name(entry), entry) for entry in entries)
    files = [(name, entry) for name, entry in named if not (name.endswith("/") or is_litter(name))]
    tops = (name.removesuffix(MANIFEST) for name, _ in files if f"/{name}".endswith(f"/{MANIFEST}"))
    top = min(tops, key=len, default="")
    return ((name.removeprefix(top), entry) for name, entry in files)


class Archive:
    """A `History` that is read from the zip as it is needed. Nothing is unpacked."""

    def __init__(self, file: BinaryIO, source: str) -> None:
        self.source = source
        try:
            _must_be_small(source, _entries_announced(file))
            self._zip = ZipFile(file)
        except _DAMAGE:
            raise PbemError(f"{source} is damaged or cut short, or is no zip file. Ask for a fresh copy.") from None
        entries = self._zip.infolist()
        _must_be_small(source, len(entries), sum(entry.file_size for entry in entries))
        self._entries: dict[str, ZipInfo] = {}
        self._steps: dict[int, set[str]] = {}
        for name, entry in _named(entries):
            _file_must_be_small(source, name, entry.file_size)
            if self._entries.setdefault(name, entry) is not entry:
                raise PbemError(f"{source} holds {name} twice, so it was not made by pbem.")
            if match := _STEP_FILE.fullmatch(name):
                self._steps.setdefault(int(match[1]), set()).add(match[2])
        if not self._steps:
            raise PbemError(f'{source} holds no steps/ folder, so it is not what "pbem archive" writes.')

    def steps(self) -> list[int]:
        return sorted(self._steps)

    def files(self, step: int) -> set[str]:
        return self._steps.get(step, set())

    def has(self, name: str) -> bool:
        return name in self._entries

    def read(self, name: str) -> bytes:
        if (entry := self._entries.get(name)) is None:
            raise PbemError(f"{name} is missing from {self.source}.")
        if entry.compress_type not in (ZIP_DEFLATED, ZIP_STORED) or entry.flag_bits & _LOCKED:
            raise PbemError(
                f"{name} in {self.source} is damaged, or has a password or an unusual compression. Ask for a plain zip."
            )
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size + 1)
        except _DAMAGE:
            raise PbemError(f"{name} is damaged in {self.source}. Ask for a fresh copy.") from None

    def signers(self) -> list[Ed25519PublicKey]:
        return read_signers(self.read(SIGNERS), f"{SIGNERS} in {self.source}")

    @property
    def owner(self) -> str:
        """The commander whose share it is; empty if it is the whole game."""
        names = {name for files in self._steps.values() for name in files}
        readers = {name.removesuffix(f"/{VIEW}") for name in names if name.endswith(f"/{VIEW}")}
        return readers.pop() if len(readers) == 1 and names.isdisjoint((STATE, STATE + SIGNATURE)) else ""

    def view_names(self, commander: str) -> Iterator[str]:
        """For every step up to the last, whether or not it is there."""
        return (f"{step_folder(step)}/{commander}/{VIEW}" for step in range(self.steps()[-1] + 1))

    def must_match_manifest(self, signers: Sequence[Ed25519PublicKey]) -> None:
        """No file was added, changed or taken out since the umpire made the archive."""
        manifest = self.read(MANIFEST)
        if not sshsig.signer_of(signers, manifest, self.read(MANIFEST + SIGNATURE)):
            raise PbemError(f"{MANIFEST} in {self.source} does not match its signature under the umpire's key.")
        lines = (line.partition("  ") for line in manifest.decode(errors="replace").splitlines())
        promised = {name: promise for promise, _, name in lines}
        for name in sorted((promised.keys() | self._entries.keys()) - {MANIFEST, MANIFEST + SIGNATURE}):
            if name not in promised:
                raise PbemError(f"{name} was added to {self.source}: {MANIFEST} does not list it.")
            if digest(self.read(name)) != promised[name]:
                raise PbemError(f"{name} in {self.source} is not the file that {MANIFEST} lists.")
