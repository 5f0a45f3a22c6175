"""Checking and storing blocks of orders."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pbem.engine.checking import Entry, check
from pbem.engine.prose import listing
from pbem.engine.reading import Reader
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.files import MEGABYTE, read_file
from pbem.judge.game import Game
from pbem.judge.pending import Pending, PendingFolder, is_aside, merge
from pbem.notation.blocks import Block, Header, find_blocks, near_miss, same_key
from pbem.notation.text import decode, fold
from pbem.reports.form import header
from pbem.reports.receipt import Receipt

ORDERS_LIMIT = MEGABYTE
_MOST_STATEMENTS = 10_000
_PATTERN = "orders GAME COMMANDER step N key KEY"


@dataclass(frozen=True)
class OrderFile:
    name: str
    data: bytes

    @classmethod
    def at(cls, path: Path) -> "OrderFile":
        return cls(str(path), read_file(path, ORDERS_LIMIT))


@dataclass
class Submission:
    """What came of one file."""

    source: str
    receipts: list[Receipt] = field(default_factory=list)
    rejections: list[str] = field(default_factory=list)
    """Why the file, or a block in it, was refused whole."""

    @property
    def sound(self) -> bool:
        return not self.rejections and all(receipt.checked.sound for receipt in self.receipts)


def _blocks(file: OrderFile) -> list[Block]:
    if file.name.lower().endswith(".eml"):
        raise PbemError("This version does not read mail files. Save the message's text, and hand that in.")
    text = decode(file.data, "It")
    blocks = find_blocks(text)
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
    if len(block.statements) > _MOST_STATEMENTS:
        raise PbemError(f"The block has over {_MOST_STATEMENTS} orders.")


def _weigh(rules: AnyRules, view: AnyView, before: Pending, block: Block, store: bool) -> tuple[Receipt, Pending]:
    """The receipt for a block, and the orders that stand after it."""
    merged = merge(Reader(rules, view), before, block)
    after = Pending(tuple(merged.kept + merged.added), tuple(merged.blocks))
    checked = check(rules, view, after.statements)
    checked.entries.extend(Entry(s.line, s.text, [], [], refusal) for s, refusal in merged.refused)
    awaited = view.reader.name in view.awaited
    own_errors = any(entry.refusal for entry in checked.entries[len(merged.kept) :])
    after = Pending(after.lines, after.blocks, checked.sound, checked.sheet().is_move)
    if checked.sound:
        verdict = "These orders are accepted." if store else "These orders are sound. Nothing has been stored."
        verdict += ' They are not a move: you are still awaited. "pass" is a move.' * (awaited and not after.is_move)
    elif is_aside(block) and not own_errors:
        verdict = "These lines are sound, but your move still has errors."
    elif is_aside(block) or not awaited or (before.sound and before.is_move):
        after = before
        verdict = "This block has errors, and changes nothing."
        verdict += " Your earlier orders stand: see below." * bool(before.lines)
    else:
        verdict = "These orders have errors. Mend them and send the block again; until then you are awaited."
    standing = [line.statement.text for line in before.lines] if after is before else []
    remarks = merged.remarks if after is not before else []
    return Receipt(view, checked, len(merged.kept), verdict, remarks, standing), after


def _rejection(block: Block, error: PbemError) -> str:
    return f"Line {block.line} [order-block]: {error.message}"


def check_on_view(rules: AnyRules, view: AnyView, file: OrderFile) -> Submission:
    """A player's own check, with nothing but his view file."""
    result, pending = Submission(file.name), Pending()
    for block in _each_block(file, result):
        try:
            _must_fit(block, view, ())
            receipt, pending = _weigh(rules, view, pending, block, store=False)
            result.receipts.append(receipt)
        except PbemError as error:
            result.rejections.append(_rejection(block, error))
    return result


def _each_block(file: OrderFile, result: Submission) -> list[Block]:
    try:
        return _blocks(file)
    except PbemError as error:
        result.rejections.append(error.message)
        return []


def _forms_since_awaited(game: Game, view: AnyView) -> Iterator[AnyView]:
    """A commander who is not awaited may use any form that he has had since he last was."""
    name = view.reader.name
    for number in range(game.number - 1, -1, -1) if name not in view.awaited else ():
        if name in (older := game.view(name, number)).awaited:
            return
        yield older


def submit(game: Game, file: OrderFile, store: bool = True) -> Submission:
    """Orders are on disk before their receipt exists. Storing needs the lock."""
    result, folder = Submission(file.name), PendingFolder(game.store, game.number + 1)
    standing: dict[str, Pending] = {}
    for block in _each_block(file, result):
        try:
            given = _header_of(block)
            if given.game != fold(game.name):
                forms = listing((f'"{header(game.view(name), False)}"' for name in game.last.snapshot.commanders), "or")
                raise PbemError(f'These orders are for the game "{given.game}". A block here begins {forms}.')
            view = game.view(game.seat(given.commander).name)
            _must_fit(block, view, list(_forms_since_awaited(game, view)))
        except PbemError as error:
            result.rejections.append(_rejection(block, error))
            continue
        name = view.reader.name
        before = standing.get(name) or folder.of(name)
        receipt, standing[name] = _weigh(game.rules, view, before, block, store)
        if store and standing[name] != before:
            folder.keep(name, standing[name])
        result.receipts.append(receipt)
    return result
