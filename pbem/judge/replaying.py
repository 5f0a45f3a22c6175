"""A game or an archive as a replay page, through the eyes that its reader may use."""

from collections.abc import Callable, Iterator, Sequence

from pbem.engine.seats import PUBLIC, UMPIRE
from pbem.engine.views import AnyView
from pbem.judge.game import Game
from pbem.reports.replay import replay_page


def replay_html(game: Game, reader: str | None = None) -> str:
    first = game.view(reader)
    readers = [first.reader.name]
    if first.outcome:
        readers = list(dict.fromkeys(filter(None, [*readers, UMPIRE.name, *game.last.snapshot.commanders])))

    def story(name: str) -> Iterator[AnyView]:
        return (game.view(name or None, number) for number in range(game.number + 1))

    return replay_page(game.rules, game.name, {name: story(name) for name in readers})
