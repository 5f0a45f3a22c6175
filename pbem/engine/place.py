"""Where a game stands in its sequence of play."""

from msgspec import Struct


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    """The phase that will run next."""

    turn: int
    side: str
    phase: str
    paused: bool = False
