"""The length and balance of the built-in scenarios, as the computer has found them."""

import msgspec
from msgspec import Struct

from pbem.engine.documents.toml import packaged
from pbem.engine.prose import listing


class Playtest(Struct, frozen=True, forbid_unknown_fields=True):
    """A run of games between two generals."""

    turns: int
    """The scenario's last turn."""
    lasts: int
    """The median of the turns in which the games ended."""
    wins: dict[str, int]
    draws: int

    @property
    def games(self) -> int:
        return sum(self.wins.values()) + self.draws

    def lines(self, units: int) -> list[str]:
        """What the list of scenarios says of one that has so many units."""
        early = f"; half of all games are over by turn {self.lasts}" if self.lasts < self.turns else ""
        results = [f"{side.capitalize()} {wins}" for side, wins in self.wins.items()]
        if self.draws:
            results.append(f"{self.draws} drawn")
        return [
            f"Length: {self.turns} turns, with {units} units{early}.",
            f"Balance: {listing(results)}, in {self.games} games between computers.",
        ]


def playtests() -> dict[str, Playtest]:
    """By the name of the scenario."""
    return msgspec.convert(packaged(__package__, "playtests.toml"), dict[str, Playtest])
