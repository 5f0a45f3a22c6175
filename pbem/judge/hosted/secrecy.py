"""While a hosted game runs, commands show the host only his own seat. That stops accidents, and not a cheat."""

from pbem.engine.hosting import Peek
from pbem.engine.seats import UMPIRE
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.hosted.memos import PEEKS
from pbem.notation.text import fold, printable


def is_hidden(game: Game, reader: str | None) -> bool:
    """Whether this commander, or the umpire, may know what the host must not. With no reader, nothing is hidden."""
    terms = game.terms
    if terms is None or reader is None or game.last.state.outcome:
        return False
    return fold(reader) == UMPIRE.name or game.seat(reader).name != terms.host


def must_not_be_hidden(game: Game, reader: str | None) -> None:
    if (terms := game.terms) and is_hidden(game, reader):
        raise PbemError(
            f"You host {game.name} and play {terms.host}, so until it is over you are shown no other seat.",
            ["--peek --reason TEXT overrides that, and the next report tells everyone."],
        )


def note_peek(game: Game, command: str, reader: str, reason: str) -> None:
    """It is on disk before anything is shown."""
    if not (reason := printable(reason)):
        raise PbemError("--reason is empty. Every commander is told why.")
    with game.locked():
        name = UMPIRE.name if fold(reader) == UMPIRE.name else game.seat(reader).name
        peek, peeks = Peek(command=command, reader=name, reason=reason), PEEKS.read(game.store, game.number + 1) or []
        if peek not in peeks:
            PEEKS.keep(game.store, game.number + 1, [*peeks, peek])
