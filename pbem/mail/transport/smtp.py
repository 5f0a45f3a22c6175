"""Sending the outbox by SMTP. A message leaves the queue only once the server has taken it."""

import re
import smtplib
from base64 import b64encode
from contextlib import suppress
from email.utils import formatdate

from pbem import clock
from pbem.desk.office import Office
from pbem.engine.seats import UMPIRE
from pbem.errors import PbemError
from pbem.judge.settings.reader import Account, Server
from pbem.mail.transport import logins
from pbem.mail.transport.outbox import UNSENT_HEADER, Queued

_LOGGED_IN = 235
_MOST_DROPS = 3


class Carrier:
    """One account's connection, made when it is first needed. Once it has `failed`, it waits for the next pass."""

    def __init__(self, account: Account) -> None:
        self._account, self.server = account, Server.named(account.smtp, "smtp")
        self._smtp: smtplib.SMTP | None = None
        self._drops = 0
        self.failed = False

    def connect(self) -> smtplib.SMTP:
        with suppress(OSError):  # it may have timed out while a step was made
            if self._smtp and self._smtp.noop()[0] == 250:
                return self._smtp
        self.close()
        self.failed = True
        server, context = self.server, logins.tls(self._account)
        # Left to itself, smtplib tells the server this machine's name, and waits for the DNS to learn it.
        place = (server.host, server.port, "[127.0.0.1]")
        with logins.explained(server):
            if server.security == "tls":
                self._smtp = smtplib.SMTP_SSL(*place, timeout=logins.TIMEOUT, context=context)
            else:
                self._smtp = smtplib.SMTP(*place, timeout=logins.TIMEOUT)
            if server.security == "starttls":
                self._smtp.starttls(context=context)
            self._smtp.ehlo_or_helo_if_needed()
            if self._smtp.has_extn("auth"):
                self._log_in(self._smtp)
        self.failed = False
        return self._smtp

    def _log_in(self, smtp: smtplib.SMTP) -> None:
        account, secret = self._account, logins.password(self._account)
        mechanism, response = logins.sasl(account, secret)
        try:
            if account.oauth or "PLAIN" in smtp.esmtp_features["auth"].upper().split():
                code, answer = smtp.docmd("AUTH", f"{mechanism} {b64encode(response).decode()}")
                if code == 334:  # XOAUTH2 tells of a failure in a challenge, and wants an empty answer
                    code, answer = smtp.docmd("")
            else:
                code, answer = smtp.login(account.user, secret)
        except smtplib.SMTPAuthenticationError as error:
            raise logins.refused_login(account, self.server, error.smtp_error) from None
        if code != _LOGGED_IN:
            raise logins.refused_login(account, self.server, answer)

    def carry(self, to: str, data: bytes) -> str:
        """Why the server refused this message; empty if it took it."""
        smtp = self.connect()
        try:
            smtp.sendmail(self._account.address, [to], data)
        except smtplib.SMTPRecipientsRefused as error:
            return " ".join(map(logins.said, error.recipients[to]))
        except smtplib.SMTPResponseException as error:
            return f"{error.smtp_code} {logins.said(error.smtp_error)}"
        except OSError as error:  # the message itself may be the cause, so the next gets a new connection
            self._drops += 1
            self.failed = self._drops >= _MOST_DROPS
            smtp.close()
            return f"the connection to {self.server} broke: {error}"
        return ""

    def close(self) -> None:
        if self._smtp:
            with suppress(OSError):
                self._smtp.quit()
            self._smtp.close()
        self._smtp = None


def _as_sent(message: Queued, address: str) -> bytes:
    head, _, body = re.sub(rb"\r?\n", b"\r\n", message.data).partition(b"\r\n\r\n")
    kept = [line for line in head.split(b"\r\n") if not re.match(rf"(From|Date|{UNSENT_HEADER}):".encode(), line)]
    fresh = [f"From: {address}".encode(), f"Date: {formatdate(clock.now(), usegmt=True)}".encode()]
    return b"\r\n".join([*fresh, *kept, b"", body])


def send(office: Office, carrier: Carrier) -> None:
    """Needs the lock. A crash just as the server takes a message sends it twice, under one Message-ID."""
    account, outbox, refusals = office.settings.account, office.outbox, []
    registered = {name: office.address(name) for name in office.players}
    registered[UMPIRE.name] = account.umpire or account.address
    for message in outbox.queued():
        name, to = message.path.name, registered.get(message.seat)
        if not to or to != message.header("To"):
            refusals.append(f"{name} is not addressed to a player of this game. Delete it.")
        elif outbox.was_sent(message):
            outbox.withdraw(name)
        elif carrier.failed:
            refusals.append(f"{name}: {carrier.server} has failed.")
        elif refusal := carrier.carry(to, _as_sent(message, account.address)):
            refusals.append(f"{name}, for {to}: {refusal}")
        else:
            outbox.file_as_sent(message.path)
            office.news.append(f"Sent {name} to {to}.")
    if refusals:
        raise PbemError(f"Some mail stays queued in {outbox.folder}:", refusals)
