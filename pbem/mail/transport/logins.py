"""What fetching and sending share: the password, TLS, and saying why a server could not be used."""

import os
import socket
import ssl
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from pbem.errors import PbemError
from pbem.judge.settings.reader import Account, Server
from pbem.notation.text import text_in

TIMEOUT = 60


class AccountOnTrial(Account, frozen=True):
    """With a password that has just been typed, and is not kept until it has been tried."""

    password: str = ""


def _entry(account: Account) -> tuple[str, str]:
    """It names the servers, so that a game.toml from elsewhere cannot have the password sent to others."""
    return f"pbem {account.imap} {account.smtp}", account.user


def _stored_password(account: Account) -> str:
    import keyring
    from keyring.errors import KeyringError

    try:
        return keyring.get_password(*_entry(account)) or ""
    except KeyringError:
        return ""


def store_password(account: AccountOnTrial) -> str:
    """Keep it in the system's store. Returns the store's name, or nothing if there is none that will take it."""
    import keyring
    from keyring.errors import KeyringError

    try:
        keyring.set_password(*_entry(account), account.password)
    except KeyringError:
        return ""
    return str(keyring.get_keyring().name)


def password(account: Account) -> str:
    """The account's password, or under `oauth` its token. It is never stored or printed."""
    if isinstance(account, AccountOnTrial):
        return account.password
    if not account.password_command:
        if secret := os.environ.get(account.password_env, "") or _stored_password(account):
            return secret
        raise PbemError(
            f"There is no password for {account.user}: the environment variable {account.password_env} is not set.",
            [
                'Run "pbem login", or set it, or give a password_command under [mail].',
                "cron sees neither your shell's variables nor, as a rule, the system's store of passwords.",
            ],
        )
    try:
        done = subprocess.run(
            account.password_command, shell=True, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT
        )
    except subprocess.TimeoutExpired:
        raise PbemError(f"mail.password_command gave no answer in {TIMEOUT} seconds. It must ask nothing.") from None
    lines = (text_in(done.stdout) or "").splitlines()
    if done.returncode or not (lines and lines[0]):
        what = f"failed with status {done.returncode}" if done.returncode else "printed nothing"
        raise PbemError(f"mail.password_command {what}.", done.stderr.decode(errors="replace").splitlines()[-3:])
    return lines[0]


def tls(account: Account) -> ssl.SSLContext:
    """A context that checks the host's name, and its certificate: against `ca_file`, or else as the system would."""
    if not account.ca_file:
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context.load_verify_locations(account.ca_file)
    except OSError as error:
        raise PbemError(f"mail.ca_file: {account.ca_file} cannot be used: {error.strerror}.") from None
    return context


def said(answer: object) -> str:
    return (answer.decode(errors="replace") if isinstance(answer, bytes) else str(answer))[:300]


def refused_login(account: Account, server: Server, answer: object) -> PbemError:
    advice = [
        "The token may have expired, or lack the right to use IMAP and SMTP."
        if account.oauth
        else "Check the password. Most providers want an app password here, not the one for their web site.",
        f'Check mail.user, which is now "{account.user}".',
    ]
    if not account.oauth:
        advice.append("Outlook.com and Microsoft 365 take only a token, which is not practical. Use another provider.")
    return PbemError(f"{server} refused the login: {said(answer)}", advice)


def _advice(error: Exception, server: Server) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return "Its certificate is not trusted. Check the host's name; for a server of your own, set ca_file."
    if isinstance(error, ssl.SSLError):
        return f"If this port begins without TLS, write starttls://{server}."
    if isinstance(error, socket.gaierror):
        return "The host's name is not known. Check its spelling, and that this machine is online."
    if isinstance(error, ConnectionRefusedError):
        return "Nothing listens there. Check the port."
    if isinstance(error, TimeoutError):
        return "It did not answer in time. Check the port, and any firewall."
    return "Nothing is lost: the next pass tries again."


@contextmanager
def explained(server: Server, failure: type[Exception] = OSError) -> Iterator[None]:
    """Turn the failures of a connection into a message."""
    try:
        yield
    except (OSError, UnicodeError, failure) as error:
        raise PbemError(f"{server} could not be used: {said(error)}", [_advice(error, server)]) from None
