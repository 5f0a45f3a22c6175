"""A mailbox in a Maildir."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pbem import clock, limits
from pbem.engine.canonical import digest
from pbem.errors import PbemError
from pbem.mail.read.mime import start_only
from pbem.mail.transport.mailbox import JUNK_NAMES, Bookmark, Fetched, Folder, Withheld


class Maildir:
    def __init__(self, root: Path) -> None:
        if not (root / "new").is_dir():
            raise PbemError(f"mail.maildir: {root} is not a Maildir, since it has no folder new/.")
        self._root = root

    def folders(self) -> Iterator[Folder]:
        yield _Folder(self._root, is_junk=False)
        for path in sorted(self._root.iterdir()):
            if path.name.rpartition(".")[2].lower() in JUNK_NAMES and (path / "new").is_dir():
                yield _Folder(path, is_junk=True)


def _lasting_name(file_name: str) -> str:
    """A short digest of a file's name without its flags, which follow a colon, or on some systems ; or !."""
    unique = file_name.partition(":2,")[0].partition(";2,")[0].partition("!2,")[0]
    return digest(os.fsencode(unique))[:12]


class _Folder:
    def __init__(self, root: Path, is_junk: bool) -> None:
        self.title, self.is_junk, self.edition = root.name, is_junk, str(root)
        self._root = root
        self._paths = self._listing()

    def _listing(self) -> dict[str, Path]:
        paths = (path for folder in ("new", "cur") for path in (self._root / folder).glob("[!.]*"))
        return {_lasting_name(path.name): path for path in paths}

    @cached_property
    def _names(self) -> str:
        return " ".join(sorted(self._paths))

    def _changed(self, name: str) -> int:
        """When a message's file last changed, in nanoseconds since 1970."""
        try:
            stat = self._paths[name].stat()
        except OSError:  # fetching it will tell why
            return round(clock.now() * 1e9)
        return max(stat.st_mtime_ns, stat.st_ctime_ns)

    def unread(self, bookmark: Bookmark | None, since: float) -> list[str]:
        if bookmark is None or bookmark.seen is None:
            start = bookmark.position if bookmark else since * 1e9  # format 1 began with a time as its position
            names = {name for name in self._paths if self._changed(name) > start}
        elif bookmark.seen == self._names:
            names = self._paths.keys() & bookmark.left
        else:
            names = self._paths.keys() - (set(bookmark.seen.split()) - set(bookmark.left))
        return sorted(names, key=self._changed)

    def fetch(self, name: str) -> Fetched | None:
        path: Path | None = self._paths[name]
        if not self._paths[name].exists():  # a mail program may have just marked it as read
            path = self._listing().get(name)
        if path is None or path.is_dir():
            return None
        try:
            with path.open("rb") as file:
                stat = path.stat()
                is_large = stat.st_size > limits.MESSAGE_BYTES
                data = start_only(file.read(limits.HEADERS_LENGTH)) if is_large else file.read()
        except OSError as error:
            raise Withheld(f"{path} could not be read: {error.strerror}.") from None
        return Fetched(data, min(stat.st_mtime, clock.now()))

    def mark_read(self, name: str) -> None:
        path = self._paths[name]
        unique, _, flags = path.name.partition(":2,")
        if "S" not in flags and _lasting_name(f"{unique}:2,S") == name:
            with suppress(OSError):  # Windows allows no such name
                path.rename(self._root / "cur" / f"{unique}:2,{''.join(sorted(flags + 'S'))}")

    def bookmark(self, left: Collection[str]) -> Bookmark:
        return Bookmark(self.edition, seen=self._names, left=tuple(sorted(left)))
