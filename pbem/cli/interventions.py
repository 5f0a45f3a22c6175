"""Commands for stepping in: amend, rewind, end, replace, upgrade."""

from pathlib import Path

import click

from pbem.cli.arguments import game_argument, pairs
from pbem.cli.output import say
from pbem.cli.shared import announce, show_mail
from pbem.desk.interventions import step_in
from pbem.desk.office import Office
from pbem.desk.session import opened
from pbem.engine.acts import Amend, AnyIntervention, End, Replace, Rewind, Upgrade
from pbem.engine.hosting import Conduct
from pbem.engine.prose import Section, listing
from pbem.judge.game import Game
from pbem.judge.interventions import upgrade_of
from pbem.judge.settings.reader import player_in
from pbem.notation.text import fold
from pbem.reports.happenings import happenings
from pbem.reports.hosting import conduct_notes
from pbem.reports.layout import as_text

reason_option = click.option("--reason", required=True, metavar="TEXT", help="Every commander is told this.")
keep_option = click.option(
    "--keep-orders", is_flag=True, help="Check pending moves afresh, and let those stand that still hold."
)


def _step_in(game: Game, act: AnyIntervention, player: str | None = None, keep_orders: bool = False) -> None:
    with opened(game) as office:
        moves = [name for name, each in office.pending().items() if each.is_ready]
        proposal = step_in(office, act, player, keep_orders)
    if proposal:
        say(
            f'Nothing is changed yet. "{proposal.deed}" is proposal {proposal.code}, and is carried out when a guest '
            'replies "agree". It lapses at the next pledge or step.'
        )
    else:
        view = game.view(None)
        told = [*happenings(view, game.rules.narrator(view)), *conduct_notes(view.seal.conduct or Conduct())]
        say(as_text([Section("", told)]))
        announce(game)
    if moves and isinstance(act, Amend | Replace | Upgrade):
        _say_of_moves(office, act, moves, keep_orders, is_done=not proposal)
    show_mail(office)


def _say_of_moves(office: Office, act: AnyIntervention, moves: list[str], keep_orders: bool, is_done: bool) -> None:
    """What has come of the moves that were pending."""
    others = [name for name in moves if not (isinstance(act, Replace) and name == act.commander)]
    if others and not keep_orders:
        must = "must now" if is_done else "would have to"
        say(
            f"{listing(others)} {must} send a pending move again. With --keep-orders, one that still holds would stand."
        )
    for name in others if keep_orders and is_done else ():
        fate = "still holds, and stands" if name in office.pending() else "no longer holds, and is back on his form"
        say(f"The move of {name} {fate}.")


@click.command()
@game_argument
@click.argument("what")
@click.argument("words", metavar="[NAME] [FIELD=VALUE]...", nargs=-1)
@reason_option
@keep_option
def amend(folder: Path, what: str, words: tuple[str, ...], reason: str, keep_orders: bool) -> None:
    """Correct a unit, hex, table, arrival or score, or renew the dice.

    The correction is a step of its own. All get a new report and form, with any pending move filled in, to be sent
    again, unless you give --keep-orders. Only a unit's own side is told of changes to its hidden values. In La
    Bataille the enemy sees a unit's losses, not its increments: to correct what he was shown, give losses= as well.

    In a hosted game this, like the other commands for stepping in, is a proposal until a guest agrees. He is
    shown all that you type.

    \b
    WHAT     Examples
    unit     unit 1/92 at=0712 facing=12 increments=5
             unit allied:1/92 at=gone
    hex      hex 0712 terrain=woods height=1
             hex 0712-0711 stream=yes
    road     road Ligny,Namur kind=major river=Sambre     (on a map of towns)
    table    table morale.disordered=-4
             table fire_chart.rows.33.2:1=0
    arrival  arrival Picton turn=5 entry=1801
    score    score french points=2
             score Gemioncourt holder=allied
    dice     dice     (after restoring a backup, so that no known roll recurs)
    """
    name = words[0] if words and "=" not in words[0] else ""
    act = Amend(what=fold(what), name=name, values=pairs(words[bool(name) :], "FIELD=VALUE"), reason=reason)
    _step_in(Game(folder), act, keep_orders=keep_orders)


@click.command()
@game_argument
@click.option("--to", type=int, required=True, metavar="N", help="The step whose position comes back.")
@reason_option
def rewind(folder: Path, to: int, reason: str) -> None:
    """Go back to the position after an earlier step, with fresh dice.

    Nothing is deleted: the rewind is a new step, and the steps between stay in the record.
    """
    act = Rewind(to=to, reason=reason)
    _step_in(Game(folder), act)


@click.command()
@game_argument
@click.option("--winner", metavar="SIDE", help="Without it, the game is drawn.")
@reason_option
def end(folder: Path, winner: str | None, reason: str) -> None:
    """Close a game before its time."""
    act = End(winner=winner and fold(winner), reason=reason)
    _step_in(Game(folder), act)


@click.command()
@game_argument
@click.argument("commander")
@click.argument("address", required=False)
@reason_option
@keep_option
def replace(folder: Path, commander: str, address: str | None, reason: str, keep_orders: bool) -> None:
    """Seat a new player, and void the old keys.

    ADDRESS may be "computer". Without it the player stays, and only his keys change. The new player gets the
    latest report, with any pending orders on its form, and the game so far.
    Mail that is still queued for the old address is withdrawn.
    """
    if address is None and "=" in commander:
        commander, address = commander.split("=", maxsplit=1)
    game = Game(folder)
    _step_in(
        game, Replace(commander=game.seat(commander).name, reason=reason), address and player_in(address), keep_orders
    )


@click.command()
@game_argument
@reason_option
@keep_option
def upgrade(folder: Path, reason: str, keep_orders: bool) -> None:
    """Move a game to the newest version of its rules.

    A game keeps the version that it began with until this is run. It is a step, and every commander is told what
    will be ruled differently. "pbem rules RULESET" lists the differences beforehand.
    """
    game = Game(folder)
    _step_in(game, upgrade_of(game, reason), keep_orders=keep_orders)
