"""Commands for writing orders: form, draft, moves, check."""

import sys
from pathlib import Path
from typing import NoReturn

import click

from pbem.cli.arguments import PATH, output_option
from pbem.cli.output import say, say_or_write
from pbem.cli.peeking import look_as, look_into, peek_options
from pbem.cli.shared import order_file, show, style_option
from pbem.cli.sources import chronicle_at, reader_option, source_argument, view_of_a_commander
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.autoplay import drafted_block
from pbem.judge.files import is_mail
from pbem.judge.game import Game
from pbem.judge.orders.submission import OrderFile, Submission, check_on_view, submit
from pbem.judge.view_files import open_view
from pbem.reports.form import form as order_form
from pbem.reports.layout import as_text
from pbem.reports.moves import moves_of
from pbem.reports.receipt import Receipt


def _running(view: AnyView) -> AnyView:
    if view.outcome:
        raise PbemError(f'{view.seal.game} is over. "pbem rewind" can take it back to an earlier step.')
    return view


@click.command()
@source_argument
@reader_option
@output_option
@peek_options
def form(source: Path, reader: str | None, output: Path | None) -> None:
    """Print a commander's order form, with his key."""
    with chronicle_at([source], reader) as chronicle:
        view = _running(view_of_a_commander(chronicle, reader))
        say_or_write("\n".join(order_form(view, chronicle.rules.narrator(view))) + "\n", output)


@click.command()
@source_argument
@reader_option
@style_option
@output_option
@peek_options
def draft(source: Path, reader: str | None, style: str, output: Path | None) -> None:
    """Print the computer player's orders for a commander.

    They are a whole, legal block, made from his view alone. Nothing is stored: edit them, then submit them.
    """
    with chronicle_at([source], reader) as chronicle:
        say_or_write(drafted_block(chronicle.rules, _running(view_of_a_commander(chronicle, reader)), style), output)


@click.command()
@source_argument
@reader_option
@click.argument("unit")
@peek_options
def moves(source: Path, reader: str | None, unit: str) -> None:
    """Show where a unit can go, at what cost, and what it can attack."""
    with chronicle_at([source], reader) as chronicle:
        say(as_text(moves_of(chronicle.rules, view_of_a_commander(chronicle, reader), unit)))


def _draw_move(rules: AnyRules, receipt: Receipt, picture: Path) -> None:
    from pbem.cli.pages import show_map
    from pbem.reports.figures import move_frame
    from pbem.reports.sketch import sketch

    if scene := sketch(rules, receipt.view, receipt.checked):
        show_map(scene, move_frame(rules, receipt.view, scene), picture)
    else:
        say(f"These orders show nothing on the map, so {picture} is not written.")


def _checked_on_view(rules: AnyRules, view: AnyView, file: OrderFile) -> Submission:
    if is_mail(file.name, file.data):
        from pbem.desk.incoming.trial import to_check

        file = to_check(file, rules, [view])
    return check_on_view(rules, view, file)


def _checked_in_game(game: Game, file: OrderFile) -> Submission:
    """A host must peek to check another's orders, and so before their message is read, since a refusal quotes it."""
    if is_mail(file.name, file.data):
        from pbem.desk.incoming.trial import commanders_in, to_check

        file = to_check(file, game.rules, [look_as(game, name).view(name) for name in commanders_in(file, game)])
    submission = submit(game, file, store=False)
    for each in submission.receipts:
        look_as(game, each.view.reader.name)
    return submission


def _show_check(rules: AnyRules, submission: Submission, picture: Path | None) -> NoReturn:
    show(submission)
    if picture and submission.receipts:
        _draw_move(rules, submission.receipts[-1], picture)
    sys.exit(0 if submission.sound else 1)


@click.command()
@click.argument("source", metavar="GAME-OR-VIEW", type=PATH)
@click.argument("file", type=PATH)
@click.option("--map", "picture", type=PATH, metavar="FILE", help="Also draw the move, as a .png or .svg file.")
@peek_options
def check(source: Path, file: Path, picture: Path | None) -> None:
    """Print the receipt for an order file, but store nothing.

    It shows each line as read, with its cost, odds and chances, and every error. No die is rolled. A player
    without the game folder can name his own view.json instead. FILE may be - for standard input.
    """
    if picture:
        from pbem.cli.pages import ending_of

        ending_of(picture, ".png", ".svg")
    if source.is_file():
        with open_view(source) as (rules, view):
            look_into([source], view.reader.name)
            _show_check(rules, _checked_on_view(rules, view, order_file(file)), picture)
    else:
        game = Game(source)
        _show_check(game.rules, _checked_in_game(game, order_file(file)), picture)
