"""Telling a copy of a game from a game that has moved. A copy that played on would mail out the real game's dice."""

import os
from pathlib import Path

from pbem.errors import PbemError
from pbem.ledger import disk
from pbem.ledger.store import HOME, SIGNERS, Store


def _home(root: Path) -> Path | None:
    try:
        return Path(os.fsdecode((root / HOME).read_bytes()))
    except OSError:
        return None


def is_at_home(root: Path) -> bool:
    """Whether the game was last played in this very folder."""
    home = _home(root)
    try:
        return home is not None and home.samefile(root)
    except (OSError, ValueError):
        return False


def original_of(store: Store) -> Path | None:
    """The game that this is a copy of, if that is still in its place."""
    home = _home(store.root)
    if home is None or is_at_home(store.root) or not is_at_home(home):
        return None
    try:
        return home if (home / SIGNERS).read_bytes() == store.read(SIGNERS) and (home / "steps").is_dir() else None
    except OSError:
        return None


def copy_refusal(original: Path) -> PbemError:
    return PbemError(
        f"It is a copy of {original}, so it gets no mail and sends none.",
        ["Keep backups out of the folders that the pass covers. To play on from this one, first remove the other."],
    )


def settle_here(store: Store) -> None:
    """Note that a game which has been moved or restored is now played here. Needs the lock."""
    if not (is_at_home(store.root) or original_of(store)):
        disk.replace_file(store.root / HOME, os.fsencode(store.root.resolve()), disk.PRIVATE_FILE)
