"""A view.json that a player names for his own use. Nobody has vouched for it, since its signature is not read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pbem import limits
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.judge.steps import read_view
from pbem.notation.text import text_in


def view_bytes(path: Path, advice: str) -> bytes:
    """`advice` says what the command takes."""
    data = (text_in(read_file(path, limits.VIEW_BYTES)) or "").encode()  # a shell may have saved it again
    if not data.lstrip().startswith(b"{"):
        raise PbemError(f"{path} is no view.json. {advice}")
    return data


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Well-typed nonsense in a view can fail anywhere in the rules."""
    try:
        yield
    except (PbemError, OSError):
        raise
    except Exception as error:
        raise PbemError(
            f"{source} holds what the rules cannot work with ({type(error).__name__}: {error}).",
            ['"pbem verify" tells whether it is the view that was sent. If it is, report this as a fault in pbem.'],
        ) from error


@contextmanager
def open_view(path: Path) -> Iterator[tuple[AnyRules, AnyView]]:
    opened = read_view(view_bytes(path, "Name a game folder or a view first, and then the orders."), str(path))
    with blaming(path):
        yield opened
