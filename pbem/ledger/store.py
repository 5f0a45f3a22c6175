"""The game folder: where each thing lives, and the lock."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pbem.errors import PbemError
from pbem.ledger import disk
from pbem.ledger.secrets import SECRET_BYTES, Secret
from pbem.ledger.signers import allowed_signers

SETTINGS = "game.toml"
SIGNERS = "allowed_signers"
HOME = "private/home"
"""Where the game was last played, by which a copy is told from a game that has moved."""
_SIGNING_KEY = "private/signing_key"
_LOCK_SECONDS = 120


def step_folder(step: int) -> str:
    return f"steps/{step:04}"


def _is_step(name: str) -> bool:
    return name.isascii() and name.isdigit() and f"steps/{name}" == step_folder(int(name))


def _secret_file(made_at: int) -> str:
    return f"private/dice-{made_at:04}.secret"


def _secret_text(secret: Secret) -> bytes:
    return secret.value.hex().encode() + b"\n"


def _must_be_free(root: Path) -> None:
    if root.exists() and (not root.is_dir() or any(root.iterdir()) or root.resolve() == Path.cwd()):
        raise PbemError(f"{root} already exists. A game needs a folder of its own, and overwrites nothing.")


def _files_under(folder: Path | str) -> Iterator[str]:
    """A link to a folder counts as a file."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from (f"{entry.name}/{name}" for name in _files_under(entry.path))
            else:
                yield entry.name


class History(Protocol):
    """Stored steps, wherever they are kept. Names are relative and use forward slashes."""

    def steps(self) -> list[int]: ...

    def files(self, step: int) -> set[str]: ...

    def read(self, name: str) -> bytes: ...


class Store:
    def __init__(self, root: Path) -> None:
        if not (root / "steps").is_dir():
            what = "is not a game folder: it has no steps/" if root.exists() else "does not exist"
            raise PbemError(f'{root} {what}. "pbem new" starts a game.')
        self.root = root

    @classmethod
    def create(
        cls, root: Path, settings: bytes, key: Ed25519PrivateKey, secret: Secret, first: Mapping[str, bytes]
    ) -> "Store":
        from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

        files: dict[str, bytes | None] = {
            SETTINGS: settings,
            ".gitattributes": b"# Signed files must keep their line endings.\n* -text\n",
            ".gitignore": b"# These hold keys.\n/private/\n/outbox/\n",
            HOME: os.fsencode(root.resolve()),
            SIGNERS: allowed_signers(key.public_key()),
            _SIGNING_KEY: key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()),
            _secret_file(0): _secret_text(secret),
            **dict.fromkeys(("inbox", "outbox", "pending")),
            **{f"{step_folder(0)}/{name}": data for name, data in first.items()},
        }
        _must_be_free(root)
        target = root.resolve()
        temporary = target.with_name(f".{target.name}.{os.getpid()}.partial")
        try:
            if os.name != "posix" and target.exists():  # only POSIX renames over an empty folder
                target.rmdir()
            target.parent.mkdir(parents=True, exist_ok=True)
            disk.create_folder(target, files, temporary, private="private")
        except OSError:
            _must_be_free(root)  # another pbem may have got there first
            raise
        return cls(root)

    def steps(self) -> list[int]:
        return sorted(int(entry.name) for entry in (self.root / "steps").iterdir() if _is_step(entry.name))

    def last_step(self) -> int:
        """Every command asks, so the names of a long game are not each turned into a number."""
        names = sorted(os.listdir(self.root / "steps"), reverse=True)  # noqa: PTH208
        last = next(filter(_is_step, sorted(names, key=len, reverse=True)), None)
        if last is None:
            raise PbemError(f"{self.root / 'steps'} is empty. Restore it from a backup.")
        return int(last)

    def files(self, step: int) -> set[str]:
        return set(_files_under(self.root / step_folder(step)))

    def read(self, name: str) -> bytes:
        try:
            return (self.root / name).read_bytes()
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
            raise PbemError(f"{name} is missing from {self.root}.") from None

    def add_step(self, step: int, files: Mapping[str, bytes]) -> None:
        disk.create_folder(self.root / step_folder(step), files, self.root / "private" / "step.partial")

    def signing_key(self) -> Ed25519PrivateKey:
        from cryptography.exceptions import UnsupportedAlgorithm
        from cryptography.hazmat.primitives.serialization import load_ssh_private_key

        try:
            key = load_ssh_private_key(self.read(_SIGNING_KEY), password=None)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, Ed25519PrivateKey):
            raise PbemError(f"{self.root / _SIGNING_KEY} is not an Ed25519 key without a passphrase.")
        return key

    def secret(self, made_at: int) -> Secret:
        try:
            value = bytes.fromhex(self.read(_secret_file(made_at)).decode())
        except ValueError:
            value = b""
        if len(value) != SECRET_BYTES:
            raise PbemError(f"{self.root / _secret_file(made_at)} is damaged. Restore it from a backup.")
        return Secret(value)

    def secrets(self) -> list[Secret]:
        """Every dice secret that the game has had."""
        names = (path.name for path in (self.root / "private").glob("dice-[0-9]*.secret"))
        return [self.secret(int(name.removeprefix("dice-").removesuffix(".secret"))) for name in names]

    def keep_secret(self, made_at: int, secret: Secret) -> None:
        disk.replace_file(self.root / _secret_file(made_at), _secret_text(secret), disk.PRIVATE_FILE)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system drops the lock when its process dies, so a killed judge leaves none behind."""
        if not (self.root / "private").is_dir():
            raise PbemError(f"{self.root} has no private/ folder. Only the umpire's copy of a game can be changed.")
        from filelock import FileLock, Timeout

        try:
            held = FileLock(self.root / "private" / "lock", mode=disk.PRIVATE_FILE).acquire(_LOCK_SECONDS)
        except Timeout:
            raise PbemError(f"Another pbem has been working on {self.root} for {_LOCK_SECONDS} seconds.") from None
        with held:
            yield
