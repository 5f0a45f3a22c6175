"""How a new block changes the orders that stand."""

from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from pbem import limits
from pbem.engine.names import Subject
from pbem.engine.reader import ASIDES, Reader, keyword
from pbem.engine.refusals import MALFORMED, Fault, Refusal
from pbem.errors import PbemError
from pbem.judge.orders.pending import Line, Pending, Sent
from pbem.notation.blocks import Block, Statement
from pbem.notation.text import fold
from pbem.notation.words import Words, split

CANCEL = "cancel"
_WITHOUT_UNITS = ("pause", "resign", "offer", "dispatch", "protest")
"""The lines that are cancelled by their first word."""


def is_aside(block: Block) -> bool:
    return all(keyword(statement.text) in ASIDES for statement in block.statements)


class Merge(Struct):
    """The lines that stand after a block: `kept` from before, then `added`."""

    kept: list[Line]
    added: list[Line]
    blocks: list[Sent]
    remarks: list[str]
    refused: list[tuple[Statement, Refusal]]
    """The `cancel` lines that could not be obeyed."""


def merge(reader: Reader, before: Pending, block: Block) -> Merge:
    aside = is_aside(block)
    cancels = [statement for statement in block.statements if keyword(statement.text) == CANCEL]
    added = [Line(statement, aside) for statement in block.statements if keyword(statement.text) != CANCEL]
    adding = bool(aside or cancels or (block.header and block.header.add))
    kept = [line for line in before.lines if adding or line.aside]
    blocks = [sent for sent in before.blocks if (adding or sent.aside) and sent.text != block.text]
    result = Merge(kept, added, [*blocks, Sent(block.text, aside)], [], [])
    if len(kept) < len(before.lines):
        result.remarks.append('This block takes the place of your earlier one. ("add" on its first line would merge.)')
    repeated = {fold(line.statement.text) for line in added}
    result.kept = [line for line in kept if fold(line.statement.text) not in repeated]
    if not adding:  # he who sends a whole move means to play on
        _rewrite(result, lambda line: "" if keyword(line.statement.text) == "resign" else line.statement.text)
    elif not (aside or cancels) and all(line.aside for line in before.lines):
        result.remarks.append('There is no earlier move for "add" to change, so these lines are your whole move.')
    if adding and not aside:
        _merge_by_unit(reader, result, cancels)
    _must_be_within_limits(result, aside)
    return result


def _must_be_within_limits(merged: Merge, aside: bool) -> None:
    """A move and what was sent beside it are counted apart, so that nothing can keep a whole new move out."""
    lines = [line for line in merged.kept + merged.added if line.aside == aside]
    texts = [sent.text for sent in merged.blocks if sent.aside == aside]
    words = [keyword(line.statement.text) for line in lines]
    counts = (
        (len(lines), limits.ORDER_LINES, "lines"),
        (len(texts), limits.MERGED_BLOCKS, "blocks"),
        (sum(map(len, texts)) if texts[1:] else 0, limits.ORDERS_BYTES, "characters"),
        (words.count("if"), limits.CONDITIONS, "conditions"),
        (words.count("dispatch") + words.count("protest"), limits.DISPATCHES, "dispatches and protests"),
    )
    for count, limit, what in counts:
        if count > limit:
            message = f"Your orders for this step would be over the limit of {limit:,} {what}."
            if aside:
                message += " Send the rest after the step."
            elif len(texts) > 1:
                message += ' Send them afresh, without "add".'
            raise PbemError(message)


def _rewrite(result: Merge, text_of: Callable[[Line], str]) -> None:
    """Give each earlier line a new text, or none, and tell of every change."""
    kept = []
    for line in result.kept:
        if (text := text_of(line)) == line.statement.text:
            kept.append(line)
            continue
        change = f"now reads: {text}" if text else "is taken back"
        result.remarks.append(f'Earlier line {line.statement.line}, "{line.statement.text[:200]}", {change}.')
        if text:
            kept.append(replace(line, statement=Statement(line.statement.line, text)))
    result.kept = kept


def _cancelled(reader: Reader, result: Merge, cancels: list[Statement]) -> tuple[set[str], list[Subject]]:
    """The first words and the subjects of the lines to take back."""
    kinds, subjects = set[str](), dict[str, Subject]()
    for statement in cancels:
        words = Words(split(statement.text)[1:])
        try:
            if not words:
                raise MALFORMED(what="There is nothing to cancel on this line.", hint="Write: cancel UNIT")
            if words.peek() in _WITHOUT_UNITS:
                kinds.add(kind := fold(words.take()))
                if kind != "pause" or words.peek() == "before":  # the rest repeats the line that is meant
                    continue
            while words:
                subjects |= {subject.label: subject for subject in reader.subjects(words)}
        except Refusal as refusal:
            result.refused.append((statement, refusal))
    return kinds, list(subjects.values())


def _merge_by_unit(reader: Reader, result: Merge, cancels: list[Statement]) -> None:
    readings = reader.read_all([line.statement for line in result.added])
    named = list({subject.label: subject for reading in readings for subject in reading.subjects}.values())
    kinds, cancelled = _cancelled(reader, result, cancels)
    idle = kinds.difference(keyword(line.statement.text) for line in result.kept)
    result.remarks += [f'Your orders for this step hold no "{kind}" to cancel.' for kind in sorted(idle)]
    without = _Without(reader, named, cancelled)
    _rewrite(result, lambda line: "" if keyword(line.statement.text) in kinds else without.text_of(line))
    if cancels:
        result.added += [Line(Statement(cancels[0].line, text), False) for text in _halts(reader, cancelled, named)]
        is_awaited = reader.view.reader.name in reader.view.awaited
        if is_awaited and all(keyword(line.statement.text) in ASIDES for line in result.kept + result.added):
            result.remarks.append('No move is left. You are still awaited: send orders, or "pass".')


class _Without:
    """Takes the subjects that have new orders, or none, out of earlier lines."""

    def __init__(self, reader: Reader, named: list[Subject], cancelled: list[Subject]) -> None:
        self._reader, self._cancelled = reader, cancelled
        self._renamed = {subject.label for subject in named}
        self._freed = {piece.id for subject in cancelled for piece in subject.pieces}

    def text_of(self, line: Line) -> str:
        """Empty if nothing is left of it."""
        reading = self._reader.read(line.statement)
        if reading.refusal and (reading.refusal.cause.fault is not Fault.ILLEGAL or not reading.subjects):
            return ""
        if not reading.subjects:
            return line.statement.text
        subjects = [
            s for s in reading.subjects if s.label not in self._renamed and not {p.id for p in s.pieces} <= self._freed
        ]
        members = {piece.id for subject in subjects for piece in subject.pieces} & self._freed
        touched = (s for s in self._cancelled if any(p.id in members for p in s.pieces)) if members else ()
        excepted = [subject for subject in touched if subject not in reading.excepted]
        if subjects == reading.subjects and not excepted:
            return line.statement.text
        return reading.with_subjects(subjects, reading.excepted + excepted) if subjects else ""


def _halts(reader: Reader, cancelled: list[Subject], named: list[Subject]) -> Iterator[str]:
    """`cancel` also stops an order that goes on from an earlier turn."""
    lasting = set(reader.rules.narrator(reader.view).marching_units())
    lasting -= {piece.id for subject in named for piece in subject.pieces}
    for name in dict.fromkeys(p.name for subject in cancelled for p in subject.pieces if p.id in lasting):
        yield f"{name} halt"
