"""Checking and storing blocks of orders."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from pbem import limits
from pbem.engine.acts import Replace
from pbem.engine.check import Checker, Entry
from pbem.engine.prose import listing
from pbem.engine.reader import Reader, keyword
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.files import is_mail, read_file, too_large
from pbem.judge.game import Game
from pbem.judge.hosted.pledges import is_closed
from pbem.judge.orders.merge import is_aside, merge
from pbem.judge.orders.pending import Pending, PendingFolder, Version
from pbem.notation.blocks import Block, Header, find_blocks, near_miss, same_key, statements
from pbem.notation.text import decode, fold
from pbem.reports.form import header
from pbem.reports.receipt import Receipt

TIMING = GO, WAIT = ("go", "wait")
"""Lines that tell `pbem mail` when to run the orders, and are no orders themselves."""
_NEVER_TOO_LATE = ("protest", "resign", "offer")
_PATTERN = "orders GAME COMMANDER step N key KEY"
_NO_MOVE = ' They are not a move: you are still awaited. "pass" is a move.'
_RESIGNING = ' You resign when the step runs. Until then, "cancel resign" takes that back.'
_PLEDGED = (
    "It is too late: the orders for step {step} are pledged, and nothing can be added to them or changed. "
    "A standing order, dispatch or protest can be sent once the report has come."
)


class OrderFile(Struct, frozen=True):
    name: str
    data: bytes
    written: float = 0
    """When, in seconds since 1970. With no time, it counts as the latest."""
    blocks: Sequence[Block] | None = None
    """Those that were found in a message, whose `data` is then not read."""
    mark: str = ""
    """Names that message, so that storing it a second time changes nothing."""

    @classmethod
    def at(cls, path: Path) -> "OrderFile":
        return cls(str(path), read_file(path))


class Submission(Struct):
    """What came of one file."""

    source: str
    receipts: list[Receipt] = []
    rejections: list[str] = []
    """Why the file, or a block in it, was refused whole."""
    notes: list[str] = []
    """What else the umpire should know of it."""

    @property
    def sound(self) -> bool:
        return not self.rejections and all(receipt.checked.sound for receipt in self.receipts)


def _blocks(file: OrderFile) -> list[Block]:
    if file.blocks is not None:
        return list(file.blocks)
    if is_mail(file.name, file.data):
        raise PbemError("It is a mail message, and only the text of orders is read here.")
    if len(file.data) > limits.ORDERS_BYTES:
        raise too_large("It", limits.ORDERS_BYTES)
    text = decode(file.data, "It")
    if not text.strip():
        raise PbemError("It is empty, and so holds no block of orders.")
    if text.count("\n") + text.count(";") >= limits.TEXT_LINES and any(
        islice(statements(text), limits.TEXT_LINES, None)
    ):
        raise PbemError(f"It is over the limit of {limits.TEXT_LINES:,} lines.")
    blocks = find_blocks(text)
    for block in blocks:
        block.statements = [statement for statement in block.statements if fold(statement.text) not in TIMING]
    if not blocks and text.lstrip()[:15].lower().startswith(("<html", "<!doctype html")):
        raise PbemError("It is a web page. Save it as plain text.")
    if not blocks:
        miss = near_miss(text)
        found = f"Line {miss.line} is not the first line of a block" if miss else "It holds no block of orders"
        raise PbemError(f'{found}. A block begins "{_PATTERN}", unquoted, and ends "end".')
    if not any(block.statements for block in blocks):
        raise PbemError('The form is blank, so nothing is submitted. To do nothing this turn, write "pass".')
    return [block for block in blocks if block.statements]


def _header_of(block: Block) -> Header:
    if block.header is None:
        raise PbemError(f'It should read "{_PATTERN}", with at most "add" after it.')
    return block.header


def _must_fit(block: Block, view: AnyView, older: Sequence[AnyView]) -> None:
    """`older` are the views whose forms he may still use."""
    given, seal = _header_of(block), view.seal
    right = f'The block should begin "{header(view, with_key=False)}", as the latest form does.'
    if given.game != fold(seal.game):
        raise PbemError(f'These orders are for the game "{given.game}". {right}')
    if given.commander != fold(view.reader.name):
        raise PbemError(f'These orders are for "{given.commander}". {right}')
    if view.outcome or view.reader.resigned:
        raise PbemError("The game is over." if view.outcome else f"{view.reader.name} has resigned.")
    forms = {each.seal.step + 1: each.seal.key for each in (view, *older)}
    if given.step not in forms:
        raise PbemError(f"These orders are for step {given.step}, but the next is {seal.step + 1}. {right}")
    if given.key and not any(same_key(given.key, key) for key in forms.values()):
        raise PbemError("The key is wrong. Copy the first line from the latest form.")
    if not block.closed:
        raise PbemError('The block has no "end" line, so it may have been cut short.')
    if len(block.statements) > limits.ORDER_LINES:
        raise PbemError(f"The block is over the limit of {limits.ORDER_LINES:,} lines.")
    if long := next((each for each in block.statements if len(each.text) > limits.LINE_LENGTH), None):
        raise PbemError(f"Its line {long.line} is over the limit of {limits.LINE_LENGTH:,} characters. Split it.")


def _weigh(checker: Checker, before: Pending, block: Block, store: bool) -> tuple[Receipt, Pending]:
    """The receipt for a block, and the orders that stand after it."""
    view = checker.view
    merged = merge(Reader(checker.rules, view), before, block)
    after = Pending(tuple(merged.kept + merged.added), tuple(merged.blocks))
    checked = checker.check(after.statements)
    uncancelled = [Entry(s.line, s.text, [], [], refusal) for s, refusal in merged.refused]
    checked = replace(checked, entries=checked.entries + uncancelled)
    awaited = view.reader.name in view.awaited
    own_errors = any(entry.refusal for entry in checked.entries[len(merged.kept) :])
    after = Pending(after.lines, after.blocks, checked.sound, checked.sheet().is_move)
    if checked.sound:
        verdict = "These orders are accepted." if store else "These orders are sound. Nothing has been stored."
        if awaited and not (after.is_move or after.mentions("resign")):
            verdict += _NO_MOVE
    elif is_aside(block) and not own_errors:
        verdict = "These lines are sound, but your move still has errors."
    elif is_aside(block) or not awaited or before.is_ready:
        after = before
        verdict = "This block has errors, and changes nothing."
        if before.lines:
            verdict += " Your earlier orders stand: see below."
    else:
        verdict = "These orders have errors. Mend them and send the block again; until then you are awaited."
    if store and after.accepted.mentions("resign"):
        verdict += _RESIGNING
    terms = view.seal.dice.terms
    if terms and terms.host != view.reader.name and after.mentions("protest"):
        verdict += f" This game has no neutral umpire: the host, who plays {terms.host}, will read your protest."
    earlier_lines = [line.statement.text for line in before.lines] if after is before else []
    remarks = merged.remarks if after is not before else []
    return Receipt(view, checked, len(merged.kept), verdict, remarks, earlier_lines), after


def _weigh_in_turn(checker: Checker, before: Pending, new: list[Version], store: bool) -> tuple[list[Receipt], Pending]:
    """Blocks take effect in the order in which they were written, whatever the order in which they came.

    The `new` were written together. If one is past a limit, a `PbemError` refuses them all.
    """
    marks = {each.mark for each in new if each.mark}
    others = [each for each in before.versions if each.mark not in marks]
    earlier = [each for each in others if each.written <= new[0].written]
    versions = [*earlier, *new, *others[len(earlier) :]]

    def after_all(pending: Pending, some: list[Version]) -> tuple[list[Receipt], Pending]:
        receipts = []
        for version in some:
            receipt, pending = _weigh(checker, pending, version.block, store)
            receipts.append(receipt)
        return receipts, replace(pending, versions=(), settled=None)

    settled = before.settled or Pending()
    start = after_all(settled, earlier)[1] if len(earlier) < len(before.versions) else before
    receipts, after = after_all(start, versions[len(earlier) :])
    if len(receipts) > len(new):
        remark = "This message was overtaken by one that you wrote later. Here is what comes of the later one."
        receipts = [replace(receipts[-1], remarks=[remark, *receipts[-1].remarks])]
    _, settled = after_all(settled, versions[: -limits.VERSIONS])
    return receipts, replace(after, versions=tuple(versions[-limits.VERSIONS :]), settled=settled)


def _rejection(block: Block, error: PbemError) -> str:
    return f"Line {block.line} [order-block]: {error.message}"


def check_on_view(rules: AnyRules, view: AnyView, file: OrderFile) -> Submission:
    """A player's own check, with nothing but his view file."""
    result, pending = Submission(file.name), Pending()
    for block in _each_block(file, result):
        try:
            _must_fit(block, view, ())
            receipt, pending = _weigh(Checker(rules, view), pending, block, store=False)
            result.receipts.append(receipt)
        except PbemError as error:
            result.rejections.append(_rejection(block, error))
    return result


