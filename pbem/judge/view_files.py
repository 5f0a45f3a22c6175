"""A view.json that a player names for his own check. Nobody has vouched for it, since its signature is not read."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pbem import limits
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.files import read_file
from pbem.judge.steps import read_view


@contextmanager
def open_view(path: Path) -> Iterator[tuple[AnyRules, AnyView]]:
    data = read_file(path, limits.VIEW_BYTES)
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # an editor or a shell has saved it again
    data = data.decode("utf-16", "replace").encode() if is_wide else data.removeprefix(codecs.BOM_UTF8)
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
