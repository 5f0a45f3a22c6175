"""What a rule set must provide. Everything above `pbem.rules` knows a rule set only by this.

Three types are the rule set's own: its position `P`, which is stored; what a reader knows of it, `K`;
and the working object `F` that its phases act on, which wraps a position for the length of a step.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, reduce
from importlib import import_module
from operator import or_
from random import Random
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from msgspec import Struct, convert
from msgspec.structs import asdict

from pbem.engine.corrections import FIRST_VERSION, Correction
from pbem.engine.documents.faults import Faults
from pbem.engine.documents.tables import plain_data
from pbem.engine.documents.toml import packaged
from pbem.engine.events import COMMON_EVENTS, Audience, Change, Event
from pbem.engine.names import Names
from pbem.engine.narrator import Narrator
from pbem.engine.orders import COMMON_ORDERS, Order, UnitOrder
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.prose import Table
from pbem.engine.refusals import Refusal
from pbem.engine.rulebook import Option, Rulebook
from pbem.engine.seats import Piece, Seat
from pbem.engine.standing import Topic
from pbem.engine.views import View
from pbem.notation.words import Words

if TYPE_CHECKING:
    from pbem.engine.scene import Scene

P = TypeVar("P")
K = TypeVar("K")
F = TypeVar("F")
Document = dict[str, Any]
"""Decoded TOML."""


class Rehearsed(Struct, frozen=True):
    """An order that can be carried out as far as its commander can tell, with its gaps filled."""

    order: UnitOrder
    notes: list[str]


class Unordered(Struct, frozen=True):
    """What a phase will do of itself, and the duties that the orders leave unmet."""

    notes: list[str] = []
    missing: list[Refusal] = []
    completion: list[str] = []
    """Lines that would meet those duties, to be added to the orders. A comment says if one replaces another."""
    refused: dict[int, Refusal] = {}
    """By entry, the lines that prove illegal only now that all of the phase's are known."""


class Phase(Struct, Generic[F], frozen=True):
    name: str
    run: Callable[[F, Sequence[Any]], None]
    """Carry out the phase, with its orders in sequence."""
    rehearse: Callable[[F, Any], Rehearsed] | None = None
    """Play one order without dice, or raise a `Refusal` and change nothing."""
    unordered: Callable[[F, Sequence[UnitOrder]], Unordered] | None = None
    """Rehearse what follows the orders."""


class Language(Protocol):
    """A rule set's part of the order language, for one view. Its methods raise `Refusal`."""

    @property
    def verbs(self) -> Mapping[str, str]:
        """Each accepted word, and the verb that it stands for."""

    @property
    def states(self) -> Mapping[str, str]:
        """Likewise for what a condition may test."""

    @property
    def topics(self) -> Mapping[str, str]:
        """Likewise for the words that begin a standing order."""

    @property
    def has_local_plans(self) -> bool:
        """Whether a standing order can be given for a place, as well as to units."""

    def location(self, word: str) -> str | None:
        """The hex or town that a word names; None if it does not look like one."""

    def hexes_in(self, word: str) -> list[str]:
        """On a map with letters, the hexes that a word is made of, as in A1-A2; none if it is anything else."""

    def orders(self, clauses: Sequence[tuple[str, Words]], of_group: bool) -> list[UnitOrder]:
        """One order for each phase that the clauses touch. The engine adds the subject."""

    def standing(self, words: Words) -> tuple[str, str]:
        """The topic and value of a standing order."""


