"""What several benchmarks need, made once for a run: the yardstick, the first release, and games in mid-battle."""

import compileall
import io
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

from measuring import cold

from pbem.judge.autoplay import autoplay
from pbem.judge.new_game import new_game

RELEASE = "d7f5df9"
MID_BATTLE = {"quatre-bras": 20, "great-redoubt": 6, "borodino-grand": 20}
"""By scenario, a step after which the armies are engaged."""
_HERE = Path(__file__).parent
_KEPT = tempfile.TemporaryDirectory()
_YARDSTICK = (sys.executable, _HERE / "yardstick.py")


@cache
def _yardsticks_game() -> Path:
    folder = Path(tempfile.mkdtemp(dir=_KEPT.name))
    cold(*_YARDSTICK, "prepare", folder)
    return folder


def yardstick() -> float:
    """The CPU seconds of one more run of the yardstick."""
    return cold(*_YARDSTICK, "process", _yardsticks_game()).seconds


@cache
def release() -> Path:
    """A folder with the first release's package, from this repository's history."""
    command = ["git", "-C", _HERE.parent, "archive", "--format=zip", RELEASE, "pbem"]
    archive = subprocess.run(command, capture_output=True)
    if archive.returncode:
        sys.exit(f"This benchmark needs a clone that has commit {RELEASE}. git says: {archive.stderr.decode()}")
    folder = Path(_KEPT.name) / RELEASE
    ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    compileall.compile_dir(folder, quiet=1)
    return folder


@cache
def _played(scenario: str) -> Path:
    root = Path(_KEPT.name) / scenario
    list(islice(autoplay(new_game(root, scenario, seed="bench")), MID_BATTLE[scenario]))
    return root


def mid_battle(scenario: str, folder: Path) -> Path:
    """A new copy, somewhere in a folder, of a seeded game that the purposeful computer has played so far."""
    return copy_of(_played(scenario), folder)


def copy_of(game: Path, folder: Path) -> Path:
    return shutil.copytree(game, Path(tempfile.mkdtemp(dir=folder)) / game.name)
