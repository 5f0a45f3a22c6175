"""What a hosted game keeps under private/ between two steps."""

from msgspec import Struct

from pbem.engine.acts import AnyIntervention
from pbem.engine.hosting import Peek, Pledge, Proposal, Reply
from pbem.judge.memo import Memo


class Pledged(Struct):
    """A pledge whose step is not yet made."""

    pledge: Pledge
    sheets: str = ""
    """The orders that were pledged, as JSON. Empty until they come again, if it was handed back after a restore."""
    blocks: dict[str, list[str]] = {}
    replies: dict[str, Reply] = {}
    offered: bool = False
    """A mail server may have taken a notice of it, so it is never made afresh."""
    troubles: list[str] = []
    """Why each relay did not give the round, when they were last asked."""


class Proposed(Struct, frozen=True):
    proposal: Proposal
    act: AnyIntervention
    player: str | None = None
    """Who is to take the seat, if the act replaces a player."""
    pledged: bool = False
    """It was proposed while a pledge was open."""
    keep_orders: bool = False


PLEDGED = Memo("pledge", Pledged)
PROPOSED = Memo("proposals", list[Proposed])
PEEKS = Memo("peeks", list[Peek])
