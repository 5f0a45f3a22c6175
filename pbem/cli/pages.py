"""Commands for showing a game: map, replay, archive."""

import shutil
from pathlib import Path

import click

from pbem.cli.arguments import PATH, game_argument
from pbem.cli.output import say, say_styled, write_file
from pbem.cli.peeking import look_as, peek_options
from pbem.cli.sources import chronicle_at, reader_option, source_argument, sources_argument, view_of_a_reader
from pbem.engine.scene import Scene
from pbem.judge.game import Game
from pbem.reports.frames import Frame, Wish, frame


def ending_of(output: Path, *allowed: str) -> str:
    """Insisting on it also keeps a slip of the hand from overwriting a game's own files."""
    if output.suffix.lower() not in allowed:
        raise click.UsageError(f"The name {output.name} must end in {' or '.join(allowed)}.")
    return output.suffix.lower()


def show_map(scene: Scene, shown: Frame, output: Path | None) -> None:
    """In the terminal, or as a .png or .svg file."""
    if output is None:
        from pbem.reports.terminal import terminal_map

        rows = terminal_map(scene, shown, shutil.get_terminal_size().columns)
        say_styled([(span.text, span.style) for span in row] for row in rows)
        return
    from pbem.reports.drawing import page, png, svg

    drawing = page.draw(scene, shown)
    write_file(output, png.as_png(drawing) if output.suffix.lower() == ".png" else svg.as_svg(drawing).encode())
    say(f"Wrote {output}.")


@click.command("map")
@source_argument
@reader_option
@click.option("--step", type=int, metavar="N", help="By default, the last.")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="A .png or .svg file; by default, the terminal.")
@click.option("--around", metavar="NAME", help="Crop to a hex, place, unit or formation.")
@click.option("--action", is_flag=True, help="Crop to the step's fighting, or else to the troops.")
@click.option("--radius", type=click.IntRange(min=0), metavar="N", help="How many hexes or roads a crop adds.")
@click.option("--reach", metavar="UNIT", help="Shade the empty places that a unit can move to.")
@peek_options
def map(
    source: Path,
    reader: str | None,
    step: int | None,
    output: Path | None,
    around: str | None,
    action: bool,
    radius: int | None,
    reach: str | None,
) -> None:
    """Draw the map as a commander knows it. --as umpire shows everything."""
    if around is not None and action:
        raise click.UsageError("Crop with --around or with --action, not both.")
    if radius is not None and around is None and not action:
        raise click.UsageError("--radius goes with --around or --action.")
    if output:
        ending_of(output, ".png", ".svg")
    with chronicle_at([source], reader) as chronicle:
        rules, view = chronicle.rules, view_of_a_reader(chronicle, reader, step)
        scene = rules.scene(view)
        show_map(scene, frame(rules, view, scene, Wish(around, action, radius, reach)), output)


@click.command()
@sources_argument
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE.html", help="The page to write.")
@click.option("--as", "reader", metavar="COMMANDER", help="Whose eyes to use; umpire shows everything.")
@peek_options
def replay(sources: tuple[Path, ...], output: Path, reader: str | None) -> None:
    """Write the game as one page that steps through map and log, move by move.

    While the game runs, the page holds only what the commander knows, or without --as, what all know. Once it
    is over, the page shows it as each commander saw it and as it really stood. It needs no network.
    """
    from pbem.judge.replays import replay_html

    ending_of(output, ".html", ".htm")
    with chronicle_at(sources, reader) as chronicle:
        write_file(output, replay_html(chronicle, reader).encode())
    say(f"Wrote {output}. Open it in a browser.")


@click.command()
@game_argument
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE.zip", help="The archive to write.")
@click.option("--as", "reader", metavar="COMMANDER", help="Whose share of a running game; umpire takes all.")
@peek_options
def archive(folder: Path, output: Path, reader: str | None) -> None:
    """Write a zip of the game that anyone can verify.

    While the game runs it holds one commander's share. Once it is over it holds everything, with the dice keys.
    It never holds the private keys, so it is no backup of a running game.
    """
    from pbem.judge.proof.archives import archive_bytes, share_of

    ending_of(output, ".zip")
    game = look_as(Game(folder), reader)
    write_file(output, archive_bytes(game, reader))
    owner = share_of(game, reader)
    say(f"Wrote {output}: steps 0 to {game.number}, " + (f"the share of {owner}." if owner else "the whole game."))
    if not (owner or game.last.state.outcome):
        say("It holds every commander's secrets and order keys. Show it to no player while the game runs.")
