"""A mail file as `pbem check` takes it, which stores and answers nothing, and so asks for no key."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.reader import Reader
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.orders.submission import OrderFile
from pbem.mail.read.claims import claims_in
from pbem.mail.read.letter import read_letter
from pbem.mail.read.orders import NO_ORDERS, Author, find_orders
from pbem.mail.read.quotations import Memory, squeezed
from pbem.notation.text import fold
from pbem.reports.report import report_text


def commanders_in(file: OrderFile, game: Game) -> list[str]:
    """Those whose orders a message may hold."""
    named = {tag.commander for tag in claims_in(read_letter(file.data)).every}
    return [name for name in game.last.snapshot.commanders if fold(name) in named]


def to_check(file: OrderFile, rules: AnyRules, views: Sequence[AnyView]) -> OrderFile:
    """The file with the blocks that its message holds for the readers of these views."""
    letter = read_letter(file.data)
    claims = claims_in(letter)
    authors = [Author(Reader(rules, view), ["", *(tag.key for tag in claims.every)]) for view in views]
    found = find_orders(letter, claims.subject, authors, Memory(squeezed(report_text(rules, view) for view in views)))
    if not found.blocks:
        why = "Its orders are for another game or commander." if found.unsigned else found.refusal or NO_ORDERS
        raise PbemError(f"{file.name} is refused. {why}", letter.faults)
    return replace(file, blocks=found.blocks)
