"""The game so far as one commander has seen it, to attach to a message."""

from pbem.judge.announcements import announcements_of, announcements_section
from pbem.judge.chronicles import FolderChronicle
from pbem.judge.game import Game
from pbem.judge.replays import replay_html
from pbem.reports.layout import as_text
from pbem.reports.log import log


def own_log(game: Game, commander: str) -> bytes:
    views = (game.view(commander, number) for number in range(game.number + 1))
    return as_text(
        [*log(game.rules, views, (), ()), *announcements_section(announcements_of(game), commander)]
    ).encode()


def own_replay(game: Game, commander: str) -> bytes:
    return replay_html(FolderChronicle(game), commander).encode()