class RuleSet(ABC, Generic[P, K, F]):
    name: str
    corrections: tuple[Correction, ...] = ()
    """Every change by which the same state, orders and dice give another result. The highest version is the latest."""
    open_dice: bool
    """False if any roll is hidden from a player."""
    dice_purposes: tuple[str, ...]
    options: tuple[Option, ...] = ()
    topics: tuple[Topic, ...]
    bare_verbs: tuple[str, ...] = ()
    """The verbs that need no subject, and then mean `all`."""
    phases: tuple[Phase[F], ...]
    """Those of one player turn, in order."""
    on_hexes = True
    """False for a map of towns."""
    position_type: type[P]
    unit_type: type[Struct]
    """Its fields are the columns of a unit list."""
    knowledge_type: type[K]
    own_events: tuple[type[Event], ...]
    own_orders: tuple[type[UnitOrder], ...]

    def __init__(self, version: int | None = None) -> None:
        self.version = self.latest_version if version is None else version
        """The version by which this instance rules."""

    @property
    def latest_version(self) -> int:
        return max((correction.version for correction in self.corrections), default=FIRST_VERSION)

    def corrections_between(self, old: int, new: int) -> list[Correction]:
        """What version `new` rules otherwise than version `old`."""
        return [correction for correction in self.corrections if old < correction.version <= new]

    @cached_property
    def events(self) -> dict[str, type[Event]]:
        return {event.kind(): event for event in COMMON_EVENTS + self.own_events}

    @cached_property
    def event_union(self) -> Any:
        return reduce(or_, self.events.values())

    @cached_property
    def order_union(self) -> Any:
        kinds: list[type[Order]] = [*COMMON_ORDERS, *self.own_orders]
        return reduce(or_, kinds)

    @property
    def _package(self) -> str:
        return type(self).__module__.rpartition(".")[0]

    def phase_index(self, name: str) -> int:
        return [phase.name for phase in self.phases].index(name)

    # Setting up and correcting

    @abstractmethod
    def read_scenario(self, document: Document, options: Collection[str], faults: Faults) -> tuple[P, Place]:
        """Read as much of a scenario as can be read. If it adds to `faults`, the position is fit only for `faults`."""

    @abstractmethod
    def sides_of(self, position: P) -> Sequence[str]:
        """In the order in which they play."""

    def default_commands(self, options: Collection[str]) -> Mapping[str, Sequence[str]]:
        """The formations that have commanders of their own unless the umpire says otherwise."""
        return {}

    def courier_delay(self, position: P, place: Place, options: Collection[str], sender: Seat, recipient: Seat) -> int:
        """The turns that a dispatch takes between two commanders; 0 if it goes with the next report."""
        return 0

    def reveal_secrets(self, position: P) -> None:
        """The game is cut short, by the players or the umpire: lay open what was secret until the end."""

    def dice_are_open(self, options: Collection[str]) -> bool:
        return self.open_dice

    def minutes_for_a_move(self, options: Collection[str]) -> int | None:
        """The minutes that the rules allow for a move, after which orders are refused; None if they set no limit."""
        return None

    @abstractmethod
    def write_scenario(self, position: P, place: Place) -> Document:
        """The reverse of `start`."""

    @abstractmethod
    def position_faults(self, position: P) -> list[str]:
        """Every way in which a position breaks the rules. Play never leads to one."""

    @abstractmethod
    def amend(self, position: P, what: str, name: str, values: Mapping[str, str]) -> list[Change]:
        """Make the umpire's correction in place, or raise a `PbemError`."""

    # The sequence of play

    @abstractmethod
    def field_of(self, position: P, play: Play) -> F: ...

    @abstractmethod
    def preview_orders(self, field: F, orders: Sequence[UnitOrder]) -> None:
        """Learn all of a step's orders before its first phase, for rules that look ahead."""

    @abstractmethod
    def next_place(self, field: F) -> Place:
        """The place after the phase just run. It may settle the game through `Play.outcome`."""

    @abstractmethod
    def awaited(self, position: P, place: Place) -> Audience | None:
        """Who must give orders before play goes on from this place."""

    @abstractmethod
    def conflicting_orders(self, field: F, orders: Sequence[UnitOrder]) -> dict[int, Refusal]:
        """By entry, the orders that an earlier line rules out."""

    # Knowledge

    @abstractmethod
    def known_to(self, position: P, reader: Seat) -> K: ...

    @abstractmethod
    def imagine(self, known: K) -> P:
        """A fresh position that agrees with what is known, with stand-ins for what is not."""

    @abstractmethod
    def pieces_in(self, known: K, place: Place) -> list[Piece]: ...

    @abstractmethod
    def units_of(self, position: P) -> Sequence[Struct]:
        """Each has an `id`, and is `at` a place or None."""

    def unit_facts(self, position: P, unit: str) -> Document:
        """A unit's fields, as a case expects them."""
        facts: Document = plain_data(next(each for each in map(asdict, self.units_of(position)) if each["id"] == unit))
        return facts | {"at": facts["at"] or "gone"}

    @abstractmethod
    def destinations(self, field: F, unit: str) -> list[str]:
        """The empty places that a unit could move to."""

    # For the player

    @abstractmethod
    def language(self, known: K, names: Names) -> Language: ...

    @abstractmethod
    def narrator(self, view: View[K, Event]) -> Narrator: ...

    def scene(self, view: View[K, Event]) -> "Scene":
        """What a map of the view shows. It comes from the rule set's `picture.py`, loaded only when one is drawn."""
        scene: Scene = import_module(".picture", self._package).scene(view)
        return scene

    def draft(self, view: View[K, Event], style: str, stream: Random) -> list[str]:
        """A computer player's lines, from the rule set's `players/purposeful.py` or `players/random.py`."""
        lines: list[str] = import_module(f".players.{style}", self._package).draft(view, stream)
        return lines

    def rulebook(self) -> Rulebook:
        return convert(packaged(self._package, "rulebook.toml"), Rulebook)

    @abstractmethod
    def printed_tables(self) -> dict[str, list[Table]]: ...


AnyRules = RuleSet[Any, Any, Any]
