"""Commands for reading a game: report, log, dice."""

from pathlib import Path

import click
import msgspec

from pbem.cli.arguments import commander_option, game_argument, output_option
from pbem.cli.output import progress, say, say_or_write
from pbem.cli.peeking import look_as, peek_options
from pbem.engine.canonical import encode
from pbem.engine.seats import UMPIRE
from pbem.engine.views import AnyView
from pbem.judge.game import Game
from pbem.reports.layout import as_text
from pbem.reports.log import log as turn_log
from pbem.reports.log import units_called


def _views(game: Game, reader: str | None, steps: tuple[int, ...]) -> list[AnyView]:
    numbers, views = sorted(set(steps)) or range(game.number + 1), []
    with progress("Reading", len(numbers)) as advance:
        for number in numbers:
            views.append(game.view(reader, number))
            advance()
    return views


@click.command()
@game_argument
@commander_option
@click.option("--step", type=int, metavar="N", help="By default, the last.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "html", "json"]),
    default="text",
    help="html has the map in it; json is his whole view.",
)
@output_option
@peek_options
def report(folder: Path, commander: str, step: int | None, form: str, output: Path | None) -> None:
    """Print a commander's turn report. --as umpire shows everything."""
    game = look_as(Game(folder), commander)
    view = game.view(commander, step)
    if form == "json":
        text = msgspec.json.format(encode(view)).decode() + "\n"
    elif form == "html":
        from pbem.reports.html import report_html

        text = report_html(game.rules, view)
    else:
        text = game.report(view)
    if form == "text" or output:
        say_or_write(text, output)
    else:
        click.echo(text, nl=False)


@click.command()
@game_argument
@click.option("--as", "commander", metavar="COMMANDER", help="Add what he alone knows; umpire shows everything.")
@click.option("--step", "steps", type=int, multiple=True, metavar="N", help="Only this step.")
@click.option("--unit", "units", multiple=True, metavar="NAME", help="Only events about this unit or formation.")
@click.option("--kind", "kinds", multiple=True, metavar="KIND", help="Only events of this kind, such as fire.")
@output_option
@peek_options
def log(
    folder: Path,
    commander: str | None,
    steps: tuple[int, ...],
    units: tuple[str, ...],
    kinds: tuple[str, ...],
    output: Path | None,
) -> None:
    """Print what has happened, step by step.

    Without --as it shows only what every commander knows. Each filter may be repeated.
    """
    game = look_as(Game(folder), commander)
    ids = units_called(game.rules, game.view(commander), units)
    say_or_write(as_text(turn_log(game.rules, _views(game, commander, steps), ids, kinds)), output)


@click.command()
@game_argument
@click.option("--as", "commander", metavar="COMMANDER", help="Add the rolls that he alone saw; umpire shows all.")
@click.option("--step", "steps", type=int, multiple=True, metavar="N", help="Only this step. May be repeated.")
@peek_options
def dice(folder: Path, commander: str | None, steps: tuple[int, ...]) -> None:
    """Print every roll, and each side's luck against chance.

    Where the rules hide any roll, the hidden ones are left out until the game is over.
    """
    from pbem.reports.dice import dice as dice_report

    game = look_as(Game(folder), commander)
    reader = UMPIRE.name if game.view(commander).outcome else commander
    say(as_text(dice_report(game.rules, _views(game, reader, steps))))
