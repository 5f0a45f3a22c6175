"""A message that has come in: who sent it and when, whether a machine did, and its texts."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from email import policy
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from enum import StrEnum

from msgspec import Struct

from pbem import limits
from pbem.engine.canonical import digest
from pbem.errors import PbemError
from pbem.mail.read.markup import text_of
from pbem.mail.read.mime import head_of, parsed, payload_of
from pbem.mail.transport.outbox import SEAT_HEADER
from pbem.notation.text import decode, printable

_DAEMON = re.compile(r"(mailer-?daemon|post_?master|no-?reply|do-?not-?reply)(@|$)")
_AWAY = re.compile(
    r"(?i)\W*(auto(matic|mated)?[ -]?(reply|response)|auto:|out of (the )?office|r.ponse automatique"
    r"|automatische antwort|abwesenheit)"
)
_MESSAGE_ID = re.compile(r"<(?![^>]*=\?)[!-;=?-~]{3,250}>")
_UNREAD = (".json", ".sig", ".p7s", ".asc", ".vcf", ".html", ".htm")
_LINE_END = re.compile(r"(?<!\r)\r+\n|\r")
_LINE_MARKS = "\n;\v\f\x1c\x1d\x1e\x85\u2028\u2029"


class Machine(StrEnum):
    JUDGE = "a message of the judge's own"
    BOUNCE = "a bounce"
    AUTOMATIC = "an automatic reply"
    LIST = "list mail"


class Letter(Struct):
    sender: str = ""
    subject: str = ""
    date: float | None = None
    message_id: str = ""
    references: list[str] = []
    machine: Machine | None = None
    bodies: list[str] = []
    """The same words in each of their forms, plain text first."""
    attachments: list[str] = []
    enclosed: str = ""
    """Of a bounce: all of it, the returned message included."""
    faults: list[str] = []
    """Why parts of it could not be read."""
    refusal: str = ""
    """Why only its headers were read, such as a limit that it is over."""

    @property
    def id(self) -> str:
        """The same for every copy of a message, whatever the servers on its way have added."""
        parts = (self.sender, self.subject, self.date, self.message_id, self.bodies, self.attachments, self.enclosed)
        return digest(ascii(parts).encode())[:20]


def read_letter(data: bytes) -> Letter:
    """Never fails: what cannot be read is named in `faults`."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and len(data) <= limits.MESSAGE_BYTES:
        data = data.decode("utf-16", "replace").encode()
    data, letter = _unwrapped(data.removeprefix(codecs.BOM_UTF8).lstrip()), Letter()
    try:
        _read_headers(letter, head_of(data))
        _read_parts(letter, parsed(data))
    except PbemError as error:
        letter.refusal, letter.attachments = error.message, []
    except Exception as error:  # the standard library fails on malformed mail in many ways, none documented
        letter.faults.append(f"The message is damaged, and could not be read to its end ({type(error).__name__}).")
    return letter


def _unwrapped(data: bytes) -> bytes:
    """Apple Mail's .emlx has the message's length before it, and notes of its own after."""
    length = re.match(rb"([0-9]{1,9}) *\n", data)
    return data[length.end() : length.end() + int(length[1])] if length else data


def _header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return " ".join(_decoded(str(raw).encode("utf-8", "surrogateescape"), "utf-8").split())


def _read_headers(letter: Letter, message: Message) -> None:
    senders = [address for _, address in getaddresses([_header(message, "from")]) if address]
    letter.sender = printable(next((each for each in senders if "@" in each), "".join(senders[:1]))).lower()[:254]
    letter.subject = printable(str(policy.default.header_factory("subject", _header(message, "subject"))))
    letter.message_id = "".join(_MESSAGE_ID.findall(_header(message, "message-id"))[:1])
    letter.references = _MESSAGE_ID.findall(_header(message, "references") + _header(message, "in-reply-to"))
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(_header(message, "date"))
        letter.date = date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    letter.machine = _machine(letter, message)


def _machine(letter: Letter, message: Message) -> Machine | None:
    precedence = _header(message, "precedence").lower()
    is_report = message.get_content_type() == "multipart/report"
    if SEAT_HEADER in message:
        return Machine.JUDGE
    if is_report and "disposition-notification" in _header(message, "content-type").lower():
        return Machine.AUTOMATIC
    if is_report or _DAEMON.match(letter.sender) or "x-failed-recipients" in message:
        return Machine.BOUNCE
    if (
        not re.match(r"no\b|$", _header(message, "auto-submitted").lower())
        or re.fullmatch(r"< ?>|<?mailer-daemon.*", _header(message, "return-path").lower())
        or any(name in message for name in ("x-autoreply", "x-autorespond"))
        or precedence in ("auto_reply", "junk")
        or _AWAY.match(letter.subject)
    ):
        return Machine.AUTOMATIC
    if precedence in ("bulk", "list") or any(name in message for name in ("list-id", "list-post", "list-unsubscribe")):
        return Machine.LIST
    return None


