"""The options by which the host of a hosted game looks beyond his own seat."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import click

from pbem.cli.output import emit
from pbem.judge.game import Game
from pbem.judge.hosted.secrecy import is_hidden, must_not_be_hidden, note_peek

F = TypeVar("F", bound=Callable[..., None])


def _keep(context: click.Context, parameter: click.Parameter, value: object) -> None:
    context.meta[f"pbem.{parameter.name}"] = value


def peek_options(command: F) -> F:
    """For a command that calls `look_as`."""
    peek = click.option(
        "--peek", is_flag=True, expose_value=False, callback=_keep, help="As a host, look beyond your own seat."
    )
    reason = click.option(
        "--reason", metavar="TEXT", expose_value=False, callback=_keep, help="For --peek. Every commander is told."
    )
    return peek(reason(command))


def look_as(game: Game, reader: str | None) -> Game:
    """The game, once it is settled that whoever runs the command may see what `reader` sees."""
    context = click.get_current_context()
    peek, reason = context.meta.get("pbem.peek"), context.meta.get("pbem.reason")
    if bool(peek) != (reason is not None):
        raise click.UsageError("--peek and --reason TEXT go together.")
    if peek and reader and is_hidden(game, reader):
        note_peek(game, context.info_name or "", reader, str(reason))
        emit("The next report tells everyone that you have looked.", err=True)
    else:
        must_not_be_hidden(game, reader)
    return game


def look_into(paths: Sequence[Path], reader: str) -> None:
    """As `look_as`, for files of `reader` that may lie within the host's own game folder."""
    for root in {parent for path in paths for parent in path.resolve().parents[:4]}:
        if (root / "private").is_dir() and (root / "steps").is_dir():
            look_as(Game(root), reader)
