"""Commands for writing orders: form, draft, moves, check."""

import sys
from contextlib import nullcontext
from pathlib import Path

import click

from pbem.cli.arguments import PATH, commander_option, game_argument, output_option
from pbem.cli.output import say, say_or_write
from pbem.cli.peeking import look_as, peek_options
from pbem.cli.shared import order_file, show, style_option
from pbem.judge.autoplay import drafted
from pbem.judge.files import is_mail
from pbem.judge.game import Game
from pbem.judge.orders.submission import check_on_view, submit
from pbem.judge.view_files import open_view
from pbem.reports.form import form as order_form
from pbem.reports.layout import as_text
from pbem.reports.moves import moves_of


@click.command()
@game_argument
@commander_option
@output_option
@peek_options
def form(folder: Path, commander: str, output: Path | None) -> None:
    """Print a commander's order form, with his key."""
    game = look_as(Game(folder), commander)
    game.must_be_running()
    view = game.view(game.seat(commander).name)
    say_or_write("\n".join(order_form(view, game.rules.narrator(view))) + "\n", output)


@click.command()
@game_argument
@commander_option
@style_option
@output_option
@peek_options
def draft(folder: Path, commander: str, style: str, output: Path | None) -> None:
    """Print the computer player's orders for a commander.

    They are a whole, legal block, made from his view alone. Nothing is stored: edit them, then submit them.
    """
    say_or_write(drafted(look_as(Game(folder), commander), commander, style), output)


@click.command()
@game_argument
@commander_option
@click.argument("unit")
@peek_options
def moves(folder: Path, commander: str, unit: str) -> None:
    """Show where a unit can go, at what cost, and what it can attack."""
    game = look_as(Game(folder), commander)
    say(as_text(moves_of(game.rules, game.view(game.seat(commander).name), unit)))


@click.command()
@click.argument("source", metavar="GAME-OR-VIEW", type=PATH)
@click.argument("file", type=PATH)
@peek_options
def check(source: Path, file: Path) -> None:
    """Print the receipt for an order file, but store nothing.

    It shows each line as read, with its cost, odds and chances, and every error. No die is rolled. A player
    without the game folder can name his own view.json instead. FILE may be - for standard input.
    """
    with open_view(source) if source.is_file() else nullcontext(Game(source)) as judge:
        given = order_file(file)
        if is_mail(given.name, given.data):
            from pbem.desk.incoming.trial import commanders_in, to_check

            if isinstance(judge, Game) and judge.terms:
                for commander in commanders_in(given, judge):
                    look_as(judge, commander)
            given = to_check(given, judge)
        submission = submit(judge, given, store=False) if isinstance(judge, Game) else check_on_view(*judge, given)
        if isinstance(judge, Game):
            for each in submission.receipts:
                look_as(judge, each.view.reader.name)
        show(submission)
    sys.exit(0 if submission.sound else 1)
