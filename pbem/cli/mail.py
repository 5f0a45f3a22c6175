"""The mail command."""

import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import click

from pbem import clock
from pbem.cli.arguments import PATH, games_argument, length_of_time
from pbem.cli.output import complain, say
from pbem.errors import PbemError
from pbem.notation.text import printable


def _keep_in_log(log: Path, text: str) -> None:
    stamp = datetime.fromtimestamp(clock.now()).astimezone().isoformat(" ", "seconds")
    try:
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.writelines(f"{stamp} {printable(line)}\n" for line in text.splitlines())
    except OSError as error:
        complain(f"{log} cannot be written: {error.strerror}.", [text])


def _show(news: Iterable[str | PbemError], log: Path | None) -> bool:
    """Returns whether all went well. With a `log`, only failures are printed."""
    went_well = True
    for each in news:
        if log:
            _keep_in_log(log, f"FAILED: {each}" if isinstance(each, PbemError) else each)
        if isinstance(each, PbemError):
            complain(each.message, each.details)
            went_well = False
        elif not log:
            say(each)
    return went_well


@click.command()
@games_argument
@click.option("--watch", is_flag=True, help="Repeat the pass until Ctrl-C.")
@click.option(
    "--every", default="1 minute", metavar="TIME", callback=length_of_time, help="For --watch; 1 minute by default."
)
@click.option("--test", is_flag=True, help="Only try the logins, and explain a failure.")
@click.option(
    "--log", type=PATH, metavar="FILE", help="Add what is done to a file, with the time. Print only failures."
)
def mail(folders: tuple[Path, ...], watch: bool, every: int, test: bool, log: Path | None) -> None:
    """Fetch and answer mail, remind, adjudicate, and send.

    One pass over each GAME, as its game.toml directs. A step runs when all its orders are in and their hold has
    ended, or when the deadline and the reminder's grace have passed. A pass with nothing to do prints nothing.
    """
    from pbem.desk.one_pass import Pass

    if watch and not test:
        with suppress(KeyboardInterrupt):
            while True:
                _show(Pass().run(folders), log)
                time.sleep(max(every, 1))
        return
    sys.exit(0 if _show(Pass().test(folders) if test else Pass().run(folders), log) else 1)
