"""Finding a player's orders and requests in a message, wherever he typed them."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, takewhile

from msgspec import Struct
from msgspec.structs import replace

from pbem import limits
from pbem.engine.reader import ASIDES, Reader, keyword
from pbem.mail.read.accounting import Unrun
from pbem.mail.read.candidates import Candidate, bare_blocks, headed_blocks, is_end_alone
from pbem.mail.read.letter import Letter
from pbem.mail.read.likeness import Likeness
from pbem.mail.read.lines import Line, Zone
from pbem.mail.read.quotations import Kind, Memory, is_like_a_heading, mark_zones, squeezed
from pbem.mail.read.requests import ADD, CHECK, Request, is_request, request_in, requests_around
from pbem.mail.read.wrapped_lines import joined
from pbem.mail.subjects import Tag
from pbem.notation.blocks import Block, Header, Tail, find_blocks, same_key, statements
from pbem.notation.text import fold
from pbem.reports.form import form

NO_ORDERS = (
    'No orders were found in it. Orders go one a line, with "end" on a line of its own after them, in the message '
    "itself or in an attachment of plain text."
)
_ONLY_QUOTED = (
    "The only orders in it stand in a quotation, and the judge has sent or had them before. To give them, write them "
    "at the very top of your reply, with no indent and no line above them."
)
_MOST_CANDIDATES = 50
"""The most blocks that are looked at. His own come first, so it is quotations that are left out."""


class Author:
    """A commander whose key the message has."""

    def __init__(self, reader: Reader, keys: Sequence[str]) -> None:
        self.view, self.keys = reader.view, keys
        self.likeness = Likeness(reader)
        self.form = form(reader.view, reader.rules.narrator(reader.view))

    def signs(self, given: Header) -> bool:
        is_named = (given.game, given.commander) == (fold(self.view.seal.game), fold(self.view.reader.name))
        return is_named and any(same_key(given.key, key) for key in self.keys)


class Found(Struct):
    unrun: Unrun
    blocks: list[Block] = []
    """The blocks that have an author's key."""
    unsigned: list[Header | None] = []
    """The first line of each other block; None if it cannot be read."""
    requests: list[Request] = []
    remarks: list[str] = []
    refusal: str = ""
    """Why no block was taken, if there is more to say than that none was found."""
    obeyed: list[str] = []
    """For each block, the `squeezed` text from the top of the message down to its end."""
    orders: list[str] = []
    """For each block, its order lines, `squeezed`."""
    has_new_text: bool = False
    """Whether the message holds orders, or an attempt at them, that the judge did not write."""

    @property
    def only_quoted(self) -> bool:
        return self.refusal == _ONLY_QUOTED

    @property
    def is_trial(self) -> bool:
        """Whether its orders are only to be checked."""
        return Request(CHECK) in self.requests


def to_remember(letter: Letter, found: Found) -> list[tuple[Kind, str]]:
    """What a message adds to the `Memory` by which its sender's later mail is read."""
    texts = [(Kind.RECEIVED, squeezed(_texts(text))) for text in (letter.body, *letter.attachments)]
    texts += [(Kind.OBEYED, text) for text in found.obeyed]
    return texts if found.is_trial else texts + [(Kind.SUBMITTED, text) for text in found.orders]


def find_orders(letter: Letter, tag: Tag | None, authors: Sequence[Author], memory: Memory) -> Found:
    """The blocks and requests of a message, and an account of its other lines.

    `tag` stands in for the first line of a bare block. Without `authors`, nothing costly is done.
    """
    if letter.refusal:
        return Found(Unrun(memory), refusal=letter.refusal)
    found = _Search(tag, authors, memory).through([letter.body, *letter.attachments])
    is_empty = not (found.blocks or found.unsigned or found.requests or found.refusal or found.unrun.overlooked)
    if is_empty and letter.plain_form and not any(line.struck for line in letter.body):
        return _Search(tag, authors, memory).through([letter.plain_form, *letter.attachments])
    return found


def _texts(lines: Sequence[Line]) -> list[str]:
    return [line.text for line in lines]


