"""What can be read of a game, whether from its folder, from an archive, or from the views that a player was sent."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from pbem.engine.prose import from_to, listing
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import PUBLIC, UMPIRE
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.judge.announcements import ANNOUNCEMENTS, Announcement, announcements_in, announcements_of
from pbem.judge.game import Game
from pbem.judge.steps import Step, read_view
from pbem.ledger.archive import Archive
from pbem.ledger.records import REPORT, STATE, VIEW, view_head
from pbem.ledger.store import step_folder
from pbem.notation.text import fold
from pbem.reports.report import report_text


class Chronicle(ABC):
    steps: Sequence[int]
    """Those that it has, in order."""
    owner: str = ""
    """The commander whose views alone it has; empty if it is the whole game."""

    @property
    @abstractmethod
    def rules(self) -> AnyRules:
        """As of its last step."""

    @abstractmethod
    def view(self, reader: str | None, number: int | None = None) -> AnyView:
        """After a step; by default, the last. With no reader, the owner's, or else a spectator's."""

    def report(self, view: AnyView) -> str:
        return report_text(self.rules, view)

    def announcements(self) -> list[Announcement]:
        return []

    def _step_number(self, number: int | None, source: str) -> int:
        if number is None or number in self.steps:
            return self.steps[-1] if number is None else number
        is_whole = len(self.steps) == self.steps[-1] - self.steps[0] + 1
        held = from_to(self.steps) if is_whole else listing(map(str, self.steps))
        raise PbemError(f"There is no step {number} in {source}, but only {held}.")


class FolderChronicle(Chronicle):
    def __init__(self, game: Game) -> None:
        self.game, self.steps = game, range(game.number + 1)

    @property
    def rules(self) -> AnyRules:
        return self.game.rules

    def view(self, reader: str | None, number: int | None = None) -> AnyView:
        return self.game.view(reader, number)

    def report(self, view: AnyView) -> str:
        return self.game.report(view)

    def announcements(self) -> list[Announcement]:
        return announcements_of(self.game)


class ArchiveChronicle(Chronicle):
    def __init__(self, archive: Archive) -> None:
        archive.must_match_manifest(archive.signers())
        self._archive, self.steps, self.owner = archive, archive.steps(), archive.owner
        self._readers = [self.owner] if self.owner else [*self._step(self.steps[-1]).snapshot.commanders, UMPIRE.name]
        self._rules = self._signed(self._readers[0], self.steps[-1])[0]

    @property
    def rules(self) -> AnyRules:
        return self._rules

    def _step(self, number: int) -> Step:
        return Step(number, self._archive.read(f"{step_folder(number)}/{STATE}"))

    def _signed(self, commander: str, number: int) -> tuple[AnyRules, AnyView]:
        name = f"{step_folder(number)}/{commander}/{VIEW}"
        return read_view(self._archive.read(name), name)

    def view(self, reader: str | None, number: int | None = None) -> AnyView:
        source = self._archive.source
        number = self._step_number(number, source)
        name = (
            self.owner if reader is None else next((each for each in self._readers if fold(each) == fold(reader)), None)
        )
        if name is None:
            raise PbemError(f'{source} holds nothing for "{reader}". It holds what {listing(self._readers)} saw.')
        onlooker = {UMPIRE.name: UMPIRE, PUBLIC.name: PUBLIC}.get(name)
        return self._step(number).view(onlooker) if onlooker else self._signed(name, number)[1]

    def report(self, view: AnyView) -> str:
        """A commander gets the very text that was signed for him."""
        if view.reader.name == UMPIRE.name:
            return super().report(view)
        return self._archive.read(f"{step_folder(view.seal.step)}/{view.reader.name}/{REPORT}").decode(errors="replace")

    def announcements(self) -> list[Announcement]:
        archive = self._archive
        return announcements_in(archive.read(ANNOUNCEMENTS), ANNOUNCEMENTS) if archive.has(ANNOUNCEMENTS) else []


class ViewsChronicle(Chronicle):
    """Nobody has vouched for these, since their signatures are not read."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        """`files` are by the names that a message should give them."""
        heads = {source: view_head(data, source) for source, data in files.items()}
        (first, head), *_ = heads.items()
        for source, other in heads.items():
            if (other.seal.game, other.seal.signer, other.reader) != (head.seal.game, head.seal.signer, head.reader):
                raise PbemError(f"{source} is of another game or commander than {first}. Name one player's views.")
        self._files = {heads[source].seal.step: (data, source) for source, data in files.items()}
        self.steps, self.owner = sorted(self._files), head.reader.name
        self._rules = read_view(*self._files[self.steps[-1]])[0]

    @property
    def rules(self) -> AnyRules:
        return self._rules

    def view(self, reader: str | None, number: int | None = None) -> AnyView:
        if reader is not None and fold(reader) != fold(self.owner):
            raise PbemError(f'The views given are those of {self.owner}, and hold nothing for "{reader}".')
        return read_view(*self._files[self._step_number(number, "the views given")])[1]
