"""The case command."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from pbem.cli.arguments import PATH, matching, rules_version_option
from pbem.cli.output import complain, emit, progress, say
from pbem.cli.peeking import look_as, peek_options
from pbem.engine.seats import UMPIRE
from pbem.errors import PbemError
from pbem.judge.cases.export import export_case
from pbem.judge.cases.runner import case_files, run_case_file
from pbem.judge.game import Game


def _export(folder: Path, step: int | None, paths: Sequence[Path], reader: str | None) -> None:
    if step is None or len(paths) > 1:
        raise click.UsageError("--from takes --step N, and at most one FILE to write.")
    game = look_as(Game(folder), UMPIRE.name)
    if not paths and sys.stdout.isatty() and not game.last.state.outcome and reader != UMPIRE.name:
        raise PbemError("The case holds every commander's secrets. Name a FILE for it, or add --as umpire.")
    if paths and paths[0].exists():
        raise PbemError(f"{paths[0]} already exists.")
    text, differences = export_case(game, step)
    if paths:
        paths[0].write_bytes(text.encode())
    else:
        emit(text, end="")
    if differences:
        complain("The case is written, but does not repeat the step exactly:", differences)


@click.command()
@click.argument("paths", metavar="FILE-OR-DIR...", nargs=-1, type=PATH, callback=matching)
@click.option("-v", "--verbose", is_flag=True, help="Add each case's report.")
@click.option("--from", "folder", type=PATH, metavar="GAME", help="Write a step out as a case, to FILE or the output.")
@click.option("--step", type=int, metavar="N", help="The step to write out.")
@click.option("--as", "reader", type=click.Choice([UMPIRE.name]), help="Let a running game's secrets onto the screen.")
@rules_version_option
@peek_options
def case(
    paths: tuple[Path, ...],
    verbose: bool,
    folder: Path | None,
    step: int | None,
    reader: str | None,
    rules_version: int | None,
) -> None:
    """Run rules cases, or write a step of a game out as one.

    A case is a scenario file with orders, dice and what must come of them.
    """
    if folder:
        _export(folder, step, paths, reader)
        return
    if not paths or step is not None:
        raise click.UsageError("Name case files or folders, or use --from GAME --step N.")
    files, verdicts = case_files(paths), []
    with progress("Running cases", len(files)) as advance:
        for path in files:
            verdicts.append(run_case_file(path, rules_version))
            advance()
    for path, verdict in zip(files, verdicts, strict=True):
        say(f"FAIL {path}: {'; '.join(verdict.failures)}" if verdict.failures else f"PASS {path}")
        if verbose and verdict.report:
            say(f"\n{verdict.report}\n")
    sys.exit(1 if any(verdict.failures for verdict in verdicts) else 0)
