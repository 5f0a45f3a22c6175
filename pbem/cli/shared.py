"""What the commands that take orders or make a step have in common."""

import sys
from pathlib import Path

import click

from pbem import limits
from pbem.cli.output import complain, say
from pbem.desk.office import Office
from pbem.engine.drafts import STYLES
from pbem.engine.prose import counted, listing
from pbem.judge.adjudication import waiting
from pbem.judge.files import read_stream
from pbem.judge.game import Game
from pbem.judge.hosted.pledges import is_closed
from pbem.judge.orders.submission import OrderFile, Submission
from pbem.ledger.store import step_folder
from pbem.reports.layout import as_text
from pbem.reports.receipt import receipt
from pbem.reports.report import state_of_play
from pbem.system import quoted

style_option = click.option(
    "--style",
    type=click.Choice(STYLES),
    default=STYLES[0],
    help="The general thinks longest. The random player is for testing.",
)


def order_file(path: Path) -> OrderFile:
    if str(path) == "-":
        return OrderFile("standard input", read_stream(sys.stdin.buffer, "Standard input", limits.MESSAGE_BYTES))
    return OrderFile.at(path)


def show(submission: Submission, errors_only: bool = False) -> None:
    for rejection in submission.rejections:
        complain(f"{submission.source} is refused. {rejection}")
    for each in submission.receipts:
        if errors_only and each.checked.sound:
            say(f"{submission.source}: accepted for {each.view.reader.name}.")
        else:
            say(f"{submission.source}\n{as_text(receipt(each, errors_only))}\n")
    for note in submission.notes:
        say(f"{submission.source}: {note}")


def show_mail(office: Office) -> None:
    """What a command has done about the mail."""
    for line in office.news:
        say(line)
    if written := len(set(office.written)):
        how = '"pbem mail" sends' if office.settings.account.smtp else "Send, and then delete,"
        say(f"Wrote {counted(written, 'message')}. {how} what is in {office.outbox.folder}.")


def summary(game: Game) -> str:
    """Where a game stands, in public facts."""
    view = game.view(None)
    text = state_of_play(game.rules, view, game.rules.narrator(view))
    if view.outcome:
        return text
    if is_closed(game):
        return f"{text}\nThe orders for step {game.number + 1} are closed."
    late = waiting(game)
    return f"{text}\nStep {game.number + 1} " + (
        f"is waiting for {listing(late)}." if late else "is ready to adjudicate."
    )


def announce(game: Game) -> None:
    root = game.store.root
    say(f"Step {game.number} of {game.name} is written and signed.\n{summary(game)}")
    if game.terms:
        say(f"Your report: pbem report {quoted(root)} --as {game.terms.host}")
    else:
        say(f"Each commander's report and view are in {root / step_folder(game.number)}.")
