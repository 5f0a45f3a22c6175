"""A view.json that a player names for his own check. Nobody has vouched for it, since its signature is not read."""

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


@contextmanager
def open_view(path: Path) -> Iterator[tuple[AnyRules, AnyView]]:
    data = (text_in(read_file(path, limits.VIEW_BYTES)) or "").encode()  # a shell may have saved it again
    if not data.lstrip().startswith(b"{"):
        raise PbemError(f"{path} is no view.json. Name a game folder or a view first, and then the orders.")
    opened = read_view(data, str(path))
    try:
        yield opened
    except (PbemError, OSError):
        raise
    except Exception as error:  # well-typed nonsense can fail anywhere in the rules
        raise PbemError(
            f"{path} holds what the rules cannot work with ({type(error).__name__}: {error}).",
            ['"pbem verify" tells whether it is the view that was sent. If it is, report this as a fault in pbem.'],
        ) from error
