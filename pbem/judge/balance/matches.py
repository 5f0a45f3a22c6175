"""A match: many games of one scenario in memory, shared among the processor's cores."""

import os
import signal
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from typing import Self

from msgspec import Struct

from pbem import rules as rule_sets
from pbem.engine.bulletin import Figures
from pbem.engine.canonical import encode
from pbem.engine.drafts import checked_draft
from pbem.engine.ruleset import AnyRules
from pbem.engine.seats import UMPIRE
from pbem.engine.step import AnyState, state_decoder
from pbem.errors import PbemError
from pbem.judge.simulation import SimulatedGame
from pbem.ledger.secrets import Secret
from pbem.system import collect_seldom

_MOST_PROCESSES = 61
"""Windows can wait for no more."""


def _set_up_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that Ctrl-C ends it at once, without a traceback
    collect_seldom()


class Result(Struct, frozen=True):
    """How one game ended."""

    winner: str | None
    turn: int
    score: Figures | None
    losses: Figures


class Match(Struct, frozen=True):
    """All that decides a run of games. It holds only plain data, so that a new process can be handed it."""

    rules: str
    version: int
    opening: bytes
    """The state of step 0, as it is stored."""
    styles: Mapping[str, str]
    """By side, the style of its commanders. A side without one never gives an order."""
    seed: str

    @classmethod
    def of(cls, rules: AnyRules, opening: AnyState, styles: Mapping[str, str], seed: str) -> Self:
        return cls(rules.name, rules.version, encode(opening), styles, seed)

    def play(self, number: int) -> Result:
        """Play the game with this number. It is the practice game whose seed is the match's, a dash and the number."""
        rules = rule_sets.load(self.rules, self.version)
        opening = state_decoder(rules).decode(self.opening)
        game = SimulatedGame("balance", rules, opening, Secret.from_seed(f"{self.seed}-{number}"))
        while not game.state.outcome:
            sheets = {}
            for view in map(game.view, game.awaited):
                if style := self.styles.get(view.reader.side):
                    sheets[view.reader.name] = checked_draft(rules, view, style).checked.sheet()
            game.advance(sheets)
        bulletin = rules.bulletin(game.view(UMPIRE.name))
        return Result(game.state.outcome.winner, game.state.place.turn, bulletin.score, bulletin.losses)

    def results(self, games: int, processes: int | None = None) -> Iterator[Result]:
        """Play the games numbered from 1, and yield their results in that order. By default every core plays."""
        numbers = range(1, games + 1)
        processes = min(processes or os.cpu_count() or 1, games, _MOST_PROCESSES)
        if processes == 1:
            yield from map(self.play, numbers)
            return
        # Spawning is all that Windows has, so every system does it.
        pool = ProcessPoolExecutor(processes, get_context("spawn"), _set_up_worker)
        try:
            yield from pool.map(self.play, numbers)
        except BrokenProcessPool:
            raise PbemError("A process has died in mid-game. If memory ran out, give fewer --jobs.") from None
        finally:
            pool.shutdown(cancel_futures=True)
