"""A message for the outbox. Its headers are made from the game's own facts, never from a player's words."""

import html
import re
from binascii import b2a_qp
from collections.abc import Sequence
from email import policy
from email.message import EmailMessage
from email.utils import formatdate
from urllib.parse import quote

from msgspec import Struct

from pbem import clock
from pbem.engine.prose import Section
from pbem.mail.subjects import OPENING_LINE, SEAT_HEADER, closing_line
from pbem.mail.transport.outbox import UNSENT_HEADER
from pbem.notation.text import printable
from pbem.reports.html import in_mail, sections_html
from pbem.reports.layout import as_text

_BODY = re.compile(r"(.*?<body[^>]*>)(.*)(</body>.*)", re.S)
_POLICY = policy.SMTP.clone(cte_type="7bit")
_LONGEST_LINE = 998


class Outgoing(Struct):
    seat: str
    subject: str
    text: str
    html: str
    key: str = ""
    pictures: dict[str, bytes] = {}
    """PNG files by name. One that the HTML names by `in_mail` is shown there, and any other is attached."""
    attachments: dict[str, bytes] = {}
    answers: str | None = None
    """The Message-ID of the message that it answers; empty if that has none."""
    has_secrets: bool = True
    cover: Sequence[Section] = ()
    """What a cover note may show of it, if it is not to be answered with orders."""

    @classmethod
    def of(cls, seat: str, subject: str, sections: Sequence[Section], key: str = "") -> "Outgoing":
        return cls(seat, subject, as_text(sections), sections_html(sections[0].title, sections), key)

    def shows(self, picture: str) -> bool:
        return f'<img src="{in_mail(picture)}"' in self.html


class Envelope(Struct, frozen=True):
    sender: str
    to: str
    message_id: str
    thread: Sequence[str]
    """The Message-IDs that it follows."""


def body_of(page: str) -> str:
    match = _BODY.fullmatch(page)
    return match[2] if match else page


def framed(page: str, top: str = "", foot: str = "") -> str:
    """A page of HTML with more at either end of its body."""
    match = _BODY.fullmatch(page)
    return f"{match[1]}{top}{match[2]}{foot}{match[3]}" if match else top + page + foot


def _small_print(line: str) -> str:
    return f'\n<p style="margin:8px;font:12px sans-serif;color:#666">{html.escape(line)}</p>\n'


def _encoding_of(name: str, data: bytes) -> str:
    """Base64, which adds a third; but for a page, which is large and not signed, whichever is smaller."""
    is_smaller = name.endswith(".html") and len(b2a_qp(data, quotetabs=True, istext=False)) < len(data) * 4 / 3
    return "quoted-printable" if is_smaller else "base64"


def _with_contents(outgoing: Outgoing) -> EmailMessage:
    message, first, last = EmailMessage(_POLICY), OPENING_LINE, closing_line(outgoing.key)
    text, page = outgoing.text, outgoing.html
    if outgoing.key:
        text, page = f"{first}\n\n{text}\n{last}\n", framed(page, _small_print(first), _small_print(last))
    is_plain = text.isascii() and max(map(len, text.splitlines())) < _LONGEST_LINE
    message.set_content(text, cte="7bit" if is_plain else "quoted-printable")
    message.add_alternative(page, subtype="html", cte="quoted-printable")
    *_, part = message.iter_parts()
    assert isinstance(part, EmailMessage)
    for name, png in outgoing.pictures.items():
        if outgoing.shows(name):
            content_id = f"<{in_mail(name).removeprefix('cid:')}>"
            part.add_related(png, "image", "png", cid=content_id, filename=name, disposition="inline")
        else:
            message.add_attachment(png, "image", "png", filename=name)
    for name, data in outgoing.attachments.items():  # as text they would gain CRLF, and lose their signatures
        message.add_attachment(data, "application", "octet-stream", filename=name, cte=_encoding_of(name, data))
    return message


def size_of(outgoing: Outgoing) -> int:
    """The bytes of a message as it is sent, but for its headers."""
    return len(_with_contents(outgoing).as_bytes())


def message_bytes(outgoing: Outgoing, envelope: Envelope) -> bytes:
    references = list(dict.fromkeys(filter(None, [*envelope.thread, outgoing.answers])))
    headers = {
        "From": envelope.sender,
        "Reply-To": envelope.sender,  # Gmail puts the login in From
        "To": envelope.to,
        "Subject": printable(outgoing.subject),
        "Date": formatdate(clock.now(), usegmt=True),
        "Message-ID": envelope.message_id,
        "In-Reply-To": "".join(references[-1:]),
        "References": " ".join(references),
        "Auto-Submitted": "auto-generated" if outgoing.answers is None else "auto-replied",
        "X-Auto-Response-Suppress": "OOF, AutoReply",
        SEAT_HEADER: quote(outgoing.seat),
        UNSENT_HEADER: "1",
    }
    message = _with_contents(outgoing)
    for header, value in headers.items():
        if value:
            message[header] = value
    # Folded at 78 columns, a long Message-ID would be turned into encoded words, and break the thread.
    return message.as_bytes(policy=_POLICY.clone(max_line_length=_LONGEST_LINE))
