"""The `pbem` command."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from pbem import __version__
from pbem.cli.output import complain, emit, use_utf8
from pbem.errors import PbemError
from pbem.system import collect_seldom

_CHAPTERS = {
    "Getting started": {
        "demo": "start",
        "scenarios": "start",
        "scenario": "scenarios",
        "balance": "balance",
        "rules": "start",
        "new": "start",
    },
    "Writing orders": {"form": "orders", "draft": "orders", "moves": "orders", "check": "orders", "pad": "pad"},
    "Running a game": {
        "status": "turns",
        "submit": "turns",
        "adjudicate": "turns",
        "autoplay": "turns",
        "mail": "mail",
        "login": "login",
    },
    "Reading a game": {"report": "reports", "map": "pages", "log": "reports", "replay": "pages", "summary": "summary"},
    "Between steps": {"announce": "rulings", "extend": "rulings", "suspend": "rulings", "resume": "rulings"},
    "Stepping in": {
        "amend": "interventions",
        "rewind": "interventions",
        "replace": "interventions",
        "upgrade": "interventions",
        "end": "interventions",
    },
    "Proof": {"dice": "reports", "archive": "pages", "verify": "proof", "case": "cases"},
}
_SETTINGS: dict[str, Any] = {"help_option_names": ["-h", "--help"], "max_content_width": 80}
_MODULES = {command: module for chapter in _CHAPTERS.values() for command, module in chapter.items()}


def _print_help_safely(command: click.Command) -> None:
    """Click prints a command's help itself, and would fail on a closed pipe."""

    def show(context: click.Context, parameter: click.Parameter, is_asked: bool) -> None:
        if is_asked and not context.resilient_parsing:
            emit(context.get_help())
            context.exit()

    if option := command.get_help_option(click.Context(command, **_SETTINGS)):
        option.callback = show
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        _print_help_safely(each)


class _Commands(click.Group):
    """Imports a command only when it is asked for, and turns every failure into a message."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Start-up is most of a command's time, and what it makes is no garbage: collect seldom, and not at exit.
        collect_seldom()
        atexit.register(gc.freeze)
        _print_help_safely(self)
        return super().main(*args, **{"windows_expand_args": False, **kwargs})

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"pbem.cli.{_MODULES[cmd_name]}"), cmd_name)
        _print_help_safely(command)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _CHAPTERS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(title):
                formatter.write_dl([(f"{n:10}", c.get_short_help_str(64)) for n, c in commands.items() if c])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except PbemError as error:
            complain(error.message, error.details)
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            complain(f"{where}{error.strerror or error}. No file is left half written; mend that and try again.")
        except Exception as error:
            if os.environ.get("PBEM_DEBUG"):
                raise
            complain(
                f"pbem has met a fault of its own: {type(error).__name__}: {error}",
                ["No file is left half written. Run it again with PBEM_DEBUG=1 set, and report what it prints."],
            )
        sys.exit(1)


@click.group(cls=_Commands, context_settings=_SETTINGS)
@click.version_option(__version__, prog_name="pbem")
def main() -> None:
    """A play-by-email judge for Napoleonic board wargames.

    Begin with "pbem demo". GAME is always a game's folder, and "pbem COMMAND --help" tells more.

    Exit status: 0 done; 1 refused, not ready or failed verification; 2 wrong usage.
    """
    use_utf8()
