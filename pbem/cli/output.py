"""Printing: coloured on a terminal, plain in a pipe. Nothing printed is ever read as markup."""

import errno
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from pbem import limits
from pbem.errors import PbemError
from pbem.notation.text import printable

_END = 500
_STYLES = {
    r"(?m)^.+\n-+$": "bold",
    r"\[[a-z][\w.-]*\]": "cyan",
    r"(?m)^#.*$": "dim",
    r"(?m)^ +(Refused|Malformed|Ambiguous|Unknown name)\b|^FAIL\b": "bold red",
    r"(?m)^PASS\b|^Verified\b": "bold green",
}


def use_utf8() -> None:
    """Redirected output is UTF-8 on every system, and no name can make printing fail."""
    if sys.stdout is None or sys.stderr is None:  # as under pythonw.exe
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def emit(text: str, end: str = "\n", err: bool = False) -> None:
    """Print text as it is. If its reader has gone, as `head` does, the command goes on to its end in silence."""
    try:
        click.echo(text + end, nl=False, err=err)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())


def _harmless(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else printable(c) for c in text)


def say(text: str) -> None:
    text = _harmless(text.removesuffix("\n"))
    if not sys.stdout.isatty():
        emit(text)
        return
    from rich.console import Console
    from rich.text import Text

    styled = Text(text)
    for pattern, style in _STYLES.items():
        for match in re.finditer(pattern, text):
            styled.stylize(style, *match.span())
    Console(soft_wrap=True).print(styled)


def say_styled(rows: Iterable[Iterable[tuple[str, str]]]) -> None:
    """Lines made of pieces of text, each with the name of its style."""
    lines = [[(_harmless(text), style) for text, style in row] for row in rows]
    if not sys.stdout.isatty():
        emit("\n".join("".join(text for text, _ in line).rstrip() for line in lines))
        return
    from rich.console import Console
    from rich.text import Text

    Console(soft_wrap=True).print(Text("\n").join(Text.assemble(*line) for line in lines))


def write_file(path: Path, data: bytes) -> None:
    """An older file of that name stays whole until the new one is."""
    temporary = path.with_name(f".{os.getpid()}.partial")
    try:
        try:
            temporary.write_bytes(data)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise PbemError(f"{path} cannot be written: {error.strerror}.") from None


def say_or_write(text: str, path: Path | None, is_prose: bool = True) -> None:
    """With a path, no shell gets the chance to change the encoding. What is not prose is printed as it is."""
    if path is None or str(path) == "-":
        if is_prose:
            say(text)
        else:
            emit(text, end="")
        return
    is_in_a_game = any(
        (folder / "steps").is_dir() and (folder / "allowed_signers").is_file() for folder in path.resolve().parents
    )
    if is_in_a_game and path.exists():
        raise PbemError(f"{path} is inside a game folder, where nothing is overwritten. Give another name.")
    write_file(path, text.encode())
    say(f"Wrote {path}.")


def _short(text: str) -> str:
    """A message may quote what it refuses. Its place comes first and its cause last, so the middle goes."""
    return printable(text if len(text) <= 2 * _END else f"{text[:_END]} ... {text[-_END:]}")


def complain(message: str, details: Iterable[str] = ()) -> None:
    details = list(details)
    lines = [f"  {_short(detail)}" for detail in details[: limits.ERRORS_LISTED]]
    if len(details) > len(lines):
        lines.append(f"  ... and {len(details) - len(lines)} more.")
    emit("\n".join([click.style(_short(message), fg="red"), *lines]), err=True)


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
