"""The archive: a game's steps in a zip, with a signed list of every file. The same files give the same bytes."""

import re
import zlib
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from pbem.engine.canonical import digest
from pbem.errors import PbemError
from pbem.ledger import sshsig
from pbem.ledger.records import SIGNATURE, STATE, VIEW
from pbem.ledger.store import SIGNERS, step_folder

MANIFEST = "SHA256SUMS"
_DATE = (1980, 1, 1, 0, 0, 0)
_UNIX, _PLAIN_FILE = 3, 0o100644 << 16
_LARGEST_FILE, _LARGEST_WHOLE = 50_000_000, 2_000_000_000
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OverflowError, OSError)
"""All that zipfile raises for a file that is cut short, altered or locked."""


def packed(files: Mapping[str, bytes], key: Ed25519PrivateKey) -> bytes:
    manifest = "".join(f"{digest(data)}  {name}\n" for name, data in sorted(files.items())).encode()
    listed = {**files, MANIFEST: manifest, MANIFEST + SIGNATURE: sshsig.sign(key, manifest)}
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in sorted(listed.items()):
            entry = ZipInfo(name, _DATE)
            entry.create_system, entry.external_attr = _UNIX, _PLAIN_FILE
            archive.writestr(entry, data, ZIP_DEFLATED)
    return buffer.getvalue()


def is_archive(path: Path) -> bool:
    """By its name too, so that a zip with a damaged head is refused as one."""
    if not path.is_file():
        return path.suffix.lower() == ".zip" and not path.exists()
    with path.open("rb") as file:
        return path.suffix.lower() == ".zip" or file.read(2) == b"PK"


class Archive:
    """A `History` that is read from the zip as it is needed. Nothing is unpacked."""

    def __init__(self, data: bytes, source: str) -> None:
        self.source = source
        try:
            self._zip = ZipFile(BytesIO(data))
        except _DAMAGE:
            raise PbemError(f"{source} is damaged or cut short, or is no zip file. Ask for a fresh copy.") from None
        entries = [entry for entry in self._zip.infolist() if not entry.filename.endswith("/")]
        self._entries: dict[str, ZipInfo] = {}
        self._steps: dict[int, set[str]] = {}
        for entry in entries:
            if self._entries.setdefault(entry.filename, entry) is not entry:
                raise PbemError(f"{source} holds {entry.filename} twice, so it was not made by pbem.")
            if match := re.fullmatch(r"steps/([0-9]{4})/(.+)", entry.filename):
                self._steps.setdefault(int(match[1]), set()).add(match[2])
        sizes = [entry.file_size for entry in entries]
        if max(sizes, default=0) > _LARGEST_FILE or sum(sizes) > _LARGEST_WHOLE:
            raise PbemError(f"{source} is damaged, or would unpack to far more than any game.")
        if not self._steps:
            raise PbemError(f'{source} holds no steps/ folder, so it is not what "pbem archive" writes.')

    def steps(self) -> list[int]:
        return sorted(self._steps)

    def files(self, step: int) -> set[str]:
        return self._steps.get(step, set())

    def read(self, name: str) -> bytes:
        if (entry := self._entries.get(name)) is None:
            raise PbemError(f"{name} is missing from {self.source}.")
        try:
            if entry.compress_type not in (ZIP_DEFLATED, ZIP_STORED):
                raise NotImplementedError
            with self._zip.open(entry) as file:
                return file.read(entry.file_size + 1)
        except _DAMAGE:
            raise PbemError(f"{name} is damaged in {self.source}. Ask for a fresh copy.") from None

    def signers(self) -> list[Ed25519PublicKey]:
        return sshsig.read_signers(self.read(SIGNERS), f"{SIGNERS} in {self.source}")

    @property
    def owner(self) -> str:
        """The commander whose share it is; empty if it is the whole game."""
        names = {name for files in self._steps.values() for name in files}
        readers = {name.removesuffix(f"/{VIEW}") for name in names if name.endswith(f"/{VIEW}")}
        return readers.pop() if len(readers) == 1 and names.isdisjoint((STATE, STATE + SIGNATURE)) else ""

    def view_names(self, commander: str) -> list[str]:
        """For every step up to the last, whether or not it is there."""
        return [f"{step_folder(step)}/{commander}/{VIEW}" for step in range(self.steps()[-1] + 1)]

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
