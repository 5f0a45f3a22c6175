"""Arguments that several commands have in common."""

from collections.abc import Iterable
from pathlib import Path

import click

from pbem.errors import PbemError
from pbem.notation.durations import seconds

PATH = click.Path(path_type=Path, readable=False, allow_dash=True)
game_argument = click.argument("folder", metavar="GAME", type=PATH)
games_argument = click.argument("folders", metavar="GAME...", nargs=-1, required=True, type=PATH)
output_option = click.option("-o", "--output", type=PATH, metavar="FILE", help="Write it to a file, in UTF-8.")
rules_version_option = click.option(
    "--rules-version", type=int, metavar="N", help="Use this version of the rules, rather than the newest."
)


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
