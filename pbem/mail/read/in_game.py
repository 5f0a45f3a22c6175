"""Reading a message's orders with what a game, or one view of it, knows."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from pbem.engine.reader import Reader
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.orders.submission import OrderFile
from pbem.mail.read.letter import Letter, read_letter
from pbem.mail.read.orders import Finder, Found
from pbem.notation.blocks import Header, statements
from pbem.notation.text import fold

NO_ORDERS = 'No orders were found in it. Orders go one a line, with "end" on a line of its own after them.'


def seat_named(game: Game, game_name: str, commander: str) -> str:
    """Empty if there is no such seat in this game. The names are folded."""
    names = game.last.snapshot.commanders if game_name == fold(game.name) else []
    return next((name for name in names if fold(name) == commander), "")


def _filled_in(view: AnyView) -> list[str]:
    return [statement.text for statement in statements("\n".join(view.carried))]


def find_in_game(game: Game, letter: Letter, received: Sequence[str] = ()) -> Found:
    @cache
    def reader_for(header: Header) -> Reader | None:
        seat = seat_named(game, header.game, header.commander)
        return Reader(game.rules, game.view(seat)) if seat else None

    def sent(header: Header) -> list[str]:
        seat = seat_named(game, header.game, header.commander)
        return _filled_in(game.view(seat, header.step - 1)) if seat and 0 < header.step <= game.number + 1 else []

    return Finder(reader_for, sent, received).find(letter)


def to_check(file: OrderFile, source: Game | tuple[AnyRules, AnyView]) -> OrderFile:
    """A mail file as `pbem check` takes it, which stores and answers nothing."""
    letter = read_letter(file.data)
    if isinstance(source, Game):
        found = find_in_game(source, letter)
    else:
        reader = Reader(*source)
        found = Finder(lambda _: reader, lambda _: _filled_in(source[1])).find(letter)
    if not found.blocks:
        raise PbemError(f"{file.name} is refused. {found.refusal or NO_ORDERS}", letter.faults)
    return replace(file, blocks=found.blocks)
