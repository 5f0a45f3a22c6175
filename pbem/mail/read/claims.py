"""The seats and keys that a message names. They are found cheaply, before anything costly is done with it."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from pbem.mail.read.letter import Letter, as_it_travelled, read_head
from pbem.mail.read.mime import parsed, payload_of, searched_start
from pbem.mail.subjects import OPENING_LINE, Tag, first_line_in, tag_in, tags_in
from pbem.notation.text import printable, text_in

_MOST = 100
_KEY = re.compile(rb"(?i)key.{1,60}?\w{4}.{0,9}?\w{4}", re.S)
_BEFORE_THE_KEY = 400


class Claims(Struct, frozen=True):
    subject: Tag | None
    """What the subject names; or else that of a message that it forwards."""
    written: list[Tag]
    """The first lines of blocks that are not plainly quoted."""
    quoted: list[Tag]

    @property
    def every(self) -> list[Tag]:
        return [*filter(None, [self.subject]), *self.written, *self.quoted]


def claims_in(letter: Letter) -> Claims:
    written: dict[Tag, None] = {}
    quoted: dict[Tag, None] = {}
    for lines in letter.texts:
        is_judges = False
        for line in lines:
            is_judges = is_judges or (OPENING_LINE in line.text and not line.marked)
            if len(written) + len(quoted) < _MOST and (tag := first_line_in(line.text)[0]):
                (quoted if line.marked or is_judges else written)[tag] = None
    subjects = map(tag_in, (letter.subject, *letter.forwarded_subjects))
    return Claims(next(filter(None, subjects), None), list(written), list(quoted))


def glimpsed_tags(data: bytes) -> Iterator[Tag]:
    """What a message's subject names, and then what stands before each word "key" in it. No part is read whole."""
    data = as_it_travelled(data)
    yield from filter(None, [tag_in(read_head(data).subject)])
    texts = []
    with suppress(Exception):  # reading the message names the fault
        for part in parsed(searched_start(data)).walk():
            if part.get_content_maintype() not in ("image", "audio", "video"):
                texts += [str(part.get("subject", "")).encode(errors="replace"), payload_of(part).replace(b"\0", b"")]
    text = b"\n".join(texts)
    for match in islice(_KEY.finditer(text), _MOST):
        around = text_in(text[max(match.start() - _BEFORE_THE_KEY, 0) : match.end() + 20]) or ""
        yield from tags_in(printable(html.unescape(re.sub(r"<[^<>]*>", " ", around))))
