"""Finding a player's orders and requests in a message, wherever he typed them."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from pbem import limits
from pbem.engine.canonical import digest
from pbem.engine.reader import ASIDES, Reader, keyword
from pbem.mail.read.letter import Letter
from pbem.mail.read.quotations import Line, lines_of
from pbem.mail.read.requests import ADD, Request, is_request, request_in
from pbem.mail.read.wrapped_lines import Joiner, has_free_text, reads, was_full
from pbem.mail.subjects import Tag, tag_in
from pbem.notation.blocks import Block, Header, Tail, find_blocks, is_end, is_header, statements
from pbem.notation.text import fold

_GREETING = re.compile(r"(?i)(hi|hello|hey|dear|good (morning|afternoon|evening)|bonjour|hallo)\b[^\d;]{0,30}")
_REST_OF_HEADER = re.compile(r"(?i)((step )?\d+ )?(key )?\w{4}-\w{4}( add)?")
_DRAFTS_READ, _STRAYS_READ = 50, 200
"""Own blocks come first, so it is quotations that are passed over."""


class Source(Enum):
    """Where lines were found, best first."""

    OWN = auto()
    BARE = auto()
    ATTACHED = auto()
    QUOTED = auto()


class Candidate(Struct, dict=True):
    """Lines that may be a block, before any game has been asked about them."""

    place: Source
    first: str
    lines: list[Line] = []
    closed: bool = False

    @cached_property
    def header(self) -> Header | None:
        return next((block.header for block in find_blocks(self.first)), None)

    @property
    def has_orders(self) -> bool:
        return any(not is_request(each.text) for line in self.lines for each in statements(line.text))


class Contents(Struct):
    tag: Tag | None
    drafts: list[Candidate]
    own: list[str]
    """His own lines, outside any block."""


class Found(Struct):
    blocks: list[Block] = []
    requests: list[Request] = []
    remarks: list[str] = []
    prints: list[str] = []
    """By which the blocks will be known if they are quoted later."""
    stray: list[str] = []
    """His own lines that read as orders, but are in no block."""
    refusal: str = ""
    """Why the message is refused whole. Nothing else was then found."""


def contents_of(letter: Letter) -> list[Contents]:
    """One for each form of the message's text."""
    tag = tag_in(letter.subject)
    attached = [
        replace(d, place=Source.ATTACHED) for text in letter.attachments for d in _split(lines_of(text), tag).drafts
    ]
    forms = [_split(lines_of(body, tag.key if tag else ""), tag) for body in letter.bodies or [""]]
    return [replace(each, drafts=(each.drafts + attached)[:_DRAFTS_READ]) for each in forms]


def _is_last(lines: Sequence[Line], index: int) -> bool:
    """A dispatch may be wrapped just before the word "end". Then the true last line is still to come."""
    if not is_end(lines[index].text):
        return False
    start = index
    while start and index - start < 60 and was_full(lines[start - 1], lines[start]):
        start -= 1
    if not any(has_free_text(line.text) for line in lines[start:index]):
        return True
    alike = (line.text for line in lines[index + 1 : index + 500] if line.quoted == lines[index].quoted)
    return not is_end(next((text for text in alike if is_end(text) or is_header(text)), ""))


def _split(lines: list[Line], tag: Tag | None) -> Contents:
    drafts: list[Candidate] = []
    own: list[Line] = []
    current: Candidate | None = None
    bare_end = None
    for index, line in enumerate(lines):
        following = lines[index + 1].text if index + 1 < len(lines) else ""
        if fold(line.text).startswith("orders ") and _REST_OF_HEADER.fullmatch(following):
            line, lines[index + 1] = replace(line, text=f"{line.text} {following}"), Line("", line.quoted)
        if is_header(line.text):
            current = Candidate(Source.QUOTED if line.quoted else Source.OWN, line.text, closed=is_end(line.text))
            drafts.append(current)
            current = None if current.closed else current
        elif current and current.place is Source.OWN and line.quoted:
            continue
        elif current:
            current.lines.append(line)
            if _is_last(lines, index):
                current.closed, current = True, None
        elif not line.quoted:
            own.append(line)
            if bare_end is None and _is_last(lines, index):
                bare_end = len(own)
    if current and current.place is Source.QUOTED:  # he cut the form short, and wrote below it without "end"
        own += [line for line in current.lines if not line.quoted]
    if tag and bare_end:
        drafts.append(Candidate(Source.BARE, tag.header, _without_greeting(own[:bare_end]), closed=True))
    return Contents(tag, sorted(drafts, key=lambda draft: draft.place.value), [line.text for line in own])


def _without_greeting(lines: list[Line]) -> list[Line]:
    start = next(index for index, line in enumerate(lines) if line.text)
    return lines[start + bool(_GREETING.fullmatch(lines[start].text)) :]


def _print_of(header: Header, texts: Sequence[str]) -> str:
    """Spaces are left out, so that wrapping makes no difference."""
    words = "".join(fold(text) for text in texts if not is_request(text)).replace(" ", "")
    return digest(f"{header.commander} {header.step} {words}".encode())[:16]


