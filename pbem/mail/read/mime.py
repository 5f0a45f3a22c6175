"""A message's bytes as MIME parts. The parser is stopped as soon as it passes a limit."""

import re
from binascii import a2b_qp
from collections.abc import Collection
from copy import copy
from datetime import UTC
from email.message import Message
from email.parser import BytesFeedParser, BytesParser
from email.policy import compat32
from email.utils import parsedate_to_datetime
from itertools import count
from typing import Any

from pbem import limits
from pbem.errors import PbemError
from pbem.notation.text import text_in

OVERSIZED = b"X-Pbem-Oversized: yes\r\n"
"""Stands before the start of a message that was too large to fetch."""
KEYLESS = b"X-Pbem-Keyless: yes\r\n"
"""Stands before the headers of a large message that has no key."""
_HEADER_READ, _CONTENT_HEADER_READ = 4000, 1000
"""The standard library takes the square of a header's length to read it, and none of use is longer than this."""
_NEXT_IN_MBOX = re.compile(rb"\nFrom \S{1,254} .{0,40}:[0-9]{2} .{0,20}\r?\n[!-9;-~]{1,80}:")
_PIECE = 65_536


class _Part(Message):
    """A part with its headers cut short. It has the oldest policy, since the newer ones fail on some real headers."""

    def set_raw(self, name: str, value: Any) -> None:
        length = _CONTENT_HEADER_READ if name.lower().startswith("content-") else _HEADER_READ
        # A space after "quoted-printable" would keep the part from being decoded.
        super().set_raw(name, value[:length].rstrip())


def over(limit: str, what: str = "The message", advice: str = "") -> PbemError:
    return PbemError(f"{what} is over the limit of {limit}. {advice}".strip())


def header_of(message: Message, name: str) -> str:
    """The first header of that name, on one line. Encoded words are left as they are."""
    raw = str(next((value for key, value in message.raw_items() if key.lower() == name), ""))
    return " ".join((text_in(raw.encode("utf-8", "surrogateescape")) or "").split())


def moment_in(text: str) -> float | None:
    """The seconds since 1970 of a header's date; None if it is none. One without a zone is in UTC."""
    try:
        date = parsedate_to_datetime(text)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def head_of(data: bytes) -> Message:
    """The headers alone, even of a message that is refused."""
    return BytesParser(_Part, policy=compat32).parsebytes(data[: limits.HEADERS_LENGTH], headersonly=True)


def parsed(data: bytes) -> Message:
    """The message with its parts; or a `PbemError` that names the limit that it is over."""
    if len(data) > limits.MESSAGE_BYTES or data.startswith(OVERSIZED):
        raise over(limits.size(limits.MESSAGE_BYTES))
    if data.startswith(KEYLESS):
        size = limits.size(limits.KEYLESS_BYTES)
        raise over(f"{size} for such", "The message has no key, and", "Reply to your latest report.")
    if data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n") > limits.MESSAGE_LINES:
        raise over(f"{limits.MESSAGE_LINES:,} lines")
    if data.startswith(b"From ") and _NEXT_IN_MBOX.search(data):
        raise PbemError("It is a mailbox of several messages. Save each as an .eml file of its own.")
    parts = count(1)

    class Counted(_Part):
        depth = headers_length = 0

        def set_raw(self, name: str, value: Any) -> None:
            self.headers_length += len(name) + len(value)
            if self.headers_length > limits.HEADERS_LENGTH:
                raise over(f"{limits.HEADERS_LENGTH:,} characters of headers")
            super().set_raw(name, value)

        def attach(self, payload: Any) -> None:
            payload.depth = self.depth + 1
            if payload.depth > limits.MIME_DEPTH:
                raise over(f"{limits.MIME_DEPTH} parts within one another")
            if next(parts) > limits.MIME_PARTS:
                raise over(f"{limits.MIME_PARTS} parts")
            super().attach(payload)

    parser = BytesFeedParser(Counted, policy=compat32)
    for start in range(0, len(data), _PIECE):
        parser.feed(data[start : start + _PIECE])
    return parser.close()


def payload_of(part: Message) -> bytes:
    """A part's bytes, without their transfer encoding."""
    if part.is_multipart():
        return b""
    if str(part.get("content-transfer-encoding")).lower() == "quoted-printable":
        bare = copy(part)
        del bare["content-transfer-encoding"]
        # RFC 2045: spaces after a soft line break were added on the way.
        return a2b_qp(re.sub(rb"=[ \t]*(?:\r\n?|\n)", b"=\n", payload_of(bare)))
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def start_only(data: bytes) -> bytes:
    """What is kept of a message that is over the limit: enough to tell its sender so."""
    return OVERSIZED + data[: limits.HEADERS_LENGTH]


def searched_start(data: bytes) -> bytes:
    """As much of a message as is searched for a key or a bounce's cause. Parsing costs its lines times its depth."""
    return b"".join(data[: limits.HTML_BYTES].splitlines(keepends=True)[: limits.SEARCHED_LINES])


def attachments_of(message: Message, names: Collection[str]) -> dict[str, bytes]:
    """Those that have one of these names."""
    return {name: payload_of(part) for part in message.walk() if (name := part.get_filename() or "") in names}
