"""The order form."""

from collections.abc import Iterable

from pbem.engine.narrator import Narrator
from pbem.engine.reader import keyword
from pbem.engine.views import AnyView
from pbem.notation.text import printable, unaccented
from pbem.reports.layout import wrapped

_OWN_WORDS = ("dispatch", "protest")


def header(view: AnyView, with_key: bool = True) -> str:
    seal = view.seal
    line = f"orders {seal.game} {view.reader.name} step {seal.step + 1}"
    return f"{line} key {seal.key}" if with_key else line


def block(view: AnyView, lines: Iterable[str]) -> list[str]:
    """A block of these lines. Only a player's own words keep their accents, which PowerShell would garble."""
    return [line if keyword(line) in _OWN_WORDS else unaccented(line) for line in (header(view), *lines, "end")]


def form(view: AnyView, narrator: Narrator) -> list[str]:
    """The order form: comments, so that an untouched one is no submission, and any lines that have not run."""
    lines: list[str] = []
    if view.reader.name in view.awaited:
        notes = narrator.form_notes()
        width = max((len(name) for name, _ in notes), default=0)
        for name, note in notes:
            lines += wrapped(note, f"# {name:{width}}  ", f"# {'':{width}}    ")
    else:
        lines.append("# Not your move: only standing orders and dispatches count now.")
    if view.carried:
        lines += ["# These lines have not run. They count only if you send them again.", *map(printable, view.carried)]
    return block(view, lines)