class Finder:
    def __init__(
        self,
        reader_for: Callable[[Header], Reader | None],
        sent: Callable[[Header], Sequence[str]],
        received: Sequence[str] = (),
    ) -> None:
        """`sent` gives the lines that the judge filled in on a form; `received` are the prints of earlier blocks."""
        self._reader_for, self._sent, self._received = reader_for, sent, received

    def find(self, letter: Letter) -> Found:
        forms = contents_of(letter)
        if refusal := letter.refusal or _excess(forms[0]):
            return Found(refusal=refusal)
        each = (Found(refusal=why) if (why := _excess(contents)) else self._find(contents) for contents in forms)
        found = next((one for one in each if one.blocks or one.requests or one.stray or one.refusal), Found())
        if any(statement.tail is not Tail.NO for block in found.blocks for statement in block.statements):
            return _as_typed(found, next(each, Found()))
        return found

    def _find(self, contents: Contents) -> Found:
        found = Found(requests=list(filter(None, map(request_in, contents.own))))
        chosen: Source | None = None
        for draft in contents.drafts:
            block, requests, remarks = self._block(draft, contents.tag)
            mark = _print_of(block.header, [each.text for each in block.statements]) if block.header else ""
            is_stale = draft.place is Source.QUOTED and not self._is_new(draft, block, mark)
            if not block.statements or mark in found.prints or is_stale:
                found.requests += requests if not chosen and self._is_typed_now(draft, block) else []
            elif chosen and not (draft.place is chosen is not Source.QUOTED and _goes_with(block, found.blocks)):
                found.remarks.append("Your message held another block of orders too. Only the one shown here was read.")
            else:
                chosen = draft.place
                found.blocks.append(block)
                found.prints.append(mark)
                found.requests += requests
                found.remarks += remarks
        found.stray = self._stray(contents, chosen)
        if chosen is Source.QUOTED:
            found.remarks.append("These orders were found inside the quoted part of your message.")
        if any(request.word == ADD for request in found.requests):
            for block in found.blocks:
                block.header = block.header and replace(block.header, add=True)
        found.requests, found.remarks = list(dict.fromkeys(found.requests)), list(dict.fromkeys(found.remarks))
        return found

    def _stray(self, contents: Contents, chosen: Source | None) -> list[str]:
        headers = [draft.header for draft in contents.drafts]
        headers += [block.header for block in find_blocks(contents.tag.header)] if contents.tag else []
        reader = next(filter(None, map(self._reader_for, filter(None, headers))), None)
        used = {line.text for draft in contents.drafts if draft.place is chosen for line in draft.lines}
        loose = [text for text in contents.own if text and text not in used and not is_request(text)]
        return [text for text in loose[:_STRAYS_READ] if reader and reads(reader, text) and any(statements(text))]

    def _block(self, draft: Candidate, tag: Tag | None) -> tuple[Block, list[Request], list[str]]:
        header = draft.header
        reader = self._reader_for(header) if header else None
        joiner = Joiner(reader) if reader else None
        lines = draft.lines
        alone = draft.closed and lines and len(list(statements(lines[-1].text))) == 1
        texts = joiner.joined(lines[:-1] if alone else lines) if joiner else [line.text for line in lines]
        block = find_blocks("\n".join([draft.first, *texts, *["end"] * bool(alone and joiner)]))[0]
        if joiner and joiner.tails and draft.place is not Source.ATTACHED:  # `texts` begin at the block's line 2
            block.statements = [replace(s, tail=joiner.tails.get(s.line - 2, Tail.NO)) for s in block.statements]
        requests = [request for each in block.statements if (request := request_in(each.text))]
        shift = draft.place is Source.BARE  # he wrote no first line, so it is not counted
        block.statements = [replace(s, line=s.line - shift) for s in block.statements if not is_request(s.text)]
        # A quotation may hold an enemy's words, so only his own block can borrow the subject's key.
        if header and tag and not header.key and draft.place is not Source.QUOTED:
            same_seat = (header.game, header.commander) == (tag.game, tag.commander)
            block.header = replace(header, key=tag.key if same_seat else "")
        return block, requests, joiner.remarks if joiner else []

    def _is_typed_now(self, draft: Candidate, block: Block) -> bool:
        """Whether the requests in a block without new orders are of this message."""
        typed = any(not line.quoted for line in draft.lines if line.text)
        return (
            draft.place is not Source.QUOTED
            or typed
            or bool(block.header and block.header.key and not block.statements)
        )

    def _is_new(self, draft: Candidate, block: Block, mark: str) -> bool:
        if not (block.header and block.header.key):
            return False
        if any(not is_request(s.text) and not is_end(s.text) for s in _typed(draft)):
            return True
        return mark not in self._received and mark != _print_of(block.header, self._sent(block.header))


def _excess(contents: Contents) -> str:
    """The limit that one form of a message is over, if any."""
    own = [draft for draft in contents.drafts if draft.place is not Source.QUOTED]
    if sum(draft.has_orders for draft in own) > limits.BLOCKS or len(own) == _DRAFTS_READ:
        return f"The message is over the limit of {limits.BLOCKS} blocks of orders."
    for draft in contents.drafts:  # its "end" is among its lines
        if sum(1 for line in draft.lines for _ in statements(line.text)) > limits.ORDER_LINES + 1:
            return f"The block is over the limit of {limits.ORDER_LINES:,} lines."
    return ""


def _as_typed(plain: Found, html: Found) -> Found:
    """A mail program wraps only the plain form. If the HTML has the same words, its lines are those that were typed."""

    def words(found: Found) -> str:
        return "".join(fold("".join(block.text for block in found.blocks)).split())

    if not html.blocks or words(plain) != words(html):
        return plain
    for block in html.blocks:
        block.statements = [replace(statement, tail=Tail.NO) for statement in block.statements]
    return html


def _typed(draft: Candidate) -> Iterator[Line]:
    return (Line(each.text) for line in draft.lines if not line.quoted for each in statements(line.text))


def _goes_with(block: Block, earlier: Sequence[Block]) -> bool:
    """A further block counts if it cannot undo the first: it is for another seat, or merges."""
    if not block.header:
        return True
    same_seat = [each for each in earlier if each.header and each.header.commander == block.header.commander]
    moves = [each for each in (*same_seat, block) if any(keyword(s.text) not in ASIDES for s in each.statements)]
    return block.header.add or len(moves) < 2 or moves[-1] is not block
