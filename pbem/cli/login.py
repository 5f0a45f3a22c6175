"""The login command."""

import sys
from collections.abc import Callable
from pathlib import Path

import click
from msgspec import convert
from msgspec.structs import asdict

from pbem.cli.arguments import game_argument
from pbem.cli.output import say
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.settings.reader import Account, Server, address_in, read_settings
from pbem.judge.settings.writer import change_settings
from pbem.mail.transport.providers import provider_of
from pbem.system import quoted


def _ask(question: str, known: str, check: Callable[[str], object]) -> str:
    """Until the answer is sound."""
    while True:
        answer = str(click.prompt(question, default=known or None)).strip()
        try:
            check(answer)
        except PbemError as error:
            say(error.message)
        else:
            return answer


def _password() -> str:
    """A hidden prompt reads the console itself, and would pass over a script's input."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True))
    if not (line := sys.stdin.readline().rstrip("\r\n")):
        raise PbemError("No password was given.")
    return line


def _servers(old: Account, address: str) -> dict[str, str]:
    """The settings that the address implies, or that the umpire gives."""
    is_same = address.lower() == old.address.lower()
    if is_same and old.smtp and (old.imap or old.maildir):
        return {}
    if provider := provider_of(address):
        say(f"That is {provider.name}: {provider.imap} and {provider.smtp}.\n{provider.password}")
        return {"imap": provider.imap, "smtp": provider.smtp, "user": address}
    say("pbem does not know that provider. Its help pages name its servers, as HOST or HOST:PORT.")
    imap = _ask("IMAP server", old.imap, lambda text: Server.named(text, "imap"))
    smtp = _ask("SMTP server", old.smtp, lambda text: Server.named(text, "smtp"))
    return {"imap": imap, "smtp": smtp, "user": _ask("Login name", address, str)}


@click.command()
@game_argument
def login(folder: Path) -> None:
    """Give a game a mail account, and keep its password.

    It asks for the judge's address, fills in a known provider's servers, and tries the account by mailing itself.
    Only then are the servers written to game.toml, and the password put in the system's store.
    """
    from pbem.desk.self_test import mail_oneself
    from pbem.mail.transport.logins import AccountOnTrial, store_password

    game = Game(folder)
    old = read_settings(folder).account
    address = _ask("The judge's mail address, which players write to", old.address, address_in)
    changes = {"address": address, **_servers(old, address)}
    if old.maildir and "imap" in changes:
        raise PbemError("game.toml names a maildir, which cannot go with imap. Take it out, or give smtp beside it.")
    password = _password()
    account = convert({**asdict(old), **changes, "password": password}, AccountOnTrial)
    say(f"Mailing {address}, and waiting for that to come ...")
    say(f"It has come, to {mail_oneself(account)}. The account works.")
    with game.locked():
        if changes != {"address": old.address}:
            change_settings(folder, "mail", changes)
    if old.password_command:
        say("The password is not kept, since game.toml has a password_command for it.")
    elif store := store_password(account):
        say(f"The password is kept in the system's store ({store}).")
    else:
        say(
            "This system has no store for passwords that pbem can use, so it is not kept. Put it in the environment "
            f"variable {old.password_env}, or under [mail] in game.toml give a password_command that prints it."
        )
    say(f"Next: pbem mail {quoted(folder)}")