class _Search:
    def __init__(self, tag: Tag | None, authors: Sequence[Author], memory: Memory) -> None:
        self._tag, self._authors, self._memory = tag, authors, memory
        self._subject = Header(tag.game, tag.commander, tag.step, tag.key, add=False) if tag else None
        self._found = Found(Unrun(memory))
        self._has_new_block = False
        self._taken: set[Line] = set()
        self._settled: set[Line] = set()
        """The lines that need no mention: those that were taken, quoted, or written for another game."""

    def through(self, texts: list[list[Line]]) -> Found:
        found, body = self._found, texts[0]
        candidates = [(text, each) for text in texts for each in self._candidates(text)]
        candidates.sort(key=lambda pair: not pair[1].is_own)
        if excess := _excess([each for _, each in candidates]):
            return replace(found, refusal=excess)
        own = (each for _, each in candidates[:_MOST_CANDIDATES] if each.is_own and each.closed and each.order_lines)
        self._has_new_block = any(not self._memory.knows(*_texts(each.order_lines)) for each in own)
        for text, candidate in candidates[:_MOST_CANDIDATES]:
            self._consider(text, candidate)
        if self._subject and not self._author(self._subject) and self._has_bare_orders(body):
            found.unsigned.append(self._subject)
        for text in texts:
            self._take_requests(requests_around(text, self._taken, self._settled, leading=text is body))
        if Request(ADD) in found.requests:
            for block in found.blocks:
                block.header = block.header and replace(block.header, add=True)
        for text in texts if self._authors else ():
            found.unrun.add(text, self._settled, self._authors[0].likeness)
            found.unrun.add_struck(text)
        found.requests, found.remarks = list(dict.fromkeys(found.requests)), list(dict.fromkeys(found.remarks))
        return replace(found, refusal="") if found.blocks else found

    def _author(self, header: Header | None) -> Author | None:
        return next((author for author in self._authors if header and author.signs(header)), None)

    def _has_bare_orders(self, text: list[Line]) -> bool:
        """Whether he wrote something and "end", which is all that can be told without a commander's names."""
        own = [line for line in text if line.text and line.zone is Zone.OWN and line not in self._settled]
        return any(map(is_end_alone, own)) and not all(is_request(line.text) or is_end_alone(line) for line in own)

    def _candidates(self, text: list[Line]) -> list[Candidate]:
        """The stretches of a text that may be blocks, in the order in which they stand."""
        mark_zones(text, self._tag.key if self._tag else "", self._memory)
        candidates = list(islice(headed_blocks(text), 2 * _MOST_CANDIDATES))
        if author := self._author(self._subject):
            headed = {line for each in candidates for line in each.every_line}
            candidates += bare_blocks([line for line in text if line not in headed], author.likeness)
        position = {line: index for index, line in enumerate(text)}
        return sorted(candidates, key=lambda each: position[each.every_line[0]])

    def _header(self, candidate: Candidate) -> Header | None:
        """Whom a block is for. Only one of his own can borrow the subject's key: a quotation may be an enemy's."""
        header, subject = candidate.header, self._subject
        if not candidate.first:
            return subject
        if subject and header and not header.key and candidate.is_own:
            is_same_seat = (header.game, header.commander) == (subject.game, subject.commander)
            return replace(header, key=subject.key if is_same_seat else "")
        return header

    def _consider(self, text: list[Line], candidate: Candidate) -> None:
        found, memory, lines, header = self._found, self._memory, candidate.every_line, self._header(candidate)
        author, is_new = self._author(header), candidate.is_own or not memory.knows(*_texts(lines))
        if not candidate.order_lines:
            if is_new and (author or candidate.is_own):
                self._take_requests(candidate.lines)
            if is_new and author:
                found.unrun.add_comments(joined(candidate.inner_lines, author.likeness, author.form).texts, author.form)
            self._settled.update(lines)
        elif not (header and author):
            if is_new and (candidate.is_own or (header and header.key)):
                found.unsigned.append(header)
                self._settled.update(lines)
        elif self._is_quotation(_above(text, candidate), candidate, author):
            self._settled.update(line for line in lines if line.zone is not Zone.PASTED)
            if candidate.is_own:
                around = requests_around(text, set(lines), self._settled | self._taken, leading=False)
                self._settled.update(line for line in around if line.indented or not lines[0].indented)
                start = candidate.order_lines[0].text[:80]
                found.remarks.append(f'The orders that begin "{start}" were taken for a quotation, and not run.')
            if memory.has_received(*_texts(lines)) or (is_new and not candidate.first):
                found.refusal = found.refusal or _ONLY_QUOTED
        else:
            found.has_new_text |= not (candidate.first and memory.has_sent(*_texts(lines)))
            if self._take(candidate, header, author):
                found.obeyed.append(squeezed(_texts([*_above(text, candidate), *lines])))
                found.orders.append(squeezed(_texts(candidate.order_lines)))

    def _is_quotation(self, above: list[Line], candidate: Candidate, author: Author) -> bool:
        """Whether it is known text that stands below a heading, marks or an indent."""
        memory, lines, orders = self._memory, candidate.every_line, candidate.order_lines
        is_repeated = candidate.is_own and memory.has_submitted(*_texts(orders))
        if is_repeated and all(line.indented for line in lines if line.text):
            return True
        is_unquoted = not any(line.marked or line.forwarded or line.zone is Zone.JUDGE for line in (*above, *lines))
        if is_unquoted and memory.has_obeyed(_texts(above), _texts(lines)):
            return False  # he sends the message again, with whatever stood above its orders
        if candidate.first and not candidate.is_own:
            is_known = squeezed(_texts(orders)) == squeezed(author.view.carried) or memory.knows(*_texts(lines))
            return is_known and not any(line.zone is Zone.OWN for line in orders)
        if not candidate.is_own:
            attempts = (line for line in orders if author.likeness.is_attempt(line.text))
            return memory.knows(*_texts(lines)) or all(memory.has_sent(line.text) for line in attempts)
        if all(line.marked for line in lines) and not candidate.first and memory.has_sent(*_texts(lines)):
            return True  # an enemy's dispatch may look like orders
        if not memory.has_received(*_texts(lines)):
            return False
        if is_repeated and any(map(_could_head, _own_lines_before(above))):
            return True  # "Jo wrote" cannot be told from "As before", and to guess wrong would run old orders
        return lines[0].forwarded or self._is_set_off(above, lines[0], author)

    def _is_set_off(self, above: list[Line], first: Line, author: Author) -> bool:
        """Whether an indent, or what could be a heading in any language, parts a block from his new words."""
        prose = list(dropwhile(lambda line: is_request(line.text), _own_lines_before(above)))
        if not prose:
            return first.indented and self._has_new_block
        nearest, *further = prose
        if self._taken or self._has_new_block or (first.indented and not nearest.indented):
            return True
        has_spoken = any(is_request(line.text) or author.likeness.is_attempt(line.text) for line in further[:100])
        return has_spoken or bool(further and is_like_a_heading(nearest))

    def _take(self, candidate: Candidate, header: Header, author: Author) -> bool:
        """Make a candidate a block, unless it is cut short or another comes first. Returns whether it was taken."""
        found, lines = self._found, candidate.lines
        if not (candidate.first or candidate.closed):
            found.refusal = f'No "end" line follows these orders, so none was taken: "{lines[0].text[:80]}".'
            return False
        if not candidate.is_own and (found.blocks or found.refusal not in ("", _ONLY_QUOTED)):
            return False
        unsettled = [line for line in candidate.inner_lines if line not in self._settled]  # not a quoted "go"
        whole = joined(unsettled, author.likeness, author.form)
        first = candidate.first.text if candidate.first else self._tag.header if self._tag else ""
        block = find_blocks("\n".join([first, *whole.texts, "end" if candidate.closed else ""]))[0]
        requests = [request for each in block.statements if (request := request_in(each.text))]
        shift = 0 if candidate.first else 1  # he wrote no first line, so it is not counted
        block.header = header
        block.statements = [
            replace(each, line=each.line - shift, tail=whole.tails.get(each.line - 2, Tail.NO))
            for each in block.statements
            if not is_request(each.text)
        ]
        if not _goes_with(block, found.blocks):
            found.remarks.append("Your message held another block of orders too. Only the one shown here was read.")
            return False
        found.blocks += [block] if block.statements else []
        found.requests += requests
        found.remarks += whole.remarks
        if not candidate.is_own:
            found.remarks.append("These orders were found inside the quoted part of your message.")
        found.unrun.add_comments(whole.texts, author.form)
        self._taken.update(candidate.every_line)
        self._settled.update(candidate.every_line)
        return True

    def _take_requests(self, lines: Sequence[Line]) -> None:
        for line in lines:
            self._found.requests += filter(None, (request_in(each.text) for each in statements(line.text)))
        self._settled.update(lines)


