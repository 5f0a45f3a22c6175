"""The computer in a commander's seat. Its orders go through the same text and checks as anyone's."""

from collections.abc import Collection, Iterator

from pbem.engine.drafts import STYLES, draft, style_named
from pbem.engine.reader import ASIDES, keyword
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.adjudication import run_next_step, waiting
from pbem.judge.game import Game
from pbem.judge.orders.submission import OrderFile, submit
from pbem.reports.form import block


def drafted(game: Game, commander: str, style: str = STYLES[0]) -> str:
    game.must_be_running()
    return drafted_block(game.rules, game.view(game.seat(commander).name), style)


def drafted_block(rules: AnyRules, view: AnyView, style: str) -> str:
    """The computer player's orders, from the first line of a block to its end."""
    style = style_named(style)
    if view.reader.name not in view.awaited:
        raise PbemError(
            f"{view.reader.name} is not awaited for step {view.seal.step + 1}, so there is no move to draft."
        )
    return "\n".join(block(view, draft(rules, view, style))) + "\n"


def move_for(game: Game, commander: str, style: str = STYLES[0], standing_in: bool = False) -> None:
    """Submit the computer's orders. A stand-in leaves the player's standing orders as they are. Needs the lock."""
    lines = [
        line for line in drafted(game, commander, style).split("\n") if not standing_in or keyword(line) not in ASIDES
    ]
    if not submit(game, OrderFile("draft", "\n".join(lines).encode())).sound:
        raise PbemError(f'The computer\'s orders for {commander} were refused. "pbem draft" shows them.')


def autoplay(game: Game, seats: Collection[str] = (), style: str = STYLES[0]) -> Iterator[int]:
    """Yields each step made, until the game ends or waits for someone else. A player's sound move is kept."""
    names = {game.seat(name).name for name in seats} or set(game.last.snapshot.commanders)
    while True:
        with game.locked():
            if game.last.state.outcome:
                return
            for name in (name for name in waiting(game) if name in names):
                move_for(game, name, style)
            if waiting(game):
                return
            run_next_step(game)
        yield game.number
