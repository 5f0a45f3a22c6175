"""Writing so that a crash or a full disk leaves either the old thing or the new, never part of one."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pbem.errors import PbemError

PRIVATE_FOLDER = 0o700
PRIVATE_FILE = 0o600


def _write(path: Path, data: bytes, mode: int) -> None:
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    if os.name != "posix":  # Windows cannot open a folder; its renames are journalled
        return
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def replace_file(path: Path, data: bytes, mode: int = 0o666) -> None:
    """The caller holds the game's lock, so the temporary name can be a fixed one."""
    path.parent.mkdir(exist_ok=True)
    temporary = path.with_name(f".{path.name}.partial")
    try:
        _write(temporary, data, mode)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _clear_away(folder: Path) -> None:
    if folder.exists():
        import shutil

        shutil.rmtree(folder, ignore_errors=True)


def create_folder(target: Path, files: Mapping[str, bytes | None], temporary: Path, private: str = "") -> None:
    """Write files (None makes a folder) under `temporary`, sync them, and rename it to `target`.

    The subfolder named by `private` is for its owner alone.
    """
    _clear_away(temporary)
    try:
        temporary.mkdir()
        if private:
            (temporary / private).mkdir(mode=PRIVATE_FOLDER)
        for name, data in files.items():
            path = temporary / name
            (path if data is None else path.parent).mkdir(parents=True, exist_ok=True)
            if data is not None:
                _write(path, data, PRIVATE_FILE if name.split("/")[0] == private else 0o666)
        for folder in (*(path for path in temporary.rglob("*") if path.is_dir()), temporary):
            _sync_folder(folder)
        temporary.rename(target)
    finally:
        _clear_away(temporary)
    try:
        _sync_folder(target.parent)
    except OSError as error:  # too late to undo, since a reader may have seen it
        raise PbemError(
            f"{target} is written, but the disk did not confirm it: {error.strerror}. "
            "Mend that, but do not repeat the command."
        ) from None


def _mark_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.gone")


def _stamp(path: Path) -> bytes:
    stat = path.stat()
    return f"{stat.st_size} {stat.st_mtime_ns}".encode()


def take_away(path: Path, target: Path | None = None) -> None:
    """Move a file, or with no target delete it.

    Windows allows neither while another program has it open. It is then copied, and marked for `is_there`.
    """
    try:
        if target:
            path.replace(target)
        else:
            path.unlink(missing_ok=True)
    except PermissionError:
        if target:
            replace_file(target, path.read_bytes(), PRIVATE_FILE)
        replace_file(_mark_of(path), _stamp(path))


def is_there(path: Path) -> bool:
    """False also of a file that has been taken away but for its being open, unless it has been saved again since."""
    try:
        return _mark_of(path).read_bytes() != _stamp(path)
    except FileNotFoundError:
        return path.exists()


def tidy_up(folder: Path) -> None:
    """Delete the files that were taken away while they were open, if they no longer are."""
    for mark in folder.glob(".*.gone"):
        path = mark.with_name(mark.name[1:].removesuffix(".gone"))
        with suppress(PermissionError):
            if not is_there(path):
                path.unlink(missing_ok=True)
            mark.unlink()
