"""Commands for reading a game: report, log, dice."""

from pathlib import Path

import click
import msgspec

from pbem.cli.arguments import output_option
from pbem.cli.output import say, say_or_write
from pbem.cli.peeking import peek_options
from pbem.cli.sources import (
    chronicle_at,
    reader_option,
    source_argument,
    sources_argument,
    view_of_a_reader,
    views_to_tell,
)
from pbem.engine.canonical import encode
from pbem.engine.seats import UMPIRE
from pbem.judge.announcements import announcements_section
from pbem.reports.layout import as_text
from pbem.reports.log import log as turn_log
from pbem.reports.log import units_called


@click.command()
@source_argument
@reader_option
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
def report(source: Path, reader: str | None, step: int | None, form: str, output: Path | None) -> None:
    """Print a commander's turn report. --as umpire shows everything."""
    with chronicle_at([source], reader) as chronicle:
        view = view_of_a_reader(chronicle, reader, step)
        if form == "json":
            text = msgspec.json.format(encode(view)).decode() + "\n"
        elif form == "html":
            from pbem.reports.html import report_html

            text = report_html(chronicle.rules, view)
        else:
            text = chronicle.report(view)
    say_or_write(text, output, is_prose=form == "text")


@click.command()
@sources_argument
@click.option("--as", "commander", metavar="COMMANDER", help="Add what he alone knows; umpire shows everything.")
@click.option("--step", "steps", type=int, multiple=True, metavar="N", help="Only this step.")
@click.option("--unit", "units", multiple=True, metavar="NAME", help="Only events about this unit or formation.")
@click.option("--kind", "kinds", multiple=True, metavar="KIND", help="Only events of this kind, such as fire.")
@output_option
@peek_options
def log(
    sources: tuple[Path, ...],
    commander: str | None,
    steps: tuple[int, ...],
    units: tuple[str, ...],
    kinds: tuple[str, ...],
    output: Path | None,
) -> None:
    """Print what has happened, step by step.

    Without --as it shows only what every commander knows; or, once the game is over, all but what was said to the
    umpire alone. Each filter may be repeated. A view covers its own step, so a player names all that he has.
    """
    with chronicle_at(sources, commander) as chronicle:
        ids = units_called(chronicle.rules, views_to_tell(chronicle, commander, chronicle.steps[-1:])[0], units)
        sections = turn_log(chronicle.rules, views_to_tell(chronicle, commander, steps), ids, kinds)
        if not (steps or units or kinds):
            sections += announcements_section(chronicle.announcements(), chronicle.view(commander).reader.name)
        say_or_write(as_text(sections), output)


@click.command()
@sources_argument
@click.option("--as", "commander", metavar="COMMANDER", help="Add the rolls that he alone saw; umpire shows all.")
@click.option("--step", "steps", type=int, multiple=True, metavar="N", help="Only this step. May be repeated.")
@peek_options
def dice(sources: tuple[Path, ...], commander: str | None, steps: tuple[int, ...]) -> None:
    """Print every roll, and each side's luck against chance.

    Where the rules hide any roll, the hidden ones are left out until the game is over.
    """
    from pbem.reports.dice import dice as dice_report

    with chronicle_at(sources, commander) as chronicle:
        reader = UMPIRE.name if chronicle.view(commander).outcome and not chronicle.owner else commander
        say(as_text(dice_report(chronicle.rules, views_to_tell(chronicle, reader, steps))))