def _leaves(part: Message) -> Iterator[Message]:
    """An enclosed message is not the sender's own words, so it is not entered."""
    if not part.is_multipart():
        yield part
    elif part.get_content_maintype() == "multipart":
        for each in part.get_payload():
            yield from _leaves(each) if isinstance(each, Message) else ()


def _decoded(data: bytes, charset: str | None) -> str:
    """Mail that says Latin-1 is often Windows-1252, which only adds to it."""
    declared = "cp1252" if charset in ("iso-8859-1", "latin1") else charset
    for name in filter(None, (declared, "utf-8")):
        with suppress(LookupError, ValueError):
            if codecs.lookup(name).name not in ("idna", "punycode", "unicode-escape", "raw-unicode-escape"):
                return data.decode(name)
    return data.decode("cp1252", "replace")


def _read_parts(letter: Letter, message: Message) -> None:
    if letter.machine is Machine.BOUNCE:
        share = limits.ORDERS_BYTES // len(parts := list(message.walk()))
        letter.enclosed = "\n".join(f"{part.items()} {_decoded(payload_of(part)[:share], None)}" for part in parts)
    if letter.machine:
        return
    plain, html = [], []
    for part in _leaves(message):
        kind, name = part.get_content_type(), printable(part.get_filename() or "")[:80]
        if name or part.get_content_disposition() == "attachment":
            _read_attachment(letter, part, name)
        elif kind == "text/html":
            html.append(part)
        elif kind.startswith(("text/", "multipart/")):
            plain.append(part)
    refusals = []
    for parts, read in ((plain, _plain_body), (html, _html_body)):
        try:
            letter.bodies += [read(parts)] if parts else []
        except PbemError as error:
            refusals.append(error.message)
    # The forms have the same words, so one is enough; but a blank one may stand in for the one that was refused.
    if refusals and not any(body.strip() for body in letter.bodies):
        raise PbemError(f"{refusals[0]} Leave out what it quotes, or attach the orders as a text file.")
    letter.faults += refusals


def _text(part: Message) -> str:
    return _LINE_END.sub("\n", _decoded(payload_of(part), part.get_content_charset()))


def _must_be_short(texts: list[str], what: str) -> None:
    if sum(map(len, texts)) > limits.ORDERS_BYTES:
        raise PbemError(f"{what} is over the limit of {limits.size(limits.ORDERS_BYTES)}.")
    if sum(text.count(mark) for text in texts for mark in _LINE_MARKS) > limits.TEXT_LINES:
        raise PbemError(f"{what} is over the limit of {limits.TEXT_LINES:,} lines.")


def _plain_body(parts: list[Message]) -> str:
    _must_be_short(texts := [_text(part) for part in parts], "The message's text")
    return "\n".join(
        _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
        if str(part.get_param("format")).lower() == "flowed"
        else text
        for part, text in zip(parts, texts, strict=True)
    )


def _html_body(parts: list[Message]) -> str:
    _must_be_short([text := text_of(*map(_text, parts))], "The message's text")
    return text


def _read_attachment(letter: Letter, part: Message, name: str) -> None:
    if part.get_content_maintype() not in ("text", "application") or name.lower().endswith(_UNREAD):
        return
    data, charset, what = payload_of(part), part.get_content_charset(), f'The attachment "{name}"'
    try:
        if len(data) > limits.ORDERS_BYTES:
            raise PbemError(f"{what} is over the limit of {limits.size(limits.ORDERS_BYTES)} for orders.")
        text = decode(data, what)
        text = text if data.isascii() or not charset else decode(_decoded(data, charset).encode(), what)
        _must_be_short([*letter.attachments, text], what + ", with those before it," * bool(letter.attachments))
        letter.attachments.append(text)
    except PbemError as error:
        letter.faults.append(error.message)


def _unflowed(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    lines: list[tuple[int, list[str]]] = []
    goes_on = False
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        line = line[depth:].removeprefix(" ")
        if not (goes_on and depth == lines[-1][0] and line != "-- "):
            lines.append((depth, []))
        goes_on = line.endswith(" ") and line != "-- "
        lines[-1][1].append(line[:-1] if goes_on and delete_space else line)
    return "\n".join(">" * depth + " " * bool(depth) + "".join(pieces) for depth, pieces in lines)
