"""A game or an archive as a replay page, through the eyes that its reader may use."""

from collections.abc import Callable, Iterator

from pbem.engine.prose import listing
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import PUBLIC, UMPIRE
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.game import Game
from pbem.judge.steps import Step, read_view
from pbem.ledger.archive import Archive
from pbem.ledger.records import STATE, VIEW
from pbem.ledger.store import step_folder
from pbem.notation.text import fold
from pbem.reports.confidences import without_confidences
from pbem.reports.replay import replay_page


def _page(rules: AnyRules, last: AnyView, view_at: Callable[[str, int], AnyView], opened: bool) -> str:
    """It begins with the eyes of `last`. An `opened` game offers everyone else's too."""
    readers = [last.reader.name]
    if opened:
        readers = list(dict.fromkeys(filter(None, [*readers, UMPIRE.name, *(seat.name for seat in last.seats)])))

    def story(name: str) -> Iterator[AnyView]:
        views = (view_at(name, number) for number in range(last.seal.step + 1))
        return views if last.reader.name in (name, UMPIRE.name) else map(without_confidences, views)

    return replay_page(rules, last.seal.game, {name: story(name) for name in readers})


def _is_opened(last: AnyView) -> bool:
    return last.outcome is not None or last.reader.name == UMPIRE.name


def replay_html(game: Game, reader: str | None = None) -> str:
    """While the game runs: what `reader` knows, or with none, what all know. Once it is over: everything."""
    last = game.view(reader)
    return _page(game.rules, last, lambda name, number: game.view(name or None, number), _is_opened(last))


def archive_replay_html(archive: Archive, reader: str | None = None) -> str:
    archive.must_match_manifest(archive.signers())
    owner, final = archive.owner, archive.steps()[-1]

    def step(number: int) -> Step:
        return Step(number, archive.read(f"{step_folder(number)}/{STATE}"))

    def signed(commander: str, number: int) -> tuple[AnyRules, AnyView]:
        name = f"{step_folder(number)}/{commander}/{VIEW}"
        return read_view(archive.read(name), name)

    def view_at(name: str, number: int) -> AnyView:
        onlooker = {UMPIRE.name: UMPIRE, PUBLIC.name: PUBLIC}.get(name)
        return step(number).view(onlooker) if onlooker else signed(name, number)[1]

    held = [owner] if owner else [*step(final).snapshot.commanders, UMPIRE.name]
    name = owner if reader is None else next((each for each in held if fold(each) == fold(reader)), None)
    if name is None:
        raise PbemError(f'{archive.source} holds nothing for "{reader}". It holds what {listing(held)} saw.')
    last = view_at(name, final)
    return _page(signed(held[0], final)[0], last, view_at, not owner and _is_opened(last))
