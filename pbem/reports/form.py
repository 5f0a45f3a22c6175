"""The order form."""

from collections.abc import Iterable

from pbem.engine.narrator import Narrator
from pbem.engine.views import AnyView
from pbem.notation.text import printable
from pbem.reports.layout import wrapped


def header(view: AnyView, with_key: bool = True) -> str:
    seal = view.seal
    return f"orders {seal.game} {view.reader.name} step {seal.step + 1}" + f" key {seal.key}" * with_key


def block(view: AnyView, lines: Iterable[str]) -> list[str]:
    return [header(view), *lines, "end"]


def form(view: AnyView, narrator: Narrator) -> list[str]:
    """Comments only, so that an untouched form is no submission; but unrun lines come back filled in."""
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
