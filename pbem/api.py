"""The public Python names. They are kept in every later release, and docs/developer/python.md describes them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

from pbem.desk.incoming.intake import as_the_host_may_see, hand_in
from pbem.desk.session import announce_new_game, opened
from pbem.desk.steps import adjudicate_by_hand
from pbem.engine.documents.tables import plain_data
from pbem.engine.drafts import STYLES
from pbem.errors import PbemError
from pbem.judge import game as stored
from pbem.judge.adjudication import waiting
from pbem.judge.autoplay import drafted
from pbem.judge.hosted.secrecy import must_not_be_hidden
from pbem.judge.new_game import new_game
from pbem.judge.orders.submission import OrderFile, Submission, submit
from pbem.judge.proof.verifier import verify_folder
from pbem.judge.simulation import SimulatedGame
from pbem.reports.layout import as_text
from pbem.reports.receipt import receipt

__all__ = ["Game", "PbemError", "Receipt", "Simulation"]


@dataclass(frozen=True)
class Receipt:
    """What came of checking or submitting orders."""

    sound: bool
    """Whether they have no error."""
    text: str
    """Each line as it was read, with its cost and odds, and every error."""


def _receipt(game: stored.Game, given: Submission) -> Receipt:
    submission = as_the_host_may_see(game, given)
    refusals = [f"The orders are refused. {each}\n" for each in submission.rejections]
    receipts = [as_text(receipt(each)) for each in submission.receipts]
    return Receipt(given.sound, "\n".join([*refusals, *receipts, *submission.notes]))


def _order_file(orders: str) -> OrderFile:
    return OrderFile("orders", orders.encode("utf-8", "replace"))


def _switches(options: Mapping[str, bool] | Iterable[str]) -> dict[str, bool]:
    return dict(options) if isinstance(options, Mapping) else dict.fromkeys(options, True)


class Game:
    """A game folder. Each call sees it as it then stands, so commands and other scripts may work on it too."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self._folder = Path(folder).absolute()
        self._opened = stored.Game(self._folder)

    @classmethod
    def open(cls, folder: str | PathLike[str]) -> Self:
        return cls(folder)

    @classmethod
    def new(
        cls,
        folder: str | PathLike[str],
        scenario: str | PathLike[str],
        *,
        seed: str | None = None,
        options: Mapping[str, bool] | Iterable[str] = (),
        commanders: Mapping[str, Sequence[str]] | None = None,
        rules_version: int | None = None,
    ) -> Self:
        """Start a game in a new folder, as `pbem new` does."""
        switches = _switches(options)
        announce_new_game(
            new_game(
                Path(folder),
                fspath(scenario),
                commands=commanders,
                options=switches,
                seed=seed,
                rules_version=rules_version,
            )
        )
        return cls(folder)

    @property
    def _game(self) -> stored.Game:
        self._opened.number = self._opened.store.last_step()
        return self._opened

    def _shown_to(self, commander: str) -> stored.Game:
        must_not_be_hidden(self._game, commander)
        return self._game

    @property
    def step(self) -> int:
        """The last step written."""
        return self._game.number

    @property
    def commanders(self) -> list[str]:
        return list(self._game.last.snapshot.commanders)

    @property
    def waiting(self) -> list[str]:
        """The awaited commanders who have no error-free orders in."""
        return waiting(self._game)

    @property
    def over(self) -> bool:
        return self._game.last.state.outcome is not None

    @property
    def winner(self) -> str | None:
        """A side; None while the game runs, and after a draw."""
        outcome = self._game.last.state.outcome
        return outcome.winner if outcome else None

    def draft(self, commander: str, style: str = STYLES[0]) -> str:
        """The computer player's orders for a commander, as a whole block."""
        return drafted(self._shown_to(commander), commander, style)

    def check(self, orders: str) -> Receipt:
        """The receipt for a block of orders. Nothing is stored."""
        return _receipt(self._game, submit(self._game, _order_file(orders), store=False))

    def submit(self, orders: str) -> Receipt:
        """Check and store a block of orders."""
        with opened(self._game) as office:
            return _receipt(office.game, hand_in(office, _order_file(orders)))

    def adjudicate(self, *, force: bool = False) -> None:
        """Run the next step, or raise a `PbemError` that says why it cannot run."""
        step = self.step + 1
        with opened(self._game) as office:
            ruling = adjudicate_by_hand(office, [], force, step)
        if ruling.obstacle:
            raise PbemError(ruling.obstacle, ruling.details)

    def report(self, commander: str, step: int | None = None) -> str:
        """A commander's report after a step; by default, the last."""
        game = self._shown_to(commander)
        return game.report(game.view(commander, step))

    def view(self, commander: str, step: int | None = None) -> dict[str, Any]:
        """All that a commander knows after a step, as `pbem report --format json` gives it."""
        return dict(plain_data(self._shown_to(commander).view(commander, step)))

    def verify(self) -> int:
        """Prove the whole game, and return how many steps it has. A `PbemError` names the first that is bad."""
        return verify_folder(self._game.store).steps


class Simulation:
    """A game in memory, on the real rules: no files, signatures or reports."""

    def __init__(
        self,
        scenario: str | PathLike[str],
        *,
        seed: str | None = None,
        options: Mapping[str, bool] | Iterable[str] = (),
        commanders: Mapping[str, Sequence[str]] | None = None,
        rules_version: int | None = None,
    ) -> None:
        self._game = SimulatedGame.of(fspath(scenario), seed, _switches(options), commanders, rules_version)

    @property
    def step(self) -> int:
        """The last step made."""
        return self._game.step

    @property
    def commanders(self) -> list[str]:
        return [seat.name for seat in self._game.state.seats]

    @property
    def waiting(self) -> list[str]:
        """The commanders whose orders the next step needs."""
        return self._game.awaited

    @property
    def over(self) -> bool:
        return self._game.state.outcome is not None

    @property
    def winner(self) -> str | None:
        """A side; None while the game runs, and after a draw."""
        outcome = self._game.state.outcome
        return outcome.winner if outcome else None

    def draft(self, commander: str, style: str = STYLES[0]) -> str:
        """The computer player's orders for a commander, as a whole block."""
        return self._game.drafted(commander, style)

    def check(self, commander: str, orders: str) -> Receipt:
        """The receipt for a commander's orders: a block, or only the lines within one."""
        found = self._game.receipt(commander, orders)
        return Receipt(found.checked.sound, as_text(receipt(found)))

    def advance(self, orders: Mapping[str, str], *, force: bool = False) -> None:
        """Run the next step with each commander's orders. If any is faulty or missing, it raises a `PbemError`."""
        self._game.play(orders, force)

    def view(self, commander: str) -> dict[str, Any]:
        """All that a commander now knows."""
        return dict(plain_data(self._game.view(commander)))