def standing_after(checker: Checker, before: Pending, blocks: Sequence[Block]) -> Pending:
    """The orders that stand after a message's blocks, which change nothing if they are refused whole."""
    after = before
    try:
        for block in (each for each in blocks if each.closed):
            after = _weigh(checker, after, block, store=False)[1]
    except PbemError:
        return before
    return after


def _each_block(file: OrderFile, result: Submission) -> list[Block]:
    try:
        if len(blocks := _blocks(file)) > limits.BLOCKS:
            raise PbemError(f"It is over the limit of {limits.BLOCKS} blocks of orders.")
        seats = Counter(block.header.commander for block in blocks if block.header)
        if max(seats.values(), default=0) > limits.BLOCKS_OF_A_COMMANDER:
            raise PbemError(f"It is over the limit of {limits.BLOCKS_OF_A_COMMANDER} blocks for one commander.")
        return blocks
    except PbemError as error:
        result.rejections.append(error.message)
        return []


def _forms_since_awaited(game: Game, view: AnyView) -> Iterator[AnyView]:
    """A commander who is not awaited may use any form that he has had since he last was, or since he was seated."""
    name = view.reader.name
    for number in range(game.number - 1, -1, -1) if name not in view.awaited else ():
        act = game.step(number + 1).act
        if (isinstance(act, Replace) and act.commander == name) or name in (older := game.view(name, number)).awaited:
            return
        yield older


