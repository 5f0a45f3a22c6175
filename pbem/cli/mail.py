"""Commands for playing by mail: mail, extend."""

import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click

from pbem.cli.arguments import game_argument, games_argument, length_of_time
from pbem.cli.output import complain, say
from pbem.cli.shared import show_mail
from pbem.desk import status
from pbem.desk.clocks import reminders
from pbem.desk.session import opened
from pbem.errors import PbemError
from pbem.judge.adjudication import waiting
from pbem.judge.game import Game


def _show(news: Iterable[str | PbemError]) -> bool:
    """Returns whether all went well."""
    went_well = True
    for each in news:
        if isinstance(each, PbemError):
            complain(each.message, each.details)
            went_well = False
        else:
            say(each)
    return went_well


@click.command()
@games_argument
@click.option("--watch", is_flag=True, help="Repeat the pass until Ctrl-C.")
@click.option(
    "--every", default="1 minute", metavar="TIME", callback=length_of_time, help="For --watch; 1 minute by default."
)
@click.option("--test", is_flag=True, help="Only try the logins, and explain a failure.")
def mail(folders: tuple[Path, ...], watch: bool, every: int, test: bool) -> None:
    """Fetch and answer mail, remind, adjudicate, and send.

    One pass over each GAME, as its game.toml directs. A step runs when all its orders are in and their hold has
    ended, or when the deadline and the reminder's grace have passed. A pass with nothing to do prints nothing.
    """
    from pbem.desk.one_pass import Pass

    if watch and not test:
        with suppress(KeyboardInterrupt):
            while True:
                _show(Pass().run(folders))
                time.sleep(max(every, 1))
        return
    sys.exit(0 if _show(Pass().test(folders) if test else Pass().run(folders)) else 1)


@click.command()
@game_argument
@click.option("--by", "length", required=True, metavar="TIME", callback=length_of_time, help='Such as "2 days" or 36h.')
def extend(folder: Path, length: int) -> None:
    """Move the deadline of the coming step.

    The awaited commanders are told. It also lifts the hold of a protest; --by 0 does only that.
    """
    game = Game(folder)
    with opened(game) as office:
        reminders.extend(office, length)
    for line in status.deadline_lines(office, waiting(game) or office.journal.turn.awaited):
        say(line)
    show_mail(office)
