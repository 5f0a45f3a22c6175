"""Commands between two steps, which change no key: announce, extend, suspend, resume."""

from pathlib import Path

import click

from pbem.cli.arguments import game_argument, length_of_time
from pbem.cli.output import say
from pbem.cli.shared import show_mail
from pbem.desk import rulings, status
from pbem.desk.office import Office
from pbem.desk.session import opened
from pbem.judge.game import Game

reason_option = click.option("--reason", metavar="TEXT", help="The players are told this.")


def _show_clocks(office: Office) -> None:
    for line in status.deadline_lines(office, status.late(office) or office.journal.turn.awaited):
        say(line)
    show_mail(office)


@click.command()
@game_argument
@click.argument("text")
@click.option("--to", metavar="COMMANDER", help="Write to him alone.")
@click.option("--keep-hold", is_flag=True, help="Let a protest go on holding the game.")
def announce(folder: Path, text: str, to: str | None, keep_hold: bool) -> None:
    """Write to all the players, or to one.

    It is kept with the game, and "pbem log" shows it. It answers the protest of whoever it is for, and the game
    goes on. It is no step, so every key and every pending order stands.
    """
    with opened(Game(folder)) as office:
        rulings.announce(office, text, to, keep_hold)
    say(
        "The announcement is kept with the game." + ("" if office.written else " Nobody whom it is for has an address.")
    )
    show_mail(office)


@click.command()
@game_argument
@click.option("--by", "length", required=True, metavar="TIME", callback=length_of_time, help='Such as "2 days" or 36h.')
@click.option("--for", "commander", metavar="COMMANDER", help="Stop his clock alone for so long, as for an absence.")
@reason_option
def extend(folder: Path, length: int, commander: str | None, reason: str | None) -> None:
    """Move the deadline of the coming step.

    The awaited commanders are told. It also lifts the hold of a protest; --by 0 does only that.
    """
    with opened(Game(folder)) as office:
        rulings.extend(office, length, reason, commander)
    _show_clocks(office)


@click.command()
@game_argument
@reason_option
def suspend(folder: Path, reason: str | None) -> None:
    """Stop all of a game's clocks.

    Until "pbem resume", "pbem mail" takes orders and answers them, but reminds nobody and makes no step.
    """
    with opened(Game(folder)) as office:
        rulings.suspend(office, reason)
    _show_clocks(office)


@click.command()
@game_argument
@reason_option
def resume(folder: Path, reason: str | None) -> None:
    """Start a suspended game's clocks again, from where they stood."""
    with opened(Game(folder)) as office:
        rulings.resume(office, reason)
    say(f"{office.name} goes on.")
    _show_clocks(office)
