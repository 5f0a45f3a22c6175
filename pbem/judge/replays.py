"""A game as a replay page, through the eyes that its reader may use."""

from pbem.engine.seats import UMPIRE
from pbem.engine.views import AnyView
from pbem.judge.chronicles import Chronicle
from pbem.reports.confidences import without_confidences
from pbem.reports.replay import replay_page


def replay_html(chronicle: Chronicle, reader: str | None = None) -> str:
    """While the game runs: what `reader` knows, or with none, what all know. Once it is over: all that is there."""
    last = chronicle.view(reader)
    readers = [last.reader.name]
    if not chronicle.owner and (last.outcome or last.reader.name == UMPIRE.name):
        readers = list(dict.fromkeys(filter(None, [*readers, UMPIRE.name, *(seat.name for seat in last.seats)])))

    def seen_by(name: str, number: int) -> AnyView:
        view = chronicle.view(name or None, number)
        return view if last.reader.name in (name, UMPIRE.name) else without_confidences(view)

    steps = ([seen_by(name, number) for name in readers] for number in chronicle.steps)
    return replay_page(chronicle.rules, last.seal.game, steps)
