"""The command that tells the story of a game: summary."""

from pathlib import Path

import click
import msgspec

from pbem.cli.arguments import output_option
from pbem.cli.output import say_or_write
from pbem.cli.peeking import peek_options
from pbem.cli.sources import chronicle_at, sources_argument, views_to_tell
from pbem.reports.summary import summary as summary_of
from pbem.reports.summary_pages import summary_html, summary_text


@click.command()
@sources_argument
@click.option("--as", "reader", metavar="COMMANDER", help="Whose eyes to use; umpire shows everything.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "html", "json"]),
    default="text",
    help="html is one page with charts; json has the figures.",
)
@output_option
@peek_options
def summary(sources: tuple[Path, ...], reader: str | None, form: str, output: Path | None) -> None:
    """Print score and losses by turn, and the turning points.

    Without --as it tells only what every commander knows; or, once the game is over, all.
    """
    with chronicle_at(sources, reader) as chronicle:
        story = summary_of(chronicle.rules, views_to_tell(chronicle, reader))
    if form == "json":
        text = msgspec.json.format(msgspec.json.encode(story)).decode() + "\n"
    else:
        text = summary_html(story) if form == "html" else summary_text(story)
    say_or_write(text, output, is_prose=form == "text")
