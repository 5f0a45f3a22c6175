"""A message that has come in: who sent it and when, whether a machine did, and the lines of its texts."""

import codecs
import re
from contextlib import suppress
from email import policy
from email.message import Message
from functools import cached_property

from msgspec import Struct

from pbem import limits
from pbem.engine.canonical import digest
from pbem.errors import PbemError
from pbem.mail.read import markup, plain
from pbem.mail.read.first_lines import with_whole_first_lines
from pbem.mail.read.lines import Line
from pbem.mail.read.machines import Failure, Machine, failure_in, machine_of
from pbem.mail.read.mime import head_of, header_of, moment_in, over, parsed, payload_of
from pbem.notation.text import decode, printable, text_in

_MESSAGE_ID = re.compile(r"<(?![^>]*=\?)[!-;=?-~]{3,250}>")
_ADDRESS = re.compile(r"(?<![^\s<>,;\"(])[^\s<>,;\"(@]{1,64}@[\w.-]{1,253}")
_UNREAD = (".json", ".sig", ".p7s", ".asc", ".vcf", ".ics", ".html", ".htm", "allowed_signers")
_LINE_MARKS = "\n;\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_MOST_TEXT = f"{limits.size(limits.ORDERS_BYTES)} for orders"
_WIDER_CHARSETS = {"ascii": "", "iso8859_1": "cp1252", "gb2312": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932"}
"""Mail programs declare the first and write the second, which only adds to it."""
_ARMOUR = re.compile(r"-----BEGIN PGP (SIGNED MESSAGE|SIGNATURE|MESSAGE)-----")
_ENCRYPTED = "The message is encrypted, and the judge has no key to it. Turn encryption off, and send it again."
_OPAQUE = "The message's S/MIME signature hides its text. Send it again unsigned, or signed as clear text."


class Letter(Struct):
    id: str = ""
    """The same for every copy of a message, whatever the servers on its way have added."""
    sender: str = ""
    subject: str = ""
    date: float | None = None
    message_id: str = ""
    references: list[str] = []
    machine: Machine | None = None
    failure: Failure | None = None
    """What it says, if it is a bounce."""
    body: list[Line] = []
    plain_form: list[Line] = []
    """The same words as plain text, if `body` is from HTML."""
    attachments: list[list[Line]] = []
    forwarded_subjects: list[str] = []
    faults: list[str] = []
    """Why parts of it could not be read."""
    refusal: str = ""
    """Why only its headers were read, such as a limit that it is over."""

    @property
    def texts(self) -> list[list[Line]]:
        return [self.body, self.plain_form, *self.attachments]

    @property
    def may_be_a_persons(self) -> bool:
        return self.machine in (None, Machine.RELAY)


def read_head(data: bytes) -> Letter:
    """A message's headers alone, which cost little to read."""
    letter = Letter()
    with suppress(Exception):  # `read_letter` names the fault
        _read_headers(letter, head_of(data[: limits.HEADERS_LENGTH].removeprefix(codecs.BOM_UTF8).lstrip()))
    return letter


def read_letter(data: bytes) -> Letter:
    """A whole message. It never fails: what cannot be read is named in `faults` or `refusal`."""
    letter = Letter()
    data = as_it_travelled(data)
    try:
        _read_headers(letter, head_of(data))
        message = parsed(data)
        if letter.may_be_a_persons:
            letter.body = _Parts(letter).lines_of(message)
        elif letter.machine is not Machine.JUDGE and (failure := failure_in(message, letter.subject)):
            letter.machine, letter.failure = Machine.BOUNCE, failure
    except PbemError as error:
        letter.refusal, letter.attachments = error.message, []
    except Exception as error:  # the standard library fails on malformed mail in many ways, none documented
        letter.faults.append(f"The message is damaged, and could not be read to its end ({type(error).__name__}).")
    letter.body, letter.plain_form, *letter.attachments = map(with_whole_first_lines, letter.texts)
    texts = [[line.text for line in lines] for lines in letter.texts]
    facts = (letter.sender, letter.subject, letter.date, letter.message_id, texts, letter.failure)
    letter.id = digest(ascii(facts).encode())[:20]
    return letter


def as_it_travelled(data: bytes) -> bytes:
    """A saved message as it was sent: not in a shell's UTF-16, nor inside the length and notes of an Apple .emlx."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and len(data) <= limits.MESSAGE_BYTES:
        data = (text_in(data) or "").encode()
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    length = re.match(rb"([0-9]{1,9}) *\n", data)
    return data[length.end() : length.end() + int(length[1])] if length else data


def _subject(message: Message) -> str:
    return printable(str(policy.default.header_factory("subject", header_of(message, "subject"))))


def _read_headers(letter: Letter, message: Message) -> None:
    # `getaddresses` is strict from Python 3.13, and loses "a@b <a@b>". A name may hold an address, so <> comes first.
    sender = header_of(message, "from")
    addresses = _ADDRESS.findall(" ".join(re.findall(r"<[^<>]*>", sender)[-1:]) + " " + sender)
    letter.sender = printable(addresses[0]).lower() if addresses else ""
    letter.subject = _subject(message)
    letter.message_id = "".join(_MESSAGE_ID.findall(header_of(message, "message-id"))[:1])
    letter.references = _MESSAGE_ID.findall(header_of(message, "references") + header_of(message, "in-reply-to"))
    letter.date = moment_in(header_of(message, "date"))
    letter.machine = machine_of(message, letter.sender, letter.subject)


def _charset(part: Message) -> str:
    """Python's name for the charset that a part declares; empty if that says nothing."""
    try:
        name = codecs.lookup(part.get_content_charset() or "ascii").name.replace("-", "_")
    except (LookupError, ValueError):
        return ""
    return _WIDER_CHARSETS.get(name, name)


def _has_html(part: Message) -> bool:
    return any(each.get_content_type() == "text/html" for each in part.walk())


class _Parts:
    """Reads a message's parts. All its texts share one set of limits, however they are divided."""

    def __init__(self, letter: Letter) -> None:
        self._letter = letter
        self._characters = self._lines = self._html_bytes = self._tags = 0

    def lines_of(self, part: Message) -> list[Line]:
        """The body that a part shows. Its attachments and faults go to the letter."""
        kind, name = part.get_content_type(), printable(part.get_filename() or "")[:80]
        if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
            raise PbemError(_OPAQUE if str(part.get_param("smime-type")).lower() == "signed-data" else _ENCRYPTED)
        inner = [each for each in part.get_payload() if isinstance(each, Message)] if part.is_multipart() else []
        if kind == "multipart/alternative" and inner:
            return self._best_of(inner)
        if kind.startswith("multipart/") and inner:
            return self._each_of(inner)
        if name or part.get_content_disposition() == "attachment" or kind == "message/rfc822":
            try:
                self._attach(part, name, inner)
            except PbemError as error:
                self._letter.faults.append(error.message)
            return []
        if kind == "text/html":
            return self._html(part)
        return self._plain(part) if kind.startswith(("text/", "multipart/")) else []

    def _best_of(self, forms: list[Message]) -> list[Line]:
        """The lines of the best alternative. HTML says what was typed, so the plain form is kept only in reserve."""
        best, *others = sorted(forms, key=lambda form: (not _has_html(form), form.get_content_type() != "text/plain"))
        for form in (each for each in others[:1] if each.get_content_type() == "text/plain"):
            with suppress(PbemError):
                self._letter.plain_form = self._letter.plain_form or self._reserve._plain(form)
        try:
            return self.lines_of(best)
        except PbemError as error:
            if not any(line.text for line in self._letter.plain_form):
                raise
            self._letter.faults.append(error.message)
            return []

    @cached_property
    def _reserve(self) -> "_Parts":
        return _Parts(self._letter)

    def _each_of(self, parts: list[Message]) -> list[Line]:
        """The lines of all these parts. One that cannot be read refuses the message only if no other has text."""
        lines, refusals = [], []
        for part in parts:
            try:
                lines += self.lines_of(part)
            except PbemError as error:
                refusals.append(error)
        if refusals and not any(line.text for line in lines):
            raise refusals[0]
        self._letter.faults += [error.message for error in refusals]
        return lines

    def _count(self, text: str, what: str) -> str:
        characters, lines = self._characters + len(text), self._lines + sum(map(text.count, _LINE_MARKS))
        advice = "Leave out what the message quotes."
        if characters > limits.ORDERS_BYTES:
            raise over(_MOST_TEXT, what, advice)
        if lines > limits.TEXT_LINES:
            raise over(f"{limits.TEXT_LINES:,} lines", what, advice)
        self._characters, self._lines = characters, lines
        return text

    def _text(self, part: Message, what: str) -> str:
        data = payload_of(part)
        if len(data) > limits.ORDERS_BYTES:
            raise over(_MOST_TEXT, what)
        return self._count(decode(data, what, _charset(part)), what)

    def _plain(self, part: Message) -> list[Line]:
        text = self._text(part, "The message's text")
        if str(part.get_param("format")).lower() == "flowed":
            return _without_armour(plain.flowed_lines(text, str(part.get_param("delsp")).lower() == "yes"))
        return _without_armour(plain.wrapped_lines(text))

    def _html(self, part: Message) -> list[Line]:
        data = markup.PICTURE.sub(b"", payload_of(part))
        self._html_bytes, self._tags = self._html_bytes + len(data), self._tags + data.count(b"<")
        if self._html_bytes > limits.HTML_BYTES:
            raise over(limits.size(limits.HTML_BYTES), markup.HTML)
        if self._tags > limits.HTML_TAGS:
            raise over(f"{limits.HTML_TAGS:,} tags", markup.HTML)
        lines = markup.html_lines(decode(data, markup.HTML, _charset(part)))
        self._count("\n".join(line.text + line.struck for line in lines), "The message's text")
        return _without_armour(lines)

    def _attach(self, part: Message, name: str, inner: list[Message]) -> None:
        what = f'The attachment "{name}"'
        if not inner and name.lower().endswith(".eml"):
            inner = [parsed(self._text(part, what).encode())]
        if inner:
            subject = _subject(inner[0])
            if machine_of(inner[0], "", subject) in (None, Machine.RELAY):
                self._letter.forwarded_subjects.append(subject)
                own_form, self._letter.plain_form = self._letter.plain_form, []
                self._letter.attachments.append(lines := self.lines_of(inner[0]))
                self._letter.plain_form = own_form
                for line in lines:
                    line.forwarded = True
        elif part.get_content_maintype() in ("text", "application") and not name.lower().endswith(_UNREAD):
            self._letter.attachments.append(plain.typed_lines(self._text(part, what)))


def _without_armour(lines: list[Line]) -> list[Line]:
    """The lines without the header that PGP puts above a signed text, and the signature below it."""
    kept, closing = [], None
    for line in lines:
        if armour := _ARMOUR.fullmatch(line.text):
            if armour[1] == "MESSAGE" and not line.marked:
                raise PbemError(_ENCRYPTED)
            closing = "" if armour[1] == "SIGNED MESSAGE" else f"-----END PGP {armour[1]}-----"
        elif closing is None or (closing == "" and not line.text.startswith("Hash:")):
            kept.append(line)
            closing = None
        elif line.text == closing:
            closing = None
    return kept
