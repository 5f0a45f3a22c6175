"""The command for writing orders by pointing: pad."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from pbem.cli.arguments import PATH
from pbem.cli.output import say, write_file
from pbem.cli.pages import ending_of
from pbem.cli.peeking import peek_options
from pbem.cli.sources import chronicle_at, reader_option, source_argument, view_of_a_commander
from pbem.errors import PbemError
from pbem.judge.chronicles import FolderChronicle
from pbem.judge.hosted.secrecy import is_hidden


@click.command()
@source_argument
@reader_option
@click.option("-o", "--output", type=PATH, metavar="FILE.html", help="Write a page that works by itself.")
@click.option("--serve", is_flag=True, help="Serve the page on this computer, with the real check behind it.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="For --serve. By default, any that is free.")
@peek_options
def pad(source: Path, reader: str | None, output: Path | None, serve: bool, port: int | None) -> None:
    """Write orders by pointing at the map, in a browser.

    With -o, the page holds each unit's options and needs nothing else. With --serve, every change is checked as
    you make it. Given the game folder, the served pad can also submit, and have the computer play the other side.
    """
    from pbem.desk.office import Office
    from pbem.desk.outgoing.wording import mailto_start
    from pbem.desk.pad.server import PadServer
    from pbem.desk.pad.tables import GameTable, ViewTable
    from pbem.reports.pad.html import pad_html

    if bool(output) == serve:
        raise click.UsageError("Give either -o FILE.html or --serve.")
    if port is not None and not serve:
        raise click.UsageError("--port goes with --serve.")
    if output:
        ending_of(output, ".html", ".htm")
    with chronicle_at([source], reader) as chronicle:
        rules, view = chronicle.rules, view_of_a_commander(chronicle, reader)
        game = chronicle.game if isinstance(chronicle, FolderChronicle) else None
        if view.outcome:
            raise PbemError(f"{view.seal.game} is over, so there are no orders to write.")
        if output:
            address = Office(game).settings.account.address if game else ""
            write_file(output, pad_html(rules, view, mailto_start(address, view)).encode())
            say(f"Wrote {output}. Open it in a browser.")
            return
        # A look at another's seat is announced for one step, and gives no right to move for him.
        may_play = game is not None and not is_hidden(game, view.reader.name)
        table = GameTable(game, view.reader.name) if game and may_play else ViewTable(rules, view)
    with PadServer(table, port or 0) as server, suppress(KeyboardInterrupt):
        say(f"The order pad of {view.reader.name} is at this address, until you press Ctrl+C:")
        click.echo(server.address)
        sys.stdout.flush()
        server.serve_forever()
