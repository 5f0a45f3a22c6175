"""Commands for reading a game: report, log."""

from pathlib import Path

import click
import msgspec

from pbem.cli.output import progress, say
from pbem.cli.shared import commander_option, game_argument
from pbem.engine.canonical import encode
from pbem.judge.game import Game
from pbem.reports.layout import as_text
from pbem.reports.log import log as turn_log
from pbem.reports.log import units_called


@click.command()
@game_argument
@commander_option
@click.option("--step", type=int, metavar="N", help="By default, the last.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="json is his whole view.")
def report(folder: Path, commander: str, step: int | None, form: str) -> None:
    """Print a commander's turn report. --as umpire shows everything."""
    game = Game(folder)
    view = game.view(commander, step)
    if form == "json":
        click.echo(msgspec.json.format(encode(view)).decode())
    else:
        say(game.report(view))


@click.command()
@game_argument
@click.option("--as", "commander", metavar="COMMANDER", help="Add what he alone knows; umpire shows everything.")
@click.option("--step", "steps", type=int, multiple=True, metavar="N", help="Only this step.")
@click.option("--unit", "units", multiple=True, metavar="NAME", help="Only events about this unit or formation.")
@click.option("--kind", "kinds", multiple=True, metavar="KIND", help="Only events of this kind, such as fire.")
def log(
    folder: Path, commander: str | None, steps: tuple[int, ...], units: tuple[str, ...], kinds: tuple[str, ...]
) -> None:
    """Print what has happened, step by step.

    Without --as it shows only what every commander knows. Each filter may be repeated.
    """
    game = Game(folder)
    numbers = sorted(set(steps)) or range(game.number + 1)
    ids = units_called(game.rules, game.view(commander), units)
    views = []
    with progress("Reading", len(numbers)) as advance:
        for number in numbers:
            views.append(game.view(commander, number))
            advance()
    say(as_text(turn_log(game.rules, views, ids, kinds)))