def _excess(candidates: Sequence[Candidate]) -> str:
    """The limit that a message's blocks are over, if any."""
    if any(len(each.lines) > limits.ORDER_LINES + 1 for each in candidates):  # its "end" is among them
        return f"The block is over the limit of {limits.ORDER_LINES:,} lines."
    if sum(1 for each in candidates if each.is_own and each.order_lines) > limits.BLOCKS:
        return f"The message is over the limit of {limits.BLOCKS} blocks of orders."
    return ""


def _above(text: list[Line], candidate: Candidate) -> list[Line]:
    first = candidate.every_line[0]
    return [line for line in takewhile(lambda line: line is not first, text) if line.text]


def _own_lines_before(above: list[Line]) -> Iterator[Line]:
    """His lines between a block and any quotation above it, the nearest first."""
    return takewhile(lambda line: line.zone is Zone.OWN, reversed(above))


def _could_head(line: Line) -> bool:
    """Whether a line is anything but a request, a comment or a greeting, none of which heads a quotation."""
    return not (is_request(line.text) or line.text.startswith("#") or line.text.endswith(","))


def _goes_with(block: Block, earlier: Sequence[Block]) -> bool:
    """Whether a further block counts, because it cannot undo an earlier one: it is for another seat, or merges."""
    assert block.header
    same_seat = [each for each in earlier if each.header and each.header.commander == block.header.commander]
    moves = [each for each in (*same_seat, block) if any(keyword(s.text) not in ASIDES for s in each.statements)]
    return block.header.add or len(moves) < 2 or moves[-1] is not block
