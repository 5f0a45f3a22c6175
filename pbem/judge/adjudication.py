"""Running the next step, once the orders for it are in."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from pbem.engine.acts import Adjudicate
from pbem.engine.orders import Order, OrderSheet
from pbem.engine.prose import listing
from pbem.engine.step import awaited, copy_of, take_asides
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.orders.pending import Pending, PendingFolder
from pbem.judge.orders.submission import OrderFile, Submission, submit
from pbem.ledger.litter import is_litter

HandIn = Callable[[OrderFile], Submission]


class Ruling(Struct, frozen=True):
    submissions: list[Submission]
    obstacle: str = ""
    """Why no step was run; empty if one was."""


def pending_orders(game: Game) -> dict[str, Pending]:
    folder = PendingFolder(game.store, game.number + 1)
    return {name: pending for name in game.last.snapshot.commanders if (pending := folder.of(name)).lines}


def sheet_of(game: Game, commander: str, pending: Pending) -> OrderSheet[Order]:
    return game.checker(commander).check(pending.statements).sheet()


def waiting(game: Game) -> list[str]:
    """The awaited commanders who have no error-free move in. Nobody, if resignations or draw offers end the game."""
    pending = pending_orders(game)
    state = game.last.state
    if any(each.concedes for each in pending.values()):
        state = copy_of(game.rules, state)
        take_asides(game.rules, state, {name: sheet_of(game, name, each.accepted) for name, each in pending.items()})
    ready = [name for name, each in pending.items() if each.is_ready]
    return [name for name in awaited(game.rules, state) if name not in ready]


def run_next_step(game: Game) -> None:
    """With whatever orders are pending; refused lines are dropped. Needs the lock."""
    pending = pending_orders(game)
    sheets = {name: sheet_of(game, name, each) for name, each in pending.items()}
    game.add_step(Adjudicate(), sheets, {name: [sent.text for sent in each.blocks] for name, each in pending.items()})
    PendingFolder(game.store, game.number + 1).sweep()


def _inbox(game: Game) -> list[Path]:
    """Oldest first, so that a later block replaces an earlier. Hidden and backup files are left alone."""
    paths = [path for path in (game.store.root / "inbox").glob("*") if path.is_file()]
    paths = [path for path in paths if not path.name.startswith((".", "~")) and not path.name.endswith("~")]
    paths = [path for path in paths if not is_litter(path.name)]
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name))


def _file_away(path: Path, step: int, sound: bool) -> None:
    folder = path.parent / ("accepted" if sound else "refused")
    folder.mkdir(exist_ok=True)
    names = (folder / f"{step:04}-{f'{copy}-' if copy > 1 else ''}{path.name}" for copy in count(1))
    path.rename(next(name for name in names if not name.exists()))


def submit_inbox(game: Game, hand_in: HandIn, named: Sequence[OrderFile] = ()) -> list[Submission]:
    submissions = []
    for path in _inbox(game):
        try:
            file = replace(OrderFile.at(path), written=path.stat().st_mtime)
        except PbemError as error:
            submission = Submission(str(path), rejections=[error.message])
        else:
            submission = hand_in(file)
        _file_away(path, game.number + 1, submission.sound)
        if not any(Path(each.name).resolve() == path.resolve() for each in named):
            submissions.append(submission)
    return submissions


def adjudicate(
    game: Game,
    files: Sequence[OrderFile],
    force: bool = False,
    step: int | None = None,
    hand_in: HandIn | None = None,
    time_is_up: Callable[[], bool] = lambda: False,
) -> Ruling:
    """`step` is the step that the caller means to make; by default, the next as of opening the game.

    `hand_in` takes the place of `submit`. If `time_is_up` once the files are in, nothing stops the step.
    """
    step = game.number + 1 if step is None else step
    hand_in = hand_in or partial(submit, game)
    with game.locked():
        must_be_next(game, step)
        submissions = submit_inbox(game, hand_in, files) + [hand_in(file) for file in files]
        if not time_is_up():
            if any(each.rejections for each in submissions) or not (force or all(each.sound for each in submissions)):
                return Ruling(submissions, "Some orders were refused, so no step was run and no die was rolled.")
            if not force and (late := waiting(game)):
                return Ruling(submissions, f"Step {step} is still waiting for error-free orders from {listing(late)}.")
        run_next_step(game)
    return Ruling(submissions)


def must_be_next(game: Game, step: int) -> None:
    if step != game.number + 1:
        done = "has already been adjudicated" if step <= game.number else "is not the next"
        raise PbemError(f"Step {step} {done}: the game stands at step {game.number}. Nothing was done.")
    game.must_be_running()
