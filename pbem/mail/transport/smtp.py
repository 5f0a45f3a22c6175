"""Handing messages to an SMTP server."""

import re
import smtplib
from base64 import b64encode
from contextlib import suppress
from email.utils import formatdate

from msgspec import Struct

from pbem import clock
from pbem.judge.settings.reader import Account, Server
from pbem.mail.transport import logins
from pbem.mail.transport.outbox import UNSENT_HEADER, Queued

_LOGGED_IN, _GO_ON = 235, 334
_MOST_DROPS = 3
_LONGEST_COMMAND = 512


class Refused(Struct, frozen=True):
    reason: str
    for_good: bool = False
    may_be_taken: bool = False
    """The connection broke, perhaps after the server had taken the message."""


def _refused(code: int, answer: bytes | str) -> Refused:
    """A server's refusal. 5xx is final (RFC 5321), but for 530, which only asks for a login (RFC 4954)."""
    return Refused(f"{code} {logins.said(answer)}", for_good=code >= 500 and code != 530)


def _authenticate(smtp: smtplib.SMTP, mechanism: str, response: str) -> tuple[int, bytes]:
    """Log in, and return the answer. A long response follows the 334: a line may not pass 512 octets (RFC 4954)."""
    encoded = b64encode(response.encode()).decode()
    fits = len(f"AUTH {mechanism} {encoded}\r\n") <= _LONGEST_COMMAND
    code, answer = smtp.docmd("AUTH", f"{mechanism} {encoded}" if fits else mechanism)
    if code == _GO_ON and not fits:
        code, answer = smtp.docmd(encoded)
    if code == _GO_ON:  # XOAUTH2 tells of a failure in a challenge, and wants an empty answer
        code, answer = smtp.docmd("")
    return code, answer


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
        if account.oauth:
            code, answer = _authenticate(smtp, "XOAUTH2", f"user={account.user}\1auth=Bearer {secret}\1\1")
        elif not f"{account.user}{secret}".isascii():  # which smtplib's own login cannot send
            code, answer = _authenticate(smtp, "PLAIN", f"\0{account.user}\0{secret}")
        else:
            try:
                code, answer = smtp.login(account.user, secret, initial_response_ok=False)
            except smtplib.SMTPAuthenticationError as error:
                raise logins.refused_login(account, self.server, error.smtp_error) from None
        if code != _LOGGED_IN:
            raise logins.refused_login(account, self.server, answer)

    def carry(self, message: Queued) -> Refused | None:
        """Send a message. Returns why it was refused; None if the server has taken it."""
        smtp, to = self.connect(), message.header("To")
        try:
            smtp.sendmail(self._account.address, [to], _as_sent(message, self._account.address))
        except smtplib.SMTPSenderRefused as error:  # the fault is the account's, and no message's
            self.failed = True
            answer = f"{error.smtp_code} {logins.said(error.smtp_error)}"
            return Refused(f"{self.server} takes no mail from {self._account.address}: {answer}")
        except smtplib.SMTPRecipientsRefused as error:
            return _refused(*error.recipients[to])
        except smtplib.SMTPResponseException as error:
            return _refused(error.smtp_code, error.smtp_error)
        except OSError as error:  # the message itself may be the cause, so the next gets a new connection
            self._drops += 1
            self.failed = self._drops >= _MOST_DROPS
            smtp.close()
            return Refused(f"the connection to {self.server} broke: {error}", may_be_taken=True)
        return None

    def close(self) -> None:
        if self._smtp:
            with suppress(OSError):
                self._smtp.quit()
            self._smtp.close()
        self._smtp = None


def _as_sent(message: Queued, address: str) -> bytes:
    head, _, body = re.sub(rb"\r?\n", b"\r\n", message.data).partition(b"\r\n\r\n")
    kept = [
        line for line in head.split(b"\r\n") if not re.match(rf"(From|Reply-To|Date|{UNSENT_HEADER}):".encode(), line)
    ]
    fresh = [
        f"From: {address}".encode(),
        f"Reply-To: {address}".encode(),
        f"Date: {formatdate(clock.now(), usegmt=True)}".encode(),
    ]
    return b"\r\n".join([*fresh, *kept, b"", body])