def keys_of(game: Game, commander: str) -> list[str]:
    """The keys that he may use now."""
    view = game.view(commander)
    return [each.seal.key for each in (view, *_forms_since_awaited(game, view))]


def submit(game: Game, file: OrderFile, store: bool = True, too_late: Collection[str] = ()) -> Submission:
    """Orders are on disk before their receipt exists. Storing needs the lock.

    The commanders who are `too_late` have passed a time limit that the rules themselves set.
    """
    result, folder = Submission(file.name), PendingFolder(game.store, game.number + 1)
    admitted: dict[str, dict[int, Block]] = {}
    for index, block in enumerate(_each_block(file, result)):
        try:
            given = _header_of(block)
            if given.game != fold(game.name):
                forms = listing((f'"{header(game.view(name), False)}"' for name in game.last.snapshot.commanders), "or")
                raise PbemError(f'These orders are for the game "{given.game}". A block here begins {forms}.')
            view = game.view(game.seat(given.commander).name)
            _must_fit(block, view, list(_forms_since_awaited(game, view)))
            if view.reader.name in too_late and any(keyword(s.text) not in _NEVER_TOO_LATE for s in block.statements):
                raise PbemError("The time limit for this move has passed, so orders and dispatches are refused.")
            if store and is_closed(game):
                raise PbemError(_PLEDGED.format(step=game.number + 1))
        except PbemError as error:
            result.rejections.append(_rejection(block, error))
        else:
            admitted.setdefault(view.reader.name, {})[index] = block
    for name, blocks in admitted.items():
        before = folder.of(name)
        written = file.written or max((each.written for each in before.versions), default=0)
        new = [Version(block, written, file.mark and f"{file.mark}-{index}") for index, block in blocks.items()]
        try:
            receipts, after = _weigh_in_turn(game.checker(name), before, new, store)
        except PbemError as error:
            result.rejections.append(_rejection(new[0].block, error))
            continue
        if store and after != before:
            folder.keep(name, after)
        result.receipts += receipts
    return result
