"""Where a game stands in its sequence of play."""

from msgspec import Struct

SET_UP = "set-up"
"""The name of the phase, where a rule set has one, that comes only before the first turn."""


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    """A point in the sequence of play, named by the phase that will run next."""

    turn: int
    side: str
    phase: str
    paused: bool = False
