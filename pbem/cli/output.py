"""Printing: coloured on a terminal, plain in a pipe. Nothing printed is ever read as markup."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from pbem.notation.text import printable

_MOST_DETAILS = 100
_STYLES = {
    r"(?m)^.+\n-+$": "bold",
    r"\[[a-z][\w.-]*\]": "cyan",
    r"(?m)^#.*$": "dim",
    r"(?m)^ +(Refused|Malformed|Ambiguous|Unknown name)\b|^FAIL\b": "bold red",
    r"(?m)^PASS\b|^Verified\b": "bold green",
}


def use_utf8() -> None:
    """Redirected output is UTF-8 on every system, and no name can make printing fail."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def _harmless(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else printable(c) for c in text)


def say(text: str) -> None:
    text = _harmless(text.removesuffix("\n"))
    if not sys.stdout.isatty():
        click.echo(text)
        return
    from rich.console import Console
    from rich.text import Text

    styled = Text(text)
    for pattern, style in _STYLES.items():
        for match in re.finditer(pattern, text):
            styled.stylize(style, *match.span())
    Console(soft_wrap=True).print(styled)


def complain(message: str, details: Iterable[str] = ()) -> None:
    lines = [f"  {printable(detail)}" for detail in details]
    if len(lines) > _MOST_DETAILS:
        lines[_MOST_DETAILS:] = [f"  ... and {len(lines) - _MOST_DETAILS} more."]
    click.echo("\n".join([click.style(printable(message), fg="red"), *lines]), err=True)


@contextmanager
def progress(what: str, total: int | None) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, which vanishes when the work is done. Call the result after each piece."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn(what, markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(what, total=total)
        yield lambda: bar.advance(task)
