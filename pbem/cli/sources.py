"""What a command that only reads is given: a game folder, an archive, or a player's own views."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from pbem.cli.arguments import PATH, matching
from pbem.cli.output import progress
from pbem.cli.peeking import look_as, look_into
from pbem.engine.seats import UMPIRE, seat_named
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.chronicles import ArchiveChronicle, Chronicle, FolderChronicle, ViewsChronicle
from pbem.judge.files import is_archive, is_mail_name
from pbem.judge.game import Game
from pbem.judge.view_files import blaming, view_bytes
from pbem.ledger.records import VIEW
from pbem.reports.confidences import without_confidences

source_argument = click.argument("source", metavar="GAME-ARCHIVE-OR-VIEW", type=PATH)
sources_argument = click.argument(
    "sources", metavar="GAME-ARCHIVE-OR-VIEW...", nargs=-1, required=True, type=PATH, callback=matching
)
reader_option = click.option("--as", "reader", metavar="COMMANDER", help="Whose eyes to use. A view needs none.")


def _view_files(paths: Sequence[Path]) -> dict[str, bytes]:
    """A saved report counts as the view that is attached to it."""
    advice = "Name a game folder, an archive, or your own views or saved reports."
    files = {str(path): view_bytes(path, advice) for path in paths if not is_mail_name(path.name)}
    if messages := [path for path in paths if is_mail_name(path.name)]:
        from pbem.mail.evidence.saved import read_saved

        files |= {str(each.path): each.files[VIEW] for each in read_saved(messages) if VIEW in each.files}
    if not files:
        raise PbemError(f"{paths[0]} is no report with a {VIEW} attached.")
    return files


@contextmanager
def chronicle_at(paths: Sequence[Path], reader: str | None) -> Iterator[Chronicle]:
    """For a command that has `peek_options`, and will read it as `reader`."""
    whole = [path for path in paths if is_archive(path) or not (path.is_file() or is_mail_name(path.name))]
    if whole and paths[1:]:
        raise click.UsageError(f"Name one game or archive, or else several views; and not {whole[0]} with more.")
    if not whole:
        chronicle = ViewsChronicle(_view_files(paths))
        look_into(paths, chronicle.owner)
        with blaming(paths[0] if len(paths) == 1 else "One of the views"):
            yield chronicle
    elif is_archive(whole[0]):
        from pbem.judge.proof.archives import open_archive

        with open_archive(whole[0]) as archive:
            yield ArchiveChronicle(archive)
    else:
        yield FolderChronicle(look_as(Game(whole[0]), reader))


def views_to_tell(chronicle: Chronicle, reader: str | None, steps: Sequence[int] = ()) -> list[AnyView]:
    """A reader's views of these steps, or of all. Once a game is over, a spectator is told all but confidences."""
    is_opened = reader is None and not chronicle.owner and chronicle.view(None).outcome is not None
    numbers, views = sorted(set(steps)) or chronicle.steps, []
    with progress("Reading", len(numbers)) as advance:
        for number in numbers:
            view = chronicle.view(UMPIRE.name if is_opened else reader, number)
            views.append(without_confidences(view) if is_opened else view)
            advance()
    return views


def view_of_a_reader(chronicle: Chronicle, reader: str | None, step: int | None = None) -> AnyView:
    """For a command that shows nothing to a mere spectator."""
    if reader is None and not chronicle.owner:
        raise click.UsageError("Missing option '--as'.")
    return chronicle.view(reader, step)


def view_of_a_commander(chronicle: Chronicle, reader: str | None) -> AnyView:
    """The latest, for a command that is about his next orders."""
    view = view_of_a_reader(chronicle, reader)
    seat_named(view.seats, view.reader.name, view.seal.game)
    return view
