"""A bulletin: what one step came to, in terms that every rule set shares. A report opens with it."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from msgspec import Struct

from pbem.engine.events import Event


class Harm(StrEnum):
    """What can befall troops, the gravest first."""

    LOST = "lost"
    ROUTED = "routed"
    WEAKENED = "weakened"


class Casualty(Struct, frozen=True):
    side: str
    name: str
    """The unit; for pieces that the reader cannot name, what he sees of them."""
    harm: Harm
    strength: int = 0
    """The strength that a weakened unit has lost."""
    fate: str = ""
    """How a lost unit was lost, if that is worth a word."""


class Routine(Struct, frozen=True):
    """An event that a report may put last, if its unit does nothing else of note."""

    event: Event
    side: str = ""
    name: str = ""
    """Who moved. Without a name, the event keeps its own sentence."""
    origin: str | None = None
    """None for troops that were off the map."""
    end: str | None = None
    """None for troops that have left the map."""


class Figures(Struct, frozen=True):
    """One measure of how the game stands."""

    measure: str
    """What is counted, as in "points" or "strength lost"."""
    by_side: Mapping[str, int]


class Bulletin(Struct, frozen=True, kw_only=True):
    casualties: Sequence[Casualty]
    headlines: Sequence[Event]
    """The events that bear on the result, such as the fall of an objective."""
    routine: Sequence[Routine]
    score: Figures | None
    """None if the game has no score, or the reader may not know it."""
    losses: Figures
    """Each side's losses since the game began."""
    standing: str
    """How near each side is to winning, in a sentence."""
    gains: Sequence[str] = ()
    """What the step has added to either side's score, in words."""
