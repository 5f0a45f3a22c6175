"""Arguments that several commands have in common."""

import glob
import os
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

import click

from pbem import system
from pbem.errors import PbemError
from pbem.notation.durations import seconds


class _Path(click.Path):
    """Windows' shells expand nothing. Click would do so in every argument, and so in a reason too."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(expanded(value) if isinstance(value, str) else value, param, ctx)


def expanded(path: str) -> str:
    """On Windows, with ~ and variables filled in."""
    return os.path.expandvars(os.path.expanduser(path)) if system.is_windows() else path  # noqa: PTH111


def matching(context: click.Context, parameter: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """The callback of an argument of several paths: on Windows, it expands wildcards."""
    if not system.is_windows():
        return paths
    found = ([] if path.exists() else sorted(glob.glob(str(path), recursive=True)) for path in paths)  # noqa: PTH207
    return tuple(each for path, names in zip(paths, found, strict=True) for each in [*map(Path, names)] or [path])


PATH = _Path(path_type=Path, readable=False, allow_dash=True)
game_argument = click.argument("folder", metavar="GAME", type=PATH)
games_argument = click.argument("folders", metavar="GAME...", nargs=-1, required=True, type=PATH, callback=matching)
output_option = click.option("-o", "--output", type=PATH, metavar="FILE", help="Write it to a file, in UTF-8.")
rules_version_option = click.option(
    "--rules-version", type=int, metavar="N", help="Use this version of the rules, rather than the newest."
)


def switch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--option` and `--no-option`, as its arguments `on` and `off`."""
    on = click.option("--option", "on", multiple=True, metavar="NAME", help="Turn an optional rule on.")
    off = click.option("--no-option", "off", multiple=True, metavar="NAME", help="Turn an optional rule off.")
    return on(off(command))


def switches(on: Collection[str], off: Collection[str]) -> dict[str, bool]:
    """By name, whether each optional rule that was mentioned is wanted."""
    if both := set(on) & set(off):
        raise click.UsageError(f"{min(both)} is turned both on and off.")
    return dict.fromkeys(on, True) | dict.fromkeys(off, False)


def length_of_time(context: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
    """An option's callback, which gives seconds."""
    try:
        return None if text is None else seconds(text)
    except PbemError as error:
        raise click.BadParameter(error.message) from None


def pairs(values: Iterable[str], what: str) -> dict[str, str]:
    """NAME=VALUE arguments."""
    found: dict[str, str] = {}
    for value in values:
        name, equals, rest = (part.strip() for part in value.partition("="))
        if not (name and equals):
            raise click.UsageError(f'"{value}" should be {what}.')
        if found.setdefault(name, rest) != rest:
            raise click.UsageError(f"{name} is given twice.")
    return found
