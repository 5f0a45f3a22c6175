"""Commands for running a game: status, submit, adjudicate, autoplay."""

import sys
from datetime import datetime
from itertools import islice
from pathlib import Path

import click

from pbem.cli.arguments import PATH, game_argument, games_argument, matching
from pbem.cli.output import complain, emit, progress, say
from pbem.cli.shared import announce, order_file, show, show_mail, style_option, summary
from pbem.desk.hosted.draws import pledge_lines
from pbem.desk.incoming import intake
from pbem.desk.office import Office
from pbem.desk.session import opened
from pbem.desk.status import deadline_lines, hold_lines, late, protesters, protests, umpire_lines
from pbem.desk.steps import adjudicate_by_hand, autoplay_hosted
from pbem.engine.events import Protested
from pbem.engine.prose import counted, listing
from pbem.errors import PbemError
from pbem.judge import adjudication
from pbem.judge.autoplay import autoplay as play
from pbem.judge.game import Game
from pbem.judge.hosted.pledges import is_closed
from pbem.reports.hosting import terms_in_brief


def _protests(game: Game) -> list[str]:
    """What is said of the protests of the last step, and of those that are pending."""
    made = [(event.commander, event.text) for event in game.last.events if isinstance(event, Protested)]
    if game.terms:  # the host's own reports do not show them
        return [f"{name} protests: {text}" for name, text in (*made, *protests(Office(game)).values())]
    pending = [name for name, each in adjudication.pending_orders(game).items() if each.mentions("protest")]
    lines = []
    if pending:
        lines.append(f"The pending orders of {listing(pending)} hold a protest; its receipt shows it.")
    if made:
        lines.append(f'{listing(name for name, _ in made)} protested at this step: see "pbem log --as umpire".')
    return lines


def _awaited(office: Office) -> list[str]:
    """For their orders, or for their replies to a pledge."""
    return late(office) if is_closed(office.game) else adjudication.waiting(office.game)


def _status_text(office: Office) -> str:
    game, snapshot = office.game, office.game.last.snapshot
    practice = ", a practice game" if snapshot.practice else ""
    rules = f"{snapshot.rules} version {snapshot.rules_version}"
    title = game.rules.narrator(game.view(None)).scenario_title()
    lines = [
        f"{game.name}: {title} ({rules}{practice}), after step {game.number}.",
        f"Commanders: {listing(snapshot.commanders)}.",
        *([terms_in_brief(game.terms)] if game.terms else []),
        summary(game),
        *_protests(game),
        *pledge_lines(office),
        *deadline_lines(office, _awaited(office)),
        *hold_lines(office),
        *umpire_lines(office),
    ]
    return "\n".join(lines)


def _status_facts(office: Office) -> dict[str, object]:
    game, snapshot, state = office.game, office.game.last.snapshot, office.game.last.state
    waiting = adjudication.waiting(game)
    due = max(filter(None, map(office.timetable.due, _awaited(office))), default=None)
    return {
        "game": game.name,
        "rules": snapshot.rules,
        "rules_version": snapshot.rules_version,
        "step": game.number,
        "over": state.outcome is not None,
        "winner": state.outcome and state.outcome.winner,
        "commanders": snapshot.commanders,
        "waiting": waiting,
        "turn": state.place.turn,
        "phase": state.place.phase,
        "practice": snapshot.practice,
        "deadline": due and datetime.fromtimestamp(round(due), office.settings.calendar.zone).isoformat(),
        "protests": protesters(office),
        "unsent": len(office.outbox.paths()),
        "suspended": office.timetable.is_suspended,
        "missed": {name: len(office.journal.misses.get(name, ())) for name in snapshot.commanders},
        "host": game.terms and game.terms.host,
        "pledged": is_closed(game),
        "replies_awaited": late(office) if is_closed(game) else [],
    }


@click.command()
@games_argument
@click.option("--json", "as_json", is_flag=True, help="For scripts: an object, or for several games a list of them.")
def status(folders: tuple[Path, ...], as_json: bool) -> None:
    """Show where games stand: who is awaited, and until when."""
    found = []
    for folder in folders:
        try:
            found.append((_status_facts if as_json else _status_text)(Office(Game(folder))))
        except (PbemError, OSError) as error:
            if len(folders) == 1:
                raise
            complain(f"{folder}: {error}")
    if as_json:
        import json

        emit(json.dumps(found if len(folders) > 1 else found[0], indent=2))
    else:
        say("\n\n".join(map(str, found)))
    sys.exit(0 if len(found) == len(folders) else 1)


@click.command()
@game_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH, callback=matching)
def submit(folder: Path, files: tuple[Path, ...]) -> None:
    """Check and store order files, and print their receipts.

    FILE is text or a mail message (.eml), or - for standard input. A new block replaces a commander's earlier
    one, unless it has errors and the earlier one has none.
    """
    game, given = Game(folder), [order_file(path) for path in files]
    with opened(game) as office:
        submissions = [intake.hand_in(office, file) for file in given]
    for submission in submissions:
        show(intake.as_the_host_may_see(game, submission))
    say("\n".join([summary(game), *pledge_lines(office)]))
    show_mail(office)
    sys.exit(0 if all(submission.sound for submission in submissions) else 1)


@click.command()
@game_argument
@click.argument("files", metavar="[FILE...]", nargs=-1, type=PATH, callback=matching)
@click.option("--force", is_flag=True, help="Run anyway: drop bad lines, and let defaults fill what is missing.")
@click.option("--step", type=int, metavar="N", help="Do nothing unless the step to be made is N.")
def adjudicate(folder: Path, files: tuple[Path, ...], force: bool, step: int | None) -> None:
    """Run the next step, if all its orders are in.

    It first submits the files in GAME/inbox/, oldest first, and then each FILE. If any has errors, they are
    listed, and no die is rolled. Files from the inbox move to inbox/accepted/ or inbox/refused/.

    In a hosted game it pledges the orders, and exits with 1. Once the beacon's round or the guest's reply has
    come, run it again to make the step.
    """
    game = Game(folder)
    given, step = [order_file(path) for path in files], game.number + 1 if step is None else step
    with opened(game) as office:
        ruling = adjudicate_by_hand(office, given, force, step)
    for submission in ruling.submissions:
        show(intake.as_the_host_may_see(game, submission), errors_only=True)
    if ruling.obstacle:
        show_mail(office)
        complain(ruling.obstacle, ruling.details)
        sys.exit(1)
    announce(game)
    show_mail(office)
    for line in _protests(game):
        say(line)


@click.command()
@game_argument
@click.option("--steps", type=click.IntRange(min=1), metavar="N", help="Stop after so many steps.")
@click.option("--as", "seats", multiple=True, metavar="COMMANDER", help="Play only this seat. May be repeated.")
@style_option
def autoplay(folder: Path, steps: int | None, seats: tuple[str, ...], style: str) -> None:
    """Let the computer play, to the end or until a person is awaited.

    For solitaire, adjudicate your own orders, and then run this with --as and the other side's name. Orders
    that a commander has already submitted are kept.
    """
    game = Game(folder)
    first = game.number
    with opened(game) as office, progress("Playing", steps) as advance:
        for _ in islice(autoplay_hosted(office, seats, style) if game.terms else play(game, seats, style), steps):
            advance()
    say(f"Played {counted(game.number - first, 'step')}; {game.name} stands at step {game.number}.\n{summary(game)}")
    for line in pledge_lines(office):
        say(line)
    show_mail(office)
