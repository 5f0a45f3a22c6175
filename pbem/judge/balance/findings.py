"""What a match comes to: each side's share of the wins, and the spread of score and losses."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, median, stdev
from typing import Self

from msgspec import Struct

from pbem.engine.bulletin import Figures
from pbem.engine.prose import Part, Section, Table, counted, listing
from pbem.judge.balance.matches import Match, Result

_Z = NormalDist().inv_cdf(0.975)
"""How many standard errors either way hold 95% of the chances."""


class Share(Struct, frozen=True):
    """A fraction of the games, and the range in which its true value lies, with 95% confidence."""

    share: float
    low: float
    high: float
    margin: float
    """The distance from `share` to the farther end of the range."""

    @classmethod
    def of(cls, count: float, games: int) -> Self:
        """Wilson's score interval, which is sound even for few games, or for a side that won none."""
        share, weight = count / games, _Z**2 / games
        middle = (share + weight / 2) / (1 + weight)
        half = _Z * sqrt((share * (1 - share) + weight / 4) / games) / (1 + weight)
        low, high = max(0.0, middle - half), min(1.0, middle + half)
        return cls(*(round(each, 4) for each in (share, low, high, max(share - low, high - share))))

    @property
    def range(self) -> str:
        return f"{self.low:.0%} to {self.high:.0%}"


class Spread(Struct, frozen=True):
    """How one figure varied from game to game."""

    mean: float
    deviation: float
    """The sample's standard deviation; 0 for a single game."""
    least: int
    median: float
    most: int

    @classmethod
    def of(cls, values: Sequence[int]) -> Self:
        deviation = stdev(values) if len(values) > 1 else 0.0
        return cls(round(fmean(values), 2), round(deviation, 2), min(values), median(values), max(values))

    def cells(self) -> list[str]:
        return [f"{self.mean:.1f}", f"{self.deviation:.1f}", str(self.least), f"{self.median:g}", str(self.most)]


class Spreads(Struct, frozen=True):
    """The spread of one measure at the end of the game, for each side."""

    measure: str
    by_side: dict[str, Spread]

    @classmethod
    def of(cls, figures: Sequence[Figures], sides: Sequence[str]) -> Self:
        return cls(figures[0].measure, {side: Spread.of([each.by_side[side] for each in figures]) for side in sides})


class Findings(Struct, frozen=True, kw_only=True):
    """Its fields are the keys of `pbem balance --json`."""

    scenario: str
    games: int
    seed: str
    styles: dict[str, str]
    wins: dict[str, int]
    draws: int
    shares: dict[str, Share]
    draw_share: Share
    score: Spreads | None
    """None for a scenario that keeps no score."""
    losses: Spreads
    last_turn: Spread

    @classmethod
    def of(cls, scenario: str, match: Match, results: Sequence[Result]) -> Self:
        """The findings of a match in which every side had a style."""
        sides, games, winners = list(match.styles), len(results), [result.winner for result in results]
        scores = [result.score for result in results if result.score]
        return cls(
            scenario=scenario,
            games=games,
            seed=match.seed,
            styles=dict(match.styles),
            wins={side: winners.count(side) for side in sides},
            draws=winners.count(None),
            shares={side: Share.of(winners.count(side), games) for side in sides},
            draw_share=Share.of(winners.count(None), games),
            score=Spreads.of(scores, sides) if scores else None,
            losses=Spreads.of([result.losses for result in results], sides),
            last_turn=Spread.of([result.turn for result in results]),
        )

    def section(self) -> Section:
        """The findings in words and tables."""
        outcomes = [(f"{side.capitalize()} wins", won, self.shares[side]) for side, won in self.wins.items()]
        outcomes.append(("Draws", self.draws, self.draw_share))
        shares = [(name, str(count), f"{share.share:.0%}", share.range) for name, count, share in outcomes]
        spreads = [
            (f"{side.capitalize()} {each.measure}", *spread.cells())
            for each in filter(None, (self.score, self.losses))
            for side, spread in each.by_side.items()
        ]
        spreads.append(("Last turn", *self.last_turn.cells()))
        players = listing(f"{side.capitalize()} {style}" for side, style in self.styles.items())
        parts: list[Part] = [
            f"Styles: {players}. Seed: {self.seed}",
            Table(("Result", "Games", "Share", "Margin of error (95%)"), shares),
            Table(("At the end", "Mean", "Deviation", "Least", "Median", "Most"), spreads),
        ]
        return Section(f"{self.scenario}: {counted(self.games, 'game')}", parts)
