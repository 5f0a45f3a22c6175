"""Mail that has come in. A message is stored before anything else is done, and filed as read after everything."""

from pathlib import Path

from msgspec import Struct

from pbem.desk.journal import keep_private, mail_folder
from pbem.ledger import disk


class Unread(Struct, frozen=True):
    path: Path
    id: str
    arrival: float


class Tray:
    """Changing it needs the game's lock."""

    def __init__(self, root: Path) -> None:
        self._root, self._folder = root, mail_folder(root)

    def store(self, id: str, data: bytes, arrival: float) -> Unread | None:
        """None if it has come before."""
        if (self._folder / "read" / f"{id}.eml").exists() or any(each.id == id for each in self.unread()):
            return None
        name = f"unread/{round(max(arrival, 0) * 1_000_000):017}-{id}.eml"
        keep_private(self._root, name, data)
        return Unread(self._folder / name, id, arrival)

    def unread(self) -> list[Unread]:
        """In order of arrival."""
        paths = sorted((self._folder / "unread").glob(f"{'[0-9]' * 17}-*.eml"))
        return [Unread(path, path.stem[18:], int(path.stem[:17]) / 1_000_000) for path in paths]

    def file_as_read(self, unread: Unread) -> None:
        (self._folder / "read").mkdir(mode=disk.PRIVATE_FOLDER, exist_ok=True)
        unread.path.replace(self._folder / "read" / f"{unread.id}.eml")
