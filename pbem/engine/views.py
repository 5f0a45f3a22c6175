"""A view: all that one reader may know after a step."""

from typing import Any, Generic, TypeVar

from msgspec import UNSET, Struct, UnsetType

from pbem.engine.dice import Rolls
from pbem.engine.events import Event, Outcome
from pbem.engine.hosting import Conduct, Draw, Terms
from pbem.engine.place import Place
from pbem.engine.seats import Seat
from pbem.engine.standing import Standing

K = TypeVar("K")
E = TypeVar("E", bound=Event)


class DiceRecord(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    scheme: str = ""
    open: bool = True
    key: str = ""
    """This step's key, in hex. A view of a game with sealed dice has neither key nor rolls."""
    rolls: Rolls = {}
    next: str = ""
    """The SHA-256 of the next step's key."""
    terms: Terms | UnsetType = UNSET
    """Of a hosted game."""
    draw: Draw | UnsetType = UNSET
    """Of a hosted game's step that was pledged."""


class Seal(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What ties a view to the ledger. A case has no ledger, and leaves it blank."""

    game: str = "case"
    step: int = 0
    practice: bool = False
    rules_version: int = 0
    signer: str = ""
    snapshot: str = ""
    previous_view: str = ""
    dice: DiceRecord = DiceRecord()
    key: str = ""
    """The reader's key for his next orders."""
    conduct: Conduct | UnsetType = UNSET


class View(Struct, Generic[K, E], frozen=True, kw_only=True, forbid_unknown_fields=True):
    rules: str
    seal: Seal
    reader: Seat
    seats: list[Seat]
    """Every commander; the enemy's without their units."""
    options: list[str]
    place: Place
    awaited: list[str]
    outcome: Outcome | None
    draw_offers: list[str]
    known: K
    events: list[E]
    orders: dict[str, list[str]]
    """The reader's own lines that went into this step; for the umpire, everyone's."""
    standing: list[Standing]
    carried: list[str]


AnyView = View[Any, Event]
