"""Telling a machine's message from a person's, and a failed delivery from a machine's other mail."""

import re
from email.message import Message
from enum import StrEnum

from msgspec import Struct

from pbem.mail.read.mime import header_of, payload_of
from pbem.mail.subjects import SEAT_HEADER
from pbem.notation.text import printable

_DAEMON = re.compile(r"(?i)\b(mailer-?daemon|post_?master)(@|\W*$)")
_AWAY = re.compile(
    r"(?i)\W*(auto(matic|mated)?[ -]?(reply|response)|auto:|out of (the )?office|r.ponse automatique"
    r"|automatische antwort|abwesenheit)"
)
_DELAY = re.compile(
    r"(?i)\bdelay|\bwarning\b|will (keep|retry|continue)|still (trying|being)|not yet been|need (not|to) resend"
)
_STATUS = re.compile(r"(?m)^.{0,200}?\b(5[0-9]{2}[ -]|5\.[0-9]\.[0-9]).*")
_RETURNED = re.compile(r"(?im)^\W{0,9}(received|return-path|from|message-id):")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w.-]{1,253}\b")
_READ = 100_000
"""The bytes of a bounce that are read. The cause and the returned headers come first."""


class Machine(StrEnum):
    JUDGE = "a message of the judge's own"
    BOUNCE = "a bounce"
    REPORT = "a mail server's notice"
    AUTOMATIC = "an automatic reply"
    RELAY = "list or automatic mail"
    """Aliases, groups and forwarding rules mark a person's mail so too."""


class Failure(Struct, frozen=True):
    """What a bounce says."""

    recipients: list[str]
    """The addresses that it names as failed, in small letters."""
    returned: str
    """Its text, with that of the returned message."""
    cause: str


def _has_null_sender(message: Message) -> bool:
    return bool(re.fullmatch(r"< ?>|<?mailer-daemon.*", header_of(message, "return-path").lower()))


def _is_from_a_server(message: Message) -> bool:
    is_report = message.get_content_type() == "multipart/report"
    return is_report or bool(_DAEMON.search(header_of(message, "from"))) or "x-failed-recipients" in message


def machine_of(message: Message, sender: str, subject: str) -> Machine | None:
    """The kind of machine that the headers show, if any. `failure_in` may yet find the message to be a bounce."""
    submitted, precedence = (header_of(message, name).lower() for name in ("auto-submitted", "precedence"))
    if SEAT_HEADER in message:
        return Machine.JUDGE
    if _is_from_a_server(message):
        return Machine.REPORT
    if (
        not re.match(r"no\b|auto-generated|auto-forwarded|$", submitted)
        or _has_null_sender(message)
        or any(name in message for name in ("x-autoreply", "x-autorespond"))
        or precedence in ("auto_reply", "junk")
        or _AWAY.match(subject)
    ):
        return Machine.AUTOMATIC
    if (
        submitted.startswith("auto-")
        or precedence in ("bulk", "list")
        or any(name in message for name in ("list-id", "list-post", "list-unsubscribe"))
        or re.match(r"(no|do-?not)[-_.]?reply", sender)
    ):
        return Machine.RELAY
    return None


def failure_in(message: Message, subject: str) -> Failure | None:
    """What a bounce says; None unless the message says that a delivery has failed for good (RFC 3464)."""
    parts = list(message.walk())
    pieces = []
    for part in parts:
        if part is not message:
            pieces += [f"{name}: {value}" for name, value in part.raw_items()]
        pieces.append(payload_of(part)[: _READ // len(parts)].decode("ascii", "replace"))
    text = "\n".join(pieces)[: 2 * _READ]
    status = _STATUS.search(text)
    cause = printable(status[0])[:200] if status else ""
    if reports := [part for part in parts if "action" in part and "final-recipient" in part]:
        failed = [part for part in reports if header_of(part, "action").lower().startswith("failed")]
        named = " ".join(header_of(part, f"{kind}-recipient") for part in failed for kind in ("final", "original"))
        return Failure(_ADDRESS.findall(named.lower()), text, cause) if failed else None
    notice = _RETURNED.split(text, maxsplit=1)[0]
    kind = str(message.get_param("report-type", "delivery-status")).lower()
    if failed_recipients := header_of(message, "x-failed-recipients"):
        return Failure(_ADDRESS.findall(failed_recipients.lower()), text, cause)
    if "delivery-status" not in kind or _AWAY.match(subject):
        return None
    if _DELAY.search(subject) or (_DELAY.search(notice) and not status):
        return None
    is_from_a_server, has_null_sender = _is_from_a_server(message), _has_null_sender(message)
    if status or notice != text:
        is_bounce = is_from_a_server or has_null_sender
    else:  # it gives no cause and returns nothing, and a postmaster writes of other things too
        is_bounce = is_from_a_server and (has_null_sender or "postmaster" not in header_of(message, "from").lower())
    return Failure(_ADDRESS.findall(notice.lower()), text, cause) if is_bounce else None
