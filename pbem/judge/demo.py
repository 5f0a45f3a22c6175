"""The demonstration: the example order files, played as a practice game."""

import shutil
from itertools import count
from pathlib import Path

import pbem
from pbem.errors import PbemError
from pbem.judge.adjudication import obstacle, run_next_step
from pbem.judge.game import Game
from pbem.judge.new_game import new_game
from pbem.judge.orders.submission import OrderFile, submit

NAME = "demo"
SCENARIO = "gemioncourt"
SEED = "demo"
_FOLDER = "pbem-demo"


def order_files() -> list[Path]:
    """A wheel carries `orders/` inside the package; a checkout has it alongside."""
    package = Path(pbem.__file__).parent
    folder = next(root / "orders" for root in (package, package.parent) if (root / "orders").is_dir())
    return sorted((folder / SCENARIO).glob("*.txt"))


def _is_untouched_demo(root: Path) -> bool:
    """Whether a folder holds just what the demo left there, so that playing it again loses nothing."""
    try:
        return (root / "private" / NAME).read_text(encoding="utf-8") == _contents(root)
    except OSError:
        return False


def _contents(root: Path) -> str:
    files = sorted(path for path in root.rglob("*") if path.is_file() and path.parent.name != "private")
    return "".join(f"{path.relative_to(root).as_posix()} {path.stat().st_size}\n" for path in files)


def start(root: Path | None) -> Game:
    if root is None:
        names = (Path(f"{_FOLDER}-{number}" if number > 1 else _FOLDER) for number in count(1))
        root = next(name for name in names if not name.exists() or _is_untouched_demo(name))
    if _is_untouched_demo(root):
        shutil.rmtree(root)
    return new_game(root, SCENARIO, seed=SEED, name=NAME)


def play(game: Game, path: Path) -> None:
    with game.locked():
        if why := obstacle(game, [submit(game, OrderFile.at(path))], force=False):
            raise PbemError(f"{path}: {why}")
        run_next_step(game)


def finish(game: Game) -> None:
    (game.store.root / "private" / NAME).write_text(_contents(game.store.root), encoding="utf-8")
