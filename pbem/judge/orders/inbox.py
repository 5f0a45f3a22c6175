"""A game's inbox/: the order files that wait there, and where they go once they are read."""

from itertools import count
from pathlib import Path

from pbem.judge.game import Game
from pbem.ledger import disk
from pbem.ledger.litter import is_litter


def inbox_files(game: Game) -> list[Path]:
    """Oldest first, so that a later block replaces an earlier. Hidden and backup files are left alone."""
    paths = [path for path in (game.store.root / "inbox").glob("*") if path.is_file()]
    paths = [path for path in paths if not path.name.startswith((".", "~")) and not path.name.endswith("~")]
    paths = [path for path in paths if not is_litter(path.name) and disk.is_there(path)]
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name))


def is_locked(path: Path) -> bool:
    """Whether another program keeps it from being read, as Windows lets one do."""
    try:
        path.open("rb").close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def file_away(path: Path, step: int, sound: bool) -> None:
    folder = path.parent / ("accepted" if sound else "refused")
    folder.mkdir(exist_ok=True)
    names = (folder / f"{step:04}-{f'{copy}-' if copy > 1 else ''}{path.name}" for copy in count(1))
    disk.take_away(path, next(name for name in names if not name.exists()))
